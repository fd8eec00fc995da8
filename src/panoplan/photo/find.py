"""The photos in some files and folders, each with a name of its own for what is made from it."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from pathlib import Path

from panoplan.photo import suffixes
from panoplan.photo.faces import cube_files
from panoplan.photo.own import is_own_png

SYSTEM = "hidden or system"
OWN_PICTURE = "made by panoplan"
NOT_A_PHOTO = "not a photo"
REPEATED = "already listed"

_OWN_ENDINGS = (".walls.jpg", ".svg")
_SYSTEM_NAMES = {"__macosx", "@eadir", "#recycle", "$recycle.bin", "system volume information", "lost+found"}
_SYSTEM_NAMES |= {"thumbs.db", "ehthumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Photo:
    path: Path
    name: Path  # relative, without a suffix; it may hold dots, so append to it rather than use `with_suffix`


@dataclass(frozen=True)
class Found:
    photos: tuple[Photo, ...]
    passed_over: Mapping[str, int]  # by cause; a folder counts once, whatever it holds


def find_photos(inputs: Sequence[Path]) -> Found:
    """Search folders to any depth, in order of name.

    Whatever should be reported is listed too, for `open_panorama` to refuse with the cause: a missing file, a folder
    that cannot be read, a picture in a format that is not read. Six cube faces are one photo, listed by its front.
    """
    search = _Search()
    groups = []
    for given in inputs:
        if os.path.isdir(given):  # noqa: PTH112 (`Path.is_dir` raises where a parent cannot be entered)
            paths = search.folder(given)
            groups.append(_Group(_absolute(given), [Photo(path, _name_within(given, named)) for path, named in paths]))
        else:
            photos = [Photo(path, Path(_absolute(named).name)) for path, named in search.file(given)]
            groups.append(_Group(_absolute(given).parent, photos))
    return Found(_told_apart(_with_folder_names(groups)), dict(search.passed_over))


def subfolders_of(folder: Path) -> list[Path]:
    """In order of name, without the hidden ones and the system's."""
    return sorted(path for path in folder.iterdir() if path.is_dir() and not _cause_to_pass_over(path, is_folder=True))


@dataclass(frozen=True)
class _Group:
    """The photos of one input, named from the folder `base`."""

    base: Path
    photos: list[Photo]


@dataclass
class _Search:
    seen: set[str] = field(default_factory=set)
    faces: set[Path] = field(default_factory=set)
    passed_over: Counter[str] = field(default_factory=Counter)

    def is_new(self, path: Path) -> bool:
        real = os.path.realpath(path)
        if real in self.seen:
            self.passed_over[REPEATED] += 1
            return False
        self.seen.add(real)
        return True

    def file(self, path: Path) -> Iterator[tuple[Path, Path]]:
        """The photo, if it is new, and the path that names it, with no suffix."""
        if path in self.faces:
            return
        named = path.parent / path.stem
        if cube := cube_files(path):
            self.faces.update(cube.faces)
            path, named = cube.faces[0], cube.named
        if self.is_new(path):
            yield path, named

    def folder(self, root: Path) -> Iterator[tuple[Path, Path]]:
        folders = [root]
        while folders:
            folder = folders.pop()
            if not self.is_new(folder):
                continue
            try:
                paths = sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name))
            except OSError:
                yield folder, folder
                continue
            subfolders = []
            for path in paths:
                is_folder = os.path.isdir(path)  # noqa: PTH112
                if cause := _cause_to_pass_over(path, is_folder):
                    self.passed_over[cause] += 1
                elif is_folder:
                    subfolders.append(path)
                else:
                    yield from self.file(path)
            folders += reversed(subfolders)


def _cause_to_pass_over(path: Path, is_folder: bool) -> str | None:
    name = path.name.lower()
    if name.startswith(".") or name in _SYSTEM_NAMES:
        return SYSTEM
    if is_folder:
        leads_back_up = path.parent.resolve().is_relative_to(path.resolve())
        return REPEATED if leads_back_up else None
    if name.endswith(_OWN_ENDINGS) or (name.endswith(".png") and is_own_png(path)):
        return OWN_PICTURE
    return None if path.suffix.lower() in suffixes.PHOTOS else NOT_A_PHOTO


def _absolute(path: Path) -> Path:
    """With no `..`, but with links left under the names that the user knows them by."""
    return Path(os.path.normpath(path.absolute()))


def _name_within(folder: Path, named: Path) -> Path:
    return named.relative_to(folder) if named != folder else Path(_absolute(folder).name)


def _key(name: Path) -> str:
    """The same for any two names that some file system takes for one."""
    return unicodedata.normalize("NFD", name.as_posix()).casefold()


def _with_folder_names(groups: list[_Group]) -> list[Photo]:
    """Where inputs from different folders share a name, lead with the part of each folder's path that differs."""
    bases_of: defaultdict[str, set[Path]] = defaultdict(set)
    for group in groups:
        for photo in group.photos:
            bases_of[_key(photo.name)].add(group.base)
    clashing = {base for bases in bases_of.values() if len(bases) > 1 for base in bases}
    levels = zip(*(base.parts[1:] for base in clashing), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [
        Photo(photo.path, Path(*group.base.parts[1 + shared :], photo.name)) if group.base in clashing else photo
        for group in groups
        for photo in group.photos
    ]


def numbered(name: str | Path) -> Iterator[str]:
    """The name, and then its stand-ins for where it is taken: `a`, `a-2`, `a-3` and so on."""
    yield str(name)
    yield from (f"{name}-{number}" for number in count(2))


def _told_apart(photos: list[Photo]) -> tuple[Photo, ...]:
    """Names that still clash get their file's suffix, and then a number: `a-jpg`, `a-png`, `A-jpg-2`."""
    uses = Counter(_key(photo.name) for photo in photos)
    taken, named = set(uses), []
    for photo in photos:
        name = photo.name
        if uses[_key(name)] > 1:
            stem = f"{name}{photo.path.suffix.lower().replace('.', '-')}"
            name = next(choice for choice in map(Path, numbered(stem)) if _key(choice) not in taken)
            taken.add(_key(name))
        named.append(Photo(photo.path, name))
    return tuple(named)
