"""Show each render several times, turned and mirrored, so that rendering keeps up with a GPU.

A render waits on disk between its showings, where every loading process finds it. One that is not there is made again,
so what a draw gives depends on nothing but its number.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from panoplan.geometry.rotation import about_z
from panoplan.inference.tta import VIEWS, Symmetry
from panoplan.runtime.atomic import write_atomic
from panoplan.training.samples import Key, Sample

SHOWINGS = 4
RUN = 8  # draws in a row that are of one showing, so that up to as many GPUs share the new renders evenly
LAG = 256  # new renders between two showings of one: more than the loading processes work ahead


@dataclass(frozen=True)
class RenderPool:
    draw: Callable[[Key], Sample]
    keys: Sequence[Key]
    folder: Path

    def __call__(self, number: int) -> Sample:
        showing = number // RUN % SHOWINGS
        index = number // (RUN * SHOWINGS) * RUN + number % RUN - showing * LAG
        key = self.keys[index % len(self.keys)]
        path = self.folder / key.name
        try:
            sample = load(path.read_bytes())
        except FileNotFoundError:
            sample = self.draw(key)
            if showing == 0:
                write_atomic(path, save(sample))
        if showing == SHOWINGS - 1:
            path.unlink(missing_ok=True)
        return shown(sample, VIEWS[showing])


def shown(sample: Sample, symmetry: Symmetry) -> Sample:
    """A sample of the layout network's."""
    axes = {"photo": 1, "latitudes": 1, "to_corner": 0, "surfaces": 1}
    up = about_z(-symmetry.quarters * np.pi / 2) @ sample["up"] * [-1 if symmetry.mirrored else 1, 1, 1]
    turned = {name: symmetry.apply(sample[name], axis) for name, axis in axes.items()}
    return sample | turned | {"up": up.astype(np.float32)}
