"""Check measured rooms, and their ranges, against a tape."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from statistics import fmean, median

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.labels import FORMAT_FOLDERS, Name, Pairing, find_labels
from panoplan.formats.reading import read_json, read_text
from panoplan.formats.room_json import decode_room
from panoplan.formats.sheet import place_of
from panoplan.formats.taped import Tapeable, Taped, decode_taped
from panoplan.photo.suffixes import PHOTOS
from panoplan.plan.room import Room, ScaleSource
from panoplan.plan.uncertainty import Range, Ranges


@dataclass(frozen=True)
class Comparison(Taped):
    measured: float
    range: Range | None  # None where the room states none, as a corrected one may not
    scale_from: ScaleSource


@dataclass(frozen=True)
class Agreement:
    """Of the figures of one kind whose rooms took their scale from one source. Shares are of the taped figure."""

    of: Tapeable
    scale_from: ScaleSource
    count: int
    bias: float  # the mean signed error, as a share; above zero where the measured figures are too large
    error: float  # the mean absolute error, as a share
    error_m: float  # the same in metres, or square metres
    coverage: float | None  # the share of the ranges that hold the taped figure
    range_width: float | None  # their median width, as a share


@dataclass(frozen=True)
class TapedEvaluation:
    summary: tuple[Agreement, ...]
    comparisons: tuple[Comparison, ...]
    given: tuple[Comparison, ...]  # lengths that set their room's scale, so prove nothing and are left out
    failed: tuple[Problem, ...]  # figures with no measured one to compare, which are left out

    @property
    def count(self) -> int:
        return len(self.comparisons)


def score_taped(predictions: Path, taped: Path) -> TapedEvaluation:
    try:
        figures = decode_taped(read_text(taped))
    except FormatError as error:
        raise UsageError(f"{taped}: {error}") from None
    files = {place_of("/".join(name)) or name: path for name, path in find_labels(predictions).items()}
    names = [_name_of(figure.photo) for figure in figures]
    pairing = Pairing(files, dict.fromkeys(names, taped))

    compared: list[Comparison] = []
    given: list[Comparison] = []
    failed = []
    for figure, name in zip(figures, names, strict=True):
        at_fault = taped
        try:
            at_fault = pairing.prediction_for(name)
            one = _compare(figure, decode_room(read_json(at_fault), at_fault))
        except FormatError as error:
            failed.append(Problem(at_fault, f"line {figure.line}, {figure.photo}: {error}"))
        else:
            (given if one.of == one.scale_from and one.range is None else compared).append(one)
    groups = sorted({(one.of, one.scale_from) for one in compared})
    summary = (_agreement([one for one in compared if (one.of, one.scale_from) == group]) for group in groups)
    return TapedEvaluation(tuple(summary), tuple(compared), tuple(given), tuple(failed))


def _name_of(photo: str) -> Name:
    """A photo is named with or without its suffix."""
    *folders, file = place_of(photo)
    stem = PurePosixPath(file).stem if PurePosixPath(file).suffix in {*PHOTOS, ".json"} else file
    return *(folder for folder in folders if folder not in FORMAT_FOLDERS), stem


def _compare(figure: Taped, room: Room) -> Comparison:
    if figure.wall is not None and figure.wall >= len(room.floor):
        raise FormatError(f"there is no wall {figure.wall}: the room's walls are 0 to {len(room.floor) - 1}")
    (measured, _), limits = (
        getattr(ranges, figure.of) if figure.wall is None else ranges.walls[figure.wall]
        for ranges in (Ranges.around(room.layout), room.ranges)
    )
    stated = None if math.isclose(*limits, rel_tol=1e-5) else limits
    return Comparison(**vars(figure), measured=measured, range=stated, scale_from=room.scale_from)


def _agreement(alike: Sequence[Comparison]) -> Agreement:
    errors = [one.measured / one.taped - 1 for one in alike]
    ranges = [(one.range[0] / one.taped, one.range[1] / one.taped) for one in alike if one.range]
    return Agreement(
        of=alike[0].of,
        scale_from=alike[0].scale_from,
        count=len(alike),
        bias=fmean(errors),
        error=fmean(map(abs, errors)),
        error_m=fmean(abs(one.measured - one.taped) for one in alike),
        coverage=fmean(low <= 1 <= high for low, high in ranges) if ranges else None,
        range_width=median(high - low for low, high in ranges) if ranges else None,
    )
