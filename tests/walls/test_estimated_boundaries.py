"""Fitting from boundaries with a network's faults, and under ceilings that are not flat."""

from dataclasses import replace

import numpy as np
import pytest
from walls.scenes import BOX, estimated, iou, random_room, room_of

from panoplan.geometry.layout import cross
from panoplan.geometry.sphere import bearing_of
from panoplan.inference.walls import SHAPES, fit_walls


def cases(kind, count, **faults):
    random = np.random.default_rng(2)
    rooms = [random_room(kind, random) for _ in range(count)]
    return [(room, estimated(room, random, **faults)) for room in rooms]


def doubted(boundary, degrees):
    doubt = np.full(len(boundary.corner), np.radians(degrees))
    return replace(boundary, floor_sigma=doubt, ceiling_sigma=doubt)


@pytest.mark.parametrize(("kind", "right_share"), [("box", 0.85), ("L", 0.7), ("cut", 0.7), ("trapezoid", 0.7)])
def test_rooms_keep_their_shape_and_beat_the_raw_outline(kind, right_share):
    scores = []
    for room, boundary in cases(kind, 20):
        auto, raw = fit_walls(boundary), fit_walls(boundary, "raw")
        gain = iou(auto, room, solid=True) - iou(raw, room, solid=True)
        scores.append([len(auto.layout.floor) == len(room.floor), gain])
    right, gain = np.mean(scores, axis=0)
    assert right >= right_share
    assert gain > 0


def test_seeing_through_doorways_grows_no_wings():
    plain = []
    for room, boundary in cases("box", 20, doorways=2):
        auto, raw = (fit_walls(boundary, shape).layout.scaled(1.6) for shape in ("auto", "raw"))
        assert auto.area < 1.1 * max(raw.area, room.area)
        plain.append(len(auto.floor) == 4)
    assert np.mean(plain) >= 0.75


@pytest.mark.parametrize("columns", [256, 384, 1024])
def test_the_column_count_does_not_change_what_a_wall_must_earn(columns):
    def walls_with_a_recess(depth):
        room = room_of([(-2, -1.5), (3, -1.5), (3, 2.5 + depth), (0.5, 2.5 + depth), (0.5, 2.5), (-2, 2.5)])
        return len(fit_walls(doubted(room.boundary(columns), 0.7)).layout.floor)

    assert (walls_with_a_recess(0.1), walls_with_a_recess(1)) == (4, 6)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("line", ["floor", "ceiling"])
def test_the_surer_line_decides(shape, line):
    room = room_of(BOX)
    boundary = doubted(room.boundary(384), 0.4)
    wrong = np.radians(5) * (np.abs(boundary.longitudes) < np.radians(30))
    latitude, doubt = getattr(boundary, f"{line}_latitude") - wrong, getattr(boundary, f"{line}_sigma") + 0.6 * wrong
    fit = fit_walls(replace(boundary, **{f"{line}_latitude": latitude, f"{line}_sigma": doubt}), shape)
    assert iou(fit, room, solid=True) > 0.99
    assert fit.flat_ceiling


def test_doubts_are_about_as_large_as_the_errors():
    walls, ceilings = [], []
    for room, boundary in cases("box", 30):
        fit = fit_walls(boundary, "box")
        truth = room.scaled(1 / room.camera_height)
        middles = fit.layout.floor + fit.layout.edges / 2
        nearest = truth.cast(np.arctan2(*middles.T))[1]
        errors = cross(middles - truth.floor[nearest], truth.edges[nearest]) / truth.wall_lengths[nearest]
        walls += list(errors / fit.wall_sigma)
        ceilings.append((fit.layout.ceiling_height - truth.ceiling_height) / fit.ceiling_sigma)
    assert 0.3 < np.median(np.abs(walls)) < 1
    assert 0.15 < np.median(np.abs(ceilings)) < 1


@pytest.mark.parametrize("doubt", [0, 0.5])
@pytest.mark.parametrize("ceiling", ["sloped", "vaulted", "stepped"])
def test_an_uneven_ceiling_is_reported_and_the_floor_line_decides(ceiling, doubt):
    room = room_of(BOX)
    flat = doubted(room.boundary(384), doubt)
    distance = flat.wall_range(1.6)
    x = bearing_of(flat.longitudes)[:, 0] * distance
    height = {"sloped": 2.8 + 0.2 * x, "vaulted": 3.8 - 0.55 * np.abs(x - 0.5), "stepped": 2.4 + 0.6 * (x > 0.5)}
    fit = fit_walls(replace(flat, ceiling_latitude=np.arctan2(height[ceiling] - 1.6, distance)))
    assert not fit.flat_ceiling
    assert len(fit.layout.floor) == 4
    assert iou(fit, room) > 0.98
    assert height[ceiling].min() - 0.05 < 1.6 * fit.layout.ceiling_height < height[ceiling].max() + 0.05
    assert fit.ceiling_sigma > 3 * fit_walls(flat).ceiling_sigma


def test_a_floor_line_that_is_guessed_behind_furniture_does_not_enlarge_the_room():
    room = room_of(BOX)
    boundary = doubted(room.boundary(384), 0.5)
    hidden = np.arange(384) % 96 > 20
    floor = np.arctan(np.tan(boundary.floor_latitude) / np.where(hidden, 1.06, 1))
    fit = fit_walls(replace(boundary, floor_latitude=floor, floor_sigma=np.radians(np.where(hidden, 1.5, 0.6))))
    assert fit.layout.scaled(room.camera_height).area == pytest.approx(room.area, rel=0.02)


def test_a_roof_that_comes_down_to_the_cameras_level_is_no_far_wall():
    room = room_of(BOX)
    boundary = doubted(room.boundary(384), 0.5)
    eaves = np.abs(boundary.longitudes) < np.radians(40)
    ceiling = np.where(eaves, np.radians(3), boundary.ceiling_latitude)
    fit = fit_walls(replace(boundary, ceiling_latitude=ceiling, floor_sigma=np.radians(np.where(eaves, 4, 0.5))))
    assert iou(fit, room) > 0.95
