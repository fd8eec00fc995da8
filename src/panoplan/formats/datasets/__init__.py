"""Folders of photos and labels, in the field's formats and panoplan's own, as one kind of dataset."""

from panoplan.formats.datasets.examples import Annotation, Dataset, Example, Problem, SplitName
from panoplan.formats.datasets.read import read_dataset
from panoplan.formats.datasets.splits import hold_out, without
from panoplan.formats.datasets.sslayout360 import PaperDataset, Split, label_subset, paper_split, read_label_subset

__all__ = [
    "Annotation",
    "Dataset",
    "Example",
    "PaperDataset",
    "Problem",
    "Split",
    "SplitName",
    "hold_out",
    "label_subset",
    "paper_split",
    "read_dataset",
    "read_label_subset",
    "without",
]
