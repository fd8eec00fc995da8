"""How well `fuse` draws plans: of rendered rooms and homes, and of real photos along a path.

python benchmarks/plans.py WORK [--parts shapes,doorways,speed] [--listings HOME ...] [--path FOLDER]

Each HOME is a folder that `panoplan render --homes --listing` wrote. WORK keeps the other renders and the cache, so a
second run is quick.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

import panoplan
from panoplan.formats.poses import encode_poses
from panoplan.metrics.plans import PlanScores
from panoplan.photo.find import find_photos
from panoplan.render.views import Survey, survey_home, survey_room


def rendered(survey: Survey, folder: Path) -> Path:
    """With its photos, their poses and its true plan."""
    if not (folder / "plan.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for station in survey.stations:
            Image.fromarray(survey.photograph(station, 1024).pixels).save(folder / f"{station.name}.jpg", quality=90)
        rows = {f"{at.name}.jpg": (at.pose, at.eye[2]) for at in survey.stations}
        (folder / "poses.csv").write_text(encode_poses(rows))
        survey.plan(folder).export(folder / "plan.json")
    return folder


def scored(home: Path, work: Path, posed: bool) -> PlanScores:
    """Without poses, the one known length is the cameras' median height."""
    truth, cache = panoplan.load(home / "plan.json"), work / "cache" / home.name
    if posed:
        return panoplan.evaluate_plan(panoplan.fuse(home, poses=home / "poses.csv", cache=cache), truth)
    height = float(np.median([camera.position[2] for camera in truth.cameras]))
    return panoplan.evaluate_plan(panoplan.fuse(home, camera_height=height, cache=cache), truth)


def summary(scores: Sequence[PlanScores]) -> str:
    rooms = [room for each in scores for room in each.rooms]
    found = [room for room in rooms if room.found_as]
    sizes = [abs(error) for room in found for error in room.size_errors]
    return "; ".join(
        [
            f"{sum(each.placed_rightly for each in scores)} of {sum(each.photos for each in scores)} photos placed",
            f"plan IoU {100 * np.mean([each.iou_2d for each in scores]):.1f}",
            f"{len(found)} of {len(rooms)} rooms, IoU {100 * np.mean([room.iou_2d for room in found]):.1f}",
            *[f"size error {np.median(sizes):.1%}" for _ in sizes[:1]],
            f"{np.mean([room.in_range for room in found]):.0%} of area ranges hold",
            f"median width {np.median([room.range_width for room in found]):.0%}",
        ]
    )


def both_ways(title: str, homes: Sequence[Path], work: Path) -> Iterator[str]:
    for posed, words in ((True, "with"), (False, "without")):
        yield f"{len(homes)} {title}, {words} poses: {summary([scored(home, work, posed) for home in homes])}"


def speed(survey: Survey, work: Path) -> Iterator[str]:
    """A whole process each time, from the same home: 30 photos are its doorways and a few of each room."""
    home, stations = rendered(survey, work / "crowded"), survey.stations
    turn = [-1 if at.in_doorway else sum(s.room == at.room for s in stations[:n]) for n, at in enumerate(stations)]
    photos = [str(home / f"{stations[index].name}.jpg") for index in np.argsort(turn, kind="stable")]
    for count in (30, 300):
        before, start, out = os.times(), time.perf_counter(), work / f"plan-of-{count}-{time.time_ns()}"
        command = [sys.executable, "-m", "panoplan", "fuse", *sorted(photos[:count]), "-o", str(out)]
        subprocess.run(command, capture_output=True, check=False)
        seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
        yield f"{count} photos: {seconds:.1f} s, {cpu:.1f} s of CPU; {summary([panoplan.evaluate_plan(out, home)])}"


def path(folder: Path) -> Iterator[str]:
    """Of real photos that were taken in order along a path through one room."""
    photos = [photo.path for photo in find_photos([folder]).photos]
    whole, even, odd = (panoplan.fuse(some) for some in (photos, photos[::2], photos[1::2]))
    yield f"Path: {len(photos) - len(whole.unplaced)} of {len(photos)} placed, in {len(whole.rooms)} rooms"
    areas = even.rooms[0].area, odd.rooms[0].area
    yield f"  room 0: even {areas[0]:.2f} m², odd {areas[1]:.2f} m²: {abs(areas[0] / areas[1] - 1):.1%} apart"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--parts", default="shapes,doorways")
    parser.add_argument("--seed", type=int, default=9001)
    parser.add_argument("--each-shape", type=int, default=3)
    parser.add_argument("--homes", type=int, default=3)
    parser.add_argument("--listings", type=Path, nargs="+")
    parser.add_argument("--path", type=Path, help="real photos along a path through one room")
    given = parser.parse_args()
    parts, seed, work = given.parts.split(","), given.seed, given.work

    def report() -> Iterator[str]:
        if given.listings:
            yield from both_ways("listings", given.listings, work)
        if "shapes" in parts:
            shapes = enumerate("LTU" * given.each_shape)
            rooms = [rendered(survey_room(seed, n, 5, shape), work / f"{seed}-{shape}{n}") for n, shape in shapes]
            yield from both_ways("L, T and U rooms of 5 photos", rooms, work)
        if "doorways" in parts:
            surveys = enumerate(survey_home(seed, n, 1, doorways=True) for n in range(given.homes))
            homes = [rendered(survey, work / f"{seed}-home{n}") for n, survey in surveys]
            yield from both_ways("homes with a photo in each room and doorway", homes, work)
        if "speed" in parts:
            yield from speed(survey_home(seed, 1000, 50, doorways=True, rooms=6), work)
        if given.path:
            yield from path(given.path)

    for line in report():
        sys.stdout.write(line + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
