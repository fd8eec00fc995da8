"""Which photos a run learns from, and which it is judged on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets import (
    Dataset,
    Example,
    PaperDataset,
    hold_out,
    label_subset,
    paper_split,
    read_dataset,
    read_label_subset,
    without,
)
from panoplan.formats.datasets.scenes import Frame, Scene, Scenes
from panoplan.training.cached import digest

Examples = tuple[Example, ...]
Pool: TypeAlias = Literal["none", "spare", "all"]  # SSLayout360's has the training and validation photos too

VALIDATION_SHARE, MAX_VALIDATION = 0.2, 100  # of a user's labels
WATCHED_SHARE, MAX_WATCHED = 0.1, 24  # of the photos, where there are no labels


@dataclass(frozen=True)
class DataSplits:
    labelled: Examples = ()
    spare: Examples = ()  # photos with no label to learn from; none of them is a validation or test photo
    valid: Examples = ()  # they have labels if any photo has
    test: Examples = ()
    notes: tuple[str, ...] = ()  # what was left out, and why
    bad_labels: int = 0
    whole_pool: Examples | None = None  # in place of the usual one
    scenes: tuple[Scene, ...] = ()  # to pseudo-label, in place of all those
    test_scenes: tuple[Scene, ...] = ()  # those that have true labels
    dropped: dict[str, str] = field(default_factory=dict)  # each of their files that cannot be used, and the cause

    @property
    def counts(self) -> tuple[int, int]:
        """Of labelled photos, and of the most unlabelled ones that a recipe can take."""
        return len(self.labelled), len(self.pool("all")) + sum(len(scene.frames) for scene in self.scenes)

    @property
    def key(self) -> str:
        parts = self.labelled, self.pool("all"), self.valid, self.test
        photos = (" ".join(f"{e.photo.absolute()} {label_digest(e)}" for e in part) + "\n" for part in parts)
        return digest(*photos, *map(scene_key, (*self.scenes, *self.test_scenes)))

    def pool(self, which: Pool) -> Examples:
        """The photos that are learnt from without labels."""
        if which == "none":
            return ()
        if self.whole_pool is not None:
            return self.whole_pool
        also = _bare((*self.labelled, *(example for example in self.valid if example.label))) if which == "all" else ()
        return (*self.spare, *also)

    def without_unlabelled(self) -> "DataSplits":
        """For consistency on the labelled photos alone."""
        return replace(self, whole_pool=_bare(self.labelled))

    def with_labels(self, kept: Sequence[Example]) -> "DataSplits":
        """Only these keep their labels, and with none the validation photos lose theirs too."""
        ids = {example.id for example in kept}
        spare = (*self.spare, *_bare([example for example in self.labelled if example.id not in ids]))
        return replace(self, labelled=tuple(kept), spare=spare, valid=self.valid if kept else _bare(self.valid))

    def with_count(self, labels: int, subset: Path | None, seed: int) -> "DataSplits":
        """With so many labels: those that SSLayout360's `subset` file lists, or else a seeded choice."""
        if not 0 <= labels <= len(self.labelled):
            raise UsageError(f"{labels} labels were asked for, and there are {len(self.labelled)} to train on")
        if subset and 0 < labels < len(self.labelled):
            return self.with_labels(label_subset(self.labelled, read_label_subset(subset, labels)))
        ids = {example.id for example in hold_out([replace(e, home="") for e in self.labelled], labels, seed + 1)[1]}
        return self.with_labels([example for example in self.labelled if example.id in ids])


