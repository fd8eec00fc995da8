"""Which keypoints of two photos look alike, for each quarter turn between them."""

from dataclasses import dataclass

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.registration.features import ANOTHER_PLACE, DOWN, NORM, UP, Features
from panoplan.registration.products import dot_products

MIN_SIMILARITY = 0.86  # the cosine between two descriptors
MAX_RATIO = 0.93  # of the distance to the nearest descriptor, to that of the nearest in another place
SAME_PLACE = np.cos(np.radians(1.2))
MAX_MATCHES = 160
WEIGHTS = (
    (0.7, 1.0, 1.5),
    (1.0, 0.25, 0.03),
)  # that ratio to the nearest in a keypoint's own photo, and a match's weight


@dataclass(frozen=True, eq=False)
class Matches:
    """Indices into the features of two photos, the most distinctive first."""

    first: Ints
    second: Ints
    weights: Floats  # 1 for a match like no other, and little for one of a repeating pattern

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, which: Ints | slice) -> "Matches":
        return Matches(self.first[which], self.second[which], self.weights[which])


def match_features(first: Features, second: Features) -> list[Matches]:
    """One set for each number of quarter turns that would bring the second's faces onto the first's."""
    ours, theirs = ([features.descriptors_on(face) for face in range(6)] for features in (first, second))
    sets = []
    for quarters in range(4):
        found = []
        for face in range(6):
            level = face in (UP, DOWN)
            onto = face if level else (face + quarters) % 4
            products = dot_products(ours[onto], second.descriptors_on(face, quarters) if level else theirs[face])
            if products.size:
                rows, columns, best = _mutual(products, second.rays[second.on(face)])
                found.append((rows + first.on(onto).start, columns + second.on(face).start, best))
        rows, columns, best = map(np.concatenate, zip((_NONE, _NONE, np.zeros(0)), *found, strict=True))
        ratios = _ratio(best, np.maximum(first.twins[rows], second.twins[columns]))
        matches = Matches(rows, columns, np.interp(ratios, *WEIGHTS))
        sets.append(_one_a_place(matches[np.argsort(ratios)[: 2 * MAX_MATCHES]], first, second))
    return sets


_NONE = np.zeros(0, int)


def _mutual(products: Ints, rays: Floats) -> tuple[Ints, Ints, Floats]:
    """`rays` are the columns'."""
    columns = products.argmax(1)
    best = products[np.arange(len(columns)), columns]
    rows = np.flatnonzero((best >= products.max(0)[columns]) & (best > MIN_SIMILARITY * NORM**2))
    runner_up = (products[rows] * (rays[columns[rows]] @ rays.T < ANOTHER_PLACE)).max(1)
    rows = rows[_ratio(best[rows] / NORM**2, runner_up / NORM**2) < MAX_RATIO]
    return rows, columns[rows], best[rows] / NORM**2


def _ratio(similarity: Floats, other: Floats) -> Floats:
    return np.sqrt((1.005 - similarity) / (1.005 - other))


def _one_a_place(matches: Matches, first: Features, second: Features) -> Matches:
    """A keypoint is found at several sizes and in overlapping faces, and must count once."""
    ours, theirs = first.rays[matches.first], second.rays[matches.second]
    same = (ours @ ours.T > SAME_PLACE) | (theirs @ theirs.T > SAME_PLACE)
    if not len(matches):
        return matches
    return matches[np.flatnonzero(same.argmax(1) == np.arange(len(matches)))[:MAX_MATCHES]]
