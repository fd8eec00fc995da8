"""From the errors of rooms' walls to those of their figures, given any number of known lengths.

Each figure's logarithm is taken as linear in a few errors. A room has its own in each wall's offset and tilt, in its
size and in its ceiling. All rooms share one in the floor's size against the cameras' height, and one in the scale.
Known lengths are exact observations, on which those errors are conditioned.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, cross
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.sphere import wrap
from panoplan.plan.uncertainty import CAMERA, CEILING, FIRST_WALL, Uncertainty, figures_of, powers_of

ALIKE_WITHIN = np.radians(20)  # walls this close in the photo tend to err together
TILT_SIGMA = np.radians(0.5)  # of a real wall against the direction that it was given
SURPRISING = 2.5  # standard deviations, past which the pictures' scale is trusted less and less
EXACT = 1e-9  # a variance below this is rounding


@dataclass(frozen=True, eq=False)
class RoomErrors:
    """One room's own errors, in metres: each wall's offset outwards, half its ends' difference, and the ceiling's."""

    layout: Layout
    uncertainty: Uncertainty
    known: Sequence[KnownLength] = ()
    viewpoint: Floats | tuple[float, float] = (0.0, 0.0)
    tilt_sigma: float = TILT_SIGMA
    ends_unseen: bool = False  # a known length ends at a wall that was only guessed

    @cached_property
    def _along(self) -> Floats:
        return self.layout.edges / self.layout.wall_lengths[:, None]

    @cached_property
    def _corners(self) -> tuple[Floats, Floats]:
        """At each wall's end: how far the corner slides as the next wall moves out, and the cosine of the turn."""
        following = np.roll(self._along, -1, 0)
        sine = cross(self._along, following)
        return sine / np.maximum(sine**2, 0.25), (self._along * following).sum(1)  # capped for walls nearly in line

    @cached_property
    def jacobian(self) -> Floats:
        """Of the figures' logarithms, (figures, 2 * walls + 1)."""
        (slide, cosine), count = self._corners, len(self._along)
        walls, (by_start, by_end) = np.arange(count), np.zeros((2, count, count))
        by_start[walls, (walls + 1) % count], by_start[walls, walls] = slide, -np.roll(slide * cosine, 1)
        by_end[walls, walls - 1], by_end[walls, walls] = np.roll(slide, 1), -slide * cosine
        jacobian = np.zeros((FIRST_WALL + count, 2 * count + 1))
        jacobian[FIRST_WALL:, :-1] = np.hstack([by_end + by_start, by_end - by_start])
        jacobian[0, :count], jacobian[1], jacobian[CEILING, -1] = self.layout.wall_lengths, jacobian.sum(0), 1
        return jacobian / figures_of(self.layout)[:, None]

    @cached_property
    def by_size(self) -> Floats:
        """How each figure's logarithm follows the floor's size."""
        by_size = powers_of(len(self._along))
        by_size[[CEILING, CAMERA]] = 1 - self.layout.camera_height / self.layout.ceiling_height, 0
        return by_size

    def times_covariance(self, rows: Floats) -> Floats:
        """`rows` (n, errors) times the errors' covariance."""
        layout, sigmas = self.layout, np.array(self.uncertainty.walls)
        longitude = np.arctan2(*(layout.floor + layout.edges / 2 - self.viewpoint).T)
        alike = np.exp(-np.abs(wrap(longitude[:, None] - longitude)) / ALIKE_WITHIN) * np.outer(sigmas, sigmas)
        reach = cross(layout.floor - self.viewpoint, self._along)
        alike += self.uncertainty.own_size**2 * np.outer(reach, reach)
        apart = np.r_[np.minimum(self.tilt_sigma * layout.wall_lengths / 2, sigmas), self.uncertainty.ceiling]
        return np.hstack([rows[:, : len(sigmas)] @ alike, rows[:, len(sigmas) :] * apart**2])

    @cached_property
    def observed(self) -> Floats:
        """Each known length as a sum of figures: (known, figures), in metres."""
        figures, count = figures_of(self.layout), len(self._along)
        parts = np.zeros((len(self.known), len(figures)))
        for row, known in zip(parts, self.known, strict=True):
            if known.of == "wall":
                walls = (known.wall + np.arange(known.span)) % count
                row[FIRST_WALL + walls] = self._along[walls] @ self._along[known.wall]
            else:
                row[CAMERA if known.of == "camera_height" else CEILING] = 1
        return parts * figures

    def floor_after(self, errors: Floats) -> Floats:
        (slide, cosine), (offsets, tilts) = self._corners, errors[:-1].reshape(2, -1)
        end, start = offsets + tilts, np.roll(offsets - tilts, -1)
        out = self._along[:, ::-1] * (1, -1)
        by_this = end[:, None] * out + (slide * (start - end * cosine))[:, None] * self._along
        by_next = start[:, None] * np.roll(out, -1, 0)
        by_next -= (slide * (end - start * cosine))[:, None] * np.roll(self._along, -1, 0)
        return self.layout.floor + np.roll(by_this + by_next, 1, 0) / 2


