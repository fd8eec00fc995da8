"""Estimate and label a dataset's scenes, shared between processes, and keep each finished scene on disk."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from random import Random
from time import monotonic

import msgspec
import numpy as np

from panoplan.formats.datasets.examples import Example
from panoplan.formats.datasets.scenes import Frame, Scene
from panoplan.geometry.arrays import Floats
from panoplan.inference.model import model_of
from panoplan.multiview.labelling.estimating import Estimator
from panoplan.multiview.labelling.methods import RecipeName, labels_of, method_named
from panoplan.multiview.labelling.rooms import RoomOfViews, rooms_of
from panoplan.multiview.views import Views
from panoplan.networks.network import Network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.threads import map_on_cores
from panoplan.training.cached import digest
from panoplan.training.context import PREPARING_SHARE, WORK, RunContext
from panoplan.training.data.levelled import Levelled, keep_level
from panoplan.training.objectives.pseudolabelled import PseudoLabel


@dataclass(frozen=True)
class _View:
    frame: str
    key: str
    copied: bool  # whether it has a level copy, or is taken as it is
    pose: tuple[float, float, float, float]  # x, y, heading and height


@dataclass(frozen=True)
class _Record:
    rooms: list[list[_View]]
    remarks: dict[str, str]
    dropped: dict[str, str]


@dataclass(frozen=True, eq=False)
class LabelledRoom:
    photos: list[Levelled]
    poses: Floats  # (views, 4): x, y, heading and height

    def __getitem__(self, which: slice) -> "LabelledRoom":
        return LabelledRoom(self.photos[which], self.poses[which])

    def views(self, latitudes: Floats) -> Views:
        return Views(self.poses[:, :2], self.poses[:, 2], self.poses[:, 3], latitudes)


@dataclass(frozen=True)
class LabelledRooms:
    rooms: list[LabelledRoom]
    folder: Path  # of each photo's PseudoLabel, as `<key>.npy`
    remarks: dict[str, str]  # of frames whose labels are doubtful
    dropped: dict[str, str]  # each photo that could not be estimated, and the cause
    unreached: int  # scenes that time or disk did not allow for

    def packed(self, photo: Levelled) -> Floats:
        return np.load(self.folder / f"{photo.key}.npy")


def label_scenes(
    start: Network, origin: str, scenes: Sequence[Scene], recipe: RecipeName, context: RunContext, most_photos: float
) -> LabelledRooms:
    """`origin` names the start's weights. Where time or disk are short a resumed run takes the same random scenes."""
    dist, shuffled = context.dist, Random(0).sample(scenes, len(scenes))
    before = np.cumsum([0, *(len(scene.frames) for scene in shuffled)])
    chosen = shuffled[: max(int((before[1:] <= most_photos).sum()), 1)]
    keys, folder = [scene_key(scene) for scene in chosen], context.cache / f"pseudolabels-{digest(origin, recipe)}"
    reach, deadline = context.out / WORK / f"scenes-{digest(*keys)}.json", context.deadline(PREPARING_SHARE)
    if settled := dist.broadcast(reach.exists()):
        chosen = chosen[: int(reach.read_text())]

    teacher, reached = _Teacher(Estimator(model_of(start)), recipe, folder, context.cache / "level"), 0
    while reached < len(chosen) and dist.broadcast(settled or reached == 0 or monotonic() < deadline):
        if (index := reached + dist.rank) < len(chosen) and not (folder / f"{keys[index]}.json").exists():
            shown = _counter(context, int(before[reached]), int(before[len(chosen)]))
            write_atomic(folder / f"{keys[index]}.json", json.dumps(asdict(teacher.label(chosen[index], shown))))
        reached = min(reached + dist.world_size, len(chosen))
    dist.broadcast(None)
    if dist.is_main:
        write_atomic(reach, str(reached))

    rooms, remarks, dropped = list[LabelledRoom](), dict[str, str](), dict[str, str]()
    for scene, key in zip(chosen[:reached], keys, strict=False):
        record = msgspec.convert(json.loads((folder / f"{key}.json").read_text()), _Record)
        rooms += _taught(record, scene, teacher.copies)
        remarks, dropped = remarks | record.remarks, dropped | record.dropped
    return LabelledRooms(rooms, folder, remarks, dropped, len(scenes) - reached)


def _counter(context: RunContext, first: int, total: int) -> Iterator[None]:
    for done in count(first + 1, context.dist.world_size):
        context.progress("Estimating and labelling", min(done, total), total)
        yield


def _taught(record: _Record, scene: Scene, copies: Path) -> Iterator[LabelledRoom]:
    frames = {frame.name: Example(frame.name, frame.photo) for frame in scene.frames}
    for views in record.rooms:
        photos = [Levelled(frames[view.frame], view.key, copies if view.copied else None) for view in views]
        yield LabelledRoom(photos, np.array([view.pose for view in views]))


def scene_key(scene: Scene) -> str:
    return digest(f"{scene.published} {scene.ceiling_height}", *map(_frame_key, scene.frames))


def _frame_key(frame: Frame) -> str:
    stamp, pose = frame.photo.stat() if frame.photo.is_file() else None, frame.pose
    place = pose and (pose.position.tolist(), pose.photo_to_world.tolist(), frame.camera_height, frame.room)
    return digest(f"{frame.name} {frame.photo.resolve()} {stamp and (stamp.st_size, stamp.st_mtime_ns)} {place}")


@dataclass(frozen=True)
class _Teacher:
    estimator: Estimator
    recipe: RecipeName
    folder: Path
    copies: Path

    def label(self, scene: Scene, shown: Iterator[None]) -> _Record:
        rooms, problems = rooms_of(scene, self.estimator, lambda: next(shown))
        record = _Record([], {}, {str(problem.file): problem.cause for problem in problems})
        whole = scene_key(scene)  # a label changes with any other photo of its scene
        for room in rooms:
            self._label(room, scene, whole, record)
        return record

    def _label(self, room: RoomOfViews, scene: Scene, whole: str, record: _Record) -> None:
        labels = labels_of(room, method_named(self.recipe))
        poses = np.column_stack([labels.views.positions, labels.views.headings, labels.views.heights]).tolist()

        def keep(view: int) -> _View:
            frame, seen, content = room.frames[view], room.seen[view], io.BytesIO()
            key = digest(whole, frame.name, seen.photo_to_level.tobytes())
            if copied := not (scene.published and (seen.photo_to_level == np.eye(3)).all()):
                keep_level(frame.photo, seen.photo_to_level, self.copies, key)
            np.save(content, PseudoLabel.packed(labels, view))
            write_atomic(self.folder / f"{key}.npy", content.getvalue())
            return _View(frame.name, key, copied, tuple(poses[view]))

        record.rooms.append(list(map_on_cores(keep, range(len(poses)))))
        record.remarks.update({room.frames[view].name: remark for view, remark in labels.remarks.items()})
