import io
import math
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import cv2
import numpy as np
import pytest
from photo.drawn_rooms import gpano, room_edges, save, shaded_room, wireframe
from PIL import ExifTags, Image

from panoplan.errors import NoRoomError, PhotoError
from panoplan.photo.decode import decode
from panoplan.photo.open import open_panorama
from panoplan.photo.pillow import stored_size

pytestmark = pytest.mark.filterwarnings("error")

ROOM = shaded_room(512)
GREY = np.array(Image.fromarray(ROOM).convert("L"))
SUFFIXES = [".jpg", ".png", ".tif", ".webp"]


def difference(path, expected=ROOM):
    panorama = open_panorama(path, 512)
    assert panorama.pixels.dtype == np.uint8
    assert panorama.pixels.shape == (256, 512, 3)
    return np.abs(panorama.pixels.astype(int) - np.atleast_3d(expected))[panorama.covered].mean()


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [(suffix, "RGB") for suffix in SUFFIXES]
    + [(".png", "RGBA"), (".webp", "RGBA"), (".tif", "RGBA"), (".jpg", "CMYK"), (".tif", "CMYK"), (".tif", "LAB")],
)
def test_colour_modes(tmp_path, suffix, mode):
    assert difference(save(tmp_path / f"a{suffix}", Image.fromarray(ROOM).convert(mode))) < 2


@pytest.mark.parametrize(("suffix", "mode"), [(".jpg", "L"), (".png", "L"), (".png", "LA"), (".tif", "LA")])
def test_grey(tmp_path, suffix, mode):
    assert difference(save(tmp_path / f"a{suffix}", Image.fromarray(GREY).convert(mode)), GREY) < 1


def test_a_palette_with_transparency(tmp_path):
    assert difference(save(tmp_path / "a.png", Image.fromarray(ROOM).quantize(), transparency=bytes(range(256)))) < 1


def test_one_bit(tmp_path):
    assert difference(save(tmp_path / "a.png", Image.fromarray(shaded_room(4096)).convert("1")), GREY) < 4


@pytest.mark.parametrize("picture", [GREY, ROOM], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("suffix", "kind", "white"),
    [
        (".png", np.uint16, 65535),
        (".tif", np.uint16, 65535),
        (".tif", np.int32, 255),
        (".tif", np.int32, 65535),
        (".tif", np.int32, 2**31 - 1),
        (".tif", np.float32, 1),
        (".tif", np.float32, 255),
        (".tif", np.float64, 1),
    ],
)
def test_deep_samples(tmp_path, picture, suffix, kind, white):
    path, samples = tmp_path / f"a{suffix}", (np.atleast_3d(picture)[..., ::-1] / 255 * white).astype(kind)
    cv2.imwrite(str(path), samples, [cv2.IMWRITE_TIFF_COMPRESSION, 1] if suffix == ".tif" else [])
    assert difference(path, picture) < 0.5


def test_content_decides_the_format(tmp_path):
    assert difference(save(tmp_path / "é.jpg", ROOM, format="PNG")) == 0
    assert difference(save(tmp_path / "big.tif", ROOM, big_tiff=True)) == 0


