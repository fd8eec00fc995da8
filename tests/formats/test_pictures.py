from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from made_up import OPENINGS, WING, layout_of, room_of

from panoplan.drawing.overlay import draw_overlay
from panoplan.drawing.plan import draw_plan
from panoplan.formats.svg import encode_svg
from panoplan.geometry.layout import signed_area
from panoplan.geometry.rotation import about
from panoplan.geometry.sphere import angles_of, column_of, row_of


def svg_of(room):
    return ElementTree.fromstring(encode_svg(draw_plan(room)).encode())


def texts(svg):
    return [element.text or "" for element in svg.findall("{*}text")]


def points(svg, layer):
    marks = svg.findall(f"*[@class='{layer}']")
    return [np.array([point.split(",") for point in mark.get("points").split()], float) for mark in marks]


def test_the_plan_gives_each_wall_its_number_and_length():
    assert {"0: 5.00 m", "1: 4.00 m", "2: 5.00 m", "3: 4.00 m", "Area 20.0 m²"} <= set(
        texts(svg_of(room_of(layout_of())))
    )


def test_an_estimated_scale_is_marked_on_every_length():
    words = texts(svg_of(room_of(layout_of(), scale_from="estimated")))
    lengths = [text for text in words if text.endswith((" m", " m²"))]
    assert len(lengths) == 9
    assert all("~" in text for text in lengths)
    assert any("Scale estimated" in text for text in words)


def test_unseen_walls_are_dashed_and_an_uneven_ceiling_is_stated():
    svg = svg_of(room_of(layout_of(WING), seen=(True, True, False, False, True, True), flat_ceiling=False))
    assert [mark.get("stroke-dasharray") is not None for mark in svg.findall("*[@class='unseen']")] == [True]
    assert len(points(svg, "unseen")[0]) == 3
    assert any("not flat" in text for text in texts(svg))


def test_the_plan_is_not_mirrored():
    svg = svg_of(room_of(layout_of(openings=OPENINGS)))
    (floor,) = points(svg, "floor")
    assert signed_area(floor * (1, -1)) > 0  # the page's y runs down
    assert points(svg, "window")[0][:, 0].min() == pytest.approx(floor[:, 0].max(), abs=1)
    assert points(svg, "door")[0][:, 1].max() == pytest.approx(floor[:, 1].max(), abs=1)


def test_a_photos_name_stays_text():
    svg = svg_of(room_of(layout_of(), Path('<script>&"\x07\udcff.jpg')))
    assert '<script>&"??.jpg' in texts(svg)
    assert not svg.findall(".//{*}script")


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
