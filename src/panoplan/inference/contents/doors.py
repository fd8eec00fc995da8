"""How each door opens, and what it leads to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.formats.recogniser import DESTINATIONS, MECHANISMS, Thing
from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import Layout, Opening, cross
from panoplan.inference.contents.sight import Sight, sums_over

MIN_PROBABILITY = 0.6  # for a mechanism or a destination to be stated
MAX_LEAF = 1.2  # metres: a wider hinged door has two leaves
LEAF_ANGLES = np.radians([[25, 45, 65, 80, 90, 100, 120, 145, 170], [-25, -35, -45, -55, -65, -75, -85, -95, -105]])
ON_LEAF = 0.4  # a cell speaks for a leaf above this probability
IN_DOORWAY = 0.6  # and the edge of one in its doorway above this, as a casing looks a little like a leaf
MIN_LEAD = 0.08  # over a shut leaf and the other hinge, as a share of the doorway's own solid angle


def with_door_details(layout: Layout, sights: Sequence[Sight]) -> tuple[Opening, ...]:
    return tuple(
        opening if opening.kind == "window" else _detailed(opening, layout, sights) for opening in layout.openings
    )


def lacks_leaf(door: Opening, layout: Layout, sights: Sequence[Sight]) -> bool:
    """Whether it is in view, and no photo shows a leaf in it or beside it."""
    jambs = _jambs(door, layout)
    sights, points = (
        [each for each in sights if _in_view(jambs, each).any()],
        _points_on(door, jambs, np.linspace(0, 1, 13)),
    )
    return bool(sights) and all(
        sight.sample(sight.things[Thing.DOOR_LEAF], points).mean(0).max() < IN_DOORWAY
        and _leads(door, layout, sight).max() < MIN_LEAD
        for sight in sights
    )


def _detailed(door: Opening, layout: Layout, sights: Sequence[Sight]) -> Opening:
    jambs = _jambs(door, layout)
    sights = [sight for sight in sights if _in_view(jambs, sight).any()]
    if not sights:
        return door
    points = _points_on(door, jambs, np.linspace(0.15, 0.85, 5))
    weights = [_in_view(jambs, sight).sum() for sight in sights]

    def vote(name: str) -> Floats:
        votes = [sight.sample(getattr(sight.recognition, name), points).mean((0, 1)) for sight in sights]
        return np.average(votes, 0, weights)

    leads_to, mechanism = vote("leads_to"), vote("mechanism")
    if leads_to.max() > MIN_PROBABILITY:
        door = replace(door, leads_to=DESTINATIONS[leads_to.argmax()])
    if door.kind == "door" and mechanism.max() > MIN_PROBABILITY:
        door = replace(door, mechanism=MECHANISMS[mechanism.argmax()])
    if door.kind != "door" or door.mechanism not in ("hinged", None) or door.end - door.start > MAX_LEAF:
        return door
    leads = np.sum([_leads(door, layout, sight) for sight in sights], 0) / len(sights) ** 0.5
    hinge, swing = np.unravel_index(leads.argmax(), leads.shape)
    if leads[hinge, swing] - leads[1 - hinge].max() < MIN_LEAD:
        return door
    return replace(door, mechanism="hinged", hinge="end" if hinge else "start", swing="out" if swing else "in")


def _jambs(opening: Opening, layout: Layout) -> Floats:
    along = layout.edges[opening.wall] / layout.wall_lengths[opening.wall]
    return layout.floor[opening.wall] + np.outer([opening.start, opening.end], along)


def _points_on(door: Opening, jambs: Floats, shares: Floats) -> Floats:
    """(heights, shares of its width, 3)."""
    across, up = np.meshgrid(shares, np.linspace(0.2, 0.9, 5) * door.top)
    return np.dstack([jambs[0] + across[..., None] * (jambs[1] - jambs[0]), up])


def _in_view(jambs: Floats, sight: Sight) -> Flags:
    """The columns that show an opening."""
    start, end = jambs - sight.position[:2]
    between = (cross(start, sight.rays) > 0) & (cross(sight.rays, end) > 0)
    return between & (sight.wall_ranges * cross(sight.rays, end - start) > 0.95 * cross(start, end))


def _leads(door: Opening, layout: Layout, sight: Sight) -> Floats:
    """How much better than a shut leaf an open one fits: (hinged at the start or the end, swung in or out)."""
    jambs, width = _jambs(door, layout), door.end - door.start
    x, y = jambs[1] - jambs[0]
    angles = np.arctan2(y, x) + np.array([LEAF_ANGLES, np.pi - LEAF_ANGLES])
    places = [*zip(jambs.repeat(LEAF_ANGLES.size, 0), angles.ravel(), strict=True), (jambs[0], np.arctan2(y, x))]
    leaves = np.array([[*hinge, angle, width, 0.04, 0, door.top, door.top] for hinge, angle in places])
    doorway = _in_view(jambs, sight)
    silhouettes = sight.silhouettes(leaves, np.where(doorway, np.inf, sight.wall_ranges + 0.15))
    gain = (sight.things[Thing.DOOR_LEAF] - ON_LEAF) * sight.solid_angles
    for other in layout.openings:  # whose leaves are their own
        if other.kind == "door":
            columns = _in_view(_jambs(other, layout), sight) & ~doorway
            gain[:, columns] = np.minimum(gain[:, columns], 0)
    gains = sums_over(silhouettes, gain)
    size = sums_over(silhouettes[:, -1:], np.broadcast_to(sight.solid_angles, gain.shape))[0]
    return np.maximum(gains[:-1].reshape(2, 2, -1).max(-1) - max(gains[-1], 0), 0) / (size + 0.02)