def test_a_multi_picture_jpeg_gives_its_first(tmp_path):
    second = Image.new("RGB", (64, 64))
    assert difference(save(tmp_path / "a.jpg", ROOM, format="MPO", save_all=True, append_images=[second])) < 2


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, ROOM[:, ::-1]), (3, ROOM[::-1, ::-1]), (5, ROOM.swapaxes(0, 1)), (6, np.rot90(ROOM)), (8, np.rot90(ROOM, -1))],
)
def test_exif_orientation(tmp_path, suffix, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert difference(save(tmp_path / f"a{suffix}", stored, exif=exif)) < 2


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_damaged_tags_do_not_spoil_a_photo(tmp_path, suffix):
    assert difference(save(tmp_path / f"a{suffix}", ROOM, xmp="<not xml", exif=b"Exif\0\0nonsense")) < 2


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
@pytest.mark.parametrize("size", [(4099, 2047), (2050, 1021), (300, 150)])
def test_odd_sizes_keep_their_geometry(tmp_path, suffix, size):
    assert difference(save(tmp_path / f"a{suffix}", Image.fromarray(ROOM).resize(size), method=0)) < 1.5


def test_fine_stripes_do_not_alias(tmp_path):
    stripes = 30 * np.sin(np.arange(2560) * 2 * np.pi / 5.5) * np.hanning(1280)[:, None]
    striped = np.array(Image.fromarray(GREY // 2 + 60).resize((2560, 1280))) + stripes
    assert difference(save(tmp_path / "a.png", np.rint(striped).astype(np.uint8)), GREY // 2 + 60) < 1


def grey_jpeg(width, height, **options):
    """ROOM's brightness, and then as much grey as makes up the size: a decoder fills in what a scan leaves out."""
    content = io.BytesIO()
    Image.fromarray(GREY).resize((width, 16)).save(content, "JPEG", **options)
    return content.getvalue().replace(struct.pack(">BHH", 8, 16, width), struct.pack(">BHH", 8, height, width), 1)


def test_a_jpeg_opens_up_to_the_stated_limit_with_no_warning(tmp_path):
    limit, path = Image.MAX_IMAGE_PIXELS, tmp_path / "a.jpg"
    path.write_bytes(grey_jpeg(24480, 12240))
    assert decode(path, 512).size == stored_size(path) == (24480, 12240)
    path.write_bytes(grey_jpeg(24600, 12300))
    with pytest.raises(PhotoError, match=r"too large.*300 megapixels"):
        open_panorama(path)
    assert limit == Image.MAX_IMAGE_PIXELS


@pytest.mark.skipif(sys.platform != "linux", reason="it sets Linux's limit on memory")
def test_running_out_of_memory_is_not_called_damage(tmp_path):
    (tmp_path / "a.jpg").write_bytes(grey_jpeg(16384, 8192, progressive=True))
    program = """
import pathlib, resource, sys
from panoplan.photo.open import open_panorama
room = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + 10**8
resource.setrlimit(resource.RLIMIT_AS, (room, room))
open_panorama(pathlib.Path(sys.argv[1]))
"""
    errors = subprocess.run([sys.executable, "-c", program, tmp_path / "a.jpg"], capture_output=True, text=True).stderr
    assert "too large for the memory" in errors.splitlines()[-1]


def test_a_small_photo_may_keep_its_size(tmp_path):
    path = save(tmp_path / "a.png", ROOM)
    assert [open_panorama(path, width, enlarge=False).pixels.shape[1] for width in (256, 8192)] == [256, 512]


def test_the_compass_and_the_clock_are_read(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSImgDirection] = 90.0
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2024:05:03 14:07:09"
    panorama = open_panorama(save(tmp_path / "a.jpg", ROOM, exif=exif))
    assert (panorama.compass, panorama.taken) == (math.pi / 2, datetime(2024, 5, 3, 14, 7, 9))
    for heading, compass in (-180, math.pi), ("nan", None):
        panorama = open_panorama(save(tmp_path / "a.jpg", ROOM, gpano(512, 256, 512, 0, 0, PoseHeadingDegrees=heading)))
        assert (panorama.compass, panorama.taken) == (compass, None)


def test_a_picture_beyond_the_limit_is_refused_by_its_header(tmp_path):
    data = bytearray(save(tmp_path / "a.png", ROOM).read_bytes())
    data[16:24] = struct.pack(">II", 60000, 30000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    (tmp_path / "a.png").write_bytes(data)
    with pytest.raises(PhotoError, match=r"too large.*175 megapixels"):
        open_panorama(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_beyond_the_limit_is_refused_by_its_length(tmp_path, monkeypatch, suffix):
    path = save(tmp_path / f"a{suffix}", ROOM)
    for limit in "MAX_BYTES", "MAX_COMPRESSED_BYTES":
        monkeypatch.setattr(f"panoplan.photo.decode.{limit}", path.stat().st_size - 1)
    with pytest.raises(PhotoError, match=r"too large.*GB"):
        open_panorama(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("elements", [False, True])
@pytest.mark.parametrize("scale", [1, 8], ids=["fresh", "stale"])
def test_a_strip_is_placed_by_its_tags(tmp_path, suffix, elements, scale):
    tags = gpano(512 * scale, 128 * scale, 512 * scale, 0, 70 * scale, elements=elements)
    path = save(tmp_path / f"a{suffix}", ROOM[70:198], tags)
    assert difference(path) < 2.5
    panorama = open_panorama(path, 512)
    assert panorama.covered[70:198].all()
    assert panorama.covered.sum() == 512 * 128
    assert (panorama.pixels[~panorama.covered] == 128).all()


def test_a_crop_may_cross_the_seam(tmp_path):
    path = save(tmp_path / "a.png", np.roll(ROOM, -100, 1)[40:220, :490], gpano(490, 180, 512, 100, 40))
    assert difference(path) == 0
    assert not open_panorama(path, 512).covered[:, 78:100].any()


@pytest.mark.parametrize(
    "tags",
    [
        gpano(4096, 1024, 4096, 0, 512),
        gpano(0, 0, 0, 0, 0),
        gpano("nan", "x", 512, 0, 0),
        gpano(512, 256, 512, 0, 0, PosePitchDegrees=30, PoseRollDegrees=-20),
    ],
    ids=["another shape", "zeros", "not numbers", "pose"],
)
def test_a_whole_picture_outweighs_its_tags(tmp_path, tags):
    assert difference(save(tmp_path / "a.png", ROOM, tags)) == 0


@pytest.mark.parametrize(
    ("picture", "tags", "cause"),
    [
        (ROOM[64:192], None, "not a 360° panorama.*512 x 128.*no GPano"),
        (ROOM[:, :341], None, "not a 360° panorama"),
        (ROOM[:1, :1], None, "not a 360° panorama"),
        (ROOM[64:192], gpano(512, 256, 512, 0, 0), "tags do not fit"),
        (ROOM[96:160], gpano(512, 64, 512, 0, -32, ProjectionType="cylindrical"), "covers too little.*21°"),
        (ROOM[64:192, :256], gpano(256, 128, 512, 0, 64), "covers too little.*180°"),
        (ROOM[:128], gpano(512, 128, 512, 0, 0), "covers too little"),
        (ROOM[::4, ::4], None, "too small"),
    ],
)
def test_what_does_not_cover_the_sphere_is_refused(tmp_path, picture, tags, cause):
    with pytest.raises(PhotoError, match=cause):
        open_panorama(save(tmp_path / "a.png", picture, tags))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("kept", [0.02, 0.6])
def test_a_file_cut_short_is_refused(tmp_path, capfd, suffix, kept):
    path = save(tmp_path / f"a{suffix}", ROOM)
    path.write_bytes(path.read_bytes()[: max(int(path.stat().st_size * kept), 16)])
    with pytest.raises(PhotoError, match="damaged"):
        open_panorama(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("kitchen.jpg", None, "no such file"),
        ("kitchen.jpg", b"", "empty"),
        ("kitchen.jpg", b"<html>", "not a JPEG"),
        ("kitchen.HEIC", b"\0\0\0\x18ftypheic", r"\.heic.*save it as JPEG"),
        ("kitchen.insp", b"\xff\xd8\xff", "unstitched.*Insta360 Studio"),
        ("kitchen.DNG", b"II*\0", r"\.dng.*stitch it"),
    ],
)
def test_other_files_are_refused_with_the_cause_alone(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(PhotoError, match=cause) as refusal:
        open_panorama(tmp_path / name)
    assert "kitchen" not in str(refusal.value)


@pytest.mark.parametrize("radius", [0.93, 1, 1.07])
@pytest.mark.parametrize("stacked", [False, True])
def test_dual_fisheye_is_refused(tmp_path, radius, stacked):
    y, x = np.indices((256, 512))
    inside = np.hypot(x % 256 - 127.5, y - 127.5) < 128 * radius
    picture = np.where(inside[..., None], ROOM, np.random.default_rng(0).integers(0, 14, ROOM.shape, np.uint8))
    with pytest.raises(PhotoError, match=r"dual-fisheye.*stitch it"):
        open_panorama(save(tmp_path / "a.jpg", np.rot90(picture) if stacked else picture))


@pytest.mark.parametrize("brightness", [1, 0.05])
@pytest.mark.parametrize("black_rows", [0, 30, 70])
def test_black_poles_and_dark_rooms_pass(tmp_path, brightness, black_rows):
    picture = np.rint(ROOM * brightness).astype(np.uint8)
    picture[:black_rows] = picture[256 - black_rows :] = 0
    assert difference(save(tmp_path / "a.png", picture), picture) == 0


def test_a_line_drawing_passes(tmp_path):
    assert open_panorama(save(tmp_path / "a.png", wireframe(room_edges()).pixels)).covered.all()


@pytest.mark.parametrize(
    "picture",
    [np.full_like(ROOM, value) for value in (0, 128, 255, (200, 30, 30))]
    + [
        np.random.default_rng(0).integers(0, top, (rows, 2 * rows, 3), np.uint8)
        for top, rows in [(256, 128), (256, 1024), (6, 512)]
    ],
)
def test_blank_and_noise_show_no_room(tmp_path, picture):
    with pytest.raises(NoRoomError, match=r"^no room found"):
        open_panorama(save(tmp_path / "a.jpg", picture))
