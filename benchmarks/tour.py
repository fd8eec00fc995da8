"""The size of a plan's tour, and how soon Chromium shows its first photo.

    python benchmarks/tour.py PLAN.json [--tile 2]

With `--tile N`, each photo is replaced by a mosaic of N x N of them. That stands in for photos N times as wide that are
sharp to the pixel, and so are harder to pack than real ones.
"""

import argparse
import base64
import io
import re
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

import panoplan

RUNS = 5
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def tiled(plan: panoplan.Plan, side: int, folder: Path) -> panoplan.Plan:
    photos, cameras = [np.asarray(Image.open(camera.photo).convert("RGB")) for camera in plan.cameras], []
    for number, camera in enumerate(plan.cameras):
        tiles = [photos[(number + tile) % len(photos)] for tile in range(side * side)]
        mosaic = np.vstack([np.hstack(tiles[row * side :][:side]) for row in range(side)])
        Image.fromarray(np.roll(mosaic, (3, 3), (0, 1))).save(photo := folder / f"{number}.jpg", quality=92)
        cameras.append(replace(camera, photo=photo, photo_sha256=None))
    return plan.with_cameras(cameras)


def seconds_to_first_photo(file: Path) -> list[float]:
    """From the start of navigation until the frame that holds it is drawn. The browser is running already."""
    drawn = """async () => {
        document.getElementById("sphere").getContext("webgl2").finish();
        await new Promise(requestAnimationFrame);
        return performance.now() / 1000;
    }"""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        times = []
        for _ in range(RUNS):
            with browser.new_context(**PHONE) as context:
                page = context.new_page()
                watch = f"""window.shown = new Promise((resolve) => new MutationObserver(() => resolve(({drawn})()))
                    .observe(document, {{ subtree: true, attributeFilter: ["data-ready"] }}))"""
                page.add_init_script(watch)
                page.goto(file.as_uri())
                times.append(page.evaluate("shown"))
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("plan", type=Path)
    parser.add_argument("--tile", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plan = panoplan.Plan.of(panoplan.load(options.plan))
        plan = tiled(plan, options.tile, Path(folder)) if options.tile > 1 else plan
        start, cpu = time.perf_counter(), time.process_time()
        file = plan.export(Path(folder) / "tour.html")
        print(f"Written in {time.perf_counter() - start:.1f} s, with {time.process_time() - cpu:.1f} s of CPU")
        blocks = list(re.finditer(r'id="block-\d+">(.*?)<', file.read_text("utf-8")))
        photos = [Image.open(io.BytesIO(base64.b64decode(block[1]))) for block in blocks]
        kinds = ", ".join(sorted({f"{photo.format} {photo.width} wide" for photo in photos}))
        print(f"{len(photos)} photos ({kinds}) in {file.stat().st_size / 1e6:.1f} MB")
        times = seconds_to_first_photo(file)
        spread = f"{median(times):.2f} s ({min(times):.2f} to {max(times):.2f})"
        print(f"The first ends at {blocks[0].end() / 1e6:.2f} MB, and shows in {spread}")


main()
