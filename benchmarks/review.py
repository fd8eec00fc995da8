"""Time the review page over many results, in the chromium on PATH.

    python benchmarks/review.py PHOTO_OR_FOLDER [--rooms 5000]

Up to four photos are measured, and their results are copied to make up the number. The server and the browser start
with nothing cached, but the system's own file cache is left as it is.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

import panoplan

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
    return f"median {median(times):.0f} ms, most {max(times):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--rooms", type=int, default=5000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as out, sync_playwright() as playwright:
        fill(Path(out), arguments.photos, arguments.rooms)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        page = browser.new_page(viewport={"width": 1440, "height": 800})
        began = time.perf_counter()
        command = [sys.executable, "-m", "panoplan", "review", out, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                assert server.stdout
                link, serving = server.stdout.readline().strip(), time.perf_counter() - began
                page.goto(link, wait_until="commit")
                page.wait_for_function("() => document.querySelector('.row')")
                listed = time.perf_counter() - began
                page.wait_for_function("() => document.body.dataset.shown")
                lines = [
                    f"{arguments.rooms} rooms, from starting the command: the link in {serving:.2f} s, "
                    f"the list in {listed:.2f} s, the first photo in {time.perf_counter() - began:.2f} s",
                    f"accept and go on: {milliseconds(page, ['Enter'] * TURNS)}",
                    f"a photo that was not fetched ahead: {milliseconds(page, [9, 11, 0])}",
                ]
            finally:
                server.terminate()
    sys.stdout.write("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
