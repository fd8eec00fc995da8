"""One run of self-training, from scenes and a starting network to a trained one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.scenes import Scene
from panoplan.geometry.arrays import Floats
from panoplan.geometry.lines import resampled
from panoplan.inference.model import model_of
from panoplan.metrics.visible import visible_overlap
from panoplan.multiview.entropy import mlc_entropy
from panoplan.multiview.labelling.estimating import Estimator
from panoplan.multiview.labelling.rooms import rooms_of
from panoplan.multiview.labelling.scoring import VisibleScores, score_views, truths_of
from panoplan.networks.network import Network
from panoplan.training.cached import digest, digest_of
from panoplan.training.context import RunContext, as_saved
from panoplan.training.data.batches import BatchSource
from panoplan.training.data.pseudolabels import LabelledRoom, LabelledRooms, label_scenes
from panoplan.training.loop import History, Pair
from panoplan.training.multiview.recipes import SelfTraining
from panoplan.training.objectives.pseudolabelled import PseudoLabelled
from panoplan.training.schedule import Schedule
from panoplan.training.validation import read_boundaries

MAX_ENCODED_PHOTOS = 2000  # the kept views of each take 2.8 MB of disk
HELD_SHARE, MAX_HELD_ROOMS, MAX_HELD_VIEWS = 0.12, 20, 12  # the last is of each room


@dataclass(frozen=True)
class Agreement:
    """Of a network with the rooms that were held out. It needs no true label."""

    iou_3d: float  # with their pseudo-labels, which stay as the start made them, so that shrinking gains nothing
    entropy: float  # 360-MLC's score


@dataclass(frozen=True)
class SelfTaught:
    start: Network
    trained: Network  # it shares any CachedEncoder with `start`
    labels: LabelledRooms
    photos: int  # that were learnt from
    held: list[LabelledRoom]
    schedule: Schedule
    history: History


def self_learn(start: Network, scenes: Sequence[Scene], asked: SelfTraining, context: RunContext) -> SelfTaught:
    """`start` itself is left as it is."""
    origin, once, augmentation = digest_of(start), asked.encodes_once(start), asked.augmentation(start)
    start = context.copy_of(start, once)
    labels = label_scenes(start, origin, scenes, asked.recipe, context, MAX_ENCODED_PHOTOS if once else math.inf)
    rooms, held = _split(labels)
    photos = [photo for room in rooms for photo in room.photos]
    schedule = asked.schedule(start, len(photos))
    batches, seed = (0, schedule.batch), schedule.seed
    source = BatchSource(
        [], photos, batches, start.width, start.columns, augmentation, labels.folder, seed, context.dist
    )

    def result(pair: Pair) -> Network:
        return pair.teacher if asked.recipe == "default" or once else pair.student

    def validate(pair: Pair) -> float:
        found = agreement_of(result(pair), held, labels)
        return -found.entropy if asked.recipe == "360-mlc" else found.iou_3d

    objective = PseudoLabelled(start, asked.weighting, asked.kappa, asked.near)
    what = f"{asked.recipe} {asked.weighting} {asked.kappa} {asked.near} {schedule} {augmentation}"
    name = digest(origin, what, *(labels.packed(photo).tobytes() for photo in photos[::10]), *(p.key for p in photos))
    pair, history = context.run(name, start, objective, source, schedule, validate)
    return SelfTaught(start, as_saved(result(pair), start), labels, len(photos), held, schedule, history)


def _split(labels: LabelledRooms) -> tuple[list[LabelledRoom], list[LabelledRoom]]:
    """Rooms to learn from, and rooms to choose the checkpoint on. Of fewer than four rooms, some views are held out."""
    rooms = [room for room in labels.rooms if len(room.photos) > 1]
    if not rooms:
        first = "".join(f"; {name}: {why}" for name, why in list((labels.dropped | labels.remarks).items())[:3])
        raise FormatError(f"no room has two usable photos, and self-training needs several views of each{first}")
    if len(rooms) < 4:
        kept = [LabelledRoom(room.photos[:], np.delete(room.poses, slice(1, None, 5), 0)) for room in rooms]
        for room in kept:
            del room.photos[1::5]
        return kept, [room[1::5][:MAX_HELD_VIEWS] for room in rooms]
    rooms, count = Random(0).sample(rooms, len(rooms)), min(math.ceil(HELD_SHARE * len(rooms)), MAX_HELD_ROOMS)
    return rooms[count:], [room[:: math.ceil(len(room.photos) / MAX_HELD_VIEWS)] for room in rooms[:count]]


def agreement_of(network: Network, rooms: Sequence[LabelledRoom], labels: LabelledRooms) -> Agreement:
    overlaps, entropies = [], []
    for room in rooms:
        target = [labels.packed(photo)[:2] for photo in room.photos]
        pred: list[Floats] = [resampled(b.latitudes, target[0].shape[1]) for b in read_boundaries(network, room.photos)]
        overlaps += [visible_overlap(*pair).iou_3d for pair in zip(pred, target, strict=True)]
        entropies.append(mlc_entropy(room.views(np.array(pred))))
    return Agreement(fmean(overlaps), fmean(entropies))


def tested_on(network: Network, scenes: Sequence[Scene]) -> VisibleScores | None:
    """Each photo by itself, against its true label. None where there is none."""
    estimator = Estimator(model_of(network.eval()))
    rooms = (room for scene in scenes if any(f.truth for f in scene.frames) for room in rooms_of(scene, estimator)[0])
    scores = [score for room in rooms for score in score_views(room.views, truths_of(room)[0])]
    return VisibleScores.of(scores) if scores else None
