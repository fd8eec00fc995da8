"""Which row is whose. A row names a photo by the end of its path, its stem or its number, or has a time stamp."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.poses.rows import Pairing, PoseRow
from panoplan.formats.poses.tables import number_of
from panoplan.formats.sheet import place_of
from panoplan.geometry.arrays import Floats, Ints

MAX_PAIRINGS = 64
USUAL_PERIODS = 0.1, 0.2, 0.25, 1 / 3, 0.5, 1, 2, 3, 4, 5, 10  # seconds between the frames that people keep of a video


def pairings_of(rows: Sequence[PoseRow], photos: Sequence[Path]) -> tuple[tuple[Pairing, ...], bool]:
    """The likeliest first, and whether even that is a guess."""
    stamps = np.array([number_of(row.name) for row in rows])
    if np.isfinite(stamps).all():
        certain, guesses = _by_stamp(rows, stamps, photos)
    else:
        certain, guesses = [_by_name(rows, photos)], []
    kept = (
        {photo: row for photo in photos if (row := each.get(photo)) and row.convention != "lost"}
        for each in (*certain, *guesses)
    )
    pairings = tuple(filter(None, kept))
    if not pairings:
        raise FormatError(
            f"none of its {len(rows)} poses names one of the {len(photos)} photos: start each row with its photo's name"
        )
    return pairings, not certain


def _number_in(photo: Path) -> float:
    found = re.search(r"(\d+\.)?\d+$", photo.stem)
    return float(found[0]) if found else math.nan


def _by_name(rows: Sequence[PoseRow], photos: Sequence[Path]) -> Pairing:
    named: defaultdict[tuple[str, ...], list[Path]] = defaultdict(list)
    numbered: defaultdict[float, list[Path]] = defaultdict(list)
    for photo in photos:
        for path in (place_of(photo.absolute().as_posix()), place_of(photo.absolute().with_suffix("").as_posix())):
            for start in range(len(path)):
                named[path[start:]].append(photo)
        numbered[_number_in(photo)].append(photo)

    found: dict[Path, PoseRow] = {}
    for row in rows:
        parts = place_of(row.name)
        fit = next((named[parts[start:]] for start in range(len(parts)) if parts[start:] in named), None)
        fit = fit or (numbered.get(number, []) if math.isfinite(number := number_of(row.name)) else [])
        if len(fit) > 1:
            raise FormatError(f"line {row.line}: {row.name} fits both {fit[0]} and {fit[1]}: give more of its path")
        if fit and (first := found.setdefault(fit[0], row)).numbers != row.numbers:
            raise FormatError(f"lines {first.line} and {row.line} give different poses for {fit[0].name}")
    return found


def _by_stamp(rows: Sequence[PoseRow], stamps: Floats, photos: Sequence[Path]) -> tuple[list[Pairing], list[Pairing]]:
    """Those that numbers or the count suggest, and others that are possible.

    A stamp may be a frame's number or a time, frames may be lost, and the photos may be only some of the frames.
    """
    ordered = sorted(photos, key=lambda photo: re.sub(r"\d+", lambda digits: digits[0].zfill(20), photo.as_posix()))
    numbers, (times, firsts) = np.array(list(map(_number_in, ordered))), np.unique(stamps, return_index=True)
    equal = [rows[index] for index in np.flatnonzero(np.isin(stamps, numbers)).tolist()]
    by_number = _by_name(equal, photos)
    if len(by_number) == len(photos) == len(times):
        return [by_number], []

    def paired(places: Ints) -> Pairing:
        return {photo: rows[firsts[place]] for photo, place in zip(ordered, places.tolist(), strict=True) if place >= 0}

    certain = [paired(np.arange(len(times)))] if len(times) == len(photos) else []
    if len(by_number) in (len(photos), len(times)) or (by_number and (times == times.round()).all()):
        certain.append(by_number)
    enough = max(min(len(times), len(photos)) // 2, 2)
    possible = (
        places
        for places in _possible(times, numbers)
        if len(set(places.tolist()) - {-1}) == (places >= 0).sum() >= enough
    )
    distinct = {places.tobytes(): places for places in islice(possible, 4 * MAX_PAIRINGS)}
    return certain, [each for each in map(paired, islice(distinct.values(), MAX_PAIRINGS)) if each not in certain]


def _possible(times: Floats, numbers: Floats) -> Iterator[Ints]:
    """For each photo in order, the index of its time, or -1."""
    if len(times) < 2:
        return
    tick, ranks, span = _tick_of(times), np.arange(len(numbers)), times[-1] - times[0]
    origins = [0.0, times[0]] if 0 < times[0] < span else [times[0]]

    def at(targets: Floats) -> Ints:
        nearest = np.searchsorted((times[1:] + times[:-1]) / 2, targets)
        return np.where(np.abs(times[nearest] - targets) <= 0.51 * tick, nearest, -1)

    counters = [ranks]
    if np.isfinite(numbers).all() and (np.diff(numbers) > 0).all():
        yield from (at(numbers * unit) for unit in (1, 1e-3, 1e-6, 1e-9) if numbers[0] * unit > 1e6)  # named by time
        yield from (at(origin + (numbers - base) * tick) for origin in origins for base in (numbers[0], 0, 1))
        counters += [numbers - numbers[0]] if np.ptp(numbers) >= len(numbers) else []
    yield from (at(origin + ranks * tick) for origin in origins)
    if (stride := span / tick / len(numbers)) > 1.2:
        periods = [period for period in USUAL_PERIODS if 0.7 < period / (stride * tick) < 1.5]
        periods += [tick * step for step in range(max(round(stride) - 1, 2), round(stride) + 3)]
        periods.append(span / max(len(numbers) - 1, 1))
        yield from (at(start + (ranks + phase) * each) for each in periods for start in origins for phase in (0, 0.5))
    for lost in range(1, MAX_PAIRINGS // 2):  # frames, before the first pose
        yield from (
            at(times[0] + (counter - lost) * tick) for counter in counters if lost + span / tick < counter[-1] + 0.5
        )
    if (missing := len(numbers) - len(times)) > 0:  # with no steady clock, one run of frames anywhere
        for start in (0, len(times), *range(1, len(times))):
            yield np.insert(np.arange(len(times)), start, np.full(missing, -1))


def _tick_of(times: Floats) -> float:
    """The time from one frame to the next, where only some frames have a pose."""
    steps = np.diff(times)
    shortest = float(np.median(steps[steps < 1.3 * np.quantile(steps, 0.02)]))
    for tick in shortest / np.arange(1, 6):
        if np.mean(np.abs(steps / tick - np.rint(steps / tick)) < 0.1) > 0.9:
            return float(steps.sum() / np.rint(steps / tick).sum())
    return float(np.median(steps))
