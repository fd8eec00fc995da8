"""Settle which way is up in a set of photos. The network alone can take a dark, patterned ceiling for a floor."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.inference.model import Model
from panoplan.registration.pose_edges import SURE, find_edges
from panoplan.registration.retrieval import Catalogue
from panoplan.registration.shot import Shot
from panoplan.runtime.threads import map_on_cores

UPRIGHT = np.cos(np.radians(45))
WITNESSES = 3


def trusting_the_camera(model: Model) -> Model:
    """A model that finds every photo upright."""
    return replace(model, run=lambda photo: {**model.run(photo), "up": np.array([[0.0, 0.0, 1.0]])})


def wrongly_turned(shots: Sequence[Shot]) -> list[bool]:
    """Where most photos are upright, so is each of the rest, unless it fits them as the network turned it."""
    upright = np.array([shot.view.photo_to_level[2, 2] > UPRIGHT for shot in shots])
    if upright.all() or upright.mean() < 0.5:
        return [False] * len(shots)
    affinities = Catalogue([shot.features for shot in shots]).affinities(upright.astype(int))

    def is_wrong(index: int) -> bool:
        if upright[index]:
            return False
        likely = [other for other in np.argsort(-affinities[index]) if upright[other]][:WITNESSES]
        return not any(edge.evidence > 2 * SURE for other in likely for edge in find_edges(shots[index], shots[other]))

    return list(map_on_cores(is_wrong, range(len(shots))))
