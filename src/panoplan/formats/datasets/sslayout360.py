"""SSLayout360's protocol (Tran, 2021, appendix B.1): its splits, and its lists of which photos keep their labels."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import SPLITS, Dataset, Example, SplitName
from panoplan.formats.datasets.names import source_of
from panoplan.formats.reading import csv_readings, read_text

PaperDataset: TypeAlias = Literal["panocontext", "stanford2d3d", "matterportlayout", "structured3d"]

COUNTS: dict[PaperDataset, tuple[int, int, int]] = {  # training, validation and test photos
    "panocontext": (963, 46, 53),
    "stanford2d3d": (916, 33, 113),
    "matterportlayout": (1650, 187, 458),
    "structured3d": (18362, 1776, 1697),
}
_REVISED_MATTERPORT = (1647, 190, 458)
_ALSO_TRAINS_ON = {"panocontext": "stanford2d3d", "stanford2d3d": "panocontext"}
_MARKS = {"1": True, "true": True, "0": False, "false": False, "": False}
_PICKLE_NAME = re.compile(r"(PC(ts|val)?|area\d)_\d{4}")


@dataclass(frozen=True)
class Split:
    """Only `unlabelled` holds examples with no label, and it holds no other kind."""

    train: tuple[Example, ...] = field(repr=False)
    valid: tuple[Example, ...] = field(repr=False)
    test: tuple[Example, ...] = field(repr=False)
    unlabelled: tuple[Example, ...] = field(repr=False)
    notes: tuple[str, ...] = ()  # each way in which it differs from the paper's, to be shown to the user


def paper_split(dataset: Dataset, name: PaperDataset, check: bool = True, csv: Path | None = None) -> Split:
    """The unlabelled pool is the training and validation photos. Structured3D, which only pre-trains, has none.

    The counts that are checked are of photos, so a label that `dataset.problems` reports does not fail them.
    MatterportLayout's lists were revised after the paper: its `csv` of label subsets restores the paper's.
    """
    if name not in COUNTS:
        raise UsageError(f"the paper has no dataset {name!r}: choose from {', '.join(COUNTS)}")
    parts = _parts(dataset, name, set(_read_marks(csv)) if csv and name == "matterportlayout" else None)
    counts, notes = tuple(len(parts[split]) for split in SPLITS), []
    if counts != COUNTS[name]:
        pairs = zip(SPLITS, counts, COUNTS[name], strict=True)
        figures = ", ".join(f"{split} has {found:,} photos against {expected:,}" for split, found, expected in pairs)
        if name == "matterportlayout" and counts == _REVISED_MATTERPORT:
            figures += (
                ". These are the revised lists, with the same test photos: give the paper's CSV to restore its own"
            )
        elif check or not any(counts):
            other = f", with all of {_ALSO_TRAINS_ON[name]} in the same folders" if name in _ALSO_TRAINS_ON else ""
            raise FormatError(f"not the paper's {name}: {figures}. Give the whole dataset{other}")
        notes.append(f"not the paper's {name}: {figures}")
    for split, count in zip(SPLITS, counts, strict=True):
        if lost := sum(example.label is None for example in parts[split]):
            notes.append(f"{split} leaves out {lost:,} of {count:,} photos, for want of a sound label")
    pool = () if name == "structured3d" else (*parts["train"], *parts["valid"])
    train, valid, test = (tuple(example for example in parts[split] if example.label) for split in SPLITS)
    return Split(train, valid, test, tuple(replace(example, label=None) for example in pool), tuple(notes))


def _parts(dataset: Dataset, name: PaperDataset, train_ids: set[str] | None) -> dict[SplitName, list[Example]]:
    parts: dict[SplitName, list[Example]] = {split: [] for split in SPLITS}
    for example in dataset.examples:
        source = dataset.format if dataset.format in COUNTS else source_of(example.photo.stem)
        if not (source and example.split and source in (name, _ALSO_TRAINS_ON.get(name))):
            continue
        split = example.split if source == name else "train"
        if train_ids is not None and split != "test":
            split = "train" if example.id in train_ids else "valid"
        parts[split].append(replace(example, split=split))
    return parts


def read_label_subset(csv: Path, size: int) -> set[str]:
    """The ids that are marked 1 in the column of this size, of a table with the headings `fileid,20,50,...`.

    The number of its rows is a size too, which gives them all.
    """
    marks = _read_marks(csv)
    if size == len(marks):
        return set(marks)
    ids = {id for id, sizes in marks.items() if size in sizes}
    if not ids:
        choices = ", ".join(map(str, [*sorted(set().union(*marks.values())), len(marks)]))
        raise FormatError(f"{csv}: it has no subset of {size} labels: choose from {choices}")
    if len(ids) != size:
        raise FormatError(f"{csv}: its column {size} marks {len(ids)} photos: use a whole copy of the file")
    return ids


def label_subset(examples: Iterable[Example], ids: Set[str]) -> tuple[Example, ...]:
    """The labelled examples with these ids, all of which must be there."""
    chosen = tuple(example for example in examples if example.label and example.id in ids)
    if missing := sorted(ids - {example.id for example in chosen}):
        cure = "give the whole dataset, split by this same list, and mend the labels that it reports"
        if _PICKLE_NAME.fullmatch(missing[0]):
            cure = (
                "the published list numbers LayoutNetv2's pickles, whose numbers HorizonNet's files do not keep. "
                "Put the photos' names in its fileid column, or draw the subset from a seed"
            )
        raise FormatError(f"{len(missing)} of the {len(ids)} photos listed are not here, such as {missing[0]}: {cure}")
    return chosen


def _read_marks(file: Path) -> dict[str, set[int]]:
    """Each id, and the sizes of the subsets that it is in."""
    marks: dict[str, set[int]] = {}
    try:
        headings, rows = _table(read_text(file))
        name, sizes = headings.index("fileid"), {i: int(cell) for i, cell in enumerate(headings) if cell.isdecimal()}
        for line, row in rows:
            cells = [_plain(cell) for cell in row] + [""] * (len(headings) - len(row))
            if cells == headings or cells[0].startswith("#") or not (cells[name] and any(cells[i] for i in sizes)):
                continue
            for i, size in sizes.items():
                if cells[i] not in _MARKS:
                    raise FormatError(f"line {line} has {row[i][:20]!r} in column {size}: write 1 or 0")
            marks.setdefault(row[name], set()).update(size for i, size in sizes.items() if _MARKS[cells[i]])
    except FormatError as error:
        raise FormatError(f"{file}: {error}") from None
    return marks


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, and each row below them with its line number."""
    for rows in csv_readings(text):
        for index, (_, cells) in enumerate(rows):
            if "fileid" in (headings := list(map(_plain, cells))) and len(headings) > 1:
                return headings, rows[index + 1 :]
    raise FormatError("it has no headings: the first row must hold fileid, and the size of each subset")


def _plain(cell: str) -> str:
    """`File ID` is `fileid`, and `1.00` is `1`."""
    return re.sub(r"[.,]0*$|[\s_-](?=id$)", "", cell.lower())
