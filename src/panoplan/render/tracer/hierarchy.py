"""A bounding volume hierarchy over the solids, laid out so that walking it needs no stack."""

import numpy as np
from numba import njit

from panoplan.geometry.arrays import Floats, Ints
from panoplan.render.tracer.solids import CENTRE, COS, GLOWS, HALF, MISS, SIN, distance_to, through_box
from panoplan.render.tracer.vectors import Vector, compiled, inverse, read, step

SKIP, SOLID = 6, 7  # after CENTRE and HALF: the node that follows this subtree, and a leaf's solid or -1


def build_hierarchy(solids: Floats) -> Floats:
    """Nodes in depth-first order, one solid a leaf."""
    centre, (x, y, z) = solids[:, CENTRE : CENTRE + 3], solids[:, HALF : HALF + 3].T
    cos, sin = np.abs(solids[:, [COS, SIN]]).T
    reach = np.stack([cos * x + sin * y, sin * x + cos * y, z], 1)
    return _build(centre - reach, centre + reach)


@njit(cache=True, nogil=True)
def _grown_areas(low: Floats, high: Floats, members: Ints) -> tuple[Floats, Floats, Floats]:
    """The surface of the box around the first 1, 2, ... members, and the corners of the last such box."""
    areas, least, most = np.empty(len(members)), low[members[0]].copy(), high[members[0]].copy()
    for count, member in enumerate(members):
        for axis in range(3):
            least[axis], most[axis] = min(least[axis], low[member, axis]), max(most[axis], high[member, axis])
        x, y, z = most[0] - least[0], most[1] - least[1], most[2] - least[2]
        areas[count] = x * y + y * z + z * x
    return areas, least, most


@njit(cache=True, nogil=True)
def _build(low: Floats, high: Floats) -> Floats:
    nodes = np.empty((2 * len(low) - 1, 8))
    pending = [np.arange(len(low))]
    for node in range(len(nodes)):
        members = pending.pop()
        count = len(members)
        _, least, most = _grown_areas(low, high, members)
        for axis in range(3):
            nodes[node, CENTRE + axis] = (least[axis] + most[axis]) / 2
            nodes[node, HALF + axis] = (most[axis] - least[axis]) / 2 + 1e-6
        nodes[node, SKIP], nodes[node, SOLID] = node + 2 * count - 1, members[0] if count == 1 else -1
        if count == 1:
            continue
        best, best_order, best_cut = np.inf, members, 1
        for axis in range(3):
            order = members[np.argsort(low[members, axis] + high[members, axis])]
            before, after = _grown_areas(low, high, order)[0], _grown_areas(low, high, order[::-1].copy())[0]
            for cut in range(1, count):
                cost = before[cut - 1] * cut + after[count - cut - 1] * (count - cut)
                if cost < best:
                    best, best_order, best_cut = cost, order, cut
        pending.append(best_order[best_cut:])
        pending.append(best_order[:best_cut])
    return nodes


@compiled
def first_hit(
    nodes: Floats, solids: Floats, origin: Vector, ray: Vector, limit: float, shadow: bool
) -> tuple[float, int]:
    """The distance and index of the nearest solid within `limit`, or -1. A shadow ray takes any that does not glow."""
    per_ray, hit, node = inverse(ray), -1, 0
    while node < len(nodes):
        enter, leave = through_box(step(origin, read(nodes, node, CENTRE), -1.0), per_ray, read(nodes, node, HALF))
        if max(enter, 0.0) > min(leave, limit):
            node = int(nodes[node, SKIP])
            continue
        solid = int(nodes[node, SOLID])
        node += 1
        if solid >= 0 and not (shadow and solids[solid, GLOWS] > 0):
            distance = distance_to(solids, solid, origin, ray, limit)
            if distance < MISS:
                limit, hit = distance, solid
                if shadow:
                    break
    return limit, hit
