"""How well photos are levelled after a known turn, and how long finding their axes takes.

    python benchmarks/levelling.py FOLDER [--count N]

Real photos have no true vertical, so the error is measured against the vertical found in the untouched photo.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

from panoplan import NoRoomError
from panoplan.geometry.rotation import about, about_z, angle_between
from panoplan.inference.model import load_model
from panoplan.inference.upright import ZENITH, view_level
from panoplan.photo.find import find_photos
from panoplan.photo.level import find_axes
from panoplan.photo.open import open_panorama
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama

TILTS = (0, 40), (45, 60), (160, 180)  # degrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=40)
    arguments = parser.parse_args()
    model, random, seconds = load_model(), np.random.default_rng(0), []
    errors: dict[tuple[int, int], list[float]] = {tilts: [] for tilts in TILTS}
    for photo in find_photos([arguments.folder]).photos[: arguments.count]:
        panorama, began = open_panorama(photo.path), time.perf_counter()
        up = find_axes(panorama).photo_to_level(ZENITH)[2]
        seconds.append(time.perf_counter() - began)
        for tilts in TILTS:
            first, second = (about_z(angle) for angle in random.uniform(0, 2 * np.pi, 2))
            turn = first @ about((1, 0, 0), np.radians(random.uniform(*tilts))) @ second
            turned = Panorama(rotate_panorama(panorama.pixels, turn, 1024), panorama.covered)
            try:
                errors[tilts].append(np.degrees(angle_between(view_level(turned, model).photo_to_level[2], turn @ up)))
            except NoRoomError:
                errors[tilts].append(180)
    for (least, most), found in errors.items():
        wrong = sum(error > 1 for error in found)
        sys.stdout.write(f"{least} to {most}°: median {np.median(found):.2f}°, over 1° in {wrong} of {len(found)}\n")
    sys.stdout.write(f"axes found in {1000 * np.median(seconds):.0f} ms\n")


if __name__ == "__main__":
    main()
