"""Pseudo-labels and their pictures, into a folder."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from panoplan.errors import FormatError, UsageError
from panoplan.formats.datasets.examples import Problem
from panoplan.formats.mvl import encode_phi_coords
from panoplan.formats.reading import bears
from panoplan.geometry.lines import turned_columns
from panoplan.labelling.estimating import in_photo
from panoplan.labelling.rooms import RoomOfViews
from panoplan.labelling.scoring import Truth, VisibleScores
from panoplan.multiview.entropy import mlc_entropy
from panoplan.multiview.views import Labels
from panoplan.photo.find import numbered
from panoplan.runtime.atomic import check_writable, write_atomic


@dataclass
class Pseudolabels:
    files: list[Path] = field(default_factory=list)
    pictures: list[Path] = field(default_factory=list)
    entropy: dict[str, float] = field(default_factory=dict)  # 360-MLC's score of each room's estimates
    remarks: dict[str, str] = field(default_factory=dict)  # of frames that have a label, but a doubtful one
    problems: list[Problem] = field(default_factory=list)  # frames that have none, and true labels that are damaged
    scores: dict[str, VisibleScores] = field(default_factory=dict)  # of the estimates and the labels, given any truth
    passed_over: dict[str, int] = field(default_factory=dict)  # files that are no photos to label, by cause


def check_free(out: Path, names: Iterator[str], summary: Path) -> None:
    """Only earlier pseudo-labels may be replaced: estimates and true labels have the same names."""
    check_writable(out)
    if summary.exists() and not bears(summary, b'{\n  "entropy": {'):
        raise UsageError(f"{summary} is not from an earlier run, and would be lost: write to another folder")
    for path in (out / f"{name}.npz" for name in names):
        if path.exists() and not bears(path, b"recipe.npy"):
            raise UsageError(f"{path} is not a pseudo-label, and would be lost: write to another folder")


def write_labels(room: RoomOfViews, labels: Labels, recipe: str, out: Path, result: Pseudolabels) -> None:
    result.entropy[room.name] = mlc_entropy(room.views)
    result.remarks |= {room.frames[view].name: remark for view, remark in labels.remarks.items()}
    each = zip(room.frames, room.seen, labels.views.latitudes, labels.sigma, labels.votes, strict=True)
    for frame, view, lines, sigma, votes in each:
        try:
            shown = in_photo(lines, view.photo_to_level)
        except FormatError as error:
            result.problems.append(Problem(frame.photo, str(error)))
            continue
        source = turned_columns(view.photo_to_level.T, len(votes))
        besides = {"sigma": sigma[:, source].astype(np.float32), "votes": votes[source].astype(np.uint16)}
        content = encode_phi_coords(shown, recipe=np.array(recipe), **besides)
        result.files.append(write_atomic(out / f"{frame.name}.npz", content))


def write_picture(
    room: RoomOfViews, truths: dict[int, Truth], made: dict[str, Labels], out: Path, result: Pseudolabels
) -> None:
    """Under the room's name, with a number where that is another room's or a person's."""
    from PIL.PngImagePlugin import PngInfo

    from panoplan.labelling.picture import picture_of

    content, tags = io.BytesIO(), PngInfo()
    tags.add_text("Software", mark := f"panoplan, of {room.frames[0].name!a}.")
    picture_of(room, truths, made).save(content, "PNG", pnginfo=tags)
    stem = (
        re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d|)$)|[^\w-]", "_", room.name)
        .encode()[:200]
        .decode(errors="ignore")
    )
    paths = (out / "pictures" / f"{name}.png" for name in numbered(stem))
    path = next(path for path in paths if not path.exists() or bears(path, mark.encode()))
    result.pictures.append(write_atomic(path, content.getvalue()))
