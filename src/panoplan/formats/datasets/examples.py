"""What every dataset is read as."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self, TypeAlias

import numpy as np

from panoplan.errors import FormatError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout, Opening

SplitName: TypeAlias = Literal["train", "valid", "test"]
SPLITS: tuple[SplitName, ...] = ("train", "valid", "test")

LEVEL = np.eye(3)  # `photo_to_level` of a level photo, shared by all such labels
LEVEL.flags.writeable = False


@dataclass(frozen=True, eq=False, slots=True)
class Annotation:
    """One photo's room."""

    corners: Corners  # directions in the photo as it was given
    photo_to_level: Floats | None = None  # None: level the photo from its lines, and the label with it
    camera_height: float | None = None  # metres, only where it is truly known
    openings: tuple[Opening, ...] | None = None  # in camera heights; None where doors and windows are not labelled

    @classmethod
    def of(cls, layout: Layout, photo_to_level: Floats, camera_height: float | None) -> Self:
        """From a layout in any unit, whose openings are all labelled."""
        openings = tuple(opening.scaled(1 / layout.camera_height) for opening in layout.openings)
        return cls(Corners.of(layout, photo_to_level), photo_to_level, camera_height, openings)

    def layout(self, photo_to_level: Floats) -> Layout:
        """In camera heights, with its openings."""
        return replace(self.corners.layout(1.0, photo_to_level), openings=self.openings or ())


@dataclass(frozen=True, slots=True)
class Example:
    id: str  # unique in its dataset
    photo: Path
    split: SplitName | None = None  # None in a folder that has no splits
    home: str = ""  # the house, scene or top subfolder; empty where it is unknown
    label: Annotation | None = None
    aligned: bool = False  # the photo is level already


@dataclass(frozen=True)
class Problem:
    """A label or photo that was left out."""

    file: Path
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}"


@dataclass(frozen=True)
class Dataset:
    format: str
    examples: tuple[Example, ...] = field(repr=False)
    problems: tuple[Problem, ...] = ()
    passed_over: Mapping[str, int] = field(default_factory=dict)  # files and labels that are not faulty, by cause

    @property
    def labelled(self) -> tuple[Example, ...]:
        return tuple(example for example in self.examples if example.label)


@dataclass
class Findings:
    """A dataset while it is being read."""

    examples: list[Example] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    passed_over: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def reading(self, file: Path, part: str = "") -> Iterator[None]:
        """Notes a `FormatError` as a problem of `file`, or of one `part` of it, and carries on after the block."""
        try:
            yield
        except FormatError as error:
            self.problems.append(Problem(file, f"{part}: {error}" if part else str(error)))

    def dataset(self, format: str) -> Dataset:
        return Dataset(format, tuple(self.examples), tuple(self.problems), dict(+self.passed_over))
