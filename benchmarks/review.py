"""Time the review page over many results, and its edits on a plan of 30 rooms, in the chromium on PATH.

    python benchmarks/review.py PHOTO_OR_FOLDER [--rooms 5000]

Up to four photos are measured, and their results are copied to make up the number. The plan is a made-up grid of rooms
with doors, windows and fixtures, each with the first photo. The server and the browser start with nothing cached, but
the system's own file cache is left as it is. `--rooms 0` times only the edits.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page, sync_playwright

import panoplan
from panoplan.fusion.building import as_building
from panoplan.geometry.layout import Layout, Opening
from panoplan.photo.find import find_photos
from panoplan.plan.camera import Camera
from panoplan.plan.contents import Fixture
from panoplan.plan.plan import Plan
from panoplan.plan.ranges import with_ranges
from panoplan.plan.room import Room

TURNS = 6
LOOKING = 1000  # milliseconds spent on each room, which is less than a person would

_TIMED = """(act) => new Promise((done) => {
    const [began, shown] = [performance.now(), document.body.dataset.shown];
    const isNew = () => document.body.dataset.shown && document.body.dataset.shown !== shown;
    const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
    const watcher = new MutationObserver(() => isNew() && (watcher.disconnect(), painted()));
    watcher.observe(document.body, { attributes: true });
    if (typeof act === "number") document.querySelectorAll(".row")[act].click();
    else document.body.dispatchEvent(new KeyboardEvent("keydown", { key: act, bubbles: true }));
})"""

# From each key or move of the pointer to the end of the next frame, and from the last until the server has answered.
_WATCH = """() => {
    Object.assign(window, { shown: [], saved: [] });
    const saving = document.getElementById("saved");
    const time = ({ timeStamp }) => {
        window.last = timeStamp;
        requestAnimationFrame(() => setTimeout(() => shown.push(performance.now() - timeStamp)));
    };
    for (const type of ["keydown", "pointerup"]) addEventListener(type, time, true);
    addEventListener("pointermove", (event) => event.buttons && time(event), true);
    const check = () => {
        if (window.wasSaving && saving.textContent === "Saved") saved.push(performance.now() - last);
        window.wasSaving = saving.textContent !== "Saved";
    };
    new MutationObserver(check).observe(saving, { childList: true });
}"""
_PIXEL = """(point) => {
    const [{ x, y }, pixel] = [panoplan.plan.element.getBoundingClientRect(), panoplan.plan.pixelAt(point)];
    return [x + pixel[0], y + pixel[1]];
}"""


def grid(photo: Path) -> Plan:
    rooms = []
    for column, row in product(range(6), range(5)):
        corner, box = np.array([4.12 * column, 3.12 * row + column % 2 / 2]), np.array([(0, 0), (4, 0), (4, 3), (0, 3)])
        doors = (Opening("door", wall, 1, 1.8, 0, 2, hinge="start", swing="in") for wall in (1, 2))
        layout = Layout(corner + box, 1.5, 2.6, (*doors, *[Opening("window", 0, 1, 3, 0.9, 2.1)] * (row == 0)))
        camera = Camera(photo, np.array([*corner + 1.5, 1.5]), np.eye(3))
        bath = Fixture("bath", tuple(map(tuple, (corner + box / 3).tolist())), np.pi / 2)
        rooms.append(Room.exact(layout, "estimated", cameras=(camera,), fixtures=(bath,), kind="bedroom"))
    return as_building(Plan(with_ranges(rooms)))


def fill(out: Path, photos: Path, count: int) -> None:
    """With a plan and a picture beside each room, as `measure` leaves them."""
    outcomes = islice(panoplan.measure_all(photos, out, formats=()), 4)
    files = [outcome.files[0] for outcome in outcomes if outcome.room]
    rooms, chance = [json.loads(file.read_text()) | {"doubt": 0} for file in files], random.Random(0)
    folders = [file.parent for file in files]
    for number in range(count - len(files)):
        stem = folders[number % len(files)] / f"copy-{number}"
        room = rooms[number % len(files)] | {"doubt": chance.random()}
        stem.with_suffix(".json").write_text(json.dumps(room, indent=2))
        for ending in (".svg", ".walls.jpg"):
            stem.with_suffix(ending).touch()


def milliseconds(page: Page, acts: list[str] | list[int]) -> str:
    """From a key, or a click on a row, until the frame after the new photo is drawn."""
    times = []
    for act in acts:
        page.wait_for_timeout(LOOKING)
        times.append(page.evaluate(_TIMED, act))
    return summary(times)


def summary(times: list[float]) -> str:
    return f"median {median(times):.0f} ms, most {max(times):.0f} ms"


@contextmanager
def serving(out: Path) -> Iterator[str]:
    """Gives the link."""
    command = [sys.executable, "-m", "panoplan", "review", str(out), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def time_rooms(page: Page, out: Path, count: int) -> Iterator[str]:
    began = time.perf_counter()
    with serving(out) as link:
        served = time.perf_counter() - began
        page.goto(link, wait_until="commit")
        page.wait_for_function("() => document.querySelector('.row')")
        listed = time.perf_counter() - began
        page.wait_for_function("() => document.body.dataset.shown")
        yield (
            f"{count} rooms, from starting the command: the link in {served:.2f} s, "
            f"the list in {listed:.2f} s, the first photo in {time.perf_counter() - began:.2f} s"
        )
        yield f"accept and go on: {milliseconds(page, ['Enter'] * TURNS)}"
        yield f"a photo that was not fetched ahead: {milliseconds(page, [9, 11, 0])}"


def time_edits(page: Page, out: Path) -> Iterator[str]:
    """The wall that is moved has ten faces."""

    def drag() -> None:
        start = page.evaluate(_PIXEL, page.evaluate("() => panoplan.editor.found.point.with(1, 8.6)"))
        page.mouse.move(*start)
        page.mouse.down()
        for step in 8, 16, 24, 18, 12:
            page.mouse.move(start[0] + step, start[1])
            page.wait_for_timeout(100)
        page.mouse.up()

    with serving(out) as link:
        page.goto(link)
        page.wait_for_function("() => document.body.dataset.shown")
        page.mouse.click(*page.evaluate(_PIXEL, [12.3, 8.6]))
        page.wait_for_timeout(3 * LOOKING)
        page.evaluate(_WATCH)
        keys = ["ArrowRight", "ArrowLeft"] * TURNS
        acts = {"move a shared wall by a key": [lambda key=key: page.keyboard.press(key) for key in keys]}
        acts |= {"drag it": [drag] * 3, "undo": [lambda: page.keyboard.press("Control+z")] * 3}
        browser = page.context.new_cdp_session(page)
        browser.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = browser.send("Performance.getMetrics")["metrics"]
            return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

        for name, some in acts.items():
            before = busy()
            for act in some:
                act()
                page.wait_for_function("() => !window.wasSaving")
                page.wait_for_timeout(300)
            shown, saved = page.evaluate("() => [shown.splice(0), saved.splice(0)]")
            each = f"{(busy() - before) / len(shown):.0f} ms of the page's CPU each"
            yield f"30 rooms, {name}: shown {summary(shown)}; saved {summary(saved)}; {each}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--rooms", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        rooms, home = Path(folder, "rooms"), Path(folder, "home")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1440, "height": 800})
        if arguments.rooms:
            fill(rooms, arguments.photos, arguments.rooms)
            print(*time_rooms(page, rooms, arguments.rooms), sep="\n")
        home.mkdir()
        photo = find_photos([arguments.photos]).photos[0].path
        grid(Path(shutil.copy(photo, home))).export(home / "plan.json")
        print(*time_edits(page, home), sep="\n")


if __name__ == "__main__":
    main()
