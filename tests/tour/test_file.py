"""What the tour's file holds."""

import base64
import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from made_up import layout_of
from made_up_plans import as_room
from PIL import Image
from tour.houses import OUTSIDE, house, photographed

import panoplan
from panoplan.tour.pictures import bytes_for, packed, width_for


def photos_in(file):
    blocks = re.findall(r'id="block-(\d+)">(.*?)<', file.read_text("utf-8"))
    return {int(index): base64.b64decode(text) for index, text in blocks}


def test_it_holds_every_photo_but_no_name_of_a_file_and_is_the_same_each_time(tmp_path):
    plan = replace(photographed(house(), tmp_path), warnings=("secret-garden.png seems to be outdoors.",))
    plan = panoplan.load(plan.export(tmp_path / "plan.json"))
    text = plan.export(tmp_path / "a.html").read_text("utf-8")
    assert sorted(photos_in(tmp_path / "a.html")) == list(range(OUTSIDE + 1))
    assert ("secret" in text, tmp_path.name in text) == (False, False)
    assert text == plan.export(tmp_path / "b.html").read_text("utf-8")
    assert re.findall(r'id="block-(\w+)"', text)[:2] == [re.search(r'"first":(\d+)', text)[1], "model"]

    (tmp_path / "secret-garden.png").unlink()
    assert OUTSIDE not in photos_in(plan.export(tmp_path / "c.html"))


def test_a_photos_tags_stay_behind(tmp_path):
    exif = Image.Exif()
    exif[0x013B] = "the owner's name"
    tags = {"exif": exif, "xmp": b"<x>the owner's address</x>", "comment": "the owner's note"}
    Image.new("RGB", (512, 256), "red").save(tmp_path / "a.jpg", **tags)
    (photo,) = photos_in(as_room(layout_of(), tmp_path / "a.jpg").export(tmp_path / "a.html")).values()
    assert (b"owner" in photo, Image.open(io.BytesIO(photo)).size) == (False, (512, 256))


@pytest.mark.parametrize("blur", [0.1, 1, 3])
def test_even_a_photo_of_noise_keeps_to_its_share(blur):
    noise = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (384, 768, 3), np.uint8), (0, 0), blur)
    picture = packed(noise, np.eye(3), 0, 30_000)
    assert 3_000 < len(picture.sphere) <= 30_000 - len(picture.thumbnail)


def test_twenty_photos_are_4096_wide_within_15_mb():
    share = bytes_for(20, 600_000)
    assert (width_for(share), 20 * (share * 4 / 3 + 100) + 600_000 < 15e6) == (4096, True)
