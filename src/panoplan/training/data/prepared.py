"""The photos of a run once they are level and have their targets."""

import io
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.runtime.atomic import write_atomic
from panoplan.training.data.levelled import Levelled

WATCHED = 24


@dataclass(frozen=True, eq=False)
class LabelledRoom:
    photos: list[Levelled]
    poses: Floats  # (views, 4): x, y, heading and height

    def __getitem__(self, which: slice) -> "LabelledRoom":
        return LabelledRoom(self.photos[which], self.poses[which])


@dataclass(frozen=True, kw_only=True)
class Prepared:
    labelled: list[Levelled] = field(default_factory=list)
    unlabelled: list[Levelled] = field(default_factory=list)
    valid: list[Levelled] = field(default_factory=list)
    valid_rooms: list[LabelledRoom] = field(default_factory=list)  # the same photos, where they have pseudo-labels
    test: list[Levelled] = field(default_factory=list)
    targets: dict[str, Path] = field(default_factory=dict)  # of unlabelled photos: each kind, and its folder
    alone: frozenset[str] = frozenset()  # the keys of those whose pseudo-labels rest on no other photo
    dropped: dict[str, str] = field(default_factory=dict)  # each photo or pose that could not be used, and the cause
    remarks: dict[str, str] = field(default_factory=dict)  # of photos whose pseudo-labels are uncertain
    shortfall: str = ""  # a sentence, where time, steps or disk did not allow for everything

    @property
    def scorable(self) -> bool:
        """Whether the validation photos have labels or pseudo-labels."""
        return bool(self.valid_rooms or self.valid[0].example.label)

    @property
    def watched(self) -> list[Levelled]:
        """Those on which a trained model is compared with its start: validation photos, and others if they are few."""
        return [*self.valid[:: -(-len(self.valid) // WATCHED)], *self.unlabelled[:WATCHED], *self.labelled][:WATCHED]

    def target(self, kind: str, photo: Levelled) -> Floats:
        return np.load(self.targets[kind] / f"{photo.key}.npy")


def keep_target(target: Floats, folder: Path, key: str) -> None:
    """For `Prepared.target` to read."""
    content = io.BytesIO()
    np.save(content, target.astype(np.float32))
    write_atomic(folder / f"{key}.npy", content.getvalue())


def first_causes(causes: dict[str, str]) -> str:
    """To end an error's message with."""
    return "".join(f"; {name}: {cause}" for name, cause in list(causes.items())[:3])
