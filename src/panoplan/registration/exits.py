"""Whether the doors of a room suit what a join would put behind them, by what the recogniser makes of both."""

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.plan.contents import ROOM_KINDS, RoomKind

FULL_WIDTH = 0.7  # metres: a narrower doorway is less surely a way through

TERMS = (
    "way_in",  # a room behind the likeliest way out, and most so behind the only one
    "closet_door",  # a room that is no store behind a closet's door
    "outer_door",  # a room indoors behind a door to the outside
    "to_hall",
    "odd_rooms",  # a door between kinds of room that seldom share one
)


def _any_of(*kinds: RoomKind) -> Floats:
    return np.isin(ROOM_KINDS, kinds).astype(float)


HALL, STORE, OUTER = _any_of("hall", "stairs"), _any_of("storage", "laundry"), _any_of("outdoors", "garage")
PRIVATE, BATH, DAY = _any_of("bedroom", "office"), _any_of("bathroom"), _any_of("living", "dining", "kitchen")
_ONE_WAY = np.outer(PRIVATE, PRIVATE + DAY) / 2 + np.outer(BATH, BATH / 2 + DAY + OUTER)
ODD = _ONE_WAY + _ONE_WAY.T


def exit_terms(probabilities: Floats, widths: Floats, traits: Floats, behind: Floats) -> Floats:
    """(`TERMS`, n) for the exits of a part, each with the kinds of room (n, exits, kinds) that n joins put behind it.

    An exit's `traits` are the probabilities of what it leads to, and then of the kind of its own room.
    """
    (inner, closet, outside), own = probabilities * traits[:, :3].T, traits[:, 3:]
    way = inner * np.minimum(widths / FULL_WIDTH, 1)
    terms = (
        behind.sum(-1) * way**2 / (way @ way + 0.1),
        behind @ (1 - STORE) * closet,
        behind @ (1 - OUTER) * outside,
        behind @ HALL * way,
        (behind * (own @ ODD)).sum(-1) * way,
    )
    return np.max(terms, -1, initial=0)
