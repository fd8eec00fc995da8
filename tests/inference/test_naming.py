from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_up import layout_of, room_of

from panoplan.inference.naming import named_by_files
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan


def named(*rooms):
    """Each room is given as the stems of its photos."""
    cameras = [tuple(Camera(Path(f"{stem}.jpg"), np.ones(3), np.eye(3)) for stem in stems) for stems in rooms]
    return named_by_files([replace(room_of(layout_of()), cameras=each) for each in cameras])


@pytest.mark.parametrize(
    ("stem", "name", "kind"),
    [
        ("kitchen", "Kitchen", "kitchen"),
        ("03-Master_Bedroom", "Master bedroom", "bedroom"),
        ("IMG_0012 LivingRoom", "Living room", "living"),
        ("bedroom2", "Bedroom 2", "bedroom"),
        ("BATH_0001", "Bath", "bathroom"),
        ("bedroom closet", "Bedroom closet", "storage"),
        ("kitchen-diner", "Kitchen diner", "kitchen"),
        ("Anna's bedroom", "Anna's bedroom", "bedroom"),
        ("Ku\u0308che", "Küche", "kitchen"),
        ("salle de bain", "Salle de bain", "bathroom"),
        ("en-suite", "En suite", "bathroom"),
        ("12 Hall Street kitchen", "Kitchen", "kitchen"),
        ("12 Hall Street 04", "", "other"),
        ("3 bed semi 07", "", "other"),
        ("R0010234", "", "other"),
        ("challenge", "", "other"),
    ],
)
def test_a_telling_file_name_names_its_room(stem, name, kind):
    (room,) = named([stem])
    assert (room.name, room.kind) == (name, kind)


def test_rooms_of_several_photos_go_by_most_of_them():
    rooms = named(["bath_1", "bath_2", "hall"], ["kitchen", "lounge"], ["bedroom a"], ["bedroom b"], ["07"])
    assert Plan(rooms).names == ("Bath", "Lounge / Kitchen", "Bedroom 1", "Bedroom 2", "Room 4")


def test_a_word_in_every_file_names_no_room_and_a_persons_name_wins():
    assert {room.kind for room in named(["office_01"], ["office_02"], ["office_03"])} == {"other"}
    assert named_by_files([room_of(layout_of(), Path("kitchen.jpg"), name="Galley")])[0].name == "Galley"
