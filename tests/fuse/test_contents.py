"""What the views of two rooms say of the door between them."""

from dataclasses import replace

from made_up import layout_of

from panoplan.fusion.contents import recognised
from panoplan.geometry.layout import Opening
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room


def test_a_shared_door_takes_its_leaf_from_the_room_that_it_swings_into():
    door = Opening("door", 0, 1, 1.8, 0, 2, id="a")
    faces = replace(door, hinge="start", swing="out"), replace(door, mechanism="hinged", hinge="start", swing="in")
    rooms = (
        Room.exact(layout_of(openings=(face,)), kind=kind)
        for face, kind in zip(faces, ("hall", "storage"), strict=True)
    )
    hall, closet = (room.layout.openings[0] for room in recognised(Plan(tuple(rooms)), []).rooms)
    assert hall == replace(door, mechanism="hinged", leads_to="closet", hinge="end", swing="out")
    assert closet == replace(faces[1], leads_to="room")
