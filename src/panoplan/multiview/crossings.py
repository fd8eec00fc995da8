"""Cast one camera's rays through the outlines that the other views drew.

A view vouches for the free space inside its outline. Where a ray leaves that outline through a wall, the view votes for
a wall there. Where it leaves through the edge of a shadow, the view has no more to say, and where it enters, the view
starts to count. The wall is the first place where the votes stand up to the views that see on through it: a quantile of
a Kaplan-Meier estimate, which forgets stray votes as it goes. So the back of a partition is never mistaken for its
front, no view votes twice, and a wall that better placed views see through is passed.
"""

import math

import numpy as np
from numba import njit

from panoplan.geometry.arrays import Floats, Ints

X, Y, SIGMA, SOLID = range(
    4
)  # an outline's point, the uncertainty of its range, and how surely a wall runs to the next
AT, TOLERANCE, WEIGHT, NORMAL_X, NORMAL_Y = range(5)  # a crossing
RANGE, SPREAD, VOTES, PRECISION = range(4)  # a ray's result, before the wall's normal

ENOUGH = -math.log(
    0.78
)  # a fifth or so of the weight: estimates round off the ends of walls more often than they add any
MEMORY = 4.0  # in tolerances, of a vote
REACH = 2.5  # in tolerances: votes this near the wall have a say in where it is
BACK_MARGIN = 2.5  # in tolerances: a view behind a wall starts to count only this far past it
MIN_SLANT = 0.25  # the cosine at which a glancing ray's tolerance stops growing


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def cast_through(
    camera: Floats, own: Floats, own_trust: float, outlines: Floats, voters: Floats, sigma_at: Floats
) -> Floats:
    """For each of the camera's rays: RANGE, SPREAD, VOTES, PRECISION and the two parts of the wall's normal.

    `camera` is x, y and heading. `own` is (rays, 2): the range that it sees itself, and its uncertainty. `outlines` is
    (voters, points, 4), clockwise, and `voters` is (3, voters): x, y and trust. The uncertainty of a range r is
    `sigma_at[0] + sigma_at[1] * r**2`.
    """
    rays, count = len(own), len(outlines)
    longitudes = 2 * math.pi * ((np.arange(rays) + 0.5) / rays - 0.5) - camera[2]
    sines, cosines = np.sin(longitudes), np.cos(longitudes)
    crossings, whose, used = _crossings(camera, sines, cosines, outlines, voters[2])
    result, inside = np.zeros((rays, 6)), np.empty(count + 1)
    order, places = np.empty(whose.shape[1], np.int64), np.empty(whose.shape[1])
    offsets = np.vstack((camera[0] - voters[0:1], camera[1] - voters[1:2]))
    for ray in range(rays):
        mine, last, x, y = crossings[ray], used[ray], sines[ray], cosines[ray]
        mine[last, AT], mine[last, TOLERANCE], mine[last, WEIGHT] = (
            own[ray, 0],
            own[ray, 1],
            own_trust / own[ray, 1] ** 2,
        )
        mine[last, NORMAL_X], mine[last, NORMAL_Y], whose[ray, last] = 0, 0, count + 1
        inside[:] = 0
        for index in range(last + 1):
            inside[abs(whose[ray, index]) - 1] += 1 if whose[ray, index] > 0 else -1
            slot = index
            while slot and places[slot - 1] > mine[index, AT]:
                places[slot], order[slot] = places[slot - 1], order[slot - 1]
                slot -= 1
            places[slot], order[slot] = mine[index, AT], index
        first = _first_wall(mine, whose[ray], order[: last + 1], inside, offsets, voters[2], own_trust, x, y, sigma_at)
        _settle(mine[: last + 1], first, result[ray])
    return result


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _crossings(
    camera: Floats, sines: Floats, cosines: Floats, outlines: Floats, trust: Floats
) -> tuple[Floats, Ints, Ints]:
    """Each ray's crossings; whose each is, counted from 1 and negative on the way in; and how many there are."""
    rays, (count, points, _) = len(sines), outlines.shape
    room = 5 * count + 16
    crossings, whose = np.empty((rays, room + 1, 5), np.float32), np.empty((rays, room + 1), np.int32)
    used, columns = np.zeros(rays, np.int64), np.empty(points)
    for voter in range(count):
        outline = outlines[voter]
        for point in range(points if trust[voter] else 0):
            longitude = math.atan2(outline[point, X] - camera[0], outline[point, Y] - camera[1]) + camera[2]
            columns[point] = (longitude / (2 * math.pi) + 0.5) % 1 * rays - 0.5
        for point in range(points if trust[voter] else 0):
            after = point + 1 if point + 1 < points else 0
            start, end = math.floor(columns[point]), math.floor(columns[after])
            if abs(columns[after] - columns[point]) > rays / 2:
                end += rays if columns[after] < columns[point] else -rays
            if start == end:
                continue
            ax, ay = outline[point, X] - camera[0], outline[point, Y] - camera[1]
            ex, ey = outline[after, X] - outline[point, X], outline[after, Y] - outline[point, Y]
            length, leaving = math.hypot(ex, ey), end > start
            nx, ny, sigma, solid = -ey / length, ex / length, outline[point, SIGMA], outline[point, SOLID]
            for column in range(min(start, end) + 1, max(start, end) + 1):
                ray = column % rays
                if used[ray] == room:
                    continue
                slant = abs(nx * sines[ray] + ny * cosines[ray]) + 1e-12
                at, tolerance = abs(nx * ax + ny * ay) / slant, sigma / max(slant, MIN_SLANT)
                crossing = crossings[ray, used[ray]]
                crossing[AT] = at if leaving else at + BACK_MARGIN * tolerance * solid
                crossing[TOLERANCE], crossing[NORMAL_X], crossing[NORMAL_Y] = tolerance, nx, ny
                crossing[WEIGHT] = trust[voter] * solid / sigma**2 if leaving else 0
                whose[ray, used[ray]] = voter + 1 if leaving else -voter - 1
                used[ray] += 1
    return crossings, whose, used


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _first_wall(
    crossings: Floats,
    whose: Ints,
    order: Ints,
    inside: Floats,
    offsets: Floats,
    trust: Floats,
    own_trust: float,
    x: float,
    y: float,
    sigma_at: Floats,
) -> float:
    """How far the ray gets. `inside` starts as 1 for each view whose outline holds the camera, its own being last."""
    hazard, before, count = 0.0, 0.0, len(trust)
    for index in order:
        at, weight, view = crossings[index, AT], crossings[index, WEIGHT], abs(whose[index]) - 1
        inside[view] += 1 if whose[index] < 0 else -1
        if whose[index] < 0 or inside[view] < 0:
            continue
        through = own_trust * inside[count] / (sigma_at[0] + sigma_at[1] * at * at) ** 2
        for other in range(count):
            squared = (offsets[0, other] + at * x) ** 2 + (offsets[1, other] + at * y) ** 2
            through += trust[other] * max(inside[other], 0.0) / (sigma_at[0] + sigma_at[1] * squared) ** 2
        if through == 0:
            return at
        if weight:
            hazard = hazard * math.exp((before - at) / (MEMORY * crossings[index, TOLERANCE])) + math.log1p(
                weight / through
            )
            before = at
            if hazard >= ENOUGH:
                return at
    return crossings[order[-1], AT]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _settle(crossings: Floats, at: float, result: Floats) -> None:
    """Move to the weighted mean of the votes around `at`."""
    for _ in range(3):
        total = shift = squares = votes = nx = ny = 0.0
        for crossing in crossings:
            miss = crossing[AT] - at
            kernel = 1 - (miss / (REACH * crossing[TOLERANCE])) ** 2 / 2
            if crossing[WEIGHT] > 0 and kernel > 0:
                weight = crossing[WEIGHT] * kernel**2
                total, shift, squares = total + weight, shift + weight * miss, squares + weight * miss**2
                nx, ny, votes = nx + weight * crossing[NORMAL_X], ny + weight * crossing[NORMAL_Y], votes + 1
        if total == 0:
            break
        at += shift / total
        length = math.hypot(nx, ny) + 1e-30
        result[SPREAD] = math.sqrt(max(squares / total - (shift / total) ** 2, 0))
        result[VOTES], result[PRECISION], result[4], result[5] = votes, total, nx / length, ny / length
    result[RANGE] = at
