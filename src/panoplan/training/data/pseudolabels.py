"""Estimate and pseudo-label a dataset's scenes, shared between processes, and keep each finished one on disk."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.examples import Example
from panoplan.formats.datasets.scenes import Scene
from panoplan.inference.model import model_of
from panoplan.labelling.estimating import Estimator
from panoplan.labelling.methods import Method, labels_of, method_named
from panoplan.labelling.rooms import RoomOfViews, rooms_of
from panoplan.multiview.edges import own_labels
from panoplan.networks.network import Network
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.threads import map_on_cores
from panoplan.training.cached import digest
from panoplan.training.context import RunContext
from panoplan.training.data.levelled import Levelled, keep_level
from panoplan.training.data.prepared import LabelledRoom, Prepared, first_causes, keep_target
from panoplan.training.data.splits import DataSplits, scene_key
from panoplan.training.objectives.pseudolabelled import PseudoLabel, PseudoLabelled, packed_openings
from panoplan.training.recipes import Recipe

MAX_ENCODED_PHOTOS = 2000  # the kept views of each take 2.8 MB of disk
OPENINGS = "openings"  # the folder of those targets
HELD_SHARE, MAX_HELD_ROOMS, MAX_HELD_VIEWS = 0.12, 20, 12  # the last is of each room
MIN_HELD_PHOTOS = 20  # unless that takes over a quarter of the rooms


@dataclass(frozen=True)
class _View:
    frame: str
    key: str
    copied: bool  # whether it has a level copy, or is taken as it is
    pose: tuple[float, float, float, float]  # x, y, heading and height
    alone: bool  # its label rests on no other photo


@dataclass(frozen=True)
class _Record:
    rooms: list[list[_View]]
    remarks: dict[str, str]
    dropped: dict[str, str]


def prepare_scenes(splits: DataSplits, start: Network, recipe: Recipe, targets: Path, context: RunContext) -> Prepared:
    """It takes a random part of the scenes where time or disk are short."""
    scenes = Random(0).sample(splits.scenes, len(splits.scenes))
    before = np.cumsum([0, *(len(scene.frames) for scene in scenes)]).tolist()
    limit = math.inf if recipe.schedule.backbone_lr else MAX_ENCODED_PHOTOS
    keys = [scene_key(scene) for i, scene in enumerate(scenes) if i == 0 or before[i + 1] <= limit]
    model = model_of(start, recognising=not all(scene.published for scene in scenes))
    labeller = _Labeller(Estimator(model), method_named(str(recipe.targets)), targets, context.cache / "level")

    def record_of(index: int) -> _Record:
        if not (path := targets / f"rooms-{keys[index]}.json").exists():
            done, total = count(before[index] + 1, context.dist.world_size), before[len(keys)]
            record = labeller.label(
                scenes[index], lambda: context.progress("Estimating and labelling", min(next(done), total), total)
            )
            write_atomic(path, json.dumps(asdict(record)))
        return msgspec.convert(json.loads(path.read_text()), _Record)

    records = dict(context.share_out(range(len(keys)), lambda some: list(map(record_of, some)), 1, digest(*keys)))
    rooms, alone, objective = [], list[Levelled](), recipe.objective
    covers_alone = (
        recipe.targets == "default" and isinstance(objective, PseudoLabelled) and objective.weighting == "bounded"
    )
    every = (each for index, record in records.items() for each in _rooms(record, scenes[index], labeller.copies))
    for room, views in every:
        if not covers_alone:
            rooms += [room] * (len(views) > 1)
        else:
            alone += [photo for photo, view in zip(room.photos, views, strict=True) if view.alone]
            if shared := [number for number, view in enumerate(views) if not view.alone]:
                rooms.append(LabelledRoom([room.photos[number] for number in shared], room.poses[shared]))
    dropped = {name: cause for record in records.values() for name, cause in record.dropped.items()}
    remarks = {name: remark for record in records.values() for name, remark in record.remarks.items()}
    if sum(len(room.photos) for room in rooms) < 2:
        causes = first_causes(dropped | remarks)
        raise FormatError(
            f"no room has two usable photos or a neighbour, and self-training needs one or the other{causes}"
        )
    (photos, held), unreached = _hold_out(rooms), len(scenes) - len(records)
    return Prepared(
        unlabelled=photos + alone,
        valid=[photo for room in held for photo in room.photos],
        valid_rooms=held,
        targets={"pseudolabel": targets, "openings": targets / OPENINGS},
        alone=frozenset(photo.key for photo in alone),
        dropped=splits.dropped | dropped,
        remarks=remarks,
        shortfall=f"Time or disk did not allow for {unreached} of the rooms or homes." if unreached else "",
    )


def _hold_out(rooms: list[LabelledRoom]) -> tuple[list[Levelled], list[LabelledRoom]]:
    """Photos to learn from, and rooms to choose the checkpoint on. Of few rooms, or one large, some views are held."""
    sizes = [len(room.photos) for room in rooms]
    if max(sizes) > 1 and (len(rooms) < 4 or 2 * max(sizes) > sum(sizes)):
        photos = [photo for room in rooms for view, photo in enumerate(room.photos) if view % 5 != 1]
        return photos, [room[1::5][:MAX_HELD_VIEWS] for room in rooms if len(room.photos) > 1]
    rooms = Random(0).sample(rooms, len(rooms))
    enough = int(np.searchsorted(np.cumsum([len(room.photos) for room in rooms]), MIN_HELD_PHOTOS)) + 1
    held = min(max(math.ceil(HELD_SHARE * len(rooms)), min(enough, len(rooms) // 4)), MAX_HELD_ROOMS)
    photos = [photo for room in rooms[held:] for photo in room.photos]
    return photos, [room[:: math.ceil(len(room.photos) / MAX_HELD_VIEWS)] for room in rooms[:held]]


def _rooms(record: _Record, scene: Scene, copies: Path) -> Iterator[tuple[LabelledRoom, list[_View]]]:
    frames = {frame.name: Example(frame.name, frame.photo) for frame in scene.frames}
    for views in record.rooms:
        photos = [Levelled(frames[view.frame], view.key, copies if view.copied else None) for view in views]
        yield LabelledRoom(photos, np.array([view.pose for view in views])), views


@dataclass(frozen=True)
class _Labeller:
    estimator: Estimator
    method: Method
    folder: Path
    copies: Path

    def label(self, scene: Scene, on_photo: Callable[[], None]) -> _Record:
        rooms, problems = rooms_of(scene, self.estimator, on_photo)
        record = _Record([], {}, {str(problem.file): problem.cause for problem in problems})
        whole = scene_key(scene)  # a label changes with any other photo of its scene
        for room in rooms:
            self._label(room, scene, whole, record)
        return record

    def _label(self, room: RoomOfViews, scene: Scene, whole: str, record: _Record) -> None:
        labels, planned = labels_of(room, self.method), room.planned if self.method is own_labels else {}
        poses = np.column_stack([labels.views.positions, labels.views.headings, labels.views.heights]).tolist()

        def keep(view: int) -> _View:
            frame, seen = room.frames[view], room.seen[view]
            key = digest(whole, frame.name, seen.photo_to_level.tobytes())
            if copied := not (scene.published and (seen.photo_to_level == np.eye(3)).all()):
                keep_level(frame.photo, seen.photo_to_level, self.copies, key)
            keep_target(PseudoLabel.packed(labels, view), self.folder, key)
            keep_target(packed_openings(planned.get(view)), self.folder / OPENINGS, key)
            return _View(frame.name, key, copied, tuple(poses[view]), bool(labels.votes[view].max() < 2))

        record.rooms.append(list(map_on_cores(keep, range(len(poses)))))
        record.remarks.update({room.frames[view].name: remark for view, remark in labels.remarks.items()})
