"""How many pictures that are no plain sphere are read or refused, made from a folder of whole panoramas.

python benchmarks/pictures.py PHOTOS...
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from panoplan.errors import PhotoError
from panoplan.geometry.sphere import angles_of, column_longitudes, row_latitudes
from panoplan.photo.find import find_photos
from panoplan.photo.open import open_panorama
from panoplan.photo.resample import sample

WIDTH, HEIGHT = 1024, 512
CYLINDER = b'<a xmlns:G="http://ns.google.com/photos/1.0/panorama/" G:ProjectionType="cylindrical"/>'


def resized(picture, width=WIDTH, height=HEIGHT):
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)


def part(photo, around, high):
    left, top = round(WIDTH * (1 - around / 360) / 2), round(HEIGHT * (1 - high / 180) / 2)
    return photo[top : HEIGHT - top, left : WIDTH - left]


def padded(picture, colour):
    rows, columns = (HEIGHT - picture.shape[0]) // 2, (WIDTH - picture.shape[1]) // 2
    return resized(np.pad(picture, ((rows, rows), (columns, columns), (0, 0)), constant_values=colour))


def grid(width, height):
    return np.meshgrid(*((2 * np.arange(side, dtype=np.float32) + 1 - side) / width for side in (width, height)))


def seen(photo, *direction):
    return sample(photo, *angles_of(np.stack(np.broadcast_arrays(*direction), -1)))


def flat(photo, degrees, width, height):
    right, down = grid(width, height)
    return seen(photo, right, np.float32(1 / np.tan(np.radians(degrees / 2))), -down)


def fisheye(photo):
    right, down = grid(256, 256)
    radius = np.hypot(right, down)
    aside = np.sin(1.66 * radius) / radius
    return seen(photo, aside * right, np.cos(1.66 * radius), -aside * down) * (radius < 1)[..., None]


def cube(photo):
    (a, b), one = grid(256, 256), np.float32(1)
    looks = (a, one, -b), (one, -a, -b), (-a, -one, -b), (-one, a, -b), (a, b, one), (a, -b, -one)
    return [seen(photo, *look) for look in looks]


def other_eye(photo, rng):
    """Shifted by up to 6°, as by a wall 0.6 m away."""
    shift = cv2.resize(rng.uniform(0.4, 6, (4, 10)), (WIDTH, HEIGHT)) * np.cos(row_latitudes(HEIGHT))[:, None]
    longitudes, latitudes = np.meshgrid(column_longitudes(WIDTH), row_latitudes(HEIGHT))
    return sample(photo, longitudes + np.radians(shift), latitudes)


def pictures(photo, rng):
    """Each kind's name, and its picture. Those that start with `+` hold the sphere."""
    eye, (front, right, back, left, up, down) = other_eye(photo, rng), cube(photo)
    cylinder = sample(photo, *np.meshgrid(column_longitudes(WIDTH), np.arctan(row_latitudes(HEIGHT))))
    black = np.zeros_like(front)
    return {
        "flat photo, 2:1": flat(photo, rng.uniform(65, 115), 640, 320),
        "flat photo, 3:2": flat(photo, rng.uniform(65, 115), 480, 320),
        "VR180, side by side": np.hstack([part(photo, 180, 180), part(eye, 180, 180)]),
        "180° by 90°": part(photo, 180, 90),
        "270° by 135°": part(photo, 270, 135),
        "180° round, stretched": resized(part(photo, 180, 180)),
        "270° round, stretched": resized(part(photo, 270, 180)),
        "half, padded": padded(part(photo, 180, 180), rng.choice([0, 255])),
        "200° by 70°, padded": padded(resized(part(photo, 200, 70), WIDTH, 358), 0),
        "dual fisheye": np.hstack([fisheye(photo), fisheye(np.roll(photo, WIDTH // 2, 1))]),
        "band of 90°, stretched": resized(part(photo, 360, 90)),
        "band of 120°, stretched": resized(part(photo, 360, 120)),
        "band of 150°, stretched": resized(part(photo, 360, 150)),
        "cylinder, untagged": cylinder,
        "+cylinder, tagged": cylinder,
        "+over-under, 1:1": np.vstack([photo, eye]),
        "+over-under, 2:1": resized(np.vstack([photo, eye])),
        "+side by side, 4:1": np.hstack([photo, eye]),
        "+cube strip": np.hstack([front, left, right, back, down, up]),
        "+cube cross, floor a logo": np.vstack(
            [np.hstack(row) for row in ([black, up, black, black], [left, front, right, back], [black] * 4)]
        ),
    }


def outcome(file, photo):
    try:
        panorama = open_panorama(file, 256)
    except PhotoError:
        return "refused"
    difference = np.abs(panorama.pixels.astype(int) - resized(photo, 256, 128))[:90][panorama.covered[:90]]
    return "read" if difference.mean() < 7 else "misread"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    rng, counts = np.random.default_rng(0), defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "picture.jpg"
        for found in find_photos(parser.parse_args().photos).photos:
            photo = np.roll(open_panorama(found.path, WIDTH).pixels, rng.integers(WIDTH), 1)
            for kind, picture in pictures(photo, rng).items():
                Image.fromarray(picture).save(file, quality=88, xmp=CYLINDER if kind == "+cylinder, tagged" else b"")
                counts[kind][outcome(file, photo)] += 1
    print("| Picture | Read | Refused | Misread |\n|---|---|---|---|")
    for kind, count in counts.items():
        print(f"| {kind.lstrip('+')} | {count['read']} | {count['refused']} | {count['misread']} |")


if __name__ == "__main__":
    main()
