"""Labels in MatterportLayout's JSON that lie beside their photos, as PanoAnnotator leaves them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from panoplan.errors import FormatError
from panoplan.formats.datasets.examples import Example, Findings
from panoplan.formats.datasets.matterport import read_matterport_label
from panoplan.formats.matterport import ANNOTATOR_LABEL, PREDICTED, photo_stem_of
from panoplan.photo.find import NOT_A_PHOTO

WORKING_PICTURE = "PanoAnnotator's map of depth, lines or orientation"
GUESS = "result of LGT-Net"

_WORKING_STEMS = {"depth", "lines", "omap"}


def add_labels(files: Sequence[Path], found: Findings, labels: bool) -> None:
    """A corrected room wins over these. PanoAnnotator takes level photos only."""
    folders = {file.parent for file in files if file.stem == ANNOTATOR_LABEL}
    kept = [one for one in found.examples if not (one.photo.stem in _WORKING_STEMS and one.photo.parent in folders)]
    found.passed_over[WORKING_PICTURE] += len(found.examples) - len(kept)
    found.passed_over[NOT_A_PHOTO] -= len(files)
    found.examples = kept
    by_stem, by_folder = defaultdict[Path, list[int]](list), defaultdict[Path, list[int]](list)
    for index, example in enumerate(kept):
        by_stem[example.photo.with_suffix("")].append(index)
        by_folder[example.photo.parent].append(index)
    for file in files if labels else ():
        if file.stem.endswith(PREDICTED):
            found.passed_over[GUESS] += 1
            continue
        with found.reading(file):
            own = by_stem[file.with_name(stem := photo_stem_of(file))]
            fitting = own or (by_folder[file.parent] if file.stem == ANNOTATOR_LABEL else [])
            if len(fitting) != 1:
                raise FormatError(f"it has no photo of its own: put one named {stem}.png or .jpg beside it")
            kept[fitting[0]] = _labelled(kept[fitting[0]], file)


def _labelled(example: Example, file: Path) -> Example:
    return example if example.label else replace(example, label=read_matterport_label(file), aligned=True)
