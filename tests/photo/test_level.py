import numpy as np
import pytest
from photo.drawn_rooms import BOX, CEILING, FLOOR, room_edges, shaded_room, whole, wireframe

from panoplan.geometry.rotation import about, about_z, angle_between, upright
from panoplan.photo.level import find_axes
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.photo.segments import find_segments

UP = np.array([0.0, 0.0, 1.0])


def pose(tilt_degrees, seed=0):
    """A room-to-photo rotation at a random heading, leaning a random way."""
    lean, heading = np.random.default_rng(seed).uniform(0, 2 * np.pi, 2)
    return about((np.cos(lean), np.sin(lean), 0), np.radians(tilt_degrees)) @ about_z(heading)


def vertical_error(photo_to_level, room_to_photo):
    return np.degrees(angle_between(photo_to_level[2], room_to_photo @ UP))


def heading_error(photo_to_level, room_to_photo):
    x, y, _ = photo_to_level @ room_to_photo[:, 0]
    return abs((np.degrees(np.arctan2(y, x)) + 45) % 90 - 45)


@pytest.mark.parametrize("tilt", [0, 2, 5, 8, 15, 30, 40])
def test_a_tilted_photo_is_levelled_with_no_hint(tilt):
    room_to_photo = pose(tilt, seed=tilt)
    axes = find_axes(wireframe(room_edges(), room_to_photo))
    photo_to_level = axes.photo_to_level(UP)
    assert axes.found
    assert vertical_error(photo_to_level, room_to_photo) < 0.15
    assert heading_error(photo_to_level, room_to_photo) < 0.2
    assert np.allclose(photo_to_level @ photo_to_level.T, np.eye(3))
    assert np.linalg.det(photo_to_level) == pytest.approx(1)


@pytest.mark.parametrize("tilt", [50, 60, 90, 135, 180])
def test_a_rough_up_settles_any_orientation(tilt):
    room_to_photo = pose(tilt, seed=tilt)
    rough_up = 3 * room_to_photo @ pose(25) @ UP
    photo_to_level = find_axes(wireframe(room_edges(), room_to_photo)).photo_to_level(rough_up)
    assert vertical_error(photo_to_level, room_to_photo) < 0.15


@pytest.mark.parametrize(("heading", "turn"), [(10, -10), (30, -30), (60, 30), (170, 10)])
def test_the_heading_turns_the_photo_least(heading, turn):
    photo_to_level = find_axes(wireframe(room_edges(), about_z(np.radians(heading)))).photo_to_level(UP)
    assert np.allclose(photo_to_level, about_z(np.radians(turn)), atol=0.005)


@pytest.mark.parametrize("tilt", [0, 25])
@pytest.mark.parametrize(
    "floor",
    [
        [(-2, -1.5), (3, -1.5), (3, 0.5), (1, 2.5), (-2, 2.5)],
        [(-2, -1.5), (3, -1.5), (3.15, 2.5), (-1.85, 2.5)],
        [(-2, -1.5), (3, -1.3), (2.2, 2.5), (-1.2, 2.9)],
        [(-2, -1.5), (3.5, -1.5), (0, 3)],
    ],
    ids=["cut corner", "two degrees out of square", "no two walls parallel", "triangle"],
)
def test_slanted_walls_do_not_tilt_the_vertical(floor, tilt):
    room_to_photo = pose(tilt, seed=1)
    axes = find_axes(wireframe(room_edges(np.array(floor)), room_to_photo))
    assert axes.found
    assert vertical_error(axes.photo_to_level(UP), room_to_photo) < 0.2


@pytest.mark.parametrize("slope", [12, 25, 40])
def test_rafters_do_not_tilt_a_level_photo(slope):
    rise = 5 * np.tan(np.radians(slope))
    rafters = np.array([[(-2, y, CEILING - 0.4), (3, y, CEILING - 0.4 + rise)] for y in np.linspace(-1.5, 2.5, 24)])
    room_to_photo = pose(1)
    axes = find_axes(wireframe(np.concatenate([room_edges(), rafters]), room_to_photo))
    assert vertical_error(axes.photo_to_level(UP), room_to_photo) < 0.3


def test_stairs_do_not_tilt_a_level_photo():
    rails = np.array([[(-2, y, FLOOR + z), (1, y, FLOOR + z + 2)] for y in (0.6, 1.4) for z in np.linspace(0, 1, 7)])
    axes = find_axes(wireframe(np.concatenate([room_edges(BOX), rails])))
    assert vertical_error(axes.photo_to_level(UP), np.eye(3)) < 0.2


def test_a_dark_photo_is_levelled():
    room_to_photo = pose(20)
    dark = np.rint(wireframe(room_edges(), room_to_photo).pixels * 0.05).astype(np.uint8)
    assert vertical_error(find_axes(whole(dark)).photo_to_level(UP), room_to_photo) < 0.3


def test_a_bare_shaded_room_is_levelled():
    room_to_photo = pose(20)
    panorama = whole(rotate_panorama(shaded_room(1024), room_to_photo, 1024))
    assert vertical_error(find_axes(panorama).photo_to_level(UP), room_to_photo) < 0.3


def test_the_border_of_a_crop_is_not_an_edge():
    covered = np.zeros((512, 1024), bool)
    covered[128:384, 20:1000] = True
    pixels = np.where(covered[..., None], np.full(3, 220, np.uint8), np.uint8(128))
    assert len(find_segments(Panorama(pixels, covered))) == 0


@pytest.mark.parametrize(
    "edges",
    [np.empty((0, 2, 3)), room_edges()[:1], np.random.default_rng(0).normal(size=(80, 2, 3))],
    ids=["none", "one", "scattered"],
)
def test_without_agreeing_edges_the_given_up_is_trusted(edges):
    axes, up = find_axes(wireframe(edges)), pose(10) @ UP
    assert not axes.found
    assert np.allclose(axes.photo_to_level(up), upright(up))
