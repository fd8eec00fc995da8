"""Choose a few places that cover the rest."""

import numpy as np

from panoplan.geometry.arrays import Floats


def spread_out(places: Floats, count: int) -> list[int]:
    """Up to `count` indices. Each next place is the farthest from those before it."""
    chosen, gaps = [], np.full(len(places), np.inf)
    for _ in range(min(count, len(places))):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, np.linalg.norm(places - places[chosen[-1]], axis=1))
        gaps[chosen[-1]] = -1
    return chosen
