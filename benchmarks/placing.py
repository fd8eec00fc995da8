"""How many photos of rendered homes are placed with no poses given, and whether strangers are kept out.

python benchmarks/placing.py WORK STOREY [STOREY ...]

Each STOREY is a folder of photos with their poses.csv, in it or above it. WORK keeps the network's outputs.
"""

import argparse
import hashlib
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np

from panoplan.errors import NoRoomError
from panoplan.formats.poses.tables import decode_poses
from panoplan.geometry.pose import Pose
from panoplan.inference.model import load_model
from panoplan.inference.upright import view_level
from panoplan.photo.open import open_panorama
from panoplan.registration.descriptors import Descriptors
from panoplan.registration.interior import Interior
from panoplan.registration.place import place
from panoplan.registration.planar import Motions, apply, compose, invert, of_pose
from panoplan.registration.view import View, view_of
from panoplan.runtime.packing import pack, unpack

WITHIN, TURNED = 0.5, np.radians(5)  # metres and radians, for a photo to count as placed
STRANGERS = 3


@dataclass(frozen=True, eq=False)
class Storey:
    views: list[View]
    truth: list[Motions]  # from each one's level frame
    tokens: np.ndarray

    @classmethod
    def read(cls, folder: Path, work: Path) -> "Storey":
        model = load_model(photos=100)
        name = hashlib.sha256(f"{folder.resolve()} {model.sha256}".encode()).hexdigest()[:16]
        if not (work / f"{name}.npy").exists():
            found, grids = [], []
            for photo in sorted(folder.glob("*.jpg")):
                with suppress(NoRoomError):  # as on a balcony, which fuse leaves out too
                    level = view_level(panorama := open_panorama(photo, check=False), model)
                    found.append(view_of(photo, panorama, level))
                    grids.append(level.estimate.tokens)
            work.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(pack(found, []))
            np.save(work / f"{name}.npy", grids)
        views, tokens = unpack((work / name).read_bytes(), []), np.load(work / f"{name}.npy", mmap_mode="r")
        file = next(file for each in (folder, folder.parent) if (file := each / "poses.csv").exists())
        rows = {row.name: row for row in decode_poses(file.read_text())}
        truth = []
        for view, row in ((view, rows[view.photo.name]) for view in views):
            position = np.array([*row.pose.position[:2], row.camera_height])
            truth.append(of_pose(Pose(position, row.pose.photo_to_world @ view.photo_to_level.T)))
        return cls(
            [replace(v, descriptors=Descriptors.of(t)) for v, t in zip(views, tokens, strict=True)], truth, tokens
        )


def one_a_room(storey: Storey) -> list[int]:
    """The photos that stand in no earlier one's room, and have no earlier one in theirs."""
    places = np.array(storey.truth)[:, 1]
    rooms = zip(storey.views, storey.truth, strict=True)
    inside, kept = np.array([Interior(view).holds(apply(invert(true), places)) for view, true in rooms]), []
    for name in range(len(places)):
        kept += [name] * (not (inside[name, kept] | inside[kept, name]).any())
    return kept


def rightly_placed(found: Motions, true: Motions) -> np.ndarray:
    """Under the one turn, shift and scale that suits the most of them."""
    turns = compose(true, invert(found))[:, 0]

    def fit(some: Sequence[int]) -> np.ndarray:
        turn = np.exp(1j * np.angle(turns[some].sum()))
        ours, theirs = turn * (found[:, 1] - found[some, 1].mean()), true[:, 1] - true[some, 1].mean()
        spread = np.vdot(ours[some], ours[some]).real
        scale = np.vdot(ours[some], theirs[some]).real / spread if spread > 2 else np.abs(turns[some]).mean()
        return np.flatnonzero((abs(scale * ours - theirs) < WITHIN) & (abs(np.angle(turns / turn)) < TURNED))

    return fit(max((fit(list(pair)) for pair in combinations_with_replacement(range(len(true)), 2)), key=len))


def tally(storey: Storey, names: Sequence[int], strangers: Sequence[View] = ()) -> Counter:
    truth, start = {storey.views[name].photo: storey.truth[name] for name in names}, time.process_time()
    main, *loose = place([*(storey.views[name] for name in names), *strangers])
    counts = Counter(storeys=1, photos=len(names), strangers=len(strangers), seconds=time.process_time() - start)
    own = [view for view in main.views if view.photo in truth]
    counts["strangers joined"] = (len(main.views) - len(own)) * bool(own)
    found, true = [of_pose(view.pose) for view in own], [truth[view.photo] for view in own]
    right = rightly_placed(np.array(found), np.array(true)) if own else []
    counts.update(f"{view.placement} {'rightly' if n in right else 'wrongly'}" for n, view in enumerate(own))
    counts["complete"] = len(right) == len(names)
    for component in (each for each in loose if all(view.photo in truth for view in each.views) and len(right)):
        view = component.views[0]
        nearest = min(right, key=lambda n: abs(true[n][1] - truth[view.photo][1]))
        wanted = compose(found[nearest], compose(invert(true[nearest]), truth[view.photo]))
        hits = [
            abs(complex(*each.motion(view.place)) - wanted[1]) < WITHIN
            and abs(np.angle(np.exp(1j * (each.motion.turn + view.heading)) / wanted[0])) < TURNED
            for each in component.candidates
        ]
        counts["loose, with the right place among its three"] += any(hits) * len(component.views)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("storeys", type=Path, nargs="+")
    given = parser.parse_args()
    storeys = [Storey.read(folder, given.work) for folder in given.storeys]
    totals = {"As shot": Counter(), "One photo a room": Counter(), "With strangers": Counter()}
    for index, storey in enumerate(storeys):
        every = range(len(storey.views))
        others = [storeys[index - step].views[-step] for step in range(2, min(2 + STRANGERS, len(storeys) - 1))]
        for total, photos in zip(totals.values(), ([every], [one_a_room(storey)], [every, others]), strict=True):
            total.update(tally(storey, *photos))
    for name, total in totals.items():
        sys.stdout.write(f"{name}: {', '.join(f'{what} {count:.0f}' for what, count in total.items())}\n")


if __name__ == "__main__":
    main()
