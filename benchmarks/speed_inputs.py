"""Make what speed.py times its cases on, unless it is there already, and print its folder.

python benchmarks/speed_inputs.py KIND N PHOTOS STOCK
"""

import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PIL import Image

import panoplan
from panoplan.photo.find import find_photos
from panoplan.plan.plan import Plan

LARGE = 10960, 5480  # 60 megapixels
GRAIN = 4  # levels either way: an enlarged photo alone would make a far smaller file than a camera's


def copies(paths: Iterable[Path], n: int, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    return [Path(shutil.copy(path, folder / f"{i}{path.suffix}")) for i, path in enumerate(islice(cycle(paths), n))]


def photos(sources: list[Path], n: int, folder: Path) -> None:
    copies(sources, n, folder)


def large_photos(sources: list[Path], n: int, folder: Path) -> None:
    large = folder.with_name("large.jpg")
    if not large.exists():
        with Image.open(sources[0]) as photo:
            pixels = np.array(photo.convert("RGB").resize(LARGE, Image.Resampling.BICUBIC)).clip(GRAIN, 255 - GRAIN)
        pixels += np.random.default_rng(0).integers(2 * GRAIN + 1, size=(*pixels.shape[:2], 1), dtype=np.uint8)
        Image.fromarray(pixels - GRAIN).save(large, quality=92)
    copies([large], n, folder)


def finished(sources: list[Path], n: int, folder: Path) -> None:
    room = panoplan.measure(sources[0])
    for photo in copies(sources[:1], n, folder / "photos"):
        room.with_photo(photo).export(folder / "rooms" / f"{photo.stem}.json")


def saved(sources: list[Path], n: int, folder: Path) -> None:
    """A room, or a plan of so many rooms in a row."""
    room = panoplan.measure(sources[0])
    camera, step = Plan.of(room).cameras[0], np.array([np.ptp(room.floor[:, 0]) + 0.15, 0, 0])
    rooms, cameras = [], []
    for i, photo in enumerate(copies(sources[:1], n, folder / "photos")):
        layout = replace(room.layout, floor=room.floor + i * step[:2])
        rooms.append(replace(room, layout=layout, made_by=None))
        cameras.append(replace(camera, photo=photo, position=camera.position + i * step, room=i))
    (room if n == 1 else Plan(tuple(rooms)).with_cameras(cameras)).export(folder / "saved.json")


def labelled(sources: list[Path], n: int, folder: Path) -> None:
    """Measured rooms, and labels that are a little off them."""
    rooms = [panoplan.measure(photo) for photo in sources[:5]]
    for i, room in enumerate(islice(cycle(rooms), n)):
        room.export(folder / "rooms" / f"{i}.json")
        label = replace(room, layout=replace(room.layout, floor=room.floor * (1.05, 0.97)))
        label.export(folder / "label_cor" / f"{i}.txt")


def compiled(sources: list[Path], n: int, folder: Path) -> None:
    """The tracer is compiled at its first use, which is not to be timed."""
    panoplan.render_rooms(folder, rooms=1, width=256)


def views(sources: list[Path], n: int, folder: Path) -> None:
    panoplan.render_rooms(folder, rooms=1, views=n)


def homes(sources: list[Path], n: int, folder: Path) -> None:
    panoplan.render_homes(folder, homes=n, listing=True, seed=501)


def rooms(sources: list[Path], n: int, folder: Path) -> None:
    """The same small dataset for any number of steps."""
    panoplan.render_rooms(folder, rooms=4, views=5, test_rooms=1)


if __name__ == "__main__":
    kind, n, source, stock = sys.argv[1:]
    made, found = Path(stock, f"{kind}-{n}"), [photo.path for photo in find_photos([Path(source)]).photos]
    if not found:
        sys.exit(f"{source} holds no photos")
    if not made.exists():
        globals()[kind](found, int(n), made)
    sys.stdout.write(f"{made}\n")
