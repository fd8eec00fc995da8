"""Correcting and accepting the rooms of single photos."""

import io

import numpy as np
import pytest
from made_up import BOX, layout_of
from PIL import Image
from review.painted import EAST, HOSTILE, NORTH, add_room, rewrite
from review.tabs import Tab, near

import panoplan
from panoplan.geometry.layout import Opening

VIEWS = """await new Promise(requestAnimationFrame);
    const outline = (selector) => document.querySelector(selector).getAttribute("d");
    return [outline("#photo .line"), outline("#plan .floor"), document.querySelector("#solid canvas").toDataURL()];"""


@pytest.fixture
def tab(context, serve, out):
    return Tab(context, serve(out))


def edges_of(room):
    return np.array([(o.wall, o.start, o.end, o.bottom, o.top) for o in room.layout.openings])


def test_corners_walls_and_the_ceiling_are_dragged_and_every_view_follows(context, serve, out):
    tab, text = Tab(context, serve(out), webgl=True), (out / "kitchen.json").read_text()
    shot = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    beside = [shot.getpixel(tuple(tab.in_photo(*place).round())) for place in ((2.7, 2.5, 2.4), (3, 2.2, 2.4))]
    assert beside == near([NORTH, EAST], 15)
    before = tab.script(VIEWS)
    tab.drag(tab.in_photo(3, 2.5, 0), tab.in_photo(2.5, 3, 0), release=False)
    assert all(now != earlier for now, earlier in zip(tab.script(VIEWS), before, strict=True))
    tab.page.mouse.up()
    room = tab.saved()
    assert room.floor == near([(-2, -1.5), (2.5, -1.5), (2.5, 3), (-2, 3)])
    assert (room.draft, room.scale_from, room.area_range[1] / room.area > 1.3) == (True, "estimated", True)
    window = room.walls[1].openings[0]
    assert (window.start - 1.5, window.end - 1.5) == pytest.approx((-0.5 * 2.5 / 3, 1 * 2.5 / 3), abs=0.02)

    tab.drag(tab.in_photo(-2, 0.5, 0), tab.in_photo(-2.4, 0.6, 0))
    tab.drag(tab.in_photo(-2.4, 1, 2.8), tab.in_photo(-2.4, 1, 3.1))
    tab.drag_in_plan((1.5, -1.5), (1.5, -2))
    tab.press("s")
    room = tab.drag_in_plan((2.5, 3), (3, 3))
    assert room.floor == near([(-2.4, -2), (2.5, -2), (3, 3), (-2.4, 3)])
    assert room.ceiling_height == pytest.approx(3.1, abs=0.02)
    tab.press("r")
    assert tab.saved().floor == near([(-2.4, -2), (2.75, -2), (2.75, 3), (-2.4, 3)])

    tab.press(*["Control+z"] * 6)
    assert (tab.saved().corrected, tab.file.read_text()) == (False, text)
    tab.press("Control+Shift+z")
    assert tab.saved().floor[2] == near((2.5, 3))
    assert (context.errors, {url.split("/")[2] for url in context.requests}) == ([], {tab.page.url.split("/")[2]})


def test_a_step_or_a_low_ceiling_leaves_no_trace_once_it_is_gone(tab):
    before = edges_of(tab.saved())
    tab.page.mouse.dblclick(*tab.in_plan(3, 1.5))
    assert tab.drag_in_plan((3, -1), (2, -1)).floor[1:4] == near([(2, -1.5), (2, 1.5), (3, 1.5)])  # the longer half
    tab.click(tab.in_plan(2.5, 1.5))
    tab.press("Delete")
    assert (tab.saved().floor, edges_of(tab.saved())) == (near(BOX), near(before, 1e-6))

    tab.click(tab.in_photo(3, 0.1, 0))  # in the middle of the window
    tab.press("c")
    assert edges_of(tab.drag_in_plan((3, 2), (3.8, 2))) != near(before)
    tab.drag(tab.in_photo(-2, 1, 2.8), tab.in_photo(-2, 1, 1.9))
    assert edges_of(tab.saved())[:, 4].max() == near(1.9)
    tab.page.reload()
    tab.wait_for("kitchen.json")
    tab.drag(tab.in_photo(-2, 1, tab.saved().ceiling_height), tab.in_photo(-2, 1, 2.8))
    tab.click(tab.in_plan(3.4, 0.1))
    tab.press("Delete")
    assert (tab.saved().floor, edges_of(tab.saved())) == (near(BOX), near(before, 1e-6))

    tab.drag_in_plan((-2, 2), (-0.4, 2))  # past the door, and back
    assert edges_of(tab.drag_in_plan((-0.4, 2), (-2, 2))) == near(before)


