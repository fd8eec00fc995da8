"""Look through a doorway: what one photo shows there, beside what another says that it should show.

Rays through a patch of one photo are landed on the other's empty room, and that photo is sampled where they land.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from panoplan.geometry.arrays import Flags, Floats, Ints
from panoplan.registration.interior import COLUMNS, MIN_DOOR, Interior
from panoplan.registration.planar import Motions, Points, across, columns, cross

WIDE, HIGH = 16, 40  # rays in a patch
SPARSE = np.s_[..., 1::3, 1::3]  # those of them whose descriptors are compared
SECTORS = 6  # of a whole photo, for two that may show one room
LINTEL = 0.42  # camera heights over the lens
STEEPEST = 1.0  # radians; lower down is the tripod
NEXT_DOOR, OVER_THE_HALL = 0.45, 3.0  # camera heights to the other room, through any of its walls and through its door
SAME_WALL = 0.2  # as a share of the distance
MIN_SHARE = 0.4  # of a patch, that must land in the other room
SHIFT, SHIFT_PENALTY = 2, 0.004  # rays by which the two may be out of step, and the correlation that each square costs
BLUR = 2.0  # rays, over which a change counts as slow
OPPONENT = np.array([[1, 1, 1], [3, -3, 0], [1.5, 1.5, -3]], np.float32) / 3  # brightness and two colours, from RGB
LOGARITHM = np.log(np.arange(256, dtype=np.float32) + 20)
FLAT, GREY, FINE = 0.003, 0.001, 0.0005  # variances that count as nothing: of brightness, of colour and of detail

TERMS = (
    "share",  # of the patch that lands in the other room
    "detail",  # correlation of edges and texture, at the best shift
    "colour_detail",
    "detailed",  # how much of those there is to agree by chance
    "brightness",  # correlation
    "colour",  # correlation
    "other_contrast",  # how far the spreads of brightness and colour differ
    "descriptors",  # their mean cosine
    "any_descriptors",  # and that with the other photo as a whole
)


@dataclass(frozen=True, eq=False)
class Patch:
    """A doorway of a view, or a sector of its own walls."""

    doorway: int  # its index, or -1 for a sector
    columns: Ints  # (WIDE,)
    slopes: Floats  # (WIDE, HIGH), of each ray
    step: float  # radians between rays
    colours: Floats  # (3, WIDE, HIGH)
    details: Floats  # the same, with a margin of SHIFT
    descriptors: Floats  # (sparse rays, channels)

    @cached_property
    def detail(self) -> float:
        """From 0 where it is blank to 1."""
        return float((self.details[0] ** 2).sum() / (WIDE * HIGH))


def patches_of(room: Interior) -> list[Patch]:
    doorways = [_patch(room, index, each.columns, LINTEL) for index, each in enumerate(room.doorways)]
    sectors = np.split(np.arange(COLUMNS), SECTORS)
    return doorways + [_patch(room, -1, run, 1.2 * room.view.rise) for run in sectors]


@dataclass(frozen=True, eq=False)
class Landing:
    """Where the rays of a patch land in another view's picture, (n, WIDE, HIGH), under some of many motions."""

    patch: Patch
    which: Ints  # (n,), of the motions
    x: Floats  # as a share of its width
    y: Floats
    zoom: Floats  # how much larger things look there
    shown: Flags


def landings(room: Interior, patches: list[Patch], other: Interior, motions: Motions) -> Iterator[Landing]:
    """Of each patch that would show the other room, under any of the motions (n, 2) to its frame."""
    rays = Rays(room, np.concatenate([patch.columns for patch in patches]), other, motions)
    for index, patch in enumerate(patches):
        part = slice(index * WIDE, (index + 1) * WIDE)
        lands = (rays.shared if patch.doorway < 0 else rays.through)[:, part]
        if len(which := np.flatnonzero(lands.mean(1) > MIN_SHARE)):
            x, y, zoom, shown = rays.land(which, part, patch.slopes)
            yield Landing(patch, which, x, y, zoom, shown & lands[which, :, None])


