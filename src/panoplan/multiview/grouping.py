"""Which views belong to which room.

Views whose floors overlap share a room. But one from a doorway may take two rooms for one, so each view's floor is
first cut along the walls that most views insist on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout, cross
from panoplan.geometry.sphere import bearing_of
from panoplan.inference.walls import WallFit, fit_walls
from panoplan.multiview.views import Views
from panoplan.plan.fabric import polygons_in

STEP = 0.15  # metres along a wall, between the points at which it is put to the vote
MARGIN = 0.22  # a wall's thickness and an estimate's error: two rooms' floors may overlap by twice this
MAX_VOTERS = 12  # the nearest of the views that reach a wall
NEAR_ENOUGH = 1.0  # metres, within which a vote counts by its slant alone
CLEAR_OF_WALL = 0.5  # metres
MIN_SHARED, MIN_SHARE = 0.3, 0.1  # of floor that joins two views: square metres, and of the smaller floor
MIN_ROOM = 0.15  # square metres, inside the margins
IN_DOORWAY = 0.2  # metres outside a room, within which a camera counts as standing in it too
DOORWAY_TRUST = 0.3  # of a view that stands in a wall of another's, in saying that a wall is not there
MOSTLY = 0.8  # of a view's floor, for its lines to be taken as those of one room


@dataclass(frozen=True, eq=False)
class RoomViews:
    views: tuple[int, ...]  # that stand in it or at its door; each view is listed by one room
    whole: tuple[int, ...]  # those whose lines are of this room alone
    glimpses: tuple[int, ...]  # views that take it and another for one room, wherever they are listed
    floor: BaseGeometry  # roughly


def group_views(views: Views) -> list[RoomViews]:
    """For views with no fitted walls yet. The room with the most floor comes first."""
    sigmas = np.full_like(views.latitudes, np.radians(0.5)) if views.sigmas is None else views.sigmas
    no_corners = np.zeros(views.columns)
    lines = (Boundary(a[0], a[1], b[0], b[1], no_corners) for a, b in zip(views.latitudes, sigmas, strict=True))
    return group_rooms(views, [fit_walls(line) for line in lines])


@np.errstate(divide="ignore", invalid="ignore")  # raised inside GEOS by mitres that it then leaves out
def group_rooms(views: Views, fits: Sequence[WallFit]) -> list[RoomViews]:
    corners = [
        place + fit.layout.turned(heading).floor * height
        for fit, place, heading, height in zip(fits, views.positions, views.headings, views.heights, strict=True)
    ]
    floors = np.array([floor_in_view(*each) for each in zip(corners, views.positions, strict=True)])
    inner = shapely.buffer(floors, -MARGIN, join_style="mitre")
    walls = [_seen_walls(*each) for each in zip(corners, fits, floors, strict=True)]
    barriers = _firm_walls(views.positions, inner, walls)
    cameras = [shapely.Point(place) for place in views.positions]

    owners, pieces = [], []
    for view, camera in enumerate(cameras):
        cut = shapely.union_all(barriers.geometries[barriers.query(inner[view], "intersects")])
        parts = [part for part in polygons_in(inner[view] - cut) if part.area > MIN_ROOM]
        reach = (IN_DOORWAY + MARGIN) * (1 + cut.intersects(camera))  # several views' readings of a wall cut wider
        near = [part for part in parts if part.distance(camera) < reach]
        for part in (
            near or sorted(parts, key=camera.distance)[:1] or [floors[view].buffer(-MARGIN / 4) | camera.buffer(0.1)]
        ):
            owners.append(view)
            pieces.append(part)
    owner, piece = np.array(owners), np.array(pieces)
    labels, areas = _overlapping(piece), shapely.area(piece)

    # A view goes with the piece that it stands in, or nearest to.
    homes = np.array([_home(np.flatnonzero(owner == view), piece, camera) for view, camera in enumerate(cameras)])
    rooms = []
    for label in np.unique(labels):
        held = np.bincount(owner, areas * (labels == label), len(views))
        whole = held > MOSTLY * shapely.area(inner)
        members = (labels[homes] == label), whole, (held > 0) & ~whole
        floor = shapely.union_all(piece[labels == label]).buffer(MARGIN, join_style="mitre")
        listed, own, glimpses = (tuple(np.flatnonzero(flags).tolist()) for flags in members)
        rooms.append(RoomViews(listed, own, glimpses, floor))
    return sorted(rooms, key=lambda room: -room.floor.area)


def floor_in_view(corners: Floats, place: Floats) -> BaseGeometry:
    """The part of a floor that a camera in it sees."""
    longitudes = np.sort((np.arctan2(*(corners - place).T) + np.array([[-1e-5], [1e-5]])).ravel())
    outline = place + Layout(corners - place, 1, 2).cast(longitudes)[0][:, None] * bearing_of(longitudes)
    return shapely.Polygon(outline).simplify(0.002).buffer(0)


def _seen_walls(corners: Floats, fit: WallFit, in_view: BaseGeometry) -> BaseGeometry:
    ends = np.stack([corners, np.roll(corners, -1, 0)], 1)[fit.seen]
    return shapely.multilinestrings(ends) & in_view.buffer(0.1)


def _firm_walls(positions: Floats, inner: np.ndarray, walls: Sequence[BaseGeometry]) -> shapely.STRtree:
    """Thin strips along the walls that some view sees through, but that are better seen from one side or the other."""
    bands = shapely.buffer(walls, 1.3 * MARGIN, quad_segs=2)
    shapely.prepare(bands), shapely.prepare(inner)
    in_doorway = shapely.dwithin(shapely.points(positions[:, None]), walls, IN_DOORWAY + 0.1)
    trust = np.where((in_doorway & ~np.eye(len(walls), dtype=bool)).any(1), DOORWAY_TRUST, 1)
    reaching, strips = shapely.STRtree(shapely.buffer(inner, 2.5 * MARGIN, quad_segs=1)), []
    for view, seen in enumerate(walls):
        for line in shapely.get_parts(shapely.segmentize(seen, STEP)):
            points = shapely.get_coordinates(line)
            if len(points) < 2:
                continue
            voters = np.union1d(reaching.query(line, "intersects"), [view])
            voters = voters[np.argsort(np.linalg.norm(positions[voters] - points.mean(0), axis=1))]
            voters = voters[:: len(voters) // MAX_VOTERS + 1, None]
            through = shapely.contains_xy(inner[voters], *points.T)
            against = shapely.contains_xy(bands[voters], *points.T) & ~through
            firm = (_angular_sizes(points, positions[voters]) * (against - trust[voters] * through)).sum(0) > 0
            disputed = np.convolve(firm & through.any(0), np.ones(5))[2:-2] > 0
            steps = np.flatnonzero((firm & disputed)[:-1] & (firm & disputed)[1:])
            if len(steps):
                strips.append(shapely.multilinestrings(np.stack([points[steps], points[steps + 1]], 1)))
    return shapely.STRtree(shapely.buffer(shapely.line_merge(np.array(strips, object)), MARGIN, quad_segs=2))


def _angular_sizes(points: Floats, places: Floats) -> Floats:
    """How large a wall looks at each of its points (n, 2) from each place (voters, 1, 2).

    From afar or at a slant, the mouth of a passage is a sliver that a fitted wall runs straight past. From inside a
    doorway, the wall is not seen at all.
    """
    sights, along = points - places, points[-1] - points[0]
    distances, offsets = np.linalg.norm(sights, axis=2) + 1e-9, np.abs(cross(sights, along)) / np.hypot(*along + 1e-9)
    return offsets / distances / np.maximum(distances, NEAR_ENOUGH) * np.minimum(offsets / CLEAR_OF_WALL, 1) ** 2


def _overlapping(pieces: np.ndarray) -> np.ndarray:
    """A label for each piece. Pieces that are joined already are not compared, so a crowded room is quick."""
    labels, areas, tree = np.arange(len(pieces)), shapely.area(pieces), shapely.STRtree(pieces)
    for one, other in tree.query(pieces).T.tolist():
        if labels[one] != labels[other] and one < other:
            smaller, shared = min(areas[one], areas[other]), (pieces[one] & pieces[other]).area
            if shared > max(MIN_SHARE * smaller, min(MIN_SHARED, smaller / 2)):
                labels[labels == labels[other]] = labels[one]
    return labels


def _home(own: np.ndarray, pieces: np.ndarray, camera: shapely.Point) -> int:
    return int(min(own, key=lambda index: pieces[index].distance(camera)))
