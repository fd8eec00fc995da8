"""Time measuring and rendering as whole processes, with peak memory, and a peer's command in the same run.

    python benchmarks/speed.py FOLDER [--peer 'COMMAND {photos} {out}']

FOLDER holds at least 6 photos. The peer's command is run by the shell, on a folder of photos. Linux only.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from panoplan.photo.find import find_photos

PANOPLAN = shlex.quote(str(Path(sys.executable).with_name("panoplan")))
MEASURING = {
    "panoplan, JSON": f"{PANOPLAN} measure {{photos}} -o {{out}} --format json",
    "panoplan, with pictures": f"{PANOPLAN} measure {{photos}} -o {{out}}",
    "panoplan, Python API": f"{shlex.quote(sys.executable)} -c 'import sys, pathlib, panoplan; "
    "[panoplan.measure(photo) for photo in pathlib.Path(sys.argv[1]).iterdir()]' {photos}",
}


def timed(command: str, repeats: int, photos: Path | None = None) -> tuple[float, float]:
    """The median seconds and the peak megabytes."""
    seconds, peak = [], 0.0
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out:
            line, began = command.format(photos=shlex.quote(str(photos)), out=shlex.quote(out)), time.perf_counter()
            process = subprocess.Popen(line, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"failed: {line}")
            seconds.append(time.perf_counter() - began)
            peak = max(peak, usage.ru_maxrss * 1024 / 1e6)
    return median(seconds), peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer")
    arguments = parser.parse_args()
    found = find_photos([arguments.folder]).photos
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1, 6):
            (Path(scratch) / str(count)).mkdir()
            for photo in found[:count]:
                shutil.copy(photo.path, Path(scratch) / str(count))
        for name, command in (MEASURING | ({"peer": arguments.peer} if arguments.peer else {})).items():
            one, peak = timed(command, 2 if name == "peer" else 5, Path(scratch) / "1")
            further = (timed(command, 1 if name == "peer" else 3, Path(scratch) / "6")[0] - one) / 5
            sys.stdout.write(f"{name}: one photo {one:.2f} s and {peak:.0f} MB, each further photo {further:.2f} s\n")
    render = f"{PANOPLAN} render -o {{out}} --width 672 --rooms "
    few, many = timed(f"{render}2", 3)[0], timed(f"{render}102", 1)[0]
    sys.stdout.write(f"rendering at 672 x 336: {100 / (many - few):.1f} a second, after {few:.1f} s to start\n")


if __name__ == "__main__":
    main()
