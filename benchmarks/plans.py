"""How well `fuse` places photos and draws plans: on rendered rooms and homes, and on folders of real photos.

python benchmarks/plans.py WORK [--parts rooms,shapes,homes,mixed,speed] [--path FOLDER] [--strangers FOLDER]

WORK keeps the rendered photos and the network's outputs, so a second run takes a third of the time.
"""

import argparse
import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
import shapely
from PIL import Image

from panoplan.formats.poses import PoseRow, Poses
from panoplan.formats.saved import load
from panoplan.fusion.home import plan_of
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.pose import Pose, heading_of
from panoplan.inference.model import Model, load_model
from panoplan.photo.find import find_photos
from panoplan.plan.plan import Plan
from panoplan.registration.place import place
from panoplan.registration.reading import read_views
from panoplan.registration.register import register
from panoplan.registration.view import View
from panoplan.render.views import Survey, survey_home, survey_room

WRONG_PLACE, WRONG_HEADING = 0.5, 5.0  # metres and degrees


def remembering(model: Model, folder: Path) -> Model:
    folder.mkdir(parents=True, exist_ok=True)

    def run(photo):
        file = folder / f"{hashlib.sha256(photo.tobytes()).hexdigest()}.npz"
        if not file.exists():
            np.savez(file, **model.run(photo))
        with np.load(file) as outputs:
            return dict(outputs)

    return replace(model, run=run)


def views_of(photos: Sequence[Path], model: Model) -> dict[Path, View]:
    return {view.photo: view for view in read_views(photos, model)[0]}


@dataclass(frozen=True)
class Scene:
    """Its photos are named in a random order, so that their names say nothing of where they were taken."""

    survey: Survey
    folder: Path
    model: Model

    @cached_property
    def truth(self) -> Plan:
        plan = self.survey.plan()
        names = Random(self.folder.name).sample(range(len(plan.cameras)), len(plan.cameras))
        paths = [self.folder / f"{name:03}.jpg" for name in names]
        self.folder.mkdir(parents=True, exist_ok=True)
        for station, path in zip(self.survey.stations, paths, strict=True):
            if not path.exists():
                Image.fromarray(self.survey.photograph(station, 1024).pixels).save(path, quality=90)
        return plan.with_cameras(tuple(replace(c, photo=p) for c, p in zip(plan.cameras, paths, strict=True)))

    @cached_property
    def views(self) -> dict[Path, View]:
        return views_of(sorted(camera.photo for camera in self.truth.cameras), self.model)

    def fused(self, views: dict[Path, View] | None = None) -> Plan:
        """With no poses. The one known length is the height of the middle camera of those that are placed."""
        placed = register(list((views or self.views).values()))
        heights = {camera.photo: camera.position[2] for camera in self.truth.cameras}
        usual = np.median([heights.get(view.photo, 1.5) for view in placed.main().views])
        return plan_of(placed, known=[KnownLength("camera_height", usual)])

    def posed(self, views: dict[Path, View]) -> Plan:
        poses = {c.photo: PoseRow.of(Pose(c.position, c.photo_to_plan)) for c in self.truth.cameras}
        return plan_of(register(list(views.values()), Poses((poses,))))


def aligned(plan: Plan, truth: Plan) -> tuple[list[shapely.Polygon], np.ndarray]:
    """The rooms, turned and moved as most cameras ask, and each camera's error in metres and degrees."""
    true = {camera.photo: camera for camera in truth.cameras}
    pairs = [(camera, true[camera.photo]) for camera in plan.cameras if camera.photo in true]
    turns = np.exp([1j * heading_of(right.photo_to_plan @ found.photo_to_plan.T) for found, right in pairs])
    turn = turns[np.abs(turns[:, None] - turns).sum(1).argmin()]
    turn = turn * np.exp(1j * np.median(np.angle(turns / turn)))
    shifts = np.array([right.position[:2] @ (1, 1j) - turn * (found.position[:2] @ (1, 1j)) for found, right in pairs])
    shift = np.median(shifts.real) + 1j * np.median(shifts.imag)
    rises = [found.position[2] - right.position[2] for found, right in pairs]
    errors = np.column_stack([np.hypot(np.abs(shifts - shift), rises), np.abs(np.angle(turns / turn, deg=True))])
    floors = (room.floor @ (1, 1j) * turn + shift for room in plan.rooms)
    return [shapely.Polygon(np.column_stack([floor.real, floor.imag])) for floor in floors], errors


