"""Move, turn and resize each view until its walls lie on the others', then keep only the changes that are real.

A smooth error in an estimate looks in part like an error of its pose. So the simplest account that fits is taken: that
nothing is off, that only the estimates' sizes are, or that the poses are too.
"""

from dataclasses import dataclass, replace

import numpy as np

from panoplan.geometry.arrays import Flags, Floats
from panoplan.geometry.layout import cross
from panoplan.multiview.votes import MIN_SIGMA, WallVotes

RAYS, ROUNDS = 64, 12
INDEPENDENT = 12  # errors round the horizon of one view
LOOSE = np.array([0.4, 0.4, 0.1, 0.3])  # how far x and y (metres), the heading and the log of the size may well be off
MIN_NOISE, MAX_NOISE = 0.001, 0.04
ALL_OFF, ONE_OFF = 2.0, 16.0  # how many times the noise's variance shows that all the poses are off, or that one is
SIZE_OFF = 9.0  # the same for the size of all the estimates together
# How many times closer the walls must come, for new sizes to be kept, for new poses, and for one view's changes alone.
SIZES_BETTER, POSES_BETTER, ONE_BETTER = 1.5, 3.0, 3.0
AGREEING = 2.5  # uncertainties


@dataclass(frozen=True, eq=False)
class Comparison:
    """Of each view with the others."""

    step: Floats  # (views, 4) towards their walls: x, y, heading, and the log of the size
    variance: Floats  # (views, 4), that the noise leaves in those
    noise: float
    own_noise: Floats  # (views,): on the rays that fit best
    misfit: Floats  # (views,): the same on most of them, which four changes cannot make small by chance
    agreement: Floats  # (views,): the share of the rays that others can judge on which they bear the view out
    judged: Floats  # (views,): the share of its rays that others can judge
    walls: Floats  # (views, rays, 2): where they put the walls

    @property
    def sound(self) -> Flags:
        return self.agreement >= np.median(self.agreement) / 2


def align(votes: WallVotes) -> tuple[WallVotes, Comparison]:
    """The votes with their views moved, and how they compare where they fit best."""
    changes: Floats = np.zeros((len(votes.views), 4))
    given = found = _compare(votes, changes)
    for _ in range(ROUNDS):
        votes = replace(votes, noise=found.noise)
        changes = _centred(votes, changes + found.step, found.agreement)
        growth = _growth(votes, changes, found)
        spacing = np.pad(growth * _offsets(votes), ((0, 0), (0, 2)))
        found = _compare(_moved(votes, changes), changes - spacing)
        if (found.step**2 < found.variance / 50).mean() > 0.95:
            break
    alone = given.own_noise > ONE_BETTER * np.maximum(found.own_noise, given.noise)
    if given.noise < SIZES_BETTER * found.noise:
        kept = _real(votes, changes, 0, found) * alone[:, None]
        return _moved(replace(votes, noise=given.noise), kept), found
    kept = _real(votes, changes, growth, found)
    resized = kept * (0, 0, 0, 1) + (0 if votes.views.heights_known else spacing)
    held = _compare(_moved(votes, resized), resized)
    if np.median(held.misfit) > POSES_BETTER * np.median(found.misfit):
        return _moved(votes, kept), found
    alone = held.misfit > 2 * POSES_BETTER * np.maximum(found.misfit, np.median(held.misfit))
    return _moved(replace(votes, noise=held.noise), np.where(alone[:, None], kept, resized)), found


def _moved(votes: WallVotes, changes: Floats) -> WallVotes:
    views = votes.views
    views = replace(views, positions=views.positions + changes[:, :2], headings=views.headings + changes[:, 2])
    return replace(votes, views=views, ranges=votes.ranges * np.exp(changes[:, 3:]))


def _offsets(votes: WallVotes) -> Floats:
    return votes.views.positions - np.median(votes.views.positions, 0)


