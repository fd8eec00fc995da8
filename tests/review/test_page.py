"""The review page in a browser, with a real mouse and keys. Each test judges by the file that is saved."""

import json

import msgspec
import numpy as np
import pytest
from made_up import BOX
from playwright.sync_api import expect
from review.painted import HOSTILE, rewrite

import panoplan
from panoplan.review.server import Review
from panoplan.review.sketch import Sketch, edited, sketch_of

expect.set_options(timeout=30_000)

HEADING = -0.5  # of the photo's centre in the room
NO_WEBGL = """{
    const usual = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? usual.call(this, kind) : null; };
}"""


class Tab:
    def __init__(self, context, served, webgl=False):
        self.page, self.file = context.new_page(), served.results.root / "kitchen.json"
        if not webgl:  # which is slow with no GPU, and which the page must do without
            self.page.add_init_script(NO_WEBGL)
        self.page.goto(served.url)
        self.wait_for("kitchen.json")

    def wait_for(self, file):
        expect(self.page.locator("body[data-shown] #file")).to_have_text(file)

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved")
        return panoplan.load(self.file)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def box(self, selector):
        return self.page.evaluate("selector => document.querySelector(selector).getBoundingClientRect()", selector)

    def centre(self, selector):
        box = self.box(selector)
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def in_photo(self, x, y, z):
        """From the sphere's own formulas. Only the horizon's row is read from the page, by way of one corner."""
        box = self.box("#photo")
        scale, corner = box["width"] / (2 * np.pi), panoplan.load(self.file).floor[0]
        foot = self.centre('#photo [data-level="floor"][data-wall="0"]')
        horizon = foot[1] - scale * np.arctan2(1.6, np.hypot(*corner))
        across = (np.arctan2(x, y) - HEADING + np.pi) % (2 * np.pi)
        return box["x"] + scale * across, horizon - scale * np.arctan2(z - 1.6, np.hypot(x, y))

    def in_plan(self, x, y):
        origin, corner = self.centre("#plan .camera"), self.centre('#plan .grip-corner[data-wall="0"]')
        return origin + np.array([x, -y]) * np.linalg.norm(corner - origin) / np.hypot(*self.saved().floor[0])

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        if release:
            self.page.mouse.up()

    def views(self):
        return self.page.evaluate(
            """async () => {
                await new Promise(requestAnimationFrame);
                const outline = (selector) => document.querySelector(selector).getAttribute("d");
                const solid = document.querySelector("#solid canvas").toDataURL();
                return [outline("#photo .line"), outline("#plan .floor"), solid];
            }"""
        )


@pytest.fixture
def tab(context, serve, out):
    return Tab(context, serve(out))


def near(floor):
    return pytest.approx(np.array(floor, float), abs=0.04)


def test_corners_walls_and_the_ceiling_are_dragged_and_every_view_follows(context, serve, out):
    tab = Tab(context, serve(out), webgl=True)
    before = tab.views()
    tab.drag(tab.in_photo(3, 2.5, 0), tab.in_photo(2.5, 3, 0), release=False)
    assert all(now != earlier for now, earlier in zip(tab.views(), before, strict=True))
    tab.page.mouse.up()
    room = tab.saved()
    assert room.floor == near([(-2, -1.5), (2.5, -1.5), (2.5, 3), (-2, 3)])
    assert (room.draft, room.scale_from, room.area_range[1] / room.area > 1.3) == (True, "estimated", True)
    window = room.walls[1].openings[0]
    assert (window.start - 1.5, window.end - 1.5) == pytest.approx((-0.5 * 2.5 / 3, 1 * 2.5 / 3), abs=0.02)

    tab.drag(tab.in_photo(-2, 0.5, 0), tab.in_photo(-2.4, 0.6, 0))
    tab.saved()
    tab.drag(tab.in_photo(-2.4, 1, 2.8), tab.in_photo(-2.4, 1, 3.1))
    tab.drag(tab.in_plan(1.5, -1.5), tab.in_plan(1.5, -2))
    tab.press("s")
    tab.drag(tab.in_plan(2.5, 3), tab.in_plan(3, 3))
    room = tab.saved()
    assert room.floor == near([(-2.4, -2), (2.5, -2), (3, 3), (-2.4, 3)])
    assert room.ceiling_height == pytest.approx(3.1, abs=0.02)
    tab.press("r")
    assert tab.saved().floor == near([(-2.4, -2), (2.75, -2), (2.75, 3), (-2.4, 3)])

    tab.press(*["Control+z"] * 6)
    assert (tab.saved().floor.tolist(), tab.saved().corrected) == ([list(corner) for corner in BOX], False)
    tab.press("Control+Shift+z")
    assert tab.saved().floor[2] == near((2.5, 3))
    assert (context.errors, {url.split("/")[2] for url in context.requests}) == ([], {tab.page.url.split("/")[2]})