def floors_of(plan: Plan) -> list[shapely.Polygon]:
    return [shapely.Polygon(room.floor) for room in plan.rooms]


def iou(found: Sequence[shapely.Polygon], true: Sequence[shapely.Polygon]) -> float:
    one, other = shapely.union_all(found), shapely.union_all(true)
    return 100 * (one & other).area / (one | other).area


def placing(errors: Sequence[np.ndarray], photos: int) -> str:
    every = np.vstack(errors)
    metres, degrees = np.median(every, 0)
    wrong = ((every[:, 0] > WRONG_PLACE) | (every[:, 1] > WRONG_HEADING)).sum()
    return (
        f"{len(every)} of {photos} photos placed ({len(every) / photos:.1%}), {wrong} wrongly; "
        f"median error {100 * metres:.1f} cm and {degrees:.2f}°"
    )


def holding(plans: Sequence[tuple[Plan, Plan]]) -> str:
    rooms = [(max(plan.rooms, key=lambda room: room.area), truth.area) for plan, truth in plans]
    held = sum(room.area_range[0] <= area <= room.area_range[1] for room, area in rooms)
    width = np.median([np.ptp(room.area_range) / room.area for room, _ in rooms])
    return f"{held} of {len(rooms)} area ranges hold, with a median width of {width:.0%}"


def rooms(scenes: Sequence[Scene]) -> Iterator[str]:
    plans = [(scene.fused(), scene.truth) for scene in scenes]
    found = [aligned(*pair) for pair in plans]
    photos = sum(len(truth.cameras) for _, truth in plans)
    yield f"{len(scenes)} rooms of 3 to 10 photos: {placing([errors for _, errors in found], photos)}"
    scores = [iou(floors, floors_of(truth)) for (floors, _), (_, truth) in zip(found, plans, strict=True)]
    yield f"  2D IoU {np.mean(scores):.1f}; {holding(plans)}"


def shapes(scenes: Sequence[Scene], shape: str) -> Iterator[str]:
    fused, alone, errors = [], [], []
    for scene in scenes:
        floors, error = aligned(scene.fused(), scene.truth)
        fused.append(iou(floors, floors_of(scene.truth)))
        errors.append(error)
        for photo, view in scene.views.items():
            camera = next(camera for camera in scene.truth.cameras if camera.photo == photo)
            layout = view.fit.layout.turned(heading_of(camera.photo_to_plan @ view.photo_to_level.T))
            floor = shapely.Polygon(layout.floor * camera.position[2] + camera.position[:2])
            alone.append(iou([floor], floors_of(scene.truth)))
    yield f"{len(scenes)} {shape} rooms of 5 photos: 2D IoU {np.mean(fused):.1f}, and {np.mean(alone):.1f} from one"
    yield f"  {placing(errors, 5 * len(scenes))}"


def homes(scenes: Sequence[Scene]) -> Iterator[str]:
    for doorways in (False, True):
        scores, right = [], 0
        for scene in scenes:
            cameras = zip(scene.truth.cameras, scene.survey.stations, strict=True)
            left_out = {camera.photo for camera, station in cameras if station.in_doorway and not doorways}
            plan = scene.posed({photo: view for photo, view in scene.views.items() if photo not in left_out})
            scores.append(iou(floors_of(plan), floors_of(scene.truth)))
            right += len(plan.rooms) == len(scene.truth.rooms)
        photos = "with" if doorways else "without"
        yield f"{len(scenes)} homes, posed, {photos} doorway photos: IoU {np.mean(scores):.1f}; {right} counts right"
    found = [aligned(scene.fused(), scene.truth) for scene in scenes]
    counts = [len(scene.truth.cameras) for scene in scenes]
    yield f"The same without poses: {placing([errors for _, errors in found], sum(counts))}"
    yield "  " + ", ".join(f"{len(errors)} of {count}" for (_, errors), count in zip(found, counts, strict=True))


def merged(views: dict[Path, View], place_of: Sequence[object]) -> int:
    """How many photos are in a group whose other photos are mostly of another place."""
    places = dict(zip(views, place_of, strict=True))
    groups = ([places[view.photo] for view in each.views] for each in place(list(views.values())))
    return sum(len(group) - max(map(group.count, group)) for group in groups)


