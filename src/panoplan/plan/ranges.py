"""Work out rooms' ranges, also after an edit and for a room that states no uncertainty."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import wall_ends
from panoplan.plan.propagation import Posterior, RoomErrors
from panoplan.plan.room import Room
from panoplan.plan.uncertainty import AREA, CAMERA, CEILING, FIRST_WALL, PERIMETER, Ranges, Uncertainty

PLACING_SIGMA = np.radians(1.0)  # of a line that is placed by eye in the photo
HIDDEN_SIGMA = 0.15  # of a wall that is out of view, as a share of its distance
SIZE_SIGMA = 0.025  # of the whole room, from placing every wall too high or too low alike
SCALE_SIGMA = 0.06  # of an estimated scale, where the room does not say


def errors_of(rooms: Sequence[Room]) -> list[RoomErrors]:
    """A known camera height is one observation, however many rooms state it."""
    first = next((room for room in rooms if any(known.of == "camera_height" for known in room.known_lengths)), None)

    def errors(room: Room) -> RoomErrors:
        known = [each for each in room.known_lengths if each.of != "camera_height" or room is first]
        ends = [end % len(room.seen) for k in known if k.of == "wall" for end in (k.wall - 1, k.wall + k.span)]
        unseen = not all(room.seen[end] for end in ends)
        return RoomErrors(room.layout, uncertainty_of(room), known, _viewpoint(room), ends_unseen=unseen)

    return list(map(errors, rooms))


def with_ranges(rooms: Sequence[Room]) -> tuple[Room, ...]:
    """The rooms of one plan, whose known lengths already hold."""
    posterior = Posterior(errors_of(rooms))
    return tuple(
        replace(room, uncertainty=errors.uncertainty, ranges=Ranges.around(room.layout, posterior.variances(index)))
        for index, (room, errors) in enumerate(zip(rooms, posterior.rooms, strict=True))
    )


def uncertainty_of(room: Room) -> Uncertainty:
    """Its own. If it has none: that of placing it by eye, and more wherever its ranges say so."""
    if room.uncertainty:
        return room.uncertainty
    stated, by_eye = room.ranges.variances, _by_eye(room)
    if room.scale_from in ("estimated", "poses") and stated[CAMERA]:
        by_eye = replace(by_eye, scale=float(np.sqrt(stated[CAMERA])))
    shared, whole = (
        Posterior([RoomErrors(room.layout, uncertainty, room.known_lengths, _viewpoint(room), 0)]).variances(0)
        for uncertainty in (replace(by_eye, walls=(0.0,) * len(room.floor), ceiling=0), by_eye)
    )
    gains = np.sqrt(
        np.divide(stated - shared, whole - shared, np.ones(len(stated)), where=whole > shared + 1e-9).clip(1)
    )
    lengths = gains[FIRST_WALL:]  # a wall's place is in the lengths of its neighbours
    walls = np.maximum(np.maximum(np.roll(lengths, 1), np.roll(lengths, -1)), gains[[AREA, PERIMETER]].max())
    return replace(by_eye, walls=tuple((walls * by_eye.walls).tolist()), ceiling=float(gains[CEILING]) * by_eye.ceiling)


def uncertainty_after_edit(before: Room, after: Room) -> Uncertainty:
    """Editing proves nothing: a wall that was less sure than placing by eye explains stays so, wherever it now is.

    Walls go by their ids, and the room was resized as its camera's height was.
    """
    earlier, by_eye = uncertainty_of(before).scaled(after.camera_height / before.camera_height), _by_eye(after)
    sigmas = dict(zip(before.wall_ids, earlier.walls, strict=True))
    walls = (sigmas.get(id, sigma) for id, sigma in zip(after.wall_ids, by_eye.walls, strict=True))
    return replace(earlier, walls=tuple(walls))


def _viewpoint(room: Room) -> Floats:
    return room.cameras[0].position[:2] if len(room.cameras) == 1 else room.floor.mean(0)


def _by_eye(room: Room) -> Uncertainty:
    height, rise = room.camera_height, room.ceiling_height - room.camera_height
    walls = shapely.linestrings(wall_ends(room.floor))
    reach = np.maximum(shapely.distance(walls, shapely.Point(_viewpoint(room))), 0.1 * height)
    sigmas = np.maximum(PLACING_SIGMA * (height + reach**2 / height), HIDDEN_SIGMA * reach * ~np.array(room.seen))
    typical = float(np.median(reach))
    ceiling = float(PLACING_SIGMA * (typical + rise**2 / typical))
    by_eye = Uncertainty(tuple(sigmas.tolist()), ceiling, SIZE_SIGMA, SCALE_SIGMA)
    return replace(by_eye, source="poses") if room.scale_from == "poses" else by_eye
