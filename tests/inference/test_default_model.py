"""The shipped model, through `panoplan.measure`."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

import panoplan
from panoplan.formats.model import DEFAULT_MODEL
from panoplan.geometry.rotation import about, angle_between
from panoplan.inference.model import load_model
from panoplan.inference.upright import view_level
from panoplan.photo.open import open_panorama
from panoplan.photo.resample import rotate_panorama


@pytest.fixture(scope="module")
def hotel():
    return panoplan.measure(panoplan.DEMO_PHOTO, camera_height=1.2, shape="box")


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    """The hotel's far wall is a mirror, which makes its area a poor witness of small changes."""
    (photo,) = panoplan.render_rooms(tmp_path_factory.mktemp("rendered"), rooms=1, seed=5, shape="box")
    return panoplan.measure(photo, camera_height=1.5)


def test_the_model_is_at_most_40_mb():
    assert DEFAULT_MODEL.stat().st_size <= 40e6


def test_rendered_rooms_that_it_never_saw_are_measured_well(tmp_path):
    panoplan.render_rooms(tmp_path / "truth", rooms=6, seed=77, width=672, shape="box")
    outcomes = list(panoplan.measure_all(tmp_path / "truth" / "img", tmp_path / "out", formats=[]))
    assert panoplan.evaluate(tmp_path / "out", tmp_path / "truth").iou_3d > 0.88
    true = [panoplan.load(tmp_path / "truth" / "rooms" / f"{outcome.photo.stem}.json") for outcome in outcomes]
    errors = [
        abs(outcome.room.camera_height / room.camera_height - 1) for outcome, room in zip(outcomes, true, strict=True)
    ]
    assert np.median(errors) < 0.1


@pytest.mark.parametrize(
    ("axis", "degrees"), [((0, 0, 1), 130), ((1, 0.3, 0), 40), ((0.2, 1, 0), 60), ((0, 1, 0), 175)]
)
def test_a_turned_tilted_or_upside_down_photo_gives_the_same_room(hotel, rendered, tmp_path, axis, degrees):
    turn = about(axis, np.radians(degrees))
    for upright in hotel, rendered:
        Image.fromarray(rotate_panorama(open_panorama(upright.photo).pixels, turn, 1024)).save(tmp_path / "turned.png")
        room = panoplan.measure(tmp_path / "turned.png", camera_height=1.5)
        assert np.degrees(angle_between(room.photo_to_room[2], turn @ upright.photo_to_room[2])) < 0.5
    assert room.area == pytest.approx(rendered.area, rel=0.04)


@pytest.mark.parametrize("mode", ["L", "P", "CMYK"])
def test_other_colour_modes_give_the_same_room(rendered, tmp_path, mode):
    with Image.open(rendered.photo) as photo:
        (photo.quantize() if mode == "P" else photo.convert(mode)).save(tmp_path / "photo.tif")
    assert panoplan.measure(tmp_path / "photo.tif", camera_height=1.5).area == pytest.approx(rendered.area, rel=0.03)


def test_a_picture_of_no_room_is_refused_by_name(tmp_path):
    cells = np.random.default_rng(0).integers(0, 256, (6, 12, 3), np.uint8)
    cells[:, -1], cells[[0, -1]] = cells[:, 0], 128  # so that it passes for a sphere
    Image.fromarray(cells).resize((1024, 512), Image.Resampling.BICUBIC).save(tmp_path / "blobs.png")
    with pytest.raises(panoplan.NoRoomError, match=r"blobs\.png: no room found"):
        panoplan.measure(tmp_path / "blobs.png")


def test_measuring_loads_no_torch_or_numba_and_turns_telemetry_off():
    code = (
        "import os, sys, panoplan; panoplan.measure(panoplan.DEMO_PHOTO);"
        "print(sorted({'torch', 'numba'} & set(sys.modules)), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    plain = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=plain).strip() == "[] 1"


@pytest.mark.parametrize(("says", "upright"), [([0.23, 0, 0.3, 0, 0, -0.5], True), ([0, 0.9], False)])
def test_a_photo_is_turned_over_only_on_plain_evidence(says, upright):
    model, panorama, answers = load_model(), open_panorama(panoplan.DEMO_PHOTO), iter(says)
    outputs = model.run(np.ascontiguousarray(open_panorama(panoplan.DEMO_PHOTO, model.width).pixels))
    unsure = replace(model, run=lambda photo: {**outputs, "up": np.array([[0, 0, next(answers)]])})
    assert (view_level(panorama, unsure).photo_to_level[2, 2] > 0.9) == upright