def mixed(scenes: Sequence[Scene]) -> Iterator[str]:
    pools = [{**one.views, **other.views} for one, other in zip(scenes[::2], scenes[1::2], strict=False)]
    wrong = sum(merged(pool, [photo.parent for photo in pool]) for pool in pools)
    yield f"{len(pools)} folders of two places each: {wrong} of {sum(map(len, pools))} photos joined the wrong one"


def speed(scene: Scene, work: Path) -> Iterator[str]:
    """A whole process each time, from the same home: 30 photos are its doorways and a few of each room."""
    stations = scene.survey.stations
    turn = [-1 if at.in_doorway else sum(s.room == at.room for s in stations[:n]) for n, at in enumerate(stations)]
    photos = [str(scene.truth.cameras[index].photo) for index in np.argsort(turn, kind="stable")]
    for count in (30, 300):
        before, start, out = os.times(), time.perf_counter(), work / f"plan-of-{count}"
        command = [sys.executable, "-m", "panoplan", "fuse", *sorted(photos[:count]), "-o", str(out)]
        subprocess.run(command, capture_output=True, check=False)
        seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])
        plan = load(out / "plan.json")
        plan = plan.with_cameras(tuple(replace(each, photo=each.photo.resolve()) for each in plan.cameras))
        yield f"{count} photos: {seconds:.1f} s, {cpu:.1f} s of CPU; {len(plan.rooms)} rooms of 6"
        yield f"  {placing([aligned(plan, scene.truth)[1]], count)}"


def path(views: dict[Path, View]) -> Iterator[str]:
    """Of real photos that were taken in order along a path."""
    parts = [dict(list(views.items())[part]) for part in (slice(None), slice(0, None, 2), slice(1, None, 2))]
    whole, even, odd = (plan_of(register(list(p.values()))) for p in parts)
    places = np.array([camera.position for camera in whole.cameras])
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    yield f"Path: {len(places)} of {len(views)} placed, {steps.min():.2f} to {steps.max():.2f} m apart"
    yield f"  heights within {100 * np.ptp(places[:, 2]):.1f} cm; area {whole.area:.2f} m²"
    yield f"  even {even.area:.2f} m², odd {odd.area:.2f} m²: {abs(even.area / odd.area - 1):.1%} apart"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=lambda text: Path(text).resolve())
    parser.add_argument("--parts", default="rooms,shapes,homes,mixed,speed")
    parser.add_argument("--seed", type=int, default=9001)
    parser.add_argument("--rooms", type=int, default=16)
    parser.add_argument("--each-shape", type=int, default=6)
    parser.add_argument("--homes", type=int, default=10)
    parser.add_argument("--path", type=Path, help="real photos along a path through one home")
    parser.add_argument("--strangers", type=Path, help="real photos, each of a different room")
    given = parser.parse_args()
    parts, seed, model = given.parts.split(","), given.seed, load_model(photos=100)
    model = remembering(model, given.work / model.sha256[:12])

    def scene(name: str, survey: Survey) -> Scene:
        return Scene(survey, given.work / f"{seed}-{name}", model)

    def real(folder: Path) -> dict[Path, View]:
        return views_of([photo.path for photo in find_photos([folder]).photos], model)

    def report() -> Iterator[str]:
        single = [scene(f"room{n}", survey_room(seed, n, 3 + n % 8)) for n in range(given.rooms)]
        whole = [scene(f"home{n}", survey_home(seed, n, 2, doorways=True)) for n in range(given.homes)]
        if "homes" in parts:
            yield from homes(whole)
        if "rooms" in parts:
            yield from rooms(single)
        for first, shape in enumerate("LTU" if "shapes" in parts else "", 1):
            numbers = range(1000 * first, 1000 * first + given.each_shape)
            yield from shapes([scene(f"{shape}{n}", survey_room(seed, n, 5, shape)) for n in numbers], shape)
        if "mixed" in parts:
            yield from mixed([*single, *whole[:4]])
        if "speed" in parts:
            yield from speed(scene("crowded", survey_home(seed, 1000, 50, doorways=True, rooms=6)), given.work)
        if given.path:
            yield from path(real(given.path))
        if given.strangers:
            views = real(given.strangers)
            yield f"Strangers: {merged(views, list(views))} of {len(views)} photos were joined to another"

    for line in report():
        sys.stdout.write(line + "\n")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
