"""Folders of photos and labels, in the field's formats and panoplan's own, as one kind of dataset."""

from panoplan.formats.datasets.examples import Annotation, Dataset, Example, Problem, SplitName
from panoplan.formats.datasets.read import read_dataset
from panoplan.formats.datasets.splits import hold_out, without

__all__ = ["Annotation", "Dataset", "Example", "Problem", "SplitName", "hold_out", "read_dataset", "without"]
