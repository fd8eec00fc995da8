"""Fitting from exact boundaries: the hard cases, and every kind of room."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from walls.scenes import BOX, KINDS, iou, random_room, room_of

from panoplan.geometry.sphere import wrap
from panoplan.inference.walls import SHAPES, fit_walls

CUT_CORNER = [(-2, -1.5), (3, -1.5), (3, 0.5), (1, 2.5), (-2, 2.5)]
HIDDEN_WING = [(-2, -1.5), (5, -1.5), (5, 4), (3, 4), (3, 1), (-2, 1)]
HIDDEN_RETURN = [(-2, -1.5), (5, -1.5), (5, 2), (3, 2), (3, 1.4), (-2, 1.4)]
PIER = [(-2, -1.5), (3, -1.5), (3, 2.5), (1.3, 2.5), (1.3, 2.4), (1, 2.4), (1, 2.5), (-2, 2.5)]


def is_square(fit):
    return np.abs(fit.layout.turned(-fit.heading).edges).min(1).max() < 1e-6


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("degrees", [0, 10, 30, 45, -44, 123])
def test_a_box_is_found_at_any_heading(shape, degrees):
    room = room_of(BOX).turned(np.radians(degrees))
    fit = fit_walls(room.boundary(384), shape)
    assert iou(fit, room, solid=True) > 0.999
    assert fit.layout.camera_height == 1
    assert -np.pi / 4 < fit.heading <= np.pi / 4
    assert wrap(4 * (fit.heading - np.radians(degrees))) == pytest.approx(0, abs=1e-3)
    assert len(fit.layout.floor) == 4 or (shape == "raw" and len(fit.layout.floor) <= 8)
    assert fit.seen.all()
    assert fit.flat_ceiling
    assert max(fit.wall_sigma.max(), fit.ceiling_sigma) < 0.01


@pytest.mark.parametrize("signal", ["none", "one", "two", "flat", "tied"])
def test_the_corner_signal_is_only_a_hint(signal):
    room = room_of(BOX)
    boundary = room.boundary(1024)
    peaks = np.flatnonzero((boundary.corner > np.roll(boundary.corner, 1)) & (boundary.corner > 0.99))
    corner = np.full(1024, 0.5 if signal == "flat" else 0.0)
    corner[{"one": peaks[:1], "two": peaks[[0, -1]], "tied": np.append(peaks, peaks + 1)}.get(signal, [])] = 1
    fit = fit_walls(replace(boundary, corner=corner))
    assert len(fit.layout.floor) == 4
    assert iou(fit, room) > 0.999


@pytest.mark.parametrize("past_seam", [0, 0.2, -0.2])
def test_a_corner_on_the_seam(past_seam):
    room = room_of(BOX).turned(np.arctan2(3, 2.5) - np.pi + np.radians(past_seam))
    fit = fit_walls(room.boundary(512))
    assert len(fit.layout.floor) == 4
    assert iou(fit, room) > 0.999


@pytest.mark.parametrize("columns", [256, 384, 1001])
@pytest.mark.parametrize(
    "corners",
    [
        CUT_CORNER,
        PIER,
        HIDDEN_RETURN,
        [(-0.5, -12), (0.7, -12), (0.7, 18), (-0.5, 18)],
        [(-3, -1), (4, -2), (0.5, 4)],
        [(3 * np.cos(angle), 3 * np.sin(angle) + 0.5) for angle in np.radians(range(0, 360, 60))],
        [(-2, -1.5), (3, -1.5), (3.2, 2.5), (-2, 2.5)],
    ],
    ids=["cut corner", "pier", "alcove", "corridor", "triangle", "hexagon", "slight slant"],
)
def test_every_wall_is_kept(corners, columns):
    room = room_of(corners).turned(0.4)
    fit = fit_walls(room.boundary(columns))
    assert len(fit.layout.floor) == len(corners)
    assert iou(fit, room) > 0.99


@pytest.mark.parametrize("shape", ["auto", "manhattan"])
def test_a_hidden_wing_is_completed_and_marked(shape):
    room = room_of(HIDDEN_WING)
    fit = fit_walls(room.boundary(384), shape)
    assert iou(fit, room) > iou(fit_walls(room.boundary(384), "raw"), room) + 0.05
    assert is_square(fit)
    middles = 1.6 * (fit.layout.floor + fit.layout.edges / 2)
    assert len(middles) == 6
    assert list(fit.seen) == [not (x < 4.9 and y > 1.1) for x, y in middles]
    assert fit.wall_sigma[~fit.seen].min() > 20 * fit.wall_sigma[fit.seen].max()


def test_a_wall_carries_on_behind_a_pier():
    room = room_of([(-2, -1.5), (3, -1.5), (3, 2.5), (2.5, 2.5), (2.5, 1.9), (2.1, 1.9), (2.1, 2.5), (-2, 2.5)])
    fit = fit_walls(room.boundary(384))
    assert iou(fit, room) > 0.998
    assert np.count_nonzero(~fit.seen) == 2


def test_raw_marks_the_jump_at_an_occluding_corner_unseen():
    assert np.count_nonzero(~fit_walls(room_of(HIDDEN_WING).boundary(384), "raw").seen) == 1


@pytest.mark.parametrize(("kind", "least"), [*zip(KINDS, [0.995, 0.958, 0.963, 0.8, 0.967, 0.995, 0.995], strict=True)])
def test_mean_iou_against_whole_rooms(kind, least):
    random = np.random.default_rng(0)
    rooms = [random_room(kind, random) for _ in range(12)]
    assert np.mean([iou(fit_walls(room.boundary(384)), room) for room in rooms]) > least


@pytest.mark.parametrize("kind", KINDS)
def test_forced_shapes_are_square_and_sensible(kind):
    random = np.random.default_rng(1)
    for room in (random_room(kind, random) for _ in range(3)):
        box, manhattan = (fit_walls(room.boundary(384), shape) for shape in ("box", "manhattan"))
        assert len(box.layout.floor) == 4
        assert len(manhattan.layout.floor) <= max(len(room.floor), 10)
        assert is_square(box)
        assert is_square(manhattan)
        assert iou(box, room) > (0.75 if kind in ("box", "cut", "trapezoid") else 0.3)
        assert iou(manhattan, room) > (0.45 if kind == "U" else 0.8)


def test_raw_follows_a_round_room():
    room = room_of(shapely.get_coordinates(shapely.Point(0.5, 1).buffer(3, quad_segs=64))[:-1])
    assert iou(fit_walls(room.boundary(384), "raw"), room) > 0.995
    assert iou(fit_walls(room.boundary(384)), room) > 0.98


def test_an_unknown_shape_is_refused():
    with pytest.raises(ValueError, match="auto, box, manhattan, raw"):
        fit_walls(room_of(BOX).boundary(256), "cuboid")