class Rays:
    """Some columns of one view, cast on the floor plan of another under each of many motions: (n, columns)."""

    def __init__(self, room: Interior, run: Ints, other: Interior, motions: Motions) -> None:
        turns, self._origins = motions.T.astype(np.complex64)
        self._other, self._heights = other, np.abs(turns)
        self._bearings = room.bearings[run] * (turns / self._heights)[:, None]
        self.own = own = room.ranges[run] * self._heights[:, None]
        self.enters, self.leaves = self._cast(own * (1 - SAME_WALL))
        entries = columns(self._origins[:, None] + self._bearings * self.enters, COLUMNS)
        self.by_door = other.door[entries] > MIN_DOOR
        reaches = self.enters - own < np.where(self.by_door, OVER_THE_HALL, NEXT_DOOR)
        self.through = reaches & (self.leaves > own + NEXT_DOOR / 2)
        self.shared = np.abs(self.leaves - own) < SAME_WALL * own

    @property
    def ends(self) -> Points:
        """Where each leaves the other room, in that room's frame."""
        return self._origins[:, None] + self._bearings * self.leaves

    def _cast(self, least: Floats) -> tuple[Floats, Floats]:
        """How far each goes to enter the room, and to leave it beyond `least`; zero where it does not."""
        corners, edges = (self._other.corners[:, None] - self._origins)[..., None], self._other.edges[:, None, None]
        slant = cross(self._bearings, edges)
        slant[slant == 0] = 1e-9
        distance, along = cross(corners, edges) / slant, cross(corners, self._bearings) / slant
        hit = (along >= 0) & (along <= 1)
        leaves = np.where(hit & (slant > 0) & (distance > least), distance, np.inf).min(0)
        leaves[np.isinf(leaves)] = 0
        return np.where(hit & (slant < 0) & (distance < leaves), distance, 0).max(0), leaves

    def land(self, which: Ints | slice, part: slice, slopes: Floats) -> tuple[Floats, Floats, Floats, Flags]:
        """As in a Landing, for some of the motions and columns, and rays at these slopes in each column."""
        room, heights = self._other, self._heights[which, None, None]
        headroom = np.where(slopes < 0, heights, np.maximum(np.float32(1 + room.view.rise) - heights, 0))
        distances = np.minimum(self.leaves[which, part, None], headroom / np.maximum(np.abs(slopes), 1e-3))
        points = self._origins[which, None, None] + self._bearings[which, part, None] * distances
        ranges, rises = np.abs(points) + np.float32(1e-6), heights - 1 + distances * slopes
        x, latitudes = across(points), np.arctan2(rises, ranges)
        shown = (ranges < room.ranges[(x * COLUMNS).astype(np.intp)] + 0.1) & (latitudes > -STEEPEST)
        zoom = distances * np.sqrt((1 + slopes * slopes) / (ranges * ranges + rises * rises))
        return x, 0.5 - latitudes * np.float32(0.9999 / np.pi), zoom, shown


def _patch(room: Interior, doorway: int, run: Ints, top: float) -> Patch:
    chosen = run[((np.arange(WIDE) + 0.5) * len(run) / WIDE).astype(int)]
    low, high = np.arctan(np.array([[-0.95], [top]]) / room.ranges[chosen]).clip(-STEEPEST, STEEPEST)
    latitudes = (low[:, None] + (high - low)[:, None] * (np.arange(HIGH) + 0.5) / HIGH).astype(np.float32)
    step = max(2 * np.pi * len(run) / COLUMNS / WIDE, float((high - low).mean()) / HIGH)
    x, y = np.broadcast_arrays((chosen[:, None].astype(np.float32) + 0.5) / COLUMNS, 0.5 - latitudes / np.pi)
    colours = _colours(room, x[None], y[None], np.float32(step))[0][:, 0]
    detail = np.pad(_detail(colours, np.ones_like(colours[0])), ((0, 0), (SHIFT, SHIFT), (SHIFT, SHIFT)))
    descriptors = room.view.descriptors.at(x[SPARSE], y[SPARSE])
    return Patch(doorway, chosen, np.tan(latitudes), step, colours, detail, descriptors)


