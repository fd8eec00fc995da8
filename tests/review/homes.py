"""A made-up home, in which the study is a guess and the bathroom is loose."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from review.painted import paint

from panoplan.formats.reading import sha256_of
from panoplan.fusion.building import as_building
from panoplan.geometry.layout import Layout, Opening
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity
from panoplan.plan.camera import Camera
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Group, Plan, Suggestion, Unplaced
from panoplan.plan.ranges import with_ranges
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import Uncertainty

SOUTH, EAST, NORTH, WEST = range(4)
ASIDE = Similarity(np.pi / 2, (14, -6.62))  # from where the bathroom belongs to where it is drawn


def box(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def door(wall, start, width=0.8, **details):
    return Opening("door", wall, start, start + width, 0.0, 2.03, **details)


def room(id, kind, sides, openings=(), photos=None, placement="matched", **fields):
    """`photos` are where each was taken, by name."""
    cameras = (
        Camera(Path(f"{name}.png"), np.array([*at, 1.5]), about_z(0.4 + at[0]), name, placement)
        for name, at in (photos or {}).items()
    )
    fields |= {
        "id": id,
        "kind": kind,
        "placement": placement,
        "uncertainty": Uncertainty((0.04,) * 4, 0.04, 0.02, 0.06),
    }
    return Room.exact(Layout(box(*sides), 1.5, 2.6, tuple(openings)), "estimated", cameras=tuple(cameras), **fields)


def home(loose=True):
    window = Opening("window", SOUTH, 0.0, 5.0, 0.9, 2.1)
    bed_door = door(EAST, 0.9, hinge="start", swing="in", confidence=0.3)
    bath = Fixture("bath", ((7.3, 1.8), (9, 1.8), (9, 2.5), (7.3, 2.5)), -np.pi / 2)
    rooms = [
        room("living", "living", (0, 0, 5, 4), [window, door(EAST, 1)], {"sofa": (2, 2), "table": (4, 1)}),
        room("hall", "hall", (5.12, 0, 6.5, 7), [door(EAST, 1), door(EAST, 5)], {"hall": (5.8, 3)}),
        room("bed", "bedroom", (0, 4.12, 5, 7), [bed_door], {"bed": (2.5, 5.5)}),
        room("study", "office", (6.62, 3.5, 9.5, 7), [], {"desk": (8, 5)}, "guessed"),
        room("bath", "bathroom", (6.62, 0, 9, 2.5), [door(WEST, 0.7)], {"bath": (7.6, 1)}, fixtures=(bath,)),
    ]
    groups, unplaced = [Group(("study",), 0.7)], []
    if loose:
        cameras = tuple(replace(camera, placement="loose") for camera in rooms[-1].cameras)
        rooms[-1] = replace(rooms[-1], placement="loose", cameras=cameras).moved(ASIDE)
        groups.append(Group(("bath",), 0.0, (Suggestion(ASIDE.inverse(), 0.4),)))
        unplaced.append(Unplaced(Path("bath.png"), "it shares too little with the others"))
    plan = as_building(Plan(with_ranges(rooms), tuple(unplaced), groups=tuple(groups)))
    return plan.with_cameras(camera for each in plan.rooms for camera in each.cameras)


def add_plan(out, plan=None):
    """Its photos go in `photos`, beside `out`."""
    plan, folder = plan or home(), out.parent / "photos"
    folder.mkdir(parents=True, exist_ok=True)

    def taken(camera):
        seen = plan.rooms[camera.room].seen_from(camera)
        Image.fromarray(paint(seen.layout, seen.photo_to_room)).save(photo := folder / camera.photo)
        return replace(camera, photo=photo, photo_sha256=sha256_of(photo))

    unplaced = tuple(replace(left, photo=folder / left.photo) for left in plan.unplaced)
    return replace(plan.with_cameras(map(taken, plan.cameras)), unplaced=unplaced).export(out / "plan.json")


def by_id(plan):
    return {each.id: each for each in plan.rooms}


def changed(plan, id, *aspects, **fields):
    """As a person would leave it."""
    marks = {"corrected": True, "draft": True, "corrections": aspects}
    return replace(plan, rooms=tuple(replace(r, **marks | fields) if r.id == id else r for r in plan.rooms))
