"""Bounding volume hierarchies, over a scene's solids and over each mesh's triangles.

A node holds, for each octant that a ray may point into, the node to try once it is done with this one. So a walk takes
the nearer child first, and still needs no stack.
"""

import numpy as np
from numba import njit

from panoplan.geometry.arrays import Floats, Ints
from panoplan.render.meshes import NODE_COLUMNS

# After the centre and the half sides. AXIS is a leaf's count of items, negated. FIRST is its first item, or else the
# first of two children, which lies lower along that axis.
AXIS, FIRST, NEXT = 6, 7, 8
END = -1
BINS = 8


def build_hierarchy(low: Floats, high: Floats, leaf: int = 1) -> tuple[Floats, Ints]:
    """The nodes over these boxes, and the order in which the leaves count them."""
    size = np.log(np.linalg.norm(high - low, axis=1) + 1e-3)  # a fourth axis, which keeps the ground from the teacups
    return _build(np.hstack([low, -high]).astype(float), np.column_stack([low + high, size]).astype(float), leaf)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _grow(boxes: Floats, row: int, others: Floats, other: int) -> None:
    """A box is its low corner and its high one negated."""
    for column in range(6):
        boxes[row, column] = min(boxes[row, column], others[other, column])


@njit(cache=True, nogil=True, fastmath=True)
def _best_split(boxes: Floats, keys: Floats, members: Ints, bins: Floats, costs: Floats) -> tuple[int, float]:
    """The axis and the key to split at, by the surface area heuristic."""
    best, best_axis, best_key = 1e29, -1, 0.0
    for axis in range(4):
        least, most = 1e9, -1e9
        for member in members:
            least, most = min(least, keys[member, axis]), max(most, keys[member, axis])
        if most - least < 1e-7:
            continue
        width = (most - least) * 1.001 / BINS
        for row in range(BINS + 2):
            costs[row] = 0
            for column in range(7):
                bins[row, column] = 1e9 * (column < 6)
        for member in members:
            row = int((keys[member, axis] - least) / width)
            _grow(bins, row, boxes, member)
            bins[row, 6] += 1
        for cut in range(1, BINS):
            for side, row, at in ((BINS, cut - 1, cut), (BINS + 1, BINS - cut, BINS - cut)):
                _grow(bins, side, bins, row)
                bins[side, 6] += bins[row, 6]
                x, y, z = bins[side, 0] + bins[side, 3], bins[side, 1] + bins[side, 4], bins[side, 2] + bins[side, 5]
                costs[at] += (x * y + y * z + z * x) * bins[side, 6]
        for cut in range(1, BINS):
            if costs[cut] < best:
                best, best_axis, best_key = costs[cut], axis, least + cut * width
    return best_axis, best_key


@njit(cache=True, nogil=True)
def _build(boxes: Floats, keys: Floats, leaf: int) -> tuple[Floats, Ints]:
    nodes, order = np.full((2 * len(boxes), NODE_COLUMNS), END, np.float32), np.arange(len(boxes))
    bins, costs, used, pending = np.empty((BINS + 2, 7)), np.empty(BINS + 2), 1, [(0, 0, len(boxes))]
    while pending:
        node, start, end = pending.pop()
        bins[0] = 1e9
        for member in order[start:end]:
            _grow(bins, 0, boxes, member)
        for axis in range(3):
            nodes[node, axis] = (bins[0, axis] - bins[0, 3 + axis]) / 2
            nodes[node, 3 + axis] = 2e-5 - (bins[0, axis] + bins[0, 3 + axis]) / 2
        if end - start <= leaf:
            nodes[node, AXIS], nodes[node, FIRST] = start - end, start
            continue
        (axis, key), cut = _best_split(boxes, keys, order[start:end], bins, costs), start
        for i in range(start, end):
            if keys[order[i], axis] < key:
                order[i], order[cut] = order[cut], order[i]
                cut += 1
        if axis < 0:  # they all lie in one place
            axis, cut = 0, (start + end) // 2
        nodes[node, AXIS], nodes[node, FIRST] = axis, used
        for octant in range(8):
            backwards = (octant >> axis) & 1
            near, far = used + backwards, used + 1 - backwards
            nodes[near, NEXT + octant], nodes[far, NEXT + octant] = far, nodes[node, NEXT + octant]
        pending.append((used + 1, cut, end))
        pending.append((used, start, cut))
        used += 2
    return nodes[:used], order