class Posterior:
    """The errors that best explain the rooms' known lengths, and the variance that is left.

    The pictures' own scale only makes up the precision that the known lengths lack. So one good length simply resizes
    everything, one that ends at a guessed wall moves that wall, and neither widens the range of another room. A room
    by itself has too few pictures for that, and any length between walls that were seen resizes it.
    """

    def __init__(self, rooms: Sequence[RoomErrors], rescale: bool = True) -> None:
        """Without `rescale`, the scale and the size are held, and only the rooms' own errors are left."""
        self.rooms, prior = rooms, rooms[0].uncertainty
        self._size_variance = float(np.median([room.uncertainty.size for room in rooms])) ** 2 * rescale
        ends = np.cumsum([len(room.known) for room in rooms]).tolist()
        self._rows = [slice(end - len(room.known), end) for end, room in zip(ends, rooms, strict=True)]
        self.measured = np.maximum(np.concatenate([room.observed.sum(1) for room in rooms]), 1e-6)
        self.residuals = np.log([known.metres for room in rooms for known in room.known] / self.measured)
        shares = [room.observed / self.measured[rows, None] for room, rows in zip(rooms, self._rows, strict=True)]
        self._by_size = np.concatenate([share @ room.by_size for share, room in zip(shares, rooms, strict=True)])
        self.covariance = self._size_variance * np.outer(self._by_size, self._by_size) + 1e-13 * np.eye(ends[-1])
        self._with_errors = []  # for each room, the covariance of its known lengths with its errors
        for room, rows, share in zip(rooms, self._rows, shares, strict=True):
            jacobian = share @ room.jacobian if room.known else np.zeros((0, 2 * len(room.layout.floor) + 1))
            self._with_errors.append(room.times_covariance(jacobian) if room.known else jacobian)
            self.covariance[rows, rows] += self._with_errors[-1] @ jacobian.T
        self._precision = np.linalg.inv(self.covariance)

        weights, self.prior_scale = self._precision.sum(0), -float(np.log(prior.rescaled_by))
        taped, variance = float(weights.sum()), prior.scale**2 + 1e-13
        if taped and len(rooms) == 1 and not rooms[0].ends_unseen:
            variance = np.inf
        elif taped:
            gap = weights @ self.residuals / taped - self.prior_scale
            variance = max(variance, (gap / SURPRISING) ** 2 - 1 / taped)
        self._scale_precision = max(taped, 1 / variance)
        lacking = self._scale_precision - taped
        self.scale = float(weights @ self.residuals + lacking * self.prior_scale) / self._scale_precision * rescale
        self._pulls = self._precision @ (self.residuals - self.scale)
        self.size = self._size_variance * float(self._by_size @ self._pulls)

    def errors(self, room: int) -> Floats:
        return self._pulls[self._rows[room]] @ self._with_errors[room]

    def variances(self, index: int) -> Floats:
        """Of the logarithms of one room's figures."""
        room = self.rooms[index]
        own = (room.times_covariance(room.jacobian) * room.jacobian).sum(1) + self._size_variance * room.by_size**2
        with_known = self._size_variance * np.outer(room.by_size, self._by_size)
        with_known[:, self._rows[index]] += room.jacobian @ self._with_errors[index].T
        gains = with_known @ self._precision
        by_scale = (powers_of(len(room.layout.floor)) - gains.sum(1)) ** 2 / self._scale_precision
        variances = own - (gains * with_known).sum(1) + by_scale
        return np.where(variances > EXACT, variances, 0)

    def discords(self) -> tuple[Floats, Floats]:
        """How far each known length's logarithm is from what the others make it, and the standard deviation of that.

        The pictures' scale has a weak say, which decides between two lengths that contradict each other.
        """
        precision = np.linalg.inv(self.covariance + (3 * max(self.rooms[0].uncertainty.scale, 0.05)) ** 2)
        variances = 1 / np.diag(precision)
        return variances * (precision @ (self.residuals - self.prior_scale)), np.sqrt(variances)
