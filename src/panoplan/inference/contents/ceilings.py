"""Planes for a sloped ceiling: the roof, out of many plain ones, that best fits what the photos show.

A roof's planes rise at one pitch from eaves of one height, on some sides of the room, and may end at a flat top.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import shapely

from panoplan.formats.recogniser import Shell
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import outline_of
from panoplan.inference.contents.sight import Sight
from panoplan.plan.ceiling import Facet

SIDES = (0,), (1,), (2,), (3,), (0, 2), (1, 3), (0, 1, 2, 3)  # that slope: lean-tos, gables and a hipped roof
PITCHES = 0.18, 0.28, 0.4, 0.55, 0.75, 1.0
KNEE_WALLS = 0.7, 0.95, 1.2, 1.45, 1.7, 1.95, 2.2  # metres: eaves that are lower than the room's other walls
NO_TOP = 100.0
MIN_HEADROOM = 0.15  # metres over each camera
GRADIENT_WEIGHT = 1.0


def fit_roof(layout: Layout, sights: Sequence[Sight]) -> tuple[Facet, ...]:
    """There are none if no roof clears the cameras."""
    x, y = layout.edges[layout.wall_lengths.argmax()]
    inwards = np.array([about_z(np.arctan2(y, x) + quarter * np.pi / 2)[:2, 0] for quarter in range(4)])
    offsets, height = (layout.floor @ inwards.T).min(0), layout.ceiling_height
    levels = [(height, height + rise) for rise in (0.5, 1.1, NO_TOP)] + [(height - 0.25, NO_TOP)]
    levels += product([knee for knee in KNEE_WALLS if knee < height - 0.3], (height, NO_TOP))
    roofs = np.array([(pitch, *level) for pitch, level in product(PITCHES, levels)], np.float32)
    costs = np.sum([_costs(roofs, inwards, offsets, sight) for sight in sights], 0)
    if not np.isfinite(costs.min()):
        return ()
    sides, roof = np.unravel_index(costs.argmin(), costs.shape)
    pitch, eaves, top = roofs[roof].astype(float).round(3)
    planes = [(*pitch * inwards[side], eaves - pitch * offsets[side]) for side in SIDES[sides]]
    return _facets(np.array([*planes, (0, 0, top)]), layout)


def _costs(roofs: Floats, inwards: Floats, offsets: Floats, sight: Sight) -> Floats:
    """(SIDES, roofs): how surprising the photo's walls, slopes and flat ceiling would be under each."""
    cells = np.s_[1 : len(sight.here) * 5 // 8, ::2]
    shell = sight.recognition.shell.astype(np.float32)[cells[0]]
    shell = shell.reshape(len(shell), -1, 4, len(Shell))[:, :, :2].mean(2)
    slope, flat = shell[..., Shell.SLOPE], shell[..., Shell.CEILING]
    surprise = -np.log(np.array([1 - slope - flat, flat, slope]).clip(0) + 0.03)
    astray = np.linalg.norm(
        sight.uphill()[cells] - roofs[:, 0, None, None, None, None] * inwards[:, None, None], axis=-1
    )

    pitch, eaves, top = roofs.T[..., None, None, None]
    rise, (*place, height) = np.tan(sight.latitudes[cells[0]]), sight.position
    clearance = eaves + pitch * (inwards @ place - offsets)[:, None, None] - height  # (roofs, 4, 1, 1)
    # Inverse ranges, of which the largest is the surface in view
    planes = (rise - pitch * (inwards @ sight.rays[::2].T)[:, None]) / np.maximum(clearance, 1e-3)
    wall, level = 1 / sight.wall_ranges[::2], rise / np.maximum(top[:, 0] - height, 1e-3)
    rest, rest_cost = np.maximum(wall, level), np.where(level > wall, surprise[1], surprise[0])
    costs = []
    for sides in map(list, SIDES):
        nearest, cost = rest, rest_cost
        for side in sides:
            cost = np.where(
                planes[:, side] > nearest, surprise[2] + GRADIENT_WEIGHT * slope * (astray[:, side] - 0.4), cost
            )
            nearest = np.maximum(nearest, planes[:, side])
        clear = clearance[:, sides, 0, 0].min(1) > MIN_HEADROOM
        costs.append(np.where(clear, (cost * sight.solid_angles[cells[0]]).sum((1, 2)), np.inf))
    return np.array(costs)


def _facets(planes: Floats, layout: Layout) -> tuple[Facet, ...]:
    """Each plane (x slope, y slope, height at the origin) over the part of the floor where it is the lowest."""
    bounds, facets = shapely.Polygon(layout.floor).convex_hull, []
    for plane in planes:
        part = bounds
        for *slope, height in plane - planes:
            if steepness := float(np.hypot(*slope)):
                up = np.array(slope) / steepness
                edge, along = -height / steepness * up, np.array([-up[1], up[0]]) * 1e4
                part &= shapely.Polygon([edge - along, edge + along, edge + along - 1e4 * up, edge - along - 1e4 * up])
        if part.area > 0.01:
            outline = outline_of(shapely.get_coordinates(shapely.orient_polygons(part))[:-1])
            facets.append(Facet(outline, float(plane[2]), (float(plane[0]), float(plane[1]))))
    return tuple(facets)
