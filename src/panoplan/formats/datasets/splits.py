"""Set photos aside, and keep them out of training."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import takewhile

import numpy as np

from panoplan.errors import UsageError
from panoplan.formats.datasets.examples import Example
from panoplan.formats.datasets.names import source_of
from panoplan.formats.datasets.rooms import content_of

Examples = tuple[Example, ...]


def hold_out(examples: Iterable[Example], count: int, seed: int = 0) -> tuple[Examples, Examples]:
    """The rest, and about `count` examples whose homes are not among the rest. Both keep the order given.

    A photo of no known home is a home of its own, and so is every photo where all share one. Homes are taken in the
    order of the SHA-256 of the seed and their first photo's stem, passing over any that would overshoot too far.
    """
    if count < 0:
        raise UsageError(f"cannot hold out {count} photos: the number must not be negative")
    examples = tuple(examples)
    names = _homes(examples)
    by_home: defaultdict[str | int, list[int]] = defaultdict(list)
    for i, name in enumerate(names):
        by_home[name or i].append(i)

    def rank(home: list[int]) -> tuple[str, str]:
        stem, id = min((examples[i].photo.stem, examples[i].id) for i in home)
        return _digest(seed, stem), _digest(seed, id)

    homes, held = sorted(by_home.values(), key=rank), set[int]()
    for home in homes:
        leaves_some = len(held) + len(home) < len(examples) or count >= len(examples)
        if len(home) < 2 * (count - len(held)) and leaves_some:
            held.update(home)
    if count and homes and not held:
        held = set(homes[np.argmin([len(home) for home in homes])])
    rest = tuple(example for i, example in enumerate(examples) if i not in held)
    return rest, tuple(examples[i] for i in sorted(held))


def _homes(examples: Examples) -> list[str]:
    """Where all lie under one subfolder, the homes are the first folders that differ below it, if any do."""
    homes = [example.home for example in examples]
    if len(set(homes)) != 1 or not homes[0]:
        return homes
    folders = [example.photo.parent.parts for example in examples]
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
    return ["".join(folder[shared : shared + 1]) for folder in folders]


def _digest(seed: int, name: str) -> str:
    return hashlib.sha256(f"{seed} {name}".encode(errors="surrogateescape")).hexdigest()


def without(pool: Iterable[Example], excluded: Iterable[Example]) -> tuple[Examples, int]:
    """The pool less every photo of `excluded`, and how many were dropped.

    A photo is the same if it is the same file or has the same bytes. A published dataset's photo is known by its id
    too, which finds a copy that was resized or converted.
    """
    pool, excluded = tuple(pool), tuple(excluded)
    if not excluded:
        return pool, 0
    ids = {name for example in excluded if example.aligned for name in _published_names(example)}
    by_size = defaultdict(list)
    for example in excluded:
        by_size[_size_of(example)].append(example.photo)

    @cache
    def real_paths(size: int | None) -> set[str]:
        return {os.path.realpath(photo) for photo in by_size[size]}

    @cache
    def contents(size: int | None) -> set[str | None]:
        return {content_of(photo) for photo in by_size[size]} - {None}

    def is_excluded(example: Example) -> bool:
        if example.id in ids or example.photo.stem in ids:
            return True
        if (size := _size_of(example)) not in by_size:
            return False
        return os.path.realpath(example.photo) in real_paths(size) or content_of(example.photo) in contents(size)

    kept = tuple(example for example in pool if not is_excluded(example))
    return kept, len(pool) - len(kept)


def _published_names(example: Example) -> list[str]:
    return [name for name in (example.id, example.photo.stem) if source_of(name)]


def _size_of(example: Example) -> int | None:
    try:
        return example.photo.stat().st_size
    except OSError:
        return None
