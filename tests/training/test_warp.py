import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from made_up import OPENINGS, layout_of

from panoplan.geometry.surfaces import surface_map
from panoplan.training.data.warp import Augmentation, warp_latitudes, warp_layout, warp_photos

PAPER = Augmentation(stretch=(0.5, 1.5), gamma=(0.5, 2), square_on=0)
ROOM = layout_of(openings=OPENINGS).turned(0.2)
warps = st.builds(
    lambda seed, mirrored: PAPER.draw(np.random.default_rng(seed), mirrored)[0], st.integers(0, 999), st.booleans()
)


def batch(array):
    return torch.tensor(np.array(array)[None], dtype=torch.float32)


def picture(layout):
    return torch.from_numpy(40 * surface_map(layout, 256))[None, :, :, None].expand(-1, -1, -1, 3)


def lines(layout):
    boundary = layout.boundary(512)
    return batch([boundary.ceiling_latitude, boundary.floor_latitude])


@given(warps)
def test_warping_a_photo_warps_its_label_with_its_doors_and_windows(warp):
    warped = warp_layout(ROOM, warp)
    assert warped.area == pytest.approx(ROOM.area * abs(np.linalg.det(warp)))
    apart = (warp_photos(picture(ROOM), batch(warp)).int() - picture(warped).int()).abs()
    assert (apart > 30).float().mean() < 0.015


@given(warps)
def test_warping_a_boundary_gives_the_warped_rooms(warp):
    assert (warp_latitudes(lines(ROOM), batch(warp)) - lines(warp_layout(ROOM, warp))).abs().mean() < 1e-4


def test_no_warp_changes_nothing_and_a_mirror_or_half_turn_is_exact():
    photo = torch.randint(0, 256, (1, 32, 64, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0))
    assert torch.equal(warp_photos(photo, batch(np.eye(2)), batch(1.0)), photo)
    assert torch.equal(warp_photos(photo, batch(np.diag([-1, 1]))), photo.flip(2))
    assert torch.equal(warp_photos(photo, batch(-np.eye(2))), photo.roll(32, 2))
    assert warp_photos(torch.full_like(photo, 51), batch(np.eye(2)), batch(2.0)).unique().tolist() == [10]


def test_a_view_has_the_same_pixels_in_a_batch_of_any_size():
    photos = torch.randint(0, 256, (3, 336, 672, 3), dtype=torch.uint8, generator=torch.Generator().manual_seed(0))
    views = [PAPER.draw(np.random.default_rng(seed), mirrored=seed == 1) for seed in range(3)]
    warp, gamma = (batch(part)[0] for part in zip(*views, strict=True))
    alone = [warp_photos(photos[i : i + 1], warp[i : i + 1], gamma[i : i + 1]) for i in range(3)]
    assert torch.equal(torch.cat(alone), warp_photos(photos, warp, gamma))
