"""The exported page, opened from disk."""

import io
from dataclasses import replace

import numpy as np
from PIL import Image
from review.painted import COLOURS, EAST, HOSTILE, NORTH, WEST, add_room

import panoplan
from panoplan.formats.html import encode_html
from panoplan.photo.open import open_panorama
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan


def opened(context, file):
    page = context.new_page()
    page.goto(file.as_uri())
    page.wait_for_selector("[data-ready]")
    return page


def columns_of(page, view):
    """For each wall's colour that a view shows, its median column as a share of the width."""
    pixels = np.array(Image.open(io.BytesIO(page.locator(view).screenshot())).convert("RGB"), int)
    found = {colour: (np.abs(pixels - colour).max(2) < 25).nonzero()[1] for colour in COLOURS}
    return {colour: np.median(columns) / pixels.shape[1] for colour, columns in found.items() if len(columns) > 500}


def test_a_room_works_offline_is_not_mirrored_and_keeps_its_name_as_text(context, tmp_path):
    room = panoplan.load(add_room(tmp_path / "out", "hall", name=HOSTILE))
    page = opened(context, room.export(tmp_path / "hall.html", units="feet"))
    assert (page.inner_text("h1"), page.title(), page.locator("img").count()) == (HOSTILE, HOSTILE, 0)
    assert all("16' 5" in page.text_content(view) for view in ("#photo", "#plan"))

    photo, solid = columns_of(page, "#photo"), columns_of(page, "#solid")
    assert photo[WEST] < photo[NORTH] < photo[EAST]
    assert abs(photo[NORTH] - (0.5 + (0.1 + 0.5) / (2 * np.pi))) < 0.02  # the middle of that wall, and the photo's turn
    assert (set(solid), solid[NORTH] < solid[EAST]) == ({NORTH, EAST}, True)

    box = page.locator("#solid").bounding_box()
    page.mouse.move(box["x"] + 300, box["y"] + 100)
    page.mouse.down()
    page.mouse.move(box["x"] + 150, box["y"] + 100)
    turned = columns_of(page, "#solid")
    assert (set(turned), turned[WEST] < turned[NORTH]) == ({WEST, NORTH}, True)
    assert ([url for url in context.requests if not url.startswith("data:")], context.errors) == ([page.url], [])


def test_a_plan_shows_each_cameras_photo_on_its_own_room(context, tmp_path):
    room = panoplan.load(add_room(tmp_path / "out", "hall"))
    rooms = room, replace(room, layout=replace(room.layout, floor=room.floor + np.array([5.2, 0])), name=HOSTILE)
    cameras = tuple(
        Camera(tmp_path / name, np.array([5.2 * index, 0, 1.6]), room.photo_to_room, room=index)
        for index, name in enumerate(["a.jpg", "<!--<script>.jpg"])
    )
    photos = [open_panorama(room.photo, 512).pixels, np.full((256, 512, 3), WEST, np.uint8)]
    (tmp_path / "plan.html").write_text(encode_html(Plan(rooms).with_cameras(cameras), photos), "utf-8")
    page = opened(context, tmp_path / "plan.html")
    solid = columns_of(page, "#solid")
    assert solid[NORTH] < solid[WEST]
    page.select_option("#cameras", label="<!--<script>.jpg")
    assert (set(columns_of(page, "#photo")), context.errors) == ({WEST}, [])