def test_openings_are_picked_by_their_faces_and_never_lie_on_each_other(context, serve, out):
    wide = Opening("window", 1, 0, 4, 0.9, 1.8)
    add_room(out, "kitchen", doubt=0.4, layout=layout_of(openings=(wide,)))
    tab = Tab(context, serve(out))
    assert tab.drag_in_plan((3, 0.5), (3.5, 0.5)).floor[1] == near((3.5, -1.5))
    tab.click(tab.in_photo(3.5, 0.5, 1.3))
    tab.page.get_by_label("Is a").select_option("door")
    assert edges_of(tab.saved())[0, 3:] == near((0, 2.03), 1e-6)

    tab.click(tab.in_photo(1, -1.5, 1.2))
    tab.page.locator("[data-command=door]").dblclick()
    (door,) = tab.saved().walls[0].openings
    tab.press("Shift+ArrowRight")
    assert tab.saved().walls[0].openings[0].start == pytest.approx(door.start + 0.1)
    tab.click(tab.in_photo(1, -1.5, 2.4))
    tab.press("w")
    first, second = tab.saved().walls[0].openings
    tab.drag_in_plan((first.start - 1.6, -1.5), (second.end - 2, -1.5))
    first, second = tab.saved().walls[0].openings
    assert ({first.kind, second.kind}, first.end) == ({"door", "window"}, pytest.approx(second.start))
    tab.drag(tab.in_photo((first.start + first.end) / 2 - 2, -1.5, first.top), tab.in_photo(0, -1.5, 2.6))
    assert tab.saved().walls[0].openings[0].top > 2.3


def test_a_drag_that_is_refused_or_cancelled_saves_nothing(tab):
    text = tab.file.read_text()
    tab.drag(tab.in_photo(-2, 0.5, 0), tab.in_photo(-40, 10, 0), release=False)
    tab.page.mouse.move(*tab.in_photo(-2, 0.5, 2))
    tab.page.mouse.up()
    tab.expect("#toast").to_contain_text("horizon")
    tab.drag(tab.in_photo(-2, 0.5, 0), tab.in_photo(-3, 0.5, 0), release=False)
    tab.press("Escape")
    tab.page.mouse.up()
    tab.drag_in_plan((-2, 2), (3.6, 2))
    tab.expect("#toast").to_contain_text("cannot cross")
    tab.drag_in_plan((-2, 2), (2.4, 2))
    tab.expect("#toast").to_contain_text("camera must stay inside")
    assert tab.file.read_text() == text


def test_a_typed_length_stays_with_its_wall_and_can_be_forgotten(tab):
    tab.click(tab.in_photo(-2, 0.5, 1))
    tab.press("l")
    tab.type("4.6")
    tab.drag(tab.in_photo(1, 2.5, 2.5), tab.in_photo(2, 2.5, 2.5))
    tab.button("Set")
    tab.expect(".note.tape").to_contain_text("Wall: 4.60 m")
    assert (tab.saved().walls[3].length, tab.saved().camera_height) == near((4.6, 1.84), 1e-6)

    for key in "cb":
        left, bottom = tab.saved().floor.min(0)
        tab.click(tab.in_plan(left, 1.5))
        tab.press(key)
        height = tab.saved().camera_height
        room = tab.drag_in_plan((2, bottom), (2, bottom - 0.5))
        assert (np.ptp(room.floor[:, 1]), room.scale_from) == (pytest.approx(4.6), "wall")
        assert room.camera_height < 0.95 * height

    tab.press("Escape")
    assert tab.tape("1.6").known_lengths[1].of == "camera_height"
    tab.button("Forget this length")
    tab.saved()
    tab.tape("4.6")
    tab.expect(".note.warning").to_contain_text("check the length")
    tab.expect(".note.warning").to_be_in_viewport()
    tab.button("Forget this length")
    assert (tab.saved().scale_from, tab.saved().warnings) == ("estimated", ())
    assert tab.saved().camera_height == pytest.approx(1.6, abs=0.01)


