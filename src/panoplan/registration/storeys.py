"""Which storey each photo is on: by the height of its floor, or by the name of its folder."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints

MIN_STOREY = 2.0  # metres from one floor to the next
ONE_FLOOR = 0.6  # metres by which photos on one floor may disagree about its height
SPLIT_LEVEL = (
    4,
    2.0,
)  # the photos, and the metres that they span, that make a floor between two storeys more than a stair

_LEVELS = {
    -2.0: "sub ?basement|sub ?cellar",
    -1.0: "basement|cellar|bsmt|lower ground|lg|keller|kellergeschoss|untergeschoss|ug|sous sol|sotano|kelder",
    -0.5: "lower|downstairs|bottom",
    0.0: "ground|main|entry|entrance|street|gf|g|erdgeschoss|eg|rez de chaussee|rdc|baja|terra|begane grond",
    0.5: "mezzanine|mezz|middle|mid",
    50.0: "upper|upstairs|obergeschoss|og|etage|alta",
    60.0: "top|penthouse",
    70.0: "attic|loft|dachgeschoss|dg|grenier|combles|atico|zolder",
    80.0: "roof|rooftop",
}
_OUTSIDE = r"(\d+ )?(outside|outdoors?|exteriors?|garden|(back |front )?yard|aussen|garten|jardin)"
_PLAINLY = r"\b(floor|level|storey|story|basement|cellar|attic|ground|upstairs|downstairs|[ueod]g|etage)\b"
_ORDINALS = "first|one", "second|two", "third|three", "fourth|four", "fifth|five", "sixth|six", "seventh|seven"


def storeys_by_height(floors: Floats, places: Floats, sound: Flags) -> tuple[Floats, Ints]:
    """From the height of the floor under each camera: the storeys' floors from the lowest, and each camera's nearest.

    Only `sound` cameras make a storey.
    """
    levels, left = list[float](), sound.copy()
    while left.any():
        near = (np.abs(floors[:, None] - floors) < ONE_FLOOR) & left
        members = near[(near.sum(1) * left).argmax()]
        level = float(np.median(floors[members]))
        gap = min((abs(level - other) for other in levels), default=np.inf)
        flat = members & (np.abs(floors - level) < ONE_FLOOR / 3)
        wide = flat.sum() >= SPLIT_LEVEL[0] and np.ptp(places[flat], axis=0).max() > SPLIT_LEVEL[1]
        if gap > MIN_STOREY or (wide and gap > 1.5 * ONE_FLOOR):
            levels.append(level)
        left &= ~members
    return np.sort(levels), np.abs(floors[:, None] - np.sort(levels)).argmin(1)


def storeys_by_folder(photos: Sequence[Path], only_if_named: bool = False) -> dict[str, list[Path]]:
    """The photos of each subfolder of the folder that they share, from the lowest storey.

    Photos beside the subfolders, or in one such as `garden`, go with the ground floor. `only_if_named` gives none
    unless every name plainly is that of a different storey.
    """
    root = Path(os.path.commonpath([photo.parent for photo in photos]))
    storeys: dict[str, list[Path]] = {}
    for photo in photos:
        storeys.setdefault(next(iter(photo.parent.relative_to(root).parts), ""), []).append(photo)
    names = _from_lowest(name for name in storeys if name and not re.fullmatch(_OUTSIDE, _words_of(name)))
    levels = {_level_of(words) for words in map(_words_of, names) if re.search(_PLAINLY, words)}
    if only_if_named and not 1 < len(names) == len(levels):
        return {}
    if not names:
        return {root.name: list(photos)}
    ground = next((name for name in names if _level_of(_words_of(name)) >= 0), names[-1])
    storeys[ground] += [photo for name in storeys if name not in names for photo in storeys[name]]
    return {name: storeys[name] for name in names}


def _from_lowest(names: Iterable[str]) -> list[str]:
    """By what they say, as in `basement`, `ground`, `floor-1` and `attic`. Names that say nothing come last."""
    words = {name: _words_of(name) for name in names}
    leading = {name: int(found[1]) for name, text in words.items() if (found := re.match(r"(\d+) (?!ug|og)", text))}
    if len(set(leading.values())) == len(words):  # a person's own order, as in `1 cellar` and `2 ground`
        return sorted(words, key=leading.__getitem__)
    return sorted(
        words, key=lambda name: (_level_of(words[name]), re.sub(r"\d+", lambda n: n[0].zfill(9), words[name]))
    )


def _words_of(name: str) -> str:
    """A dash is a minus only where it joins nothing, so `floor-1` is 1, and `floor -1` and `floor_-1` are not."""
    plain = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("−", "-")).casefold()
    plain = re.sub(r"(?<![^\W_])-(?=\d)", " minus ", re.sub(r"[\u0300-\u036f]", "", plain))
    return " ".join(re.findall(r"\d+|[^\W\d_]+", plain))


def _level_of(words: str) -> float:
    named = next((level for level, pattern in _LEVELS.items() if re.search(rf"\b({pattern})\b", words)), None)
    spelled = (count for count, pattern in enumerate(_ORDINALS, 1) if re.search(rf"\b({pattern})\b", words))
    digits = re.findall(r"\d+", words)
    number = min(int(digits[-1]), 10**6) if digits else next(spelled, None)
    if number is None:
        return 1e7 if named is None else named
    if re.search(r"\b(minus|b) \d+$", words) or (named is not None and named <= -1):
        return -number
    return number if named is None else named + min(number, 9) / 100
