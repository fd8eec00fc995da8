"""Where one photo may stand against another by the shape of their room alone, for rooms with few keypoints."""

from collections.abc import Iterator

import numpy as np

from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import bearing_of, column_longitudes
from panoplan.registration.agreement import RelativePose, similarity_of, walls_against
from panoplan.registration.view import COLUMNS, View, columns_of

MIN_ON_WALLS = 0.88
SAME_CORNER = 0.4  # camera heights
MAX_CORNERS = 12

# Two rooms of one shape agree in this share of their patterned cells, by their edges alone.
CHANCE_ALIKE, BY_ALIKE, BY_DOORS = 0.33, 25.0, 6.0
MAX_EVIDENCE = 5.0  # a room and its own mirror image both reach this where little tells them apart, and cancel


def pose_by_walls(first: View, second: View, heading: float) -> Iterator[tuple[RelativePose, float]]:
    """At most one, with its evidence: that which lays the second's corners on the first's under one ceiling."""
    turn, size = about_z(heading), first.fit.layout.ceiling_height / second.fit.layout.ceiling_height
    ours, theirs = (view.fit.layout.floor[:MAX_CORNERS] for view in (first, second))
    places = (ours[:, None] - size * theirs @ turn[:2, :2].T).reshape(-1, 2)
    relatives = RelativePose(np.column_stack([places, np.full(len(places), size - 1)]), turn)
    on_walls = (walls_against(first, second, relatives)[0] + walls_against(second, first, relatives.reversed)[0]) / 2
    if on_walls.max() < MIN_ON_WALLS:
        return
    near = np.linalg.norm(places - places[on_walls.argmax()], axis=1) < SAME_CORNER
    relative = RelativePose(np.average(relatives.position[near], 0, on_walls[near] ** 4), turn)
    similarity = similarity_of(first, second, relative) + similarity_of(second, first, relative.reversed)
    evidence = BY_ALIKE * (similarity.alike_share - CHANCE_ALIKE) + BY_DOORS * (
        _doors_shared(first, second, relative) - 0.5
    )
    yield relative, min(evidence, MAX_EVIDENCE)


def _doors_shared(first: View, second: View, relative: RelativePose) -> float:
    """Of the length of wall where either sees a doorway, the share where both do."""
    points = bearing_of(column_longitudes(COLUMNS)) * first.wall_ranges[:, None]
    theirs = second.doorways[columns_of((points - relative.position[:2]) @ relative.rotation[:2, :2])]
    both, either = ((first.doorways & theirs) @ first.wall_ranges), (first.doorways | theirs) @ first.wall_ranges
    return float(both / (either + 1e-9))