def test_a_room_is_scaled_named_and_accepted_from_the_keyboard(tab, out):
    tab.press("]", "]", "u", "l")
    tab.type("two yards\n")
    tab.expect("#toast").to_contain_text("not a length")
    tab.press("Escape")
    room = tab.tape("20")
    assert (room.scale_from, room.made_by.known_length) == ("wall", "wall 0=6.096")
    assert (*room.walls[0].length_range, room.camera_height) == pytest.approx((6.096, 6.096, 1.6 * 6.096 / 5))

    tab.press("]", "]", "]", "Shift+ArrowRight", "h", "n")
    tab.page.keyboard.insert_text(HOSTILE)
    tab.press("Enter")
    after = tab.saved()
    assert (after.walls[0].length, after.camera_height) == pytest.approx((6.096, room.camera_height * 6.096 / 6.196))
    tab.expect("#show-lines").to_be_visible()

    tab.let_time_pass()
    tab.press("Enter")
    tab.wait_for("upstairs/bed.json")
    tab.expect(".row.accepted b").to_have_text(HOSTILE)
    tab.expect("#photo .line >> nth=1").to_be_visible()
    tab.press("k")
    tab.wait_for("kitchen.json")
    room = tab.saved()
    assert (room.name, room.corrected, room.draft) == (HOSTILE, True, False)
    assert not panoplan.load(out / "hall.json").corrected
    tab.press("?")
    tab.expect("#keys").to_be_visible()


def test_nothing_unseen_is_accepted_and_accepting_can_be_undone(tab, out):
    def accepted():
        tab.saved()
        rooms = {file.stem: panoplan.load(file) for file in out.rglob("*.json")}
        return {name for name, room in rooms.items() if room.corrected and not room.draft}

    tab.script("performance.now = () => 1e6")  # however slow the computer, no time passes
    for field, text in (("/", "kit"), ("l", "1.5"), ("n", "Galley")):
        tab.let_time_pass()
        tab.press(field)
        tab.type(f"{text}\n")
        tab.expect("#title input:focus, #inspector input:focus").to_have_count(0)
        tab.press("Enter", "Escape")
        assert not accepted()
    tab.page.fill("#search", "")
    tab.wait_for("kitchen.json")
    tab.let_time_pass()
    tab.page.locator("#accept").dblclick()
    tab.wait_for("upstairs/bed.json")
    tab.press("Enter")
    assert accepted() == {"kitchen"}
    tab.press("Control+z")
    tab.wait_for("kitchen.json")
    assert (accepted(), tab.saved().name) == (set(), "Galley")


def test_the_list_is_searched_and_filtered_and_counts_truly(context, serve, out):
    rewrite(out / "upstairs/bed.json", name="Bed", corrected=True, draft=True)
    tab = Tab(context, serve(out))
    tab.page.select_option("#filter", label="Not checked")
    tab.expect(".row b").to_have_text(["kitchen", "hall"])
    tab.page.fill("#search", "cellar")
    tab.expect("#no-match").to_be_visible()
    tab.page.fill("#search", "HALL")
    tab.press("Enter")
    tab.wait_for("hall.json")
    tab.let_time_pass()
    tab.button("Accept")
    tab.expect("#toast").to_contain_text("2 more to check")
    tab.expect("#tally").to_have_text("1 of 3 accepted")
