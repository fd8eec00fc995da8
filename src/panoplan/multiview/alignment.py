"""Move, turn and resize each view until its walls lie on the others', then keep only the changes that are real.

A smooth error in an estimate looks in part like an error of its pose. So the changes are compared with what the
estimates' own noise would cause, and poses that are no worse than that are left as they were given.
"""

from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import cross
from panoplan.multiview.survey import LEAST_DOUBT, Survey

RAYS, ROUNDS = 128, 8
INDEPENDENT = 12  # errors round the horizon of one view
LOOSE = np.array([0.4, 0.4, 0.1, 0.3])  # how far x and y (metres), the heading and the log of the size may well be off
LEAST_NOISE, MOST_NOISE = 0.001, 0.04
ALL_OFF, ONE_OFF = 2.0, 16.0  # how many times the noise's variance shows that all the poses are off, or that one is
SIZE_OFF = 6.0  # the same for the size of all the estimates together
AGREEING = 2.5  # doubts


@dataclass(frozen=True, eq=False)
class Alignment:
    survey: Survey  # moved
    changes: Floats  # (views, 4): x, y, heading, and the log of the size
    agreement: Floats  # (views,): the share of the rays that others can judge on which they bear the view out
    judged: Floats  # (views,): the share of its rays that others can judge


def align(survey: Survey) -> Alignment:
    changes = np.zeros((len(survey.views), 4))
    for _ in range(ROUNDS):
        step, variance, noise, agreement, judged = _step(moved(survey, changes), changes)
        survey = replace(survey, noise=noise)
        changes = _centred(survey, changes + step, agreement)
        if (step**2 < variance / 10).mean() > 0.95:
            break
    changes = _real(survey, changes, variance, agreement)
    return Alignment(moved(survey, changes), changes, agreement, judged)


def moved(survey: Survey, changes: Floats) -> Survey:
    views = survey.views
    views = replace(views, positions=views.positions + changes[:, :2], headings=views.headings + changes[:, 2])
    return replace(survey, views=views, ranges=survey.ranges * np.exp(changes[:, 3:]))


def _step(survey: Survey, changes: Floats) -> tuple[Floats, Floats, float, Floats, Floats]:
    """One robust Gauss-Newton step of each view towards the others' walls."""
    rays = survey.thinned(RAYS)
    walls, sight = survey.walls(rays, own_share=0), rays.views.points(rays.ranges) - rays.views.positions[:, None]
    normals, seen = walls.normals, walls.normals.any(2)
    slant = (normals * sight).sum(2) / rays.ranges
    misses = slant * (rays.ranges - walls.ranges)
    heights, nearer = rays.views.heights[:, None], np.minimum(rays.ranges, walls.ranges)
    leverage = (heights + nearer**2 / heights) * rays.roughness * np.maximum(slant, 0.5)  # from an angle to a miss
    angles = np.ma.masked_array(np.abs(misses) / leverage, ~seen)
    own_noise = 1.48 * np.ma.median(angles, axis=1).filled(MOST_NOISE)
    noise = float(np.clip(np.median(own_noise[seen.any(1)]) if seen.any() else 0.01, LEAST_NOISE, MOST_NOISE))

    doubts = np.maximum(own_noise, noise)[:, None] * leverage + LEAST_DOUBT * heights / 4
    weights = seen / (doubts**2 + misses**2 / 4) / (1 + (misses / doubts / 4) ** 2) * INDEPENDENT / seen.shape[1]
    response = np.dstack([normals, cross(sight, normals), (normals * sight).sum(2)])
    covariance = np.linalg.inv(np.einsum("vr,vri,vrj->vij", weights, response, response) + np.diag(LOOSE**-2))
    pull = np.einsum("vr,vri->vi", weights * misses, response) + changes / LOOSE**2
    others = np.maximum(walls.votes.mean(1, keepdims=True) - 1, 1)  # which move to meet it at the same time
    step = -np.einsum("vij,vj->vi", covariance, pull) * others / (others + 1)

    agrees = seen & (np.abs(misses) < AGREEING * (noise * leverage + LEAST_DOUBT * heights))
    return step, covariance.diagonal(0, 1, 2), noise, agrees.sum(1) / np.maximum(seen.sum(1), 1), seen.mean(1)


def _centred(survey: Survey, changes: Floats, agreement: Floats) -> Floats:
    """Turned, moved and resized all together, so that the views as a whole stand and measure as they were given."""
    weights, given = agreement**2 + 1e-6, survey.views.positions @ (1, 1j)
    turn, size = (_typical(changes[:, column], weights) for column in (2, 3))
    places = (given + changes[:, :2] @ (1, 1j)) * np.exp(-size - 1j * turn) - given
    shifts = np.column_stack([part - _typical(part, weights) for part in (places.real, places.imag)])
    return np.column_stack([shifts, changes[:, 2] - turn, changes[:, 3] - size])


def _typical(values: Floats, weights: Floats) -> float:
    """A mean that leaves out stray values."""
    misses = np.abs(values - np.median(values))
    return float(np.average(values, weights=weights * (misses <= 5 * np.median(misses))))


def _real(survey: Survey, changes: Floats, variance: Floats, agreement: Floats) -> Floats:
    """The changes, shrunk by the share of them that noise explains."""
    sound = agreement >= np.median(agreement) / 2
    given = survey.views.positions - survey.views.positions[sound].mean(0)
    weights = sound / variance[:, :2].mean(1)
    lever = (weights @ given**2).sum() + 1e-9
    growth = float(
        (weights @ (given * changes[:, :2])).sum() / lever
    )  # of the cameras' spacing, at the estimates' size
    shifts = changes[:, :2] - growth * given
    scatter = max((weights @ shifts**2).sum() / max(2 * sound.sum() - 4, 1), 1)
    if growth**2 > SIZE_OFF * scatter / lever and abs(growth) < 0.3:
        changes = np.column_stack([shifts / (1 + growth), changes[:, 2:]])
    else:
        growth = 0.0

    kept = np.zeros_like(changes)
    for part in (slice(0, 2), slice(2, 3), slice(3, 4)):
        found, expected = (changes[:, part] ** 2).mean(1) + 1e-18, variance[:, part].mean(1)
        ratios = (found / expected)[sound]
        spread = max(np.minimum(ratios, 6 * np.median(ratios)).mean() - ALL_OFF, 0) * expected[sound].mean()
        share = np.maximum(spread / (spread + expected), 1 - (ONE_OFF * expected / found) ** 2)
        kept[:, part] = changes[:, part] * share[:, None]
    if survey.views.heights_known:
        kept[:, 3] -= np.log1p(growth)
    else:
        kept[:, :2] += growth * (given + kept[:, :2])
    return kept
