"""A tree of photos, with whatever labels lie among them: `label_cor/` beside `img/`, or panoplan's room files."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError
from panoplan.formats.datasets.annotator import add_labels
from panoplan.formats.datasets.examples import Dataset, Example, Findings, Problem
from panoplan.formats.datasets.horizonnet import LABELS, PHOTOS, RELABELLED, Pair, read_label_cor
from panoplan.formats.datasets.names import home_of, source_of, split_of_folder
from panoplan.formats.datasets.rooms import RENDERED, PhotoFinder, accepted_views, label_of, read_room
from panoplan.formats.label_cor import decode_label_cor, to_pixels
from panoplan.formats.matterport import is_matterport_file
from panoplan.formats.reading import read_text
from panoplan.geometry.corners import Corners
from panoplan.photo.find import NOT_A_PHOTO, REPEATED, find_photos

NOT_CORRECTED = "room not corrected by a person"
EXPORTED_GUESS = "label_cor file that measure wrote"
IN_RELABELLED = f"in {RELABELLED}"

_RENDERED_NAME = re.compile(r"(s-?\d+_(?:home\d+_)?room\d+)_\d+")


@dataclass(frozen=True)
class _Place:
    """What all the photos of one folder share."""

    pair: Pair | None
    within: tuple[str, ...]  # the folders from the root down, but for `img`
    home: str
    labels: Path | None  # the folder of their `label_cor` files
    rendered: bool


class _Tree:
    """Lists the photos, gives them the labels of their rooms, and gives the rest those in `label_cor/`."""

    def __init__(self, root: Path, photos: Path | None, labels: bool) -> None:
        root = root.resolve() if root.resolve().name == PHOTOS != root.name else root
        self.root = root.parent if root.name in (PHOTOS, LABELS) else root
        self.labels, self.finder, self.found = labels, PhotoFinder(photos), Findings()
        self.places: dict[str, _Place] = {}
        self.formats: set[str] = set()
        self.annotated: list[Path] = []  # the JSON files that are MatterportLayout's
        self.searched = self.root / PHOTOS if root.name in (PHOTOS, LABELS) else root
        self.beside = [self.root / LABELS, self.root / RENDERED] if self.searched != self.root else []

    def read(self) -> Dataset:
        self.found.examples = list(self._photos())
        rooms, texts = self._label_files()
        exact = self._read_rooms(rooms)
        if self.labels:
            self._read_texts(texts, exact)
        if self.annotated:
            add_labels(self.annotated, self.found, self.labels)
            self.formats.add("panoannotator")
        self._tell_apart()
        order = ("results", "rendered", "horizonnet", "label_cor", "panoannotator", "photos")
        return self.found.dataset(min(self.formats, key=order.index, default="photos"))

    def _photos(self) -> Iterator[Example]:
        """Test and validation folders are searched first, so that a photo which they link to is known as theirs."""
        splits = {folder.parent: split_of_folder(folder.parent) for folder in self.searched.glob(f"*/{PHOTOS}")}
        first = [folder for split in ("test", "valid", "train") for folder in sorted(splits) if splits[folder] == split]
        found = find_photos([*first, self.searched])
        self.found.passed_over.update(found.passed_over)
        self.found.passed_over[REPEATED] -= len(first)
        for photo in found.photos:
            pair = self._place_of(photo.path).pair
            if pair and pair.folder.name == RELABELLED and not self.root.is_relative_to(pair.folder):
                self.found.passed_over[IN_RELABELLED] += 1
            elif not os.path.isfile(photo.path):  # noqa: PTH113 (`Path.is_file` raises where it may not look)
                self.found.problems.append(Problem(photo.path, "cannot be read: a broken link, or no permission"))
            else:
                yield self._example(photo.path, photo.path)

    def _place_of(self, file: Path) -> _Place:
        key = os.fspath(file).rpartition(os.sep)[0]
        if key not in self.places:
            folder = file.parent
            photos = next((above for above in (folder, *folder.parents) if above.name == PHOTOS), None)
            pair = Pair.at(photos.parent) if photos else None
            parts = folder.relative_to(self.root).parts if folder.is_relative_to(self.root) else ()
            within = tuple(part for part in parts if part != PHOTOS)
            below_split = photos and pair and pair.split and photos.is_relative_to(self.root)
            homes = folder.relative_to(photos).parts if photos and below_split else within
            self.places[key] = _Place(
                pair,
                within,
                homes[0] if homes else "",
                photos.parent / LABELS / folder.relative_to(photos) if photos else None,
                bool(photos and (photos.parent / RENDERED).is_dir()),
            )
        return self.places[key]

    def _example(self, photo: Path, named_by: Path) -> Example:
        """`named_by` is the photo itself, or its room where the photo lies outside the tree."""
        place, stem = self._place_of(named_by), named_by.stem
        pair = self._place_of(photo).pair
        split = pair.split_of(photo.stem) if pair else None
        if place.rendered and (match := _RENDERED_NAME.fullmatch(stem)):
            self.formats.add("rendered")
            return Example("/".join((*place.within, stem)), photo, split, match[1], aligned=True)
        if pair and (split or pair.folder.name == RELABELLED):
            self.formats.add("horizonnet")
            if photo.parent.name == PHOTOS and (source := source_of(photo.stem)):
                return Example(photo.stem, photo, split, home_of(photo.stem, source), aligned=True)
        return Example("/".join((*place.within, stem)), photo, split, place.home)

    def _label_files(self) -> tuple[list[Path], list[Path]]:
        """Every JSON file, and the text files under any `label_cor/` that has an `img/` beside it."""
        rooms, texts, seen = [], [], set()
        for top in (self.searched, *self.beside):
            for path, subfolders, files in os.walk(top, followlinks=True):
                folder, real = Path(path), os.path.realpath(path)
                if real in seen or top.resolve().parent.is_relative_to(real):
                    subfolders.clear()
                    continue
                seen.add(real)
                subfolders[:] = sorted(name for name in subfolders if _is_ordinary(name) and name != RELABELLED)
                names = sorted(filter(_is_ordinary, files))
                rooms += [folder / name for name in names if name.lower().endswith(".json")]
                if any(up.name == LABELS and up.with_name(PHOTOS).is_dir() for up in (folder, *folder.parents)):
                    texts += [folder / name for name in names if name.lower().endswith(".txt")]
                    self.formats.add("label_cor")
        self.found.passed_over[NOT_A_PHOTO] -= sum(text.is_relative_to(self.searched) for text in texts)
        return rooms, texts

    def _read_rooms(self, files: list[Path]) -> set[tuple[Path, str]]:
        """Returns the `label_cor` files that rendered rooms stand in for."""
        examples = self.found.examples
        index = {os.path.realpath(example.photo): i for i, example in enumerate(examples)} if files else {}
        exact, labelled_by, others = set(), dict[int, Path](), []
        for file in files:
            rendered = file.parent.name == RENDERED and _RENDERED_NAME.fullmatch(file.stem)
            if rendered:
                exact.add(_key(file.parent.with_name(LABELS), file.stem))
            with self.found.reading(file):
                if rendered and not self.labels and file.parent.with_name(PHOTOS).is_dir():
                    self.found.passed_over[NOT_A_PHOTO] -= 1
                    continue
                if not (room := read_room(file)):
                    self.annotated += [file] if is_matterport_file(file) else []
                    others.append(file)
                    continue
                self.found.passed_over[NOT_A_PHOTO] -= file.is_relative_to(self.searched)
                is_exact = rendered and not room.made_by
                self.formats.add("rendered" if is_exact else "results")
                photo = self.finder.photo_of(room)
                if (i := index.setdefault(os.path.realpath(photo), len(examples))) == len(examples):
                    examples.append(self._example(photo, file))
                if not (is_exact or room.corrected):
                    self.found.passed_over[NOT_CORRECTED] += 1
                elif self.labels:
                    if i in labelled_by:
                        raise FormatError(f"its photo is labelled by {labelled_by[i]} too: remove one of the two")
                    examples[i], labelled_by[i] = replace(examples[i], label=label_of(room)), file
        for file in others:
            self._read_plan(file, index)
        return exact

    def _read_plan(self, file: Path, index: dict[str, int]) -> None:
        """A photo's own room was drawn on that very photo, so its label comes before a plan's."""
        examples, views = self.found.examples, []
        with self.found.reading(file):
            views = accepted_views(file)
        if views:
            self.formats.add("results")
            self.found.passed_over[NOT_A_PHOTO] -= file.is_relative_to(self.searched)
        for view in views:
            with self.found.reading(file, view.cameras[0].photo.name):
                photo = self.finder.photo_of(view)
                if (i := index.setdefault(os.path.realpath(photo), len(examples))) == len(examples):
                    examples.append(self._example(photo, file.with_name(photo.name)))
                if self.labels and examples[i].label is None:
                    examples[i] = replace(examples[i], label=label_of(view))

    def _read_texts(self, files: list[Path], exact: set[tuple[Path, str]]) -> None:
        examples, index = self.found.examples, dict[tuple[Path, str], list[int]]()
        for i, example in enumerate(examples if files else ()):
            if folder := self._place_of(example.photo).labels:
                index.setdefault(_key(folder, example.photo.stem), []).append(i)
        for file in files:
            key = _key(file.parent, file.stem)
            if key in exact:
                continue
            with self.found.reading(file):
                if key not in index:
                    raise FormatError(f"it has no photo of its own: put {file.stem}.jpg or .png in {PHOTOS}/")
                if len(index[key]) > 1:
                    names = " and ".join(examples[i].photo.name for i in index[key])
                    raise FormatError(f"it could be the label of {names}: keep one of them")
                example = examples[index[key][0]]
                if _is_exported_guess(file):
                    self.found.passed_over[EXPORTED_GUESS] += 1
                elif example.label is None:
                    label = read_label_cor(file, example.photo, example.aligned)
                    examples[index[key][0]] = replace(example, label=label)

    def _tell_apart(self) -> None:
        """Examples that share an id are named by their photos' paths instead."""
        examples = self.found.examples
        uses = Counter(example.id for example in examples)
        for i, example in enumerate(examples):
            if uses[example.id] > 1:
                inside = example.photo.is_relative_to(self.root)
                path = example.photo.relative_to(self.root) if inside else example.photo
                examples[i] = replace(example, id=path.as_posix())


def read_folders(root: Path, photos: Path | None, labels: bool) -> Dataset:
    return _Tree(root, photos, labels).read()


def _is_ordinary(name: str) -> bool:
    return not name.startswith((".", "__MACOSX", "@eaDir"))


def _key(folder: Path, stem: str) -> tuple[Path, str]:
    return folder, unicodedata.normalize("NFC", stem)


def _is_exported_guess(file: Path) -> bool:
    """`measure --format label_cor` writes the model's guess where a label would lie, and its room one folder up."""
    folder = next(up for up in file.parents if up.name == LABELS)
    try:
        room = read_room(folder.parent / file.relative_to(folder).with_suffix(".json"))
        if room is None or room.corrected:
            return False
        written = to_pixels(decode_label_cor(read_text(file)))
    except FormatError:
        return False
    own = to_pixels(Corners.of(room.layout, room.photo_to_room))
    return own.shape == written.shape and np.allclose(np.sort(own, 0), np.sort(written, 0), atol=0.01)
