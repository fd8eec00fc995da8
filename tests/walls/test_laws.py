"""What holds for every boundary."""

from dataclasses import astuple, replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from walls.scenes import KINDS, estimated, iou, random_room, smoothed

from panoplan.geometry.boundary import Boundary
from panoplan.geometry.sphere import wrap
from panoplan.inference.walls import SHAPES, fit_walls

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
seeds = st.integers(0, 2**32 - 1)


@st.composite
def room_boundaries(draw):
    random = np.random.default_rng(draw(seeds))
    room = random_room(draw(st.sampled_from(KINDS)), random)
    return estimated(room, random, 256) if draw(st.booleans()) else room.boundary(256)


@st.composite
def wild_boundaries(draw):
    """In range, but like no room: anything from white noise to slow waves, held with any confidence."""
    random = np.random.default_rng(draw(seeds))
    noise = smoothed(random.normal(size=(2, 256)), draw(st.sampled_from([0, 2, 10])))
    angles = np.pi / 2 / (1 + np.exp(noise / noise.std() * draw(st.sampled_from([0.2, 1, 5]))))
    angles = angles[[0, draw(st.integers(0, 1))]]
    sigmas = random.uniform(0, draw(st.sampled_from([0, 0.01, 1])), (2, 256))
    return Boundary(angles[0], -angles[1], *sigmas, random.random(256))


broken_boundaries = arrays(float, st.tuples(st.just(5), st.integers(1, 80))).map(lambda rows: Boundary(*rows))


@quick
@given(room_boundaries(), st.sampled_from(SHAPES), st.integers(1, 255))
def test_rolling_the_boundary_turns_the_room(boundary, shape, columns):
    fit = fit_walls(boundary, shape)
    rolled = fit_walls(Boundary(*np.roll(astuple(boundary), columns, axis=1)), shape)
    turn = -2 * np.pi * columns / 256
    assert iou(rolled, fit.layout.turned(turn), solid=True) > 0.995
    assert wrap(4 * (rolled.heading - fit.heading - turn)) == pytest.approx(0, abs=0.01)


@quick
@given(room_boundaries(), st.sampled_from(SHAPES))
def test_mirroring_the_boundary_mirrors_the_room(boundary, shape):
    fit = fit_walls(boundary, shape)
    mirrored = fit_walls(Boundary(*np.flip(astuple(boundary), axis=1)), shape)
    assert iou(mirrored, replace(fit.layout, floor=fit.layout.floor[::-1] * [-1, 1]), solid=True) > 0.995
    assert wrap(4 * (mirrored.heading + fit.heading)) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("shape", SHAPES)
@settings(quick, max_examples=40)
@given(boundary=wild_boundaries() | broken_boundaries)
def test_any_boundary_gives_a_simple_polygon_around_the_camera(shape, boundary):
    fit = fit_walls(boundary, shape)
    polygon = shapely.Polygon(fit.layout.floor)
    assert polygon.is_valid
    assert polygon.contains_properly(shapely.Point(0, 0))
    assert fit.layout.area > 0
    assert fit.layout.wall_lengths.min() > 0
    assert 1 < fit.layout.ceiling_height < np.inf
    assert -np.pi / 4 < fit.heading <= np.pi / 4
    assert fit.seen.shape == fit.wall_sigma.shape == (len(fit.layout.floor),)
    assert all(0 < doubt < np.inf for doubt in [*fit.wall_sigma, fit.ceiling_sigma])
    if shape in ("box", "manhattan"):
        assert np.abs(fit.layout.turned(-fit.heading).edges).min(1).max() < 1e-5
