"""From a perfect recognition to a room's kind, fixtures, doors and ceiling."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from made_up import layout_of

from panoplan.formats.recogniser import CeilingForm, Shell, Thing
from panoplan.geometry.layout import Opening
from panoplan.geometry.sphere import bearing_of, column_longitudes, direction_of, row_latitudes
from panoplan.inference.contents.doors import lacks_leaf
from panoplan.inference.contents.room import with_contents
from panoplan.inference.contents.sight import Sight
from panoplan.inference.recognition import Recognition
from panoplan.plan.contents import ROOM_KINDS
from panoplan.plan.notice import code_of
from panoplan.plan.room import Room

FLOOR = [(0, 0), (5, 0), (5, 4), (0, 4)]
DOOR = Opening("door", 0, 2.0, 2.8, 0, 2.0)


def sight_of(layout, solids=(), eye=(2.5, 2.2, 1.5), heading=0.7, kind="other", roof=None, uphill=(0, 0)):
    """By marching along each ray. A solid is a Thing, the bounds of its footprint, and its top or a function for it."""
    longitudes = column_longitudes(80) - heading
    rays = direction_of(longitudes, row_latitudes(40)[:, None])
    x, y, z = np.moveaxis(eye + rays[:, :, None] * np.arange(0.02, 7, 0.025)[:, None], -1, 0)
    through = (y < 0) & (x > DOOR.start) & (x < DOOR.end) & (z < 2) & bool(layout.openings)
    wall = ((x < 0) | (x > 5) | ((y < 0) & (y > -0.1) & ~through) | (y < -1) | (y > 4)) & (z > 0)
    top = np.minimum(roof(x, y), layout.ceiling_height) if roof else layout.ceiling_height
    hits = [(Thing.FLOOR, z < 0), (Thing.WALL, wall), (Thing.CEILING, z > top)]
    for thing, (left, low, right, high), height in solids:
        under = z < (height(x, y) if callable(height) else height)
        hits.append((thing, (x > left) & (x < right) & (y > low) & (y < high) & under))
    steps = np.array([np.where(hit.any(-1), hit.argmax(-1), 999) for _, hit in hits])
    things = np.array([thing for thing, _ in hits])[steps.argmin(0)]
    reached = np.take_along_axis(z, steps.min(0).clip(0, z.shape[-1] - 1)[..., None], -1)[..., 0]
    shell = np.select(
        [things != Thing.CEILING, reached < layout.ceiling_height], [Shell.WALL, Shell.SLOPE], Shell.CEILING
    )
    gradient = np.stack([bearing_of(longitudes + turn) @ uphill for turn in (0, np.pi / 2)], -1)
    recognition = Recognition(
        things=np.eye(len(Thing))[things],
        beyond=np.zeros((40, 80)),
        shell=np.eye(len(Shell))[shell.repeat(2, 1)],
        mechanism=np.tile([0.9, 0.05, 0.05], (40, 80, 1)),
        leads_to=np.tile([0.1, 0.8, 0.1], (40, 80, 1)),
        uphill=np.tile(gradient, (40, 1, 1)),
        kind=np.eye(len(ROOM_KINDS))[ROOM_KINDS.index(kind)],
        ceiling=np.eye(3)[CeilingForm.SLOPED if roof else CeilingForm.FLAT],
    )
    return Sight(recognition, layout, np.array(eye, float), heading)


def filled(solids=(), eyes=((2.5, 2.2, 1.5),), openings=(), **shown):
    layout = layout_of(FLOOR, 1.5, 2.6, openings)
    return with_contents(Room.exact(layout), [sight_of(layout, solids, eye, **shown) for eye in eyes])


def overlap(outlines, *bounds):
    found, true = (
        shapely.union_all(list(map(shapely.Polygon, outlines))),
        shapely.union_all([shapely.box(*b) for b in bounds]),
    )
    return (found & true).area / (found | true).area


@pytest.mark.parametrize("eyes", [[(2.5, 2.2, 1.5)], [(1.6, 2.6, 1.2), (3.5, 1.5, 1.7)]])
def test_a_bathrooms_fixtures_stand_where_they_are_and_face_the_room(eyes):
    solids = {
        "toilet": (Thing.TOILET, (2.0, 3.3, 2.42, 4), 0.6),
        "basin": (Thing.BASIN, (0, 1.5, 0.5, 2.6), 0.87),
        "bath": (Thing.BATH, (3.3, 0, 5, 0.75), 0.55),
    }
    found = {fixture.kind: fixture for fixture in filled(solids.values(), eyes).fixtures}
    assert found.keys() == solids.keys()
    for (kind, (_, bounds, _)), degrees in zip(solids.items(), (-90, 0, 90), strict=True):
        assert overlap([found[kind].outline], bounds) > 0.7
        assert np.degrees(found[kind].direction) == pytest.approx(degrees)


def test_an_open_plan_has_its_runs_of_units_and_shows_each_use_where_it_lies():
    runs = (0, 0, 0.6, 2.5), (0.6, 0, 2.2, 0.6)
    solids = [(Thing.COOKER, (0, 1.2, 0.63, 1.8), 0.96), *((Thing.KITCHEN_UNITS, run, 0.92) for run in runs)]
    room = filled([*solids, (Thing.SOFA, (3.2, 3.1, 5, 4), 0.7)], kind="living")
    assert overlap([each.outline for each in room.fixtures if each.kind == "kitchen_units"], *runs) > 0.8
    assert overlap([each.outline for each in room.fixtures if each.kind == "cooker"], solids[0][1]) > 0.6
    uses = {use.kind: use.at for use in room.uses}
    assert (room.kind, set(uses)) == ("living", {"kitchen", "living"})
    assert uses["kitchen"] == pytest.approx((1.1, 1.1), abs=0.4)
    assert uses["living"] == pytest.approx((4, 3.3), abs=0.5)


def test_stairs_climb_the_way_that_they_are_seen_to():
    (stairs,) = filled(
        [(Thing.STAIRS_UP, (1.5, 3.1, 4.5, 4), lambda x, y: 0.3 + 0.7 * (x - 1.5))], uphill=(0.7, 0)
    ).fixtures
    assert (stairs.kind, stairs.leads, stairs.direction) == ("stairs", "up", pytest.approx(0))
    assert overlap([stairs.outline], (1.5, 3.1, 4.5, 4)) > 0.6


def test_an_empty_room_has_nothing_in_it_and_a_kind_must_suit_its_size():
    room = filled(kind="bedroom")
    assert (room.kind, room.fixtures, room.uses, room.facets, room.flat_ceiling) == ("bedroom", (), (), (), True)
    assert filled(kind="storage").kind != "storage"


def test_a_room_is_outdoors_only_if_it_looks_so():
    sight = sight_of(layout_of(FLOOR, 1.5, 2.6), [(Thing.STORAGE, (0, 0, 5, 1), 2.0)])
    for share, outdoors in (0.2, False), (0.7, True):
        looks = np.array([{"outdoors": share, "storage": 1 - share}.get(kind, 0) for kind in ROOM_KINDS])
        unsure = replace(sight, recognition=replace(sight.recognition, kind=looks))
        assert (with_contents(Room.exact(sight.layout), [unsure]).kind == "outdoors") == outdoors


@pytest.mark.parametrize(
    ("leaf", "hinge", "swing"),
    [
        ((1.95, 0, 2.0, 0.8), "start", "in"),
        ((2.8, 0, 2.85, 0.8), "end", "in"),
        ((1.97, -0.85, 2.03, -0.05), "start", "out"),
        ((2.0, -0.05, 2.8, 0), None, None),
    ],
)
def test_a_door_has_a_hinge_and_a_swing_only_where_its_leaf_shows_them(leaf, hinge, swing):
    (door,) = filled([(Thing.DOOR_LEAF, leaf, 2.0)], [(3.6, 1.9, 1.5)], (DOOR,)).layout.openings
    assert door == replace(DOOR, mechanism="hinged", leads_to="closet", hinge=hinge, swing=swing)


@pytest.mark.parametrize(("leaves", "lacks"), [([], True), ([(Thing.DOOR_LEAF, (1.95, 0, 2.0, 0.8), 2.0)], False)])
def test_a_doorway_lacks_a_leaf_only_if_it_is_seen_to(leaves, lacks):
    layout = layout_of(FLOOR, 1.5, 2.6, (DOOR,))
    assert lacks_leaf(DOOR, layout, [sight_of(layout, leaves, (3.6, 1.9, 1.5))]) == lacks
    assert not lacks_leaf(DOOR, layout, [])


def test_an_attics_slope_gives_its_volume_and_its_low_headroom():
    room = filled(roof=lambda x, y: 0.95 + 0.75 * x, uphill=(0.75, 0))
    assert (room.flat_ceiling, [code_of(warning) for warning in room.warnings]) == (False, ["sloped_ceiling"])
    assert room.ceiling.volume == pytest.approx(20 * 2.6 - 4 * 2.2 * 1.65 / 2, rel=0.03)
    assert room.ceiling.lower_than(1.5).area == pytest.approx(4 * 0.55 / 0.75, rel=0.15)
