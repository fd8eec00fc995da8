"""The sparse algorithm against a plain dense one, and 360-MLC against its definition."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.labels import BOX, CASES, L_ROOM, Case, iou
from panoplan.multiview.entropy import mlc_entropy
from panoplan.multiview.mlc import mlc
from panoplan.multiview.raycasting import RayCasting
from panoplan.multiview.strips import DEVIATION, MEAN, MEDIAN, NEAREST, sample_strips

STATISTICS = {MEDIAN: lambda v: np.sort(v)[(len(v) - 1) // 2], MEAN: np.mean, NEAREST: np.min, DEVIATION: np.std}


def dense(cloud, camera, rays, limits, sampler):
    angles = 2 * np.pi * ((np.arange(rays) + 0.5) / rays - 0.5) - camera[2]
    offsets = (cloud - camera[:2]).T
    along = np.column_stack([np.sin(angles), np.cos(angles)]) @ offsets
    beside = np.column_stack([np.cos(angles), -np.sin(angles)]) @ offsets
    inside = (limits[0] < along) & (along < limits[1]) & (np.abs(beside) < limits[2])
    return np.array([STATISTICS[sampler](row[ok]) if ok.any() else -1 for row, ok in zip(along, inside, strict=True)])


@given(
    st.integers(0, 1000),
    st.sampled_from([16, 255, 1024]),
    st.sampled_from([(0.1, 20, 0.01), (0, 2, 0.1), (0.01, 5, 0.05)]),
    st.sampled_from(list(STATISTICS)),
)
def test_the_sparse_operator_is_the_dense_one(seed, rays, limits, sampler):
    rng = np.random.default_rng(seed)
    camera = rng.uniform(-4, 4, 3)
    cloud = camera[:2] + rng.normal(size=(400, 2)) * rng.choice([0.05, 1, 4], (400, 1))
    cloud = np.vstack([cloud, cloud[:100]])  # ties
    found = sample_strips(np.ascontiguousarray(cloud.T), camera, rays, np.array(limits, float), sampler)
    assert found == pytest.approx(dense(cloud, camera, rays, limits, sampler), abs=1e-9)


def test_a_whole_run_is_the_dense_one():
    views, _ = Case(L_ROOM, 0.02, count=4).draw(0)
    views = replace(views, latitudes=views.latitudes[..., ::4])
    cameras, raw = np.column_stack([views.positions, views.headings]), views.points().reshape(-1, 2)

    def cast(cloud, sampler):
        return np.array([dense(cloud, camera, 256, (0.1, 20, 0.03), sampler) for camera in cameras])

    cloud = raw
    for _ in range(3):
        ranges = cast(cloud, MEDIAN)
        cloud = views.points(ranges)[ranges > 0]
    labels, nearest = RayCasting(3, start="estimates", half_width=0.03)(views), cast(cloud, NEAREST)
    assert labels.views.ranges == pytest.approx(np.where(nearest > 0, nearest, views.ranges), abs=1e-6)
    assert labels.sigma[:, 1] == pytest.approx(cast(raw, DEVIATION).clip(0), abs=1e-6)


def test_the_released_recipe_removes_noise_and_erases_a_partition():
    seen, truth = CASES["L, 0.025"].draw(0)
    assert iou(seen, truth) < 0.9 < 0.94 < iou(RayCasting()(seen).views, truth)
    seen, truth = CASES["10 cm partition, exact"].draw(1)
    assert iou(RayCasting()(seen).views, truth) < 0.93


def test_an_empty_ray_keeps_its_own_estimate_and_is_reported():
    seen, _ = Case(BOX, 0.01, count=3).draw(0)
    labels, far = RayCasting(farthest=1.5)(seen), seen.ranges > 2.5
    assert labels.views.ranges[far] == pytest.approx(seen.ranges[far])
    assert all("met no point" in labels.remarks[view] for view in range(3))


def test_mlc_is_right_to_a_pixel_in_a_box_and_its_doubt_grows_with_noise():
    exact, truth = Case(BOX, 0, count=6).draw(0)
    labels = mlc(exact)
    assert np.quantile(np.abs(labels.views.latitudes - truth.latitudes), 0.95) < np.pi / 512
    assert np.median(mlc(Case(BOX, 0.04, count=6).draw(0)[0]).sigma) > 1.3 * np.median(labels.sigma)
    assert iou(mlc(replace(exact, ceiling_height=2.7)).views, truth) == iou(labels.views, truth)


def test_entropy_grows_with_noise_and_falls_as_rooms_shrink():
    exact, noisy = (Case(BOX, noise).draw(0)[0] for noise in (0, 0.02))
    assert mlc_entropy(exact) < mlc_entropy(noisy)
    assert mlc_entropy(noisy.seeing(noisy.ranges / 50, 2.7)) < mlc_entropy(exact)
