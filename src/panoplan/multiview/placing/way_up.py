"""Settle which way is up in a set of photos. The network alone can take a dark, patterned ceiling for a floor."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from panoplan.inference.model import Model
from panoplan.multiview.placing.links import SURE, find_links
from panoplan.multiview.placing.retrieval import Catalogue
from panoplan.multiview.placing.shot import Shot
from panoplan.photo.cores import map_on_cores

UPRIGHT = np.cos(np.radians(45))
WITNESSES = 3


def trusting_the_camera(model: Model) -> Model:
    """A model that finds every photo upright."""
    return replace(model, run=lambda photo: {**model.run(photo), "up": np.array([[0.0, 0.0, 1.0]])})


def with_one_way_up(shots: Sequence[Shot], as_taken: Callable[[int], Shot]) -> list[Shot]:
    """Where most photos are upright, so is each of the rest, unless it fits them as the network turned it.

    `as_taken` reads a photo again, by its index, without turning it over.
    """
    upright = np.array([shot.view.photo_to_level[2, 2] > UPRIGHT for shot in shots])
    if upright.all() or upright.mean() < 0.5:
        return list(shots)
    affinities = Catalogue([shot.features for shot in shots]).affinities(upright.astype(int))

    def settled(index: int) -> Shot:
        if upright[index]:
            return shots[index]
        likely = [other for other in np.argsort(-affinities[index]) if upright[other]][:WITNESSES]
        fits = any(link.evidence > 2 * SURE for other in likely for link in find_links(shots[index], shots[other]))
        return shots[index] if fits else as_taken(index)

    return list(map_on_cores(settled, range(len(shots))))
