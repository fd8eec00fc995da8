"""Plans with known answers, and photos of them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from made_up import layout_of, room_of
from PIL import Image

import panoplan
from panoplan.formats.reading import sha256_of
from panoplan.geometry.layout import Opening
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes, row_latitudes
from panoplan.plan.camera import Camera
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import Fixture, Use
from panoplan.plan.plan import Plan, Storey

SAMPLE_PLAN = Path(__file__).parent / "samples" / "plan-1.json"
WALL_COLOURS = np.array([(0, 200, 0), (200, 0, 0), (0, 0, 200), (200, 200, 0), (0, 200, 200), (200, 0, 200)], np.uint8)


def flat(*names):
    """Five rooms, with five doors, three windows and an opening. It has no cameras."""
    plan = panoplan.load(SAMPLE_PLAN)
    named = [replace(room, name=name) for room, name in zip(plan.rooms, names, strict=False)]
    return replace(plan, rooms=tuple(replace(room, cameras=()) for room in (*named, *plan.rooms[len(named) :])))


def as_room(layout, photo=None, **fields):
    return room_of(layout, photo, **fields)


def painted_plan(layout, places, folder):
    """One room, whose wall i has colour i in a photo from each place. Floor and ceiling are black."""
    cameras = []
    for number, place in enumerate(places):
        heading, photo = 0.9 * number + 0.4, folder / f"view{number}.png"
        distance, wall = replace(layout, floor=layout.floor - place).turned(-heading).cast(column_longitudes(512))
        height = layout.camera_height + np.tan(row_latitudes(256))[:, None] * distance
        Image.fromarray(WALL_COLOURS[wall] * ((height > 0) & (height < layout.ceiling_height))[..., None]).save(photo)
        cameras.append(Camera(photo, np.array([*place, layout.camera_height]), about_z(heading), sha256_of(photo)))
    return Plan((replace(room_of(layout, None), cameras=tuple(cameras)),))


def box_room(left, bottom, right, top, *openings, **fields):
    return as_room(layout_of([(left, bottom), (right, bottom), (right, top), (left, top)], openings=openings), **fields)


def fitting(kind, left, bottom, right, top, *more):
    return Fixture(kind, ((left, bottom), (right, bottom), (right, top), (left, top)), *more)


def house():
    """Two storeys with one of everything. Partitions are 10 cm thick.

    Downstairs, 8 x 5 m: a living room, a bathroom, a closet and a space that is not surveyed; and beside those a
    garage, a balcony and a loose room. Upstairs, a bedroom of 6 x 5 m, whose southern metre has low headroom.
    """
    door = Opening("door", 1, 0.2, 1.0, 0, 2.0)
    stairs = 0, 2, 0.9, 5, np.pi / 2
    rooms = (
        box_room(
            *(0, 0, 6, 5, door, Opening("window", 0, 1, 3, 0.9, 2.1)),
            kind="living",
            uses=(Use("living", (3, 1.5)), Use("kitchen", (3.5, 3.6))),
            fixtures=(fitting("stairs", *stairs, "up"), fitting("kitchen_units", 2, 4.4, 6, 5)),
            alternative=((0, 0), (5, 0), (5, 5), (0, 5)),
        ),
        box_room(
            *(6.1, 0, 8, 2.6, replace(door, wall=3, start=1.6, end=2.4, hinge="end", swing="in")),
            kind="bathroom",
            fixtures=(fitting("bath", 6.1, 1.85, 8, 2.6), fitting("toilet", 7.3, 0.1, 8, 0.5, np.pi)),
            placement="guessed",
        ),
        box_room(6.1, 2.7, 8, 3.0, kind="storage"),
        box_room(8.1, 0, 11.1, 5, kind="garage"),
        box_room(0, -2.2, 4, -0.2, kind="outdoors"),
        box_room(13, 3, 15, 5, kind="office", placement="loose"),
        box_room(
            *(0, 0, 6, 5),
            kind="bedroom",
            storey=1,
            fixtures=(fitting("stairs", *stairs, "down"),),
            facets=(Facet(((0, 0), (6, 0), (6, 3.6), (0, 3.6)), 1.0, (0, 0.5)),),
        ),
    )
    unsurveyed = (((6.1, 3.1), (8, 3.1), (8, 5), (6.1, 5)),)
    return Plan(rooms, storeys=(Storey("ground_floor", 0, unsurveyed), Storey("", 3)), north=np.pi / 2)
