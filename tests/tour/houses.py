"""A made-up house of two storeys, with one of everything."""

from dataclasses import replace

import numpy as np
from PIL import Image
from review.homes import EAST, NORTH, WEST, box, door, room
from review.painted import paint

from panoplan.formats.reading import sha256_of
from panoplan.geometry.layout import Opening
from panoplan.geometry.similarity import outline_of
from panoplan.plan.camera import Camera
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Group, Plan, Storey
from panoplan.plan.ranges import with_ranges

GARDEN = 20, 200, 40
SOFA, TABLE, HALL, BED, DESK, BATH, DECK, ATTIC, OUTSIDE = range(9)  # the photos


def fixture(kind, sides, *details):
    return Fixture(kind, outline_of(box(*sides)), *details)


def house():
    """The study is a guess. The bathroom is loose, and is drawn under the attic's overhang."""
    window = Opening("window", WEST, 1.0, 2.5, 0.9, 2.1)
    stairs, slope = (5.7, 3.4, 6.5, 6.9), Facet(outline_of(box(0, 0, 14, 2)), 1.0, (0, 0.8))
    up, down = (fixture("stairs", stairs, np.pi / 2, leads) for leads in ("up", "down"))
    bath = fixture("bath", (11, 1.8, 12.7, 2.5), -np.pi / 2)
    rooms = [
        room("living", "living", (0, 0, 5, 4), [window, door(EAST, 1.6)], {"sofa": (1.5, 2), "table": (3.5, 2)}),
        room("hall", "hall", (5.12, 0, 6.5, 7), [door(WEST, 4.6), door(EAST, 0.5)], {"hall": (5.8, 2)}, fixtures=(up,)),
        room("bed", "bedroom", (0, 4.12, 5, 7), [door(EAST, 0.3), door(NORTH, 2)], {"bed": (2.5, 5.5)}),
        room("study", "office", (6.62, 0, 9.5, 3), [], {"desk": (8, 1)}, "guessed"),
        room("bath", "bathroom", (11, 0, 13.4, 2.5), [], {"bath": (12, 1)}, "loose", fixtures=(bath,)),
        room("deck", "outdoors", (0, 7.12, 5, 9), [], {"deck": (2.5, 8)}),
        room(
            "attic",
            "other",
            (0, 0, 14, 7),
            [],
            {"attic": (4, 5)},
            storey=1,
            facets=(slope,),
            fixtures=(down,),
            name="Attic",
        ),
    ]
    storeys, groups = (Storey("Ground"), Storey("Top", 2.9)), (Group(("study",), 0.85), Group(("bath",)))
    plan = Plan(with_ranges(rooms), storeys=storeys, groups=groups)
    return plan.with_cameras(camera for each in plan.rooms for camera in each.cameras)


def photographed(plan, folder):
    """Each wall has the colour of its side of the room. There is one more photo, of the garden."""
    cameras = []
    for camera in plan.cameras:
        seen, photo = plan.rooms[camera.room].seen_from(camera), folder / f"secret-{camera.photo}"
        Image.fromarray(paint(seen.layout, seen.photo_to_room)).save(photo)
        cameras.append(replace(camera, photo=photo, photo_sha256=sha256_of(photo)))
    Image.new("RGB", (512, 256), GARDEN).save(garden := folder / "secret-garden.png")
    return replace(plan.with_cameras(cameras), outside=(Camera.nowhere(garden, sha256_of(garden)),))
