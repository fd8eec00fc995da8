"""Time `fuse` on a home: from nothing, and again after one more photo, beside COLMAP or an older panoplan.

    python benchmarks/fusing_speed.py HOME [--colmap FOLDER] [--older SRC]

HOME holds one storey's photos, or a subfolder for each storey. --colmap needs pycolmap 4.2, and leaves its models in
FOLDER. SRC is the `src` of another checkout. Those two take one storey at a time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import panoplan
from panoplan.photo.find import find_photos
from panoplan.registration.storeys import storeys_by_folder


@contextmanager
def timed(name: str) -> Iterator[None]:
    began, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(f"| {name} | {time.perf_counter() - began:.1f} s | {sum(os.times()[:4]) - cpu:.1f} s |", flush=True)


def command(photos: list[Path], out: Path, *options: str, source: Path | None = None) -> None:
    line = [sys.executable, "-m", "panoplan", "fuse", *map(str, photos), "-o", str(out), *options]
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    if "Wrote" not in (messages := subprocess.run(line, capture_output=True, text=True, env=environment).stderr):
        sys.exit(messages)


def colmap(photos: list[Path], work: Path) -> int:
    """With its defaults, but for the camera and models from two photos up. Gives the photos in its largest model."""
    import pycolmap

    work.mkdir(parents=True)
    folder, database = Path(os.path.commonpath([photo.parent for photo in photos])), work / "database.db"
    names = [photo.relative_to(folder).as_posix() for photo in photos]
    pycolmap.logging.minloglevel = 2
    reading = pycolmap.ImageReaderOptions(camera_model="EQUIRECTANGULAR")
    pycolmap.extract_features(database, folder, names, reader_options=reading)
    pycolmap.match_exhaustive(database)
    models = pycolmap.incremental_mapping(database, folder, work, pycolmap.IncrementalPipelineOptions(min_model_size=2))
    return max((model.num_reg_images() for model in models.values()), default=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=lambda text: Path(text).resolve())
    parser.add_argument("--colmap", type=Path, metavar="FOLDER")
    parser.add_argument("--older", type=Path, metavar="SRC")
    given = parser.parse_args()
    photos = [photo.path for photo in find_photos([given.home]).photos]
    storeys = storeys_by_folder(photos)
    first = next(iter(storeys.values()))
    fewer = [photo for photo in photos if photo != first[len(first) // 2]]

    print(f"| {len(photos)} photos | Time | CPU |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        with timed("`fuse`, all but one"):
            command(fewer, work / "command", "--storeys")
        for name in ("again, with that one", "again, with nothing new"):
            with timed(name):
                command(photos, work / "command", "--storeys")
        with timed("From Python, all but one"):
            panoplan.fuse(fewer, storeys=True)
        with timed("again, with that one"):
            panoplan.fuse(photos, storeys=True)
        if given.older:
            with timed("The older panoplan"):
                for name, some in storeys.items():
                    command(some, work / "older" / name, source=given.older)
    if given.colmap:
        with timed("COLMAP"):
            placed = sum(colmap(some, given.colmap / name) for name, some in storeys.items())
        print(f"COLMAP's largest models hold {placed} photos.")


if __name__ == "__main__":
    main()
