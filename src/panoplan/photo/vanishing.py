"""Fit the directions that a room's edges run in. A frame is a rotation matrix with one axis in each row."""

import cv2
import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.rotation import about, about_z, upright
from panoplan.photo.segments import Segments

_BEND = np.radians(0.4)  # how far even a long edge points astray, through lens, stitching and building
_END_SIGMA = np.radians(0.1)  # how far an edge's ends are misplaced
_REACH = 3.0  # in standard deviations: an edge that misses an axis by more does not run along it

_PAIRED = 48  # the longest segments, whose crossings are tried as vanishing points
_VOTERS = 250
_AT_ONCE = 64  # points voted on at a time: more would leave the cache, and wake the BLAS library's threads
_SEEDS = 6
_HEADING_BINS = 90
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3))


def agreement(segments: Segments, axes: Floats, slack: float = 1.0) -> Floats:
    """How well each segment points along each of `axes` (k, 3), from 0 to 1: (k, n). `slack` widens the tolerance."""
    return _agreement(axes @ segments.normals.T, _variance(segments, axes) * slack**2)


def candidate_frames(segments: Segments) -> list[Floats]:
    """A frame about the best vanishing point near the zenith, and one about each of the best few anywhere."""
    first, second = np.triu_indices(min(len(segments), _PAIRED), 1)
    crossings = np.cross(segments.normals[first], segments.normals[second])
    sines = np.linalg.norm(crossings, axis=1)
    points = np.vstack([[0, 0, 1], crossings[sines > 0.1] / sines[sines > 0.1, None]])
    voters = segments[:_VOTERS]
    parts = np.split(points, range(_AT_ONCE, len(points), _AT_ONCE))
    votes = np.concatenate([agreement(voters, part, slack=1.5) @ voters.lengths for part in parts])
    seeds = [points[np.argmax(votes * (np.abs(points[:, 2]) > np.cos(np.radians(6))))]]
    for _ in range(_SEEDS):
        votes[np.abs(points @ seeds[-1]) > np.cos(np.radians(5))] = 0
        seeds.append(points[np.argmax(votes)])
    return [refined(segments, frame_about(segments, seed), (3, 2, 1.5, 1)) for seed in seeds]


def frame_about(segments: Segments, axis: Floats) -> Floats:
    """The frame with `axis` as its z, turned about it to suit the most segments."""
    frame = upright(axis)
    others = segments[agreement(segments, axis[None], slack=2)[0] == 0]
    x, y, _ = frame @ others.normals.T
    # Each segment votes for where its circle crosses the horizon. One that runs along the horizon cannot say.
    bins = (np.arctan2(y, x) / (np.pi / 2) * _HEADING_BINS % _HEADING_BINS).astype(int) % _HEADING_BINS
    votes = np.bincount(bins, others.lengths * np.hypot(x, y), _HEADING_BINS)
    best = np.argmax(np.convolve(np.r_[votes[-2:], votes, votes[:2]], [1, 2, 3, 2, 1], "valid"))
    return about_z(-(best + 0.5) / _HEADING_BINS * np.pi / 2) @ frame


def refined(segments: Segments, frame: Floats, slacks: tuple[float, ...]) -> Floats:
    """Turn a frame to fit the segments that run along it, by one reweighted least-squares step for each slack."""
    for slack in slacks:
        residuals, weights = _weighted_residuals(segments, frame, slack)
        jacobian = _jacobian(segments, frame)
        frame = _turned(frame, _step(jacobian.reshape(-1, 3), residuals.ravel(), weights.ravel()))
    return frame


def plumbed(segments: Segments, frame: Floats, slacks: tuple[float, ...]) -> Floats:
    """Refine a frame's z without assuming that walls are square: x and y stay level, but each finds its own heading."""
    axes = frame
    for slack in slacks:
        residuals, weights = _weighted_residuals(segments, axes, slack)
        jacobian = _jacobian(segments, axes)
        tilt_axes = upright(axes[2])[:2]
        by_heading = (jacobian @ axes[2])[..., None] * np.eye(3)[:, None, :2]
        by_all = np.concatenate([jacobian @ tilt_axes.T, by_heading], -1)
        step = _step(by_all.reshape(-1, 4), residuals.ravel(), weights.ravel())
        swung = [about(axes[2], angle) @ axis for angle, axis in zip([*step[2:], 0], axes, strict=True)]
        axes = _turned(np.array(swung), step[:2] @ tilt_axes)
    return upright(frame @ axes[2]) @ frame


def _jacobian(segments: Segments, axes: Floats) -> Floats:
    """Each axis crossed with each normal, (3, n, 3). As a matrix product it is several times quicker."""
    return segments.normals @ np.tensordot(axes, _CROSS, 1)


def _variance(segments: Segments, axes: Floats) -> Floats:
    """Of the sine by which a segment's circle misses an axis. It grows with the way from the segment to the axis."""
    pointing = _BEND**2 + (2 * _END_SIGMA / segments.lengths) ** 2
    return pointing * (1 - (axes @ segments.middles.T) ** 2) + _END_SIGMA**2


def _agreement(residuals: Floats, variance: Floats) -> Floats:
    return np.maximum(1 - residuals**2 / (_REACH**2 * variance), 0) ** 2


def _weighted_residuals(segments: Segments, axes: Floats, slack: float) -> tuple[Floats, Floats]:
    """Both (3, n). A segment has weight only for the axis that it fits best."""
    residuals, variance = axes @ segments.normals.T, _variance(segments, axes)
    fit = _agreement(residuals, variance * slack**2)
    return residuals, fit * (fit == fit.max(0)) / variance


def _step(jacobian: Floats, residuals: Floats, weights: Floats) -> Floats:
    """The damped least-squares step, which leaves alone what no segment constrains."""
    weighted = jacobian.T * weights
    return -np.linalg.solve(weighted @ jacobian + np.eye(jacobian.shape[1]) / np.radians(3) ** 2, weighted @ residuals)


def _turned(axes: Floats, turn: Floats) -> Floats:
    return axes @ np.asarray(cv2.Rodrigues(turn)[0], float).T  # as `about`, in a fraction of its time
