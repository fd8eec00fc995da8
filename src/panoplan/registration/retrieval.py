"""Which photos are worth comparing, without comparing every two."""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration.features import NORM, UP, Features
from panoplan.registration.products import dot_products

KEPT = 700  # of each photo's keypoints, the least repetitive
NEIGHBOURS = 4
BUCKET = 600  # descriptors, on average


class Catalogue:
    """Every photo's keypoints on the walls, sorted into buckets of similar ones."""

    def __init__(self, features: Sequence[Features]) -> None:
        chosen = [
            np.vstack([each.descriptors_on(face) for face in range(UP)])[
                np.argsort(each.twins[: each.on(UP).start])[:KEPT]
            ]
            for each in features
        ]
        self._count, self._descriptors = len(features), np.vstack(chosen)
        self._photos = np.repeat(np.arange(len(features)), [len(each) for each in chosen])
        centres = self._descriptors[::BUCKET]
        self._buckets: list[Ints] = []
        for _ in range(2 if len(centres) else 0):
            nearest = np.concatenate([dot_products(each, centres).argmax(1) for each in chosen])
            self._buckets = np.split(np.argsort(nearest, kind="stable"), np.cumsum(np.bincount(nearest))[:-1])
            means = np.array([self._descriptors[bucket].mean(0) for bucket in self._buckets if len(bucket)])
            means *= NORM / np.maximum(np.linalg.norm(means, axis=1, keepdims=True), 1e-9)
            centres = np.rint(means).clip(0, 255).astype(np.uint8)

    def affinities(self, groups: Ints) -> Floats:
        """For every two photos of different groups, how much nearer their keypoints lie than others do."""
        votes = np.zeros((self._count, self._count))
        for bucket in (bucket[: 8 * BUCKET] for bucket in self._buckets if len(bucket) > NEIGHBOURS):
            photos, rows = self._photos[bucket], np.arange(len(bucket))
            similarity = dot_products(self._descriptors[bucket], self._descriptors[bucket])
            similarity *= groups[photos, None] != groups[photos]
            nearest, best = np.zeros((NEIGHBOURS + 1, len(bucket)), int), np.zeros((NEIGHBOURS + 1, len(bucket)))
            for rank in range(NEIGHBOURS + 1):
                nearest[rank] = similarity.argmax(1)
                best[rank], similarity[rows, nearest[rank]] = similarity[rows, nearest[rank]], 0
            best /= NORM**2
            lead = np.log((1.005 - best[-1]) / (1.005 - best)) * (best[-1] > 0)
            np.add.at(votes, (photos, photos[nearest]), lead**2)
        return votes + votes.T
