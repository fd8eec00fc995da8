"""The review page in a browser, worked with a real mouse and keys. Tests judge by the file that is saved."""

import numpy as np
import pytest
from playwright.sync_api import expect

import panoplan

expect.set_options(timeout=30_000)

NO_WEBGL = """{
    const usual = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? usual.call(this, kind) : null; };
}"""


def near(figures, within=0.04):
    return pytest.approx(np.array(figures, float), abs=within)


class Tab:
    def __init__(self, context, served, file="kitchen.json", webgl=False):
        self.page, self.root = context.new_page(), served.folder.root
        if not webgl:  # which is slow with no GPU, and which the page must do without
            self.page.add_init_script(NO_WEBGL)
        self.page.goto(served.url)
        if file:
            self.wait_for(file)

    def wait_for(self, file):
        self.file = self.root / file
        expect(self.page.locator("body[data-shown] #file")).to_have_text(file)

    def expect(self, selector):
        return expect(self.page.locator(selector))

    def script(self, body, argument=None):
        """`body` may use the page's own `page`, and `given`."""
        return self.page.evaluate(f"async (given) => {{ const page = window.panoplan; {body} }}", argument)

    def saved(self):
        self.script("await page.session.outbox.deliver()")
        self.expect("#saved").to_have_text("Saved")
        return panoplan.load(self.file)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def tape(self, text):
        """Of what is selected."""
        self.press("l")
        self.type(f"{text}\n")
        self.expect("#inspector input:focus").to_have_count(0)
        return self.saved()

    def button(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def let_time_pass(self):
        """As if the user had looked at the page for a while."""
        self.script("Object.assign(page.acceptance, { shownAt: -Infinity, typedAt: -Infinity })")

    def _pixel(self, view, method, place):
        body = f"""const {{ x, y }} = {view}.element.getBoundingClientRect(), pixel = {view}.{method}(given);
            return [x + pixel[0], y + pixel[1]];"""
        return np.array(self.script(body, [float(value) for value in place]))

    def in_photo(self, *place, pane=0):
        return self._pixel(f"page.photos[{pane}]", "panorama.pixelOf", place)

    def in_plan(self, *point):
        return self._pixel("page.plan", "pixelAt", point)

    def click(self, pixel):
        self.page.mouse.click(*pixel)

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        if release:
            self.page.mouse.up()

    def drag_in_plan(self, start, end):
        self.drag(self.in_plan(*start), self.in_plan(*end))
        return self.saved()
