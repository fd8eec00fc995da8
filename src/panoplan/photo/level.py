"""Which way is up, and which way the walls run, from a panorama's straight edges."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import about_z, upright
from panoplan.photo.panorama import Panorama
from panoplan.photo.segments import Segments, find_segments
from panoplan.photo.vanishing import agreement, candidate_frames, plumbed

NEARLY_LEVEL = np.radians(6)

_ROUGH_UP = np.radians(15)  # how far off a caller's `up` may be and still speak for a frame
_MIN_SEGMENTS = 8
_MIN_AXIS_LENGTH = np.radians(40)  # of the edges along each of at least two axes
_MIN_SHARE_LEVEL = 0.3  # of all edges, by length, that a frame must explain: chance gives 0.25 and rooms about 0.6
_MIN_SHARE_TILTED = 0.35
_CLEARLY_MORE = 2.0  # how many times the evidence for a nearly level frame a tilted one needs
_ZENITH = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Axes:
    """A room's three square directions, with no say on which is up, and the segments that show them."""

    frames: tuple[Floats, ...]  # the readings, likeliest first: each (3, 3), one direction of the photo frame a row
    segments: Segments

    @property
    def found(self) -> bool:
        """False where the segments are too few or do not agree."""
        return bool(self.frames)

    def photo_to_level(self, up: Floats) -> Floats:
        """The rotation into a level frame with x and y along the walls, whose z is the axis nearest to a rough `up`.

        Of the four headings it takes the one that turns the photo least. Where no axes were found it trusts `up`.
        """
        up = np.asarray(up, float) / np.linalg.norm(up)
        if not self.found:
            return upright(up)
        axes = next((frame for frame in self.frames if _has_axis_near(frame, up, _ROUGH_UP)), self.frames[0])
        nearest = int(np.argmax(np.abs(axes @ up)))
        z, x = axes[nearest] * np.sign(axes[nearest] @ up), axes[nearest - 1]
        frame = plumbed(self.segments, np.array([x, np.cross(z, x), z]), (2, 1.5, 1, 1, 1))
        least = upright(frame[2])
        return max((about_z(quarter * np.pi / 2) @ frame for quarter in range(4)), key=lambda to: (to * least).sum())


def find_axes(panorama: Panorama) -> Axes:
    """Find the Manhattan directions at any orientation of the camera. It is tuned for 1024 pixels across."""
    segments = find_segments(panorama)
    return Axes(_likely_frames(segments), segments)


@dataclass(frozen=True, eq=False)
class _Reading:
    """A frame, and the evidence for it."""

    frame: Floats
    by_segment: Floats  # each segment's length, as far as it runs along an axis
    by_axis: Floats  # the sum of those along each axis, smallest first
    share: float  # of all the segments' length

    @classmethod
    def of(cls, segments: Segments, frame: Floats) -> Self:
        along = agreement(segments, frame) * segments.lengths
        by_segment = along.max(0)
        by_axis = np.sort(np.bincount(along.argmax(0), by_segment, 3)).astype(float)
        return cls(frame, by_segment, by_axis, float(by_segment.sum() / segments.lengths.sum()))

    @property
    def is_level(self) -> bool:
        return _has_axis_near(self.frame, _ZENITH, NEARLY_LEVEL)

    @property
    def is_credible(self) -> bool:
        needed = _MIN_SHARE_LEVEL if self.is_level else _MIN_SHARE_TILTED
        return bool(self.share >= needed and self.by_axis[1] >= _MIN_AXIS_LENGTH)

    def clearly_beats(self, other: Self) -> bool:
        """Stairs and rafters share an axis with the room and add one more, but leave their frame's third axis bare.

        So only the segments that the two frames dispute count, and it must lead without its strongest axis too.
        """
        lead = self.by_segment - other.by_segment
        won, lost = lead[lead > 0].sum(), -lead[lead < 0].sum()
        return bool(won > _CLEARLY_MORE * lost and self.by_axis[:2].sum() > other.by_axis[:2].sum())


def _likely_frames(segments: Segments) -> tuple[Floats, ...]:
    """The best supported frame, but after a nearly level one unless the segments are clearly against that."""
    if len(segments) < _MIN_SEGMENTS:
        return ()
    readings = sorted((_Reading.of(segments, frame) for frame in candidate_frames(segments)), key=lambda r: -r.share)
    best = next((reading for reading in readings if reading.is_credible), None)
    if best is None:
        return ()
    level = next((reading for reading in readings if reading.is_level), best)
    if best.is_level or level is best or best.clearly_beats(level):
        return (best.frame,)
    return (level.frame, best.frame) if level.is_credible else ()


def _has_axis_near(frame: Floats, direction: Floats, angle: float) -> bool:
    return bool(np.abs(frame @ direction).max() > np.cos(angle))
