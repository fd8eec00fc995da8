"""Pictures that are not one equirectangular sphere: each is read as the sphere it holds, or refused by its kind."""

import cv2
import numpy as np
import pytest
from photo.drawn_rooms import gpano, save
from PIL import Image

from panoplan.api.measuring import DEMO_PHOTO
from panoplan.errors import PhotoError
from panoplan.formats.datasets import read_dataset
from panoplan.formats.reading import sha256_of
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import angles_of, column_longitudes
from panoplan.photo.faces import stem_of
from panoplan.photo.find import find_photos
from panoplan.photo.open import open_panorama
from panoplan.photo.resample import rotate_panorama, sample

PHOTO = open_panorama(DEMO_PHOTO, 512).pixels
OTHER_EYE = np.roll(PHOTO, 3, 1)
AXES = {  # where each face looks, and its right and its up
    "f": [(0, 1, 0), (1, 0, 0), (0, 0, 1)],
    "r": [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
    "b": [(0, -1, 0), (-1, 0, 0), (0, 0, 1)],
    "l": [(-1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "u": [(0, 0, 1), (1, 0, 0), (0, -1, 0)],
    "d": [(0, 0, -1), (1, 0, 0), (0, 1, 0)],
}


def flat(face, width=160, height=160):
    right, down = np.meshgrid(*((2 * np.arange(side) + 1 - side) / width for side in (width, height)))
    return sample(PHOTO, *angles_of(np.stack([np.ones_like(right), right, -down], -1) @ AXES[face]))


FACES = {face: flat(face) for face in AXES}
FACES |= {".": np.zeros_like(FACES["f"]), "B": np.rot90(FACES["b"], 2), "U": np.rot90(FACES["u"])}


def sheet(rows):
    return np.vstack([np.hstack([FACES[face] for face in row]) for row in rows.split()])


def cylinder(above, below):
    """So many rows each side of the horizon."""
    rise = (above - 0.5 - np.arange(above + below)) * 2 * np.pi / 512
    return sample(PHOTO, *np.meshgrid(column_longitudes(512), np.arctan(rise)))


def stretched(picture, size=(512, 256)):
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def padded(rows, columns, colour=0):
    picture = np.full_like(PHOTO, colour)
    picture[rows, columns] = PHOTO[rows, columns]
    return picture


def misfit(path, expected=PHOTO):
    panorama = open_panorama(path, 512)
    found, expected = (cv2.blur(pixels, (3, 3)).astype(int) for pixels in (panorama.pixels, expected))
    return np.abs(found - expected)[cv2.erode(panorama.covered.astype(np.uint8), None) > 0].mean()


@pytest.mark.parametrize(
    ("picture", "tags", "kind"),
    [
        (flat("f", 512, 256), None, "a flat photo"),
        (flat("f", 512, 256), gpano(512, 256, 512, 0, 0), "a flat photo"),
        (flat("f", 400, 300), None, "looks like a flat photo"),
        (flat("f", 480, 320), None, "looks like a flat photo"),
        (FACES["f"], None, "cube face without the other five"),
        (np.hstack([PHOTO[:, 128:384], OTHER_EYE[:, 128:384]]), None, "side-by-side stereo"),
        (np.vstack([PHOTO[:, 128:384], OTHER_EYE[:, 128:384]]), None, "over-under stereo"),
        (PHOTO[64:192, 128:384], None, "part of a panorama"),
        (PHOTO[32:224, 64:448], None, "part of a panorama"),
        (stretched(PHOTO[:, 64:448]), None, "but part of a panorama"),
        (stretched(PHOTO[64:192]), None, "a band or a cylinder"),
        (cylinder(128, 128), None, "a band or a cylinder"),
        (stretched(PHOTO, (640, 360)), None, "a sphere that was stretched"),
        (padded(slice(None), slice(128, 384)), None, "padded.*18\\d° round"),
        (padded(slice(None), slice(0, 384), 255), None, "padded.*27\\d° round"),
        (padded(slice(0, 144), slice(None)), None, "padded.*from -11°"),
        (PHOTO[64:192], gpano(512, 128, 512, 0, 0, FullPanoHeightPixels=128), "512 x 128, which is not 2:1"),
        (stretched(PHOTO[64:192, :400], (512, 128)), gpano(512, 128, 512, 0, 64), "do not join"),
        (sheet("frblff"), None, "not of six cube faces"),
        (stretched(PHOTO[85:171], (960, 160)), None, "not of six cube faces"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_no_whole_sphere_is_refused_by_its_kind(tmp_path, picture, tags, kind):
    with pytest.raises(PhotoError, match=kind):
        open_panorama(save(tmp_path / "a.jpg", picture, tags))


def test_a_photo_that_was_measured_before_can_still_be_shown(tmp_path):
    assert open_panorama(save(tmp_path / "a.jpg", cylinder(128, 128)), check=False).covered.all()


@pytest.mark.parametrize("turn", range(0, 512, 64))
def test_logos_blank_poles_tilt_and_an_edge_on_the_seam_are_fine(tmp_path, turn):
    picture = np.roll(PHOTO, turn, 1)
    logo, tone = picture.copy(), (picture * np.linspace(0.7, 1, 512)[:, None]).astype(np.uint8)
    cv2.putText(logo, "HOMES FOR SALE 360", (0, 258), cv2.FONT_HERSHEY_SIMPLEX, 1.5, (255, 255, 0), 4)
    pillar = picture.copy()
    pillar[60:196, :20] = 20, 30, 200
    tilted = rotate_panorama(picture, about_z(turn)[[2, 0, 1]], 512)
    for fine in logo, tone, pillar, tilted, np.roll(padded(slice(60, 200), slice(None)), turn, 1):
        assert open_panorama(save(tmp_path / "a.jpg", fine)).covered.all()


@pytest.mark.parametrize(("axis", "size"), [(0, (512, 512)), (0, (1024, 512)), (1, (1024, 256))])
def test_a_stereo_pair_gives_its_first_eye(tmp_path, axis, size):
    pair = stretched(np.concatenate([PHOTO, OTHER_EYE], axis), size)
    assert misfit(save(tmp_path / "a.png", pair, gpano(512, 256, 512, 0, 0))) < 1


@pytest.mark.parametrize(
    ("above", "below", "tags"),
    [
        (64, 100, (512, 164, 512, 0, -64)),
        (128, 128, (4096, 2048, 4096, 0, -1024)),
        (64, 100, (512, 164, 512, 0, 64)),
        (64, 100, (512, 126.6, 512, 0, 73.7)),
        (128, 128, None),
    ],
    ids=["Google's", "stale", "from the top", "Facebook's", "the projection alone"],
)
def test_a_tagged_cylinder_is_unrolled(tmp_path, above, below, tags):
    xmp = gpano(*(tags or [0] * 5), ProjectionType="cylindrical")
    path = save(tmp_path / "a.png", cylinder(above, below), xmp if tags else xmp.replace("Pixels", ""))
    assert misfit(path) < 1.5
    reach = np.arctan(np.array([above, below]) * 2 * np.pi / 512).sum() / np.pi
    assert open_panorama(path, 512).covered.mean() == pytest.approx(reach, abs=0.01)


def test_a_sphere_outweighs_a_tag_that_calls_it_a_cylinder(tmp_path):
    assert misfit(save(tmp_path / "a.png", PHOTO, gpano(512, 256, 512, 0, -128, ProjectionType="cylindrical"))) == 0


@pytest.mark.parametrize(
    ("rows", "front"),
    [
        ("frblud", 0),
        ("lfrbud", -1),
        ("rlUdfb", 1),
        ("b d f l r u", 2),
        ("rlu dfb", 1),
        (".u.. lfrb .d..", 0),
        ("u... frbl d...", 1),
        (".u. lfr .d. .B.", 0),
    ],
)
def test_a_cube_in_one_picture_is_put_together_in_any_order(tmp_path, rows, front):
    assert misfit(save(tmp_path / "a.jpg", sheet(rows), quality=90), np.roll(PHOTO, -128 * front, 1)) < 2.5


@pytest.mark.parametrize(
    ("pattern", "names", "name"),
    [
        ("hall_{}.jpg", "f r b l u d", "hall"),
        ("hall/{}.png", "pz px nz nx py ny", "hall"),
        ("Hall{}.JPG", "Front Right Back Left Top Bottom", "Hall"),
        ("{}-hall.jpg", "F R B L U D", "hall"),
        ("hall_skybox{}.jpg", "1 2 3 4 0 5", "hall_skybox"),
    ],
)
def test_six_files_are_one_photo(tmp_path, pattern, names, name):
    (tmp_path / "hall").mkdir()
    logo = np.full_like(FACES["d"], 255) if "skybox" in name else FACES["d"]
    faces = [*(FACES[face] for face in "frblu"), logo]
    files = [save(tmp_path / pattern.format(word), face) for word, face in zip(names.split(), faces, strict=True)]
    for given in [tmp_path], files, files[3:4]:
        (photo,) = find_photos(given).photos
        assert str(photo.name) == stem_of(photo.path) == name
    assert [example.photo for example in read_dataset(tmp_path).examples] == [photo.path]
    assert np.abs(open_panorama(photo.path, 512).pixels.astype(int) - PHOTO)[:170].mean() < 5
    assert open_panorama(photo.path, 4096, enlarge=False).pixels.shape == (320, 640, 3)
    before = sha256_of(photo.path)
    save(files[5], FACES["u"])
    assert sha256_of(photo.path) != before


@pytest.mark.parametrize("picture", [PHOTO, np.vstack([PHOTO, OTHER_EYE])], ids=["mono", "stereo"])
def test_six_numbered_photos_stay_six(tmp_path, picture):
    files = [save(tmp_path / f"{number}.jpg", picture) for number in range(1, 7)]
    assert [photo.path for photo in find_photos([tmp_path]).photos] == files
    assert misfit(files[2]) < 3


def test_faces_that_do_not_meet_or_are_damaged_are_refused(tmp_path):
    files = [save(tmp_path / f"{name}.jpg", FACES[face]) for name, face in zip("frblud", "frfrud", strict=True)]
    with pytest.raises(PhotoError, match="edges do not meet"):
        open_panorama(files[0])
    files[4].write_bytes(b"")
    with pytest.raises(PhotoError, match=r"face u\.jpg: the file is empty"):
        open_panorama(files[0])


def test_avif_and_gopro_photos_are_found_and_read(tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "a.avif", speed=10)
    Image.fromarray(PHOTO).save(tmp_path / "GS010001.36P", "JPEG")
    assert [misfit(photo.path) < 3 for photo in find_photos([tmp_path]).photos] == [True, True]


@pytest.mark.parametrize("exposure", [0.002, 0.3, 1, 40, 5000])
def test_linear_light_is_exposed(tmp_path, exposure):
    light = ((PHOTO[..., ::-1] / 255) ** 2.2 * exposure).astype(np.float32)
    cv2.imwrite(str(tmp_path / "a.tif"), light, [cv2.IMWRITE_TIFF_COMPRESSION, 1])
    pixels = open_panorama(tmp_path / "a.tif", 512).pixels
    assert np.median(pixels) == pytest.approx(148, abs=4)
    assert np.corrcoef(pixels.ravel(), PHOTO.ravel())[0, 1] > 0.98
