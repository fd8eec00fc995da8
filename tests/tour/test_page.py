"""The tour, opened from disk."""

import io
import re
import time
from dataclasses import replace

import numpy as np
import pytest
from made_up import layout_of
from made_up_plans import as_room
from PIL import Image
from playwright.sync_api import expect
from review.painted import EAST, HOSTILE, NORTH, SOUTH, WEST
from tour.houses import ATTIC, BATH, GARDEN, HALL, SOFA, TABLE, house, photographed

from panoplan.geometry.rotation import upright
from panoplan.photo.resample import rotate_panorama

SIZE = {"width": 640, "height": 480}
FOCAL = 0.58 * np.sqrt(640 * 480)

expect.set_options(timeout=30_000)  # WebGL runs in software


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return photographed(house(), tmp_path_factory.mktemp("photos"))


@pytest.fixture(scope="module")
def tour(plan, tmp_path_factory):
    return plan.export(tmp_path_factory.mktemp("tour") / "tour.html")


def address(plan, camera, heading=0):
    return f"#photo={plan.cameras[camera].photo_sha256[:6]}&heading={heading}&pitch=0"


def opened(context, file, place="", size=SIZE, motion="reduce"):
    page = context.new_page()
    page.set_viewport_size(size)
    page.emulate_media(reduced_motion=motion)
    page.goto(file.as_uri() + place)
    page.wait_for_selector("[data-ready]")
    return page


def pixels_of(page, **options):
    return np.array(Image.open(io.BytesIO(page.screenshot(animations="disabled", **options))).convert("RGB"), int)


def shows(page, colour, x=320, y=200):
    return np.abs(pixels_of(page, clip={"x": x, "y": y, "width": 1, "height": 1}) - colour).max() < 25


def settled(page, pattern):
    expect(page).to_have_url(re.compile(pattern))


def pixel_of(right, ahead, height):
    """For a level view from 1.5 m."""
    return 320 + FOCAL * right / ahead, 240 - FOCAL * (height - 1.5) / ahead


def test_a_tilted_photo_is_shown_level_in_perspective_offline_and_with_its_text_as_text(context, plan, tmp_path):
    camera, tilt = plan.cameras[SOFA], upright(np.array([0.3, 0.2, 1]) / np.hypot(1, np.hypot(0.3, 0.2)))
    Image.fromarray(rotate_panorama(np.array(Image.open(camera.photo)), tilt, 512)).save(tmp_path / "tilted.png")
    camera = replace(
        camera, photo=tmp_path / "tilted.png", photo_sha256=None, photo_to_plan=camera.photo_to_plan @ tilt.T
    )
    room = replace(plan.rooms[0], cameras=(camera,), name=HOSTILE)
    Image.new("RGB", (60, 20), "blue").save(tmp_path / "logo.png")
    file = room.export(tmp_path / "a.html", units="feet", title=f"<!--{HOSTILE}", logo=tmp_path / "logo.png")
    page = opened(context, file, "#photo=1&heading=90&pitch=0")
    assert (page.title(), page.text_content("h1"), page.text_content("#place")) == (*[f"<!--{HOSTILE}"] * 2, HOSTILE)
    assert page.eval_on_selector_all("img", "all => all.map((image) => image.naturalWidth)") == [60]

    pixels = pixels_of(page)
    for row in 165, 245:  # the far wall's corners are upright, and where a pinhole puts them, to a pixel of the photo
        wall = np.flatnonzero(np.abs(pixels[row] - EAST).max(1) < 105)
        assert (wall[0], wall[-1]) == pytest.approx((pixel_of(-2, 3.5, 0)[0], pixel_of(2, 3.5, 0)[0]), abs=6)
    assert (shows(page, NORTH, 80), shows(page, SOUTH, 560)) == (True, True)

    assert page.locator("#outlines *").count() == 0
    page.click("#lines")
    expect(page.locator("#outlines")).to_contain_text("~13' 1\"")
    assert ([url for url in context.requests if not url.startswith("data:")], context.errors) == ([file.as_uri()], [])


def test_a_step_keeps_the_direction_and_the_address_keeps_the_place(context, plan, tour):
    page = opened(context, tour, address(plan, TABLE, 80), motion="no-preference")
    mark = page.get_by_role("button", name="Go to Hall")
    box = mark.bounding_box()
    assert box["x"] + box["width"] / 2 == pytest.approx(320 + FOCAL * np.tan(np.radians(10)), abs=2)
    mark.click()
    settled(page, address(plan, HALL, 80))
    expect(page.locator("#place")).to_have_text("Hall")

    page.emulate_media(reduced_motion="reduce")
    page.get_by_role("button", name="Go up to Top").press("Enter")
    settled(page, address(plan, ATTIC)[:13])
    assert page.input_value("#storey") == "1"
    page.goto(tour.as_uri() + address(plan, SOFA, -90))
    expect(page.locator("#place")).to_have_text("Living room")
    assert shows(page, WEST)
    page.goto(tour.as_uri() + "#photo=none&heading=x&view=constructor")
    settled(page, address(plan, SOFA, -90))
    assert context.errors == []


def test_a_fling_glides_on(context, plan, tour):
    page = opened(context, tour, address(plan, SOFA), motion="no-preference")
    session, start = context.new_cdp_session(page), time.time()
    for step, (kind, x) in enumerate([("Pressed", 230), ("Moved", 220), ("Moved", 210), ("Released", 210)]):
        event = {"type": f"mouse{kind}", "x": x, "y": 200, "button": "left", "timestamp": start + 0.01 * step}
        session.send("Input.dispatchMouseEvent", event)
    settled(page, r"heading=2[3-6]&")  # 4° by the drag, and 21° more