def _colours(room: Interior, x: Floats, y: Floats, steps: Floats | np.float32) -> tuple[Floats, Flags]:
    """(3, n, WIDE, HIGH), with no finer detail than rays `steps` apart can hold, and where the photo has pixels."""
    full = room.view.picture.shape[1]
    levels = np.log2(np.maximum(steps * np.float32(1.2 * full / 2 / np.pi), 1)).astype(np.int32)
    widths = np.maximum(full >> levels, 32).astype(np.float32)
    maps = (each.reshape(len(x), -1) for each in (x * widths + 0.5, y * widths / 2 - 0.5 + (full - widths)))
    pixels = cv2.remap(room.pyramid, next(maps), next(maps), cv2.INTER_LINEAR).reshape(-1, 3)
    return (OPPONENT @ cv2.LUT(pixels, LOGARITHM).T).reshape(3, *x.shape), pixels[:, 1].reshape(x.shape) > 0


def compare(landing: Landing, other: Interior) -> Floats:
    """`TERMS` for each of its motions."""
    patch, _, x, y, zoom, shown = vars(landing).values()
    colours, covered = _colours(other, x, y, zoom * np.float32(patch.step))
    weights = (shown & covered).astype(np.float32)
    counts = weights.sum((1, 2)) + np.float32(1e-3)
    share = counts / (WIDE * HIGH)

    def mean(one: Floats, two: Floats) -> Floats:
        return np.einsum("...ij,...ij->...", one, two) / counts

    ours, theirs = patch.colours[:, None], colours
    means = mean(ours, weights), mean(theirs, weights)
    ours, theirs = (ours - means[0][..., None, None]) * weights, (theirs - means[1][..., None, None]) * weights
    moments = np.array([mean(ours, theirs), mean(ours, ours), mean(theirs, theirs)])
    light, colour = moments[:, 0] + np.c_[[0, FLAT, FLAT]], moments[:, 1:].sum(1) + np.c_[[0, GREY, GREY]]

    detail = _detail(colours, weights).reshape(3, len(x), -1)
    squares = np.arange(-SHIFT, SHIFT + 1) ** 2
    shifted = sliding_window_view(patch.details, (WIDE, HIGH), (1, 2)).reshape(3, -1, WIDE * HIGH)
    correlations = detail @ shifted.swapaxes(1, 2) / (WIDE * HIGH)
    correlations[0] -= SHIFT_PENALTY * (squares[:, None] + squares).ravel()
    best = correlations[:, np.arange(len(x)), (2 * correlations[0] + correlations[1] + correlations[2]).argmax(1)]
    cosines = other.view.descriptors.cosines(patch.descriptors, x[SPARSE], y[SPARSE])
    terms = (
        share,
        best[0],
        best[1] + best[2],
        np.sqrt((detail[0] ** 2).mean(1) * patch.detail),
        share * light[0] / np.sqrt(light[1] * light[2]),
        share * colour[0] / np.sqrt(colour[1] * colour[2]),
        share * (np.abs(np.log(light[1] / light[2])) + np.abs(np.log(colour[1] / colour[2]))),
        (cosines * weights[SPARSE]).mean((1, 2)),
        share * (patch.descriptors @ other.view.descriptors.usual).mean(),
    )
    return np.column_stack(terms)


def _detail(colours: Floats, weights: Floats) -> Floats:
    """The quick changes up each column of (..., WIDE, HIGH), at one contrast everywhere but where it is blank.

    Upright edges are left out: every doorway is full of them, and they agree by chance.
    """
    detail = (colours - _along(colours * weights) / (_along(weights) + np.float32(1e-3))) * weights
    detail = _gaussian(WIDE, BLUR / 1.7) @ detail
    return detail / np.sqrt(_gaussian(WIDE, BLUR) @ _along(detail * detail) + np.float32(FINE))


def _along(patches: Floats) -> Floats:
    return (patches.reshape(-1, HIGH) @ _gaussian(HIGH, BLUR).T).reshape(patches.shape)


@cache
def _gaussian(count: int, sigma: float) -> Floats:
    kernel = np.exp(-0.5 * ((np.arange(count)[:, None] - np.arange(count)) / sigma) ** 2).round(6)
    return (kernel / kernel.sum(1, keepdims=True)).astype(np.float32)
