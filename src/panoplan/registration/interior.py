"""A view's room as others may see it: its walls, the doorways in them, and the patches of picture to compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from panoplan.formats.recogniser import DESTINATIONS, Thing
from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.geometry.sphere import bearing_of, column_longitudes, off_square, row_of
from panoplan.geometry.surfaces import Surface
from panoplan.plan.contents import ROOM_KINDS
from panoplan.registration.descriptors import unit
from panoplan.registration.planar import Points, columns, points_of
from panoplan.registration.view import OFF_AXES, View

COLUMNS = 384
LEVELS = np.linspace(-0.95, 0.35, 12)  # up a wall from the lens, in camera heights: all are within a door
SILL = 3  # of those levels, that are below any window
MAX_ALONG = 200  # points on one wall
MIN_DOOR, MIN_WIDTH = 0.3, 0.28  # a doorway's probability, and its width in camera heights


@dataclass(frozen=True, eq=False)
class Doorway:
    """A door, open or shut, or a plain opening. A leaf that stands open against a wall may pass for one."""

    centre: complex
    normal: complex  # out of the room
    width: float
    probability: float
    columns: Ints
    leads_to: Floats  # the probability of each of DESTINATIONS
    openness: float  # from -1 to 1, by how much of it shows what is beyond the room
    leaf: float  # the share of it that shows a door's leaf


class Interior:
    """In the view's level frame, in camera heights. Arrays by column have `COLUMNS`."""

    def __init__(self, view: View) -> None:
        self.view, layout = view, view.fit.layout
        self.corners: Points = points_of(layout.floor).astype(np.complex64)
        self.edges: Points = points_of(layout.edges).astype(np.complex64)
        self.bearings: Points = points_of(bearing_of(column_longitudes(COLUMNS))).astype(np.complex64)
        ranges, self.walls = layout.cast(column_longitudes(COLUMNS))
        self.ranges: Floats = ranges.astype(np.float32)

        # The picture's straight edges give the room's axes ten times as exactly as its fitted walls do.
        outward = np.angle(-1j * points_of(layout.edges))
        askew = off_square(outward - view.features.heading)
        self.normals: Points = np.exp(1j * (outward - askew * (np.abs(askew) < OFF_AXES)))

        surfaces, boundary = view.estimate.surfaces, view.estimate.boundary
        foot = np.interp(column_longitudes(COLUMNS), boundary.longitudes, np.tan(-boundary.floor_latitude))
        self._latitudes = np.arctan(LEVELS[:, None] * foot)
        seen = self._on_walls(surfaces, np.arange(COLUMNS))
        glass = seen[..., Surface.WINDOW]
        way = (seen[..., Surface.DOOR] + seen[..., Surface.OPENING] + glass * glass[:SILL].mean(0))[SILL:]
        self.door: Floats = (way.mean(0) + way.max(0)) / 2  # the probability of a doorway
        self.window: Floats = glass[-2 * SILL :].mean(0) * (1 - self.door)

    @property
    def kind(self) -> Floats:
        """The probability of each of ROOM_KINDS."""
        recognition = self.view.estimate.recognition
        return recognition.kind if recognition else np.eye(len(ROOM_KINDS))[ROOM_KINDS.index("other")]

    @cached_property
    def doorways(self) -> list[Doorway]:
        return [doorway for doorway in self._pierced() if doorway.width > MIN_WIDTH and len(doorway.columns) > 2]

    @cached_property
    def leaves(self) -> Floats:
        """A descriptor (doorways, channels) of each doorway as a whole."""
        middles = np.array([each.columns[len(each.columns) // 2] for each in self.doorways], int)
        latitudes = np.arctan(LEVELS[SILL:, None] / self.ranges[middles])
        return unit(self.view.descriptors.at((middles + 0.5) / COLUMNS, 0.5 - latitudes / np.pi).mean(0))

    def along_walls(self, step: float) -> tuple[Points, Ints]:
        """Points at most `step` apart, unless a wall is absurdly long, and the wall that each is on."""
        counts = np.ceil(np.abs(self.edges) / step).clip(1, MAX_ALONG).astype(int)
        walls = np.repeat(np.arange(len(counts)), counts)
        shares = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
        return self.corners[walls] + self.edges[walls] * shares, walls

    def holds(self, points: Points, margin: float = 0.0) -> np.ndarray:
        """Whether each is on the floor that the view sees, or within `margin` behind its walls."""
        return np.abs(points) < self.ranges[columns(points, COLUMNS)] + margin

    @cached_property
    def pyramid(self) -> np.ndarray:
        """The picture and its halvings, one below another, each with a column of its other end on either side."""
        picture, levels = self.view.picture, []
        width = picture.shape[1]
        while picture.shape[1] >= 32:
            soft = cv2.GaussianBlur(cv2.copyMakeBorder(picture, 0, 0, 1, 1, cv2.BORDER_WRAP), (3, 3), 0.6)
            levels.append(cv2.copyMakeBorder(soft, 0, 0, 0, width - picture.shape[1], cv2.BORDER_REPLICATE))
            picture = np.asarray(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return np.vstack(levels)

    def grey_at(self, x: Floats, y: Floats, step: float) -> Pixels:
        """At shares of the picture's width and height, with no finer detail than `step` radians can hold."""
        halvings = np.log2(max(step * self.view.picture.shape[1] / (2 * np.pi), 1))
        grey = self._greys[min(int(halvings + 0.3), len(self._greys) - 1)]
        x, y = (
            np.asarray(share * size - 0.5, np.float32) for share, size in zip((x, y), grey.shape[::-1], strict=True)
        )
        return np.asarray(cv2.remap(grey, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))

    @cached_property
    def _greys(self) -> list[Pixels]:
        grey = cv2.cvtColor(self.view.picture, cv2.COLOR_RGB2GRAY)
        return [np.asarray(cv2.resize(grey, None, None, size, size, cv2.INTER_AREA)) for size in (1, 0.5, 0.25)]

    def _on_walls(self, chart: Floats, run: Ints) -> Floats:
        """A map of the level photo, at each of `LEVELS` in some columns."""
        rows = np.rint(row_of(self._latitudes[:, run], len(chart))).astype(int)
        return chart[rows, run * chart.shape[1] // COLUMNS].astype(np.float32)

    def _pierced(self) -> Iterator[Doorway]:
        walls = np.where(self.door > MIN_DOOR, self.walls, -1)
        starts = np.flatnonzero(walls != np.roll(walls, 1))
        for start, stop in zip(starts, np.roll(starts, -1), strict=True):
            if walls[start] >= 0:
                yield self._doorway(np.arange(start, stop + COLUMNS * (stop < start)) % COLUMNS)

    def _doorway(self, run: Ints) -> Doorway:
        left, right = (self.bearings * self.ranges)[run[[0, -1]]].tolist()
        width = abs(right - left) * len(run) / max(len(run) - 1, 1)
        normal = complex(self.normals[self.walls[run[0]]])
        return Doorway((left + right) / 2, normal, width, float(self.door[run].mean()), run, *self._recognised(run))

    def _recognised(self, run: Ints) -> tuple[Floats, float, float]:
        if not (seen := self.view.estimate.recognition):
            return np.eye(len(DESTINATIONS))[DESTINATIONS.index("room")], 0, 0.5  # as likely shut as open
        charts = seen.leads_to, seen.beyond, seen.things[..., Thing.DOOR_LEAF]
        leads_to, beyond, leaf = (self._on_walls(chart, run)[SILL:].mean((0, 1)) for chart in charts)
        return leads_to, 2 * float(beyond) - 1, float(leaf)
