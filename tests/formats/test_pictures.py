import numpy as np
from made_up import layout_of, room_of

from panoplan.drawing.overlay import draw_overlay
from panoplan.geometry.rotation import about
from panoplan.geometry.sphere import angles_of, column_of, row_of


def test_walls_are_drawn_where_a_tilted_photo_shows_them():
    photo_to_room = about((1, 2, 0.5), 0.7)
    room = room_of(layout_of(), photo_to_room=photo_to_room)
    picture = np.asarray(draw_overlay(room, np.zeros((512, 1024, 3), np.uint8)))

    def green_at(point):
        longitude, latitude = angles_of(photo_to_room.T @ point)
        x, y = round(float(column_of(longitude, 1024))), round(float(row_of(latitude, 512)))
        return picture[y - 1 : y + 2, x - 1 : x + 2, 1].max()

    assert green_at([3, 0.5, -1.6]) > 150
    assert green_at([3, 0.5, -1.0]) == 0