def test_the_keys_look_round_zoom_and_step(context, plan, tour):
    page = opened(context, tour, address(plan, SOFA, 80))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("+")
    settled(page, address(plan, SOFA, 91) + "&zoom=1.25")
    page.keyboard.press("Enter")
    settled(page, address(plan, TABLE, 91))


def test_measuring_gives_the_length_on_a_floor_and_a_wall_and_says_that_the_scale_is_estimated(context, plan, tour):
    page = opened(context, tour, address(plan, SOFA, 90))
    page.click("#measure")
    expect(page.locator("#hint")).to_contain_text("Choose two points")
    for ends, length in (((-0.5, 3, 0), (0.9, 3.2, 0)), 1.414), (((0.8, 3.5, 0.5), (-1.2, 3.5, 2)), 2.5):
        for end in ends:
            page.mouse.click(*pixel_of(*end))
        report = page.text_content("#hint")
        assert float(re.match(r"~(\S+) m\n", report)[1]) == pytest.approx(length, abs=0.04)
    assert re.search(r"estimated.*out by about \d+%", report)

    page.mouse.move(*pixel_of(-1.2, 3.5, 2))
    page.mouse.down()
    page.mouse.move(*pixel_of(0.8, 3.5, 1.5))
    page.mouse.up()
    assert float(page.text_content("#hint")[1:5]) == pytest.approx(1, abs=0.04)


def test_every_photo_can_be_reached_and_the_plan_takes_clicks(context, plan, tour):
    page = opened(context, tour, address(plan, SOFA))
    expect(page.locator("#map")).not_to_contain_text("Bathroom")
    page.mouse.click(
        *(
            np.array(list(page.locator("#map .label", has_text="Bedroom").bounding_box().values())).reshape(2, 2).T
            @ (1, 0.5)
        )
    )
    expect(page.locator("#place")).to_have_text("Bedroom")

    page.get_by_role("button", name="Photos").click()
    assert page.locator("#photos h3").all_inner_texts() == [
        "Ground",
        "Ground · Not placed on the plan",
        "Top",
        "Outside",
    ]
    assert page.locator("#photos button").count() == 9
    expect(page.locator("#photos button", has_text="Office")).to_contain_text("place guessed")
    page.locator("#photos button", has_text="Bathroom").click()
    settled(page, address(plan, BATH)[:13])
    expect(page.locator("#detail")).to_contain_text("not placed")
    for name in "Attic", "Outside":
        page.keyboard.press("PageDown")
        expect(page.locator("#place")).to_have_text(name)
    assert (shows(page, GARDEN), page.is_visible("#map"), page.is_visible("#measure")) == (True, False, False)


def test_the_model_shows_each_storey_and_leads_into_its_rooms(context, plan, tour):
    page = opened(context, tour, address(plan, SOFA) + "&view=model")
    expect(page.locator("#model .storey")).to_have_count(2)
    page.locator("#model .storey", has_text="Ground").click()
    expect(page.locator("#model .label", has_text="Attic")).to_have_count(0)
    label = page.locator("#model .label:not(.away)", has_text="Office")
    expect(page.locator("#accuracy")).to_contain_text("place guessed")
    assert (np.abs(pixels_of(page) - (244, 201, 107)).max(2) < 25).sum() > 200  # its floor
    label.click()
    expect(page.locator("#place")).to_have_text("Office")
    assert context.errors == []


def test_fingers_turn_pinch_and_step_on_a_phone(browser, plan, tour):
    with browser.new_context(has_touch=True, is_mobile=True) as phone:
        page = opened(phone, tour, address(plan, SOFA, 73), {"width": 390, "height": 640})
        session = phone.new_cdp_session(page)

        def touch(*moments):
            for kind, places in zip(("touchStart", "touchMove", "touchEnd"), (*moments, []), strict=True):
                points = [{"x": x, "y": 320, "id": finger} for finger, x in enumerate(places)]
                session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        touch([240], [154])
        settled(page, address(plan, SOFA, 90))
        page.get_by_role("button", name="Go to Hall").tap()
        expect(page.locator("#place")).to_have_text("Hall")
        touch([155, 235], [115, 275])
        settled(page, r"zoom=1\.9")
        boxes = page.eval_on_selector_all(
            "#tools, #steps, nav, #map", "all => all.map((e) => e.getBoundingClientRect())"
        )
        assert all(0 <= box["left"] < box["right"] <= 390 for box in boxes)
        assert page.locator("#sphere").bounding_box() == {"x": 0, "y": 0, "width": 390, "height": 640}


def test_a_room_with_no_photo_opens_on_its_plan_and_a_file_that_is_cut_short_says_so(context, plan, tour, tmp_path):
    page = opened(context, as_room(layout_of()).export(tmp_path / "a.html"))
    assert (page.locator("nav button:visible").all_inner_texts(), page.is_visible("#plan .walls")) == (
        ["Plan", "3D"],
        True,
    )

    text = tour.read_text("utf-8")
    (tmp_path / "cut.html").write_text(text[: text.index('id="block-thumbnails"')], "utf-8")
    page = opened(context, tmp_path / "cut.html")
    page.keyboard.press("PageDown")
    expect(page.locator("#hint")).to_contain_text("cut short")