def gather(
    labelled: Path | None,
    unlabelled: Path | None,
    *,
    photos: Path | None = None,
    paper: PaperDataset | None = None,
    subset: Path | None = None,
    test: int = 0,
) -> DataSplits:
    """Read and check everything. `test` labelled photos are set aside, where the dataset has no test split."""
    if not labelled and (paper or not unlabelled):
        raise UsageError("give a folder of labelled photos" + ("" if paper else ", of unlabelled ones, or both"))
    none = Dataset("", ())
    own = read_dataset(labelled, photos) if labelled else none
    extra = read_dataset(unlabelled, photos, labels=False) if unlabelled else none
    if labelled and not own.labelled:
        causes = "".join(f"; {note}" for note in list(_notes(own))[:5])
        raise FormatError(f"{labelled} holds no usable label{causes}")

    splits = _by_the_paper(own, paper, subset) if paper else _by_home(own, test)
    learnt_from = {example.id for example in (*splits.labelled, *splits.spare)} if paper else set()
    tested = [example for example in own.examples if example.split == "test" and example.id not in learnt_from]
    tested += [*splits.test, *(example for example in extra.examples if example.split == "test")]
    spare, kept_out = without((*splits.spare, *without(extra.examples, splits.spare)[0]), tested)
    spare = without(spare, (*splits.labelled, *splits.valid))[0]
    splits = replace(splits, spare=spare if paper else _from_other_homes(spare, splits))
    if not splits.valid and len(splits.spare) > 1:
        spare, watched = hold_out(splits.spare, min(max(round(WATCHED_SHARE * len(spare)), 1), MAX_WATCHED))
        splits = replace(splits, spare=spare, valid=watched[:MAX_WATCHED])
    if not (splits.labelled or splits.spare):
        raise FormatError("no photo is left to learn from, once those for validation and testing are set aside")
    notes = [*splits.notes, *_notes(own), *_notes(extra)] + [f"Kept {kept_out} test photos out of training."] * bool(
        kept_out
    )
    return replace(splits, valid=splits.valid or splits.spare, notes=tuple(notes), bad_labels=len(own.problems))


def split_scenes(found: Scenes) -> DataSplits:
    if not (scenes := tuple(scene for scene in found.scenes if scene.split != "test")):
        raise FormatError("the dataset has test rooms only, and those are never learnt from")
    test = tuple(s for s in found.scenes if s.split == "test" and any(frame.truth for frame in s.frames))
    return DataSplits(scenes=scenes, test_scenes=test, dropped={str(p.file): p.cause for p in found.problems})


def _by_the_paper(dataset: Dataset, name: PaperDataset, subset: Path | None) -> DataSplits:
    split = paper_split(dataset, name, csv=subset)
    return DataSplits(split.train, split.unlabelled, split.valid, split.test, tuple(split.notes))


def _by_home(dataset: Dataset, test: int) -> DataSplits:
    tested = tuple(example for example in dataset.labelled if example.split == "test")
    rest = tuple(example for example in dataset.labelled if example.split != "test")
    if test and not tested:
        if test > len(rest) - 2:
            raise UsageError(f"{test} test photos would leave too few of the {len(rest)} labelled ones")
        rest, tested = hold_out(rest, test)
    train, valid = (
        tuple(example for example in rest if (example.split == "valid") == wanted) for wanted in (False, True)
    )
    if rest and not (train and valid):
        train, valid = hold_out(rest, min(max(round(VALIDATION_SHARE * len(rest)), 1), MAX_VALIDATION))
    spare = tuple(example for example in dataset.examples if not example.label)
    return DataSplits(without(train, (*valid, *tested))[0], spare, valid, tested)


def _from_other_homes(spare: Examples, splits: DataSplits) -> Examples:
    """Less the photos under any folder that holds a validation or test photo but no training label."""
    if not splits.labelled:
        return spare
    held, taught = (
        {folder for example in part for folder in example.photo.resolve().parents}
        for part in ((*splits.valid, *splits.test), splits.labelled)
    )
    homes = held - taught
    away = {
        folder for folder in {e.photo.parent for e in spare} if homes & {folder.resolve(), *folder.resolve().parents}
    }
    return tuple(example for example in spare if example.photo.parent not in away)


def label_digest(example: Example) -> str:
    if not (label := example.label):
        return ""
    return digest(
        label.corners.floor.tobytes(), label.corners.ceiling.tobytes(), f"{label.openings} {label.camera_height}"
    )


def scene_key(scene: Scene) -> str:
    return digest(f"{scene.published} {scene.ceiling_height}", *map(_frame_key, scene.frames))


def _frame_key(frame: Frame) -> str:
    stamp, pose = frame.photo.stat() if frame.photo.is_file() else None, frame.pose
    place = pose and (pose.position.tolist(), pose.photo_to_world.tolist(), frame.camera_height, frame.room)
    return digest(f"{frame.name} {frame.photo.resolve()} {stamp and (stamp.st_size, stamp.st_mtime_ns)} {place}")


def _bare(examples: Sequence[Example]) -> Examples:
    return tuple(replace(example, label=None) for example in examples)


def _notes(dataset: Dataset) -> Iterator[str]:
    yield from (f"Left out {problem}" for problem in dataset.problems)
    yield from (f"Passed over {count}: {cause}" for cause, count in dataset.passed_over.items())