def test_corners_and_openings_come_and_go_and_invalid_rooms_are_refused(tab):
    tab.page.mouse.dblclick(*tab.in_plan(-2, 1))
    tab.drag(tab.in_plan(-2, 1.8), tab.in_plan(-3, 1.8))
    assert tab.saved().floor == near([(-2, -1.5), (3, -1.5), (3, 2.5), (-3, 2.5), (-3, 1), (-2, 1)])
    tab.page.mouse.click(*tab.in_plan(-2.5, 1))
    tab.press("Delete")
    assert tab.saved().floor == near(BOX)

    tab.page.mouse.click(*tab.in_photo(-2, 0.5, 0))
    tab.press("d")
    tab.saved()
    tab.drag(tab.in_photo(-2, 0.5, 2.03), tab.in_photo(-2, 0.5, 2.3))
    (door,) = tab.saved().walls[3].openings
    assert (door.kind, (door.start + door.end) / 2, door.top) == ("door", near(2), near(2.3))
    tab.press("Delete", "]", "]", "w")
    assert [[o.kind for o in wall.openings] for wall in tab.saved().walls] == [
        ["door", "window"],
        ["window"],
        ["opening"],
        [],
    ]

    tab.drag(tab.in_plan(-2, 2), tab.in_plan(3.6, 2))
    expect(tab.page.locator("#toast")).to_contain_text("cannot cross")
    tab.drag(tab.in_plan(-2, 2), tab.in_plan(2.4, 2))
    expect(tab.page.locator("#toast")).to_contain_text("camera must stay inside")
    assert tab.saved().floor == near(BOX)


def test_a_room_is_scaled_named_and_accepted_from_the_keyboard(tab, out):
    tab.press("]", "]", "u", "l")
    tab.type("two yards\n")
    expect(tab.page.locator("#toast")).to_contain_text("not a length")
    tab.press("Control+a")
    tab.type("20\n")
    expect(tab.page.locator("#scale")).to_contain_text("one wall")
    room = tab.saved()
    assert (room.scale_from, room.made_by.known_length) == ("wall", "wall 0=6.096")
    assert (*room.walls[0].length_range, room.camera_height) == pytest.approx((6.096, 6.096, 1.6 * 6.096 / 5))

    tab.press("]", "]", "]", "Shift+ArrowRight", "n")
    tab.page.keyboard.insert_text(HOSTILE)
    tab.press("Enter")
    after = tab.saved()
    assert (after.walls[0].length, after.camera_height) == pytest.approx((6.096, room.camera_height * 6.096 / 6.196))

    tab.press("Enter")
    tab.wait_for("upstairs/bed.json")
    expect(tab.page.locator(".row.accepted b")).to_have_text(HOSTILE)
    tab.press("k")
    tab.wait_for("kitchen.json")
    room = tab.saved()
    assert (room.name, room.corrected, room.draft, panoplan.load(out / "hall.json").corrected) == (
        HOSTILE,
        True,
        False,
        False,
    )
    tab.press("?")
    expect(tab.page.locator("#keys")).to_be_visible()


def test_the_loser_of_a_conflict_is_offered_its_work(tab):
    rewrite(tab.file, name="From elsewhere", corrected=True)
    tab.press("[", "Shift+ArrowUp")
    expect(tab.page.locator("#name")).to_have_value("From elsewhere")
    assert tab.saved().ceiling_height == 2.8
    tab.page.reload()
    tab.page.get_by_text("Use the other").click()
    expect(tab.page.locator(".notice")).to_have_count(0)
    assert tab.saved().ceiling_height == 2.9
    tab.press("Control+z")
    assert tab.saved().name == "From elsewhere"


def test_work_outlives_both_the_server_and_the_tab(context, serve, out):
    with Review(out) as first:
        tab = Tab(context, first)
    tab.press("[", "Shift+ArrowUp")
    expect(tab.page.locator(".notice")).to_contain_text(f"--port {first.port}")
    tab.page.close()
    assert Tab(context, serve(out, port=first.port)).saved().ceiling_height == 2.9


RANDOM_EDITS = """async (start) => {
    const [{ Editor }, { squared, boxed }] = await Promise.all([import("/page/editor.js"), import("/page/shape.js")]);
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const [made, editor] = [[], new Editor(() => {}, () => {})];
    const change = (sketch) => made.push((editor.history.sketch = sketch));
    const nudge = () => editor.nudge(random() * 3 - 1.5, random() * 3 - 1.5);
    const acts = [nudge, nudge, nudge, nudge, () => editor.addCorner(), () => editor.addCorner(), () => editor.remove(),
        () => editor.addOpening("window"), () => editor.reshape(random() < 0.8 ? squared : boxed)];
    for (let step = 0; step < 600; step++) {
        if (step % 50 === 0) editor.open({ sketch: start, change });
        editor.square = random() < 0.7;
        for (let skips = random() * 9; skips > 0; skips--) editor.selectNext(1);
        acts[Math.floor(random() * acts.length)]();
    }
    return JSON.stringify(made);
}"""


def test_whatever_the_page_allows_the_server_accepts(context, serve, out):
    page, start = context.new_page(), panoplan.load(out / "kitchen.json")
    page.goto(serve(out).url.partition("#")[0])
    expect(page.locator("#nothing")).to_contain_text("the whole link")
    made = page.evaluate(RANDOM_EDITS, json.loads(msgspec.json.encode(sketch_of(start))))
    sketches = msgspec.json.decode(made, type=list[Sketch])
    assert len(sketches) > 300
    assert max(len(edited(start, sketch).floor) for sketch in sketches) > 8