def _compare(votes: WallVotes, changes: Floats) -> Comparison:
    """One robust Gauss-Newton step of each view, with a pull back against the `changes` so far."""
    rays = votes.thinned(RAYS)
    walls, sight = votes.walls(rays, own_share=0), rays.views.points(rays.ranges) - rays.views.positions[:, None]
    normals, seen = walls.normals, np.abs(walls.normals).sum(2) > 0
    slant = (normals * sight).sum(2) / rays.ranges
    residuals = slant * (rays.ranges - walls.ranges)
    heights, nearer = rays.views.heights[:, None], np.minimum(rays.ranges, walls.ranges)
    leverage = (heights + nearer**2 / heights) * rays.roughness * np.maximum(slant, 0.5)  # from an angle to a miss
    own_noise = _quantile(np.abs(residuals) / leverage, seen, 0.3) / 0.385  # a normal deviation, if most rays are wrong
    noise = float(np.clip(np.median(own_noise[seen.any(1)]) if seen.any() else 0.01, MIN_NOISE, MAX_NOISE))

    sigmas = np.maximum(own_noise, noise)[:, None] * leverage + MIN_SIGMA * heights / 4
    weights = seen / sigmas**2 / (1 + (residuals / sigmas / 3) ** 2) ** 2 * INDEPENDENT / seen.shape[1]
    jacobian = np.dstack([normals, cross(sight, normals), (normals * sight).sum(2)])
    covariance = np.linalg.inv(np.einsum("vr,vri,vrj->vij", weights, jacobian, jacobian) + np.diag(LOOSE**-2))
    pull = np.einsum("vr,vri->vi", weights * residuals, jacobian) + changes / LOOSE**2
    others = np.maximum(walls.votes.mean(1, keepdims=True) - 1, 1)  # which move to meet it at the same time
    step = -np.einsum("vij,vj->vi", covariance, pull) * others / (others + 1)

    low, size, high = (_quantile(np.log(walls.ranges / rays.ranges), seen, share) for share in (0.25, 0.5, 0.75))
    resized = (np.abs(size) > np.maximum(2 * (high - low), 0.2)) & (seen.mean(1) > 0.5) & (others[:, 0] > 2)
    step[resized] = np.outer(size[resized], [0, 0, 0, 1])

    misfit = _quantile(np.abs(residuals) / leverage, seen, 0.7) + MIN_NOISE
    agrees = seen & (np.abs(residuals) < AGREEING * (noise * leverage + MIN_SIGMA * heights))
    agreement = agrees.sum(1) / np.maximum(seen.sum(1), 1)
    return Comparison(
        step,
        covariance.diagonal(0, 1, 2),
        noise,
        own_noise,
        misfit,
        agreement,
        seen.mean(1),
        rays.views.points(walls.ranges),
    )


def _quantile(values: Floats, counted: Flags, share: float) -> Floats:
    return np.quantile(values, share, axis=1, weights=counted + 1e-9, method="inverted_cdf")


def _centred(votes: WallVotes, changes: Floats, agreement: Floats) -> Floats:
    """Turned, moved and resized all together, so that the views as a whole stand and measure as they were given."""
    weights, given = agreement**2 + 1e-6, _offsets(votes) @ (1, 1j)
    turn, size = (_typical(changes[:, column], weights) for column in (2, 3))
    places = (given + changes[:, :2] @ (1, 1j)) * np.exp(-size - 1j * turn) - given
    shifts = np.column_stack([part - _typical(part, weights) for part in (places.real, places.imag)])
    return np.column_stack([shifts, changes[:, 2] - turn, changes[:, 3] - size])


def _typical(values: Floats, weights: Floats) -> float:
    """A mean that leaves out stray values."""
    residuals = np.abs(values - np.median(values))
    return float(np.average(values, weights=weights * (residuals <= 5 * np.median(residuals))))


def _growth(votes: WallVotes, changes: Floats, found: Comparison) -> float:
    """How much farther apart the estimates would have the cameras, if that is plain. It is the estimates' bias."""
    weights = found.sound / found.variance[:, :2].mean(1)
    given = _offsets(votes) - np.average(_offsets(votes), 0, weights)
    shifts = changes[:, :2] - np.average(changes[:, :2], 0, weights)
    lever = (weights @ given**2).sum() + 1e-9
    growth = float((weights @ (given * shifts)).sum() / lever)
    scatter = max((weights @ (shifts - growth * given) ** 2).sum() / max(2 * found.sound.sum() - 4, 1), 1)
    return growth if growth**2 > SIZE_OFF * scatter / lever and abs(growth) < 0.3 else 0.0


def _real(votes: WallVotes, changes: Floats, growth: float, found: Comparison) -> Floats:
    """The changes, shrunk by the share of them that noise explains."""
    given, sound = _offsets(votes), found.sound
    shifts = (changes[:, :2] - growth * given) / (1 + growth)
    changes = np.column_stack([shifts - [_typical(part, sound + 1e-6) for part in shifts.T], changes[:, 2:]])
    kept = np.zeros_like(changes)
    for part in (slice(0, 2), slice(2, 3), slice(3, 4)):
        squares, expected = (changes[:, part] ** 2).mean(1) + 1e-18, found.variance[:, part].mean(1)
        ratios = (squares / expected)[sound]
        spread = max(np.minimum(ratios, 6 * np.median(ratios)).mean() - ALL_OFF, 0) * expected[sound].mean()
        share = np.maximum(spread / (spread + expected), 1 - (ONE_OFF * expected / squares) ** 2)
        kept[:, part] = changes[:, part] * share[:, None]
    if votes.views.heights_known:
        kept[:, 3] -= np.log1p(growth)
    else:
        kept[:, :2] += growth * (given + kept[:, :2])
    return kept
