"""What the order of the photos and their compass tags say of a join, as far as the matched photos bear them out."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, i0

from panoplan.geometry.arrays import Floats
from panoplan.registration.parts import Part
from panoplan.registration.planar import Motions, of_pose
from panoplan.registration.view import View

ONE_VISIT = 15 * 60  # seconds
NEXT_DOOR = 0.55  # the share of neighbours that were taken one after the other, when the order means something
CONCENTRATION, ASTRAY = 6.0, 0.15  # of a compass indoors, which is good to about 25°, and the share that are far out
# Log-odds of trust, before any photos are matched. Tours are often exported with every photo facing one way.
BY_ORDER, BY_TAGS, BY_NO_TAGS = 0.0, 1.0, -4.0


class Habits:
    """Of whoever took the photos."""

    def __init__(self, views: Sequence[View], parts: Sequence[Part]) -> None:
        times = np.array([np.nan if view.taken is None else view.taken for view in views])
        ranks = np.argsort(np.argsort(times, kind="stable")) if np.isfinite(times).all() else np.arange(len(views))
        self._times = [times[list(part.poses)] for part in parts]
        self._ranks = [ranks[list(part.poses)] for part in parts]
        self._chance = min(2 / len(views), NEXT_DOOR)
        tagged = len({view.compass for view in views} - {None}) > 1
        by_order, by_compass, self._norths = BY_ORDER, BY_TAGS if tagged else BY_NO_TAGS, []
        for part, own in zip(parts, self._ranks, strict=True):
            turns, places = np.array([of_pose(pose) for pose in part.poses.values()]).T
            if len(own) > 1:
                nearest = np.argsort(np.abs(places[:, None] - places), 1)[:, 1]
                by_order += np.log(self._order_ratio(np.abs(own - own[nearest]) == 1, self._chance)).sum() / 2
            norths = turns / np.abs(turns) * [_north(views[name], tagged) for name in part.poses]
            norths = norths[norths != 0]
            by_compass += np.log(_compass_ratio(np.angle(norths[1:] / np.cumsum(norths)[:-1]))).sum()
            self._norths.append(norths.sum())
        self._trust_order, self._trust_compass = expit(by_order), expit(by_compass)

    def one_visit(self, first: int, second: int) -> bool:
        """Whether two parts' photos were taken within minutes. A clock that was never set gives them all one time."""
        waits = np.abs(self._times[first][:, None] - self._times[second])
        return bool(((waits > 0) & (waits < ONE_VISIT)).any())

    def nats(self, first: int, second: int, motions: Motions) -> Floats:
        """For motions from one part's frame to another's."""
        ours, theirs = self._ranks[first], self._ranks[second]
        follows = np.isin(ours - 1, theirs).any() or np.isin(ours + 1, theirs).any()
        chance = min(self._chance * len(ours) * len(theirs), NEXT_DOOR)
        nats = np.full(len(motions), np.log1p(self._trust_order * (self._order_ratio(np.array(follows), chance) - 1)))
        if self._norths[first] and self._norths[second]:
            ratios = _compass_ratio(np.angle(motions[:, 0] * self._norths[second] / self._norths[first]))
            nats += np.log1p(self._trust_compass * (ratios - 1))
        return nats

    @staticmethod
    def _order_ratio(follows: np.ndarray, chance: float) -> Floats:
        return np.where(follows, NEXT_DOOR / chance, (1 - NEXT_DOOR) / (1 - chance))


def _north(view: View, tagged: bool) -> complex:
    """In its level frame, or zero. With no tags, the middle of the picture stands in for north."""
    if tagged and view.compass is None:
        return 0
    compass = (view.compass or 0) * tagged
    x, y, _ = view.photo_to_level @ (-np.sin(compass), np.cos(compass), 0)
    return complex(x, y)


def _compass_ratio(residuals: Floats) -> Floats:
    return ASTRAY + (1 - ASTRAY) * np.exp(CONCENTRATION * np.cos(residuals)) / i0(CONCENTRATION)
