"""From a perfect network's estimate to a room in metres."""

from dataclasses import replace

import numpy as np
import pytest
from made_up import OPENINGS, WING, estimate_of, layout_of

from panoplan import UsageError
from panoplan.geometry.layout import Opening
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.measuring import measure_view
from panoplan.inference.upright import LevelView


def measured(layout, known=None, shape="auto", doubt=0.0, **said):
    estimate = estimate_of(layout, **said)
    sigmas = np.full(384, np.radians(doubt))
    estimate = replace(estimate, boundary=replace(estimate.boundary, floor_sigma=sigmas, ceiling_sigma=sigmas))
    return measure_view(LevelView(np.eye(3), estimate, from_lines=True), shape, [known] if known else [])


def width(limits):
    return limits[1] / limits[0]


@pytest.mark.parametrize(
    "known", [KnownLength("camera_height", 1.2), KnownLength("ceiling_height", 2.8), KnownLength("wall", 4.0, 1)]
)
def test_any_one_known_length_gives_the_scale(known):
    room = measured(layout_of(camera_height=1.2).turned(0.3), known, doubt=0.5, camera_height=1.35)
    assert (room.area, room.ceiling_height, room.camera_height) == pytest.approx((20, 2.8, 1.2), rel=0.005)
    assert (room.scale_from, room.warnings) == (known.of, ())
    assert room.area_range[0] < 20 < room.area_range[1]
    given = room.walls[1].length_range if known.of == "wall" else getattr(room.ranges, known.of)
    assert given == pytest.approx((known.metres, known.metres))


def test_with_no_known_length_the_scale_is_the_networks_and_its_doubt_widens_every_range():
    layout = layout_of(camera_height=1.2)
    room, known = measured(layout, camera_height=1.3), measured(layout, KnownLength("camera_height", 1.2))
    assert (room.scale_from, room.camera_height) == ("estimated", 1.3)
    assert room.area_range[0] < 20 < room.area_range[1]
    assert width(room.area_range) > 1.2 * width(known.area_range)
    assert width(room.walls[0].length_range) > 1.1 * width(known.walls[0].length_range)


@pytest.mark.parametrize("shape", ["auto", "raw"])
def test_ranges_follow_the_doubt_of_the_boundaries(shape):
    sure, unsure = (measured(layout_of(), KnownLength("camera_height", 1.6), shape, doubt) for doubt in (0.2, 3))
    assert width(unsure.area_range) > 1.1 * width(sure.area_range)


def test_the_doubt_grows_with_vague_lines_hidden_walls_and_a_forced_shape_but_ignores_the_scale():
    sure = measured(layout_of(), doubt=0.3).doubt
    assert 0 < sure < 0.1
    assert measured(layout_of(), KnownLength("wall", 9, 1), doubt=0.3, camera_height=1).doubt == sure
    assert 2 * sure < measured(layout_of(), doubt=30).doubt < 1
    assert sure < measured(layout_of(WING), doubt=0.3).doubt
    assert sure < measured(layout_of([(-2, -1.5), (4, -1.5), (1, 2.5), (-2, 2.5)]), None, "box", 0.3).doubt / 2


def test_a_wing_that_is_hidden_has_unseen_walls_with_wide_ranges():
    room = measured(layout_of(WING), KnownLength("camera_height", 1.6))
    unseen = [wall for wall in room.walls if not wall.seen]
    assert unseen
    assert max(width(wall.length_range) for wall in unseen) > 1.5 * width(room.walls[0].length_range)


def test_a_sloped_ceiling_is_reported_and_widens_the_ranges():
    layout, known = layout_of(), KnownLength("camera_height", 1.6)
    boundary = layout.boundary(384)
    reach = boundary.wall_range(1.6)
    sloped = replace(boundary, ceiling_latitude=np.arctan2(1.2 + 0.3 * reach * np.sin(boundary.longitudes), reach))
    room, flat = measured(layout, known, doubt=0.3, boundary=sloped), measured(layout, known, doubt=0.3)
    assert room.area == pytest.approx(20, rel=0.03)
    assert (room.flat_ceiling, flat.flat_ceiling) == (False, True)
    assert "flat ceiling" in room.warnings[0]
    assert width(room.area_range) > width(flat.area_range)
    assert width(room.ranges.ceiling_height) > 1.2 * width(flat.ranges.ceiling_height)


def test_the_room_frame_is_square_to_the_walls_and_photo_to_room_leads_there():
    layout = layout_of().turned(0.5)
    room = measured(layout, KnownLength("camera_height", 1.6))
    assert room.floor == pytest.approx(layout_of().floor, abs=0.01)
    assert layout.floor @ room.photo_to_room[:2, :2].T == pytest.approx(room.floor, abs=0.01)


@pytest.mark.parametrize("heading", [0, 0.6, -0.4])
def test_openings_are_placed_on_their_walls(heading):
    found = measured(layout_of(openings=OPENINGS).turned(heading)).layout.openings
    assert [(opening.kind, opening.wall) for opening in found] == [("door", 0), ("window", 1), ("opening", 2)]
    for a, b in zip(found, OPENINGS, strict=True):
        assert (a.start, a.end, a.bottom, a.top) == pytest.approx((b.start, b.end, b.bottom, b.top), abs=0.12)


@pytest.mark.parametrize(("sill", "kinds"), [(0.9, ["door", "window"]), (0.0, ["door"])])
def test_glass_beside_a_door_is_a_window_only_if_it_has_a_sill(sill, kinds):
    openings = Opening("door", 0, 1.0, 2.2, 0, 2.1), Opening("window", 0, 2.2, 3.0, sill, 2.1)
    found = measured(layout_of(openings=openings)).layout.openings
    assert [opening.kind for opening in found] == kinds
    assert (found[0].start, found[-1].end) == pytest.approx((1, 3), abs=0.1)


def test_a_length_that_the_picture_contradicts_draws_a_warning():
    assert "check the length" in measured(layout_of(), KnownLength("ceiling_height", 8)).warnings[0]


def test_a_wall_that_the_room_lacks_is_refused():
    with pytest.raises(UsageError, match="walls are 0 to 3"):
        measured(layout_of(), KnownLength("wall", 3, 4))
