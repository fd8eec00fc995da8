"""Put proposals to the test of their portals, and move those that pass to where the matches would have them."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from panoplan.registration.meeting import Meeting
from panoplan.registration.planar import Motions, motions_of
from panoplan.registration.portals import Portal, portals
from panoplan.registration.proposals import Frontier, Proposals, distinct

FIRST_PORTALS, MAX_PORTALS = 2, 4  # from each part, that are matched at first and once a proposal has been moved
CHANCE_SUPPORT, PROMISING = 6.0, 12.0  # of a portal that shows another room than it should, and of one that may not
DECISIVE = 15.0, 40.0  # supports from the two sides, past which no other place is sought
BY_MATCHES = 12.0  # nats, for each e-fold in the matches that bear a place out
STEPS, SIDE = (0.2, 0.07), (11, 7)  # of each grid of places that is tried: metres, and places along it
DRIFT, FAR = 1.0, 0.7  # metres: the sigma of a proposal's error, and a long move


class Outlook(NamedTuple):
    """A portal, and whose it is."""

    meeting: Meeting
    side: int
    portal: Portal


class Verified(NamedTuple):
    motion: Motions
    supports: list[float]  # of the best portal from each part

    @classmethod
    def of(cls, motion: Motions, outlooks: Sequence[Outlook]) -> Self:
        return cls(motion, [max((o.portal.support for o in outlooks if o.side == side), default=0) for side in (0, 1)])


def verify(frontier: Frontier, motions: Sequence[Motions], swept: bool = False) -> list[Verified]:
    """One that was `swept` has nothing but its pictures to go by, so it is dropped unless they are promising."""
    starts = zip(motions, _outlooks(frontier, np.array(motions), FIRST_PORTALS), strict=True)
    found = (Verified.of(*_settled(frontier, *start)) for start in starts)
    return [each for each in found if not swept or max(each.supports) > PROMISING]


def is_decisive(frontier: Frontier, verified: Sequence[Verified]) -> bool:
    """Whether each of the two parts shows the other at one of these places, where their walls allow it."""
    seen = [each.motion for each in verified if (np.sort(each.supports) > DECISIVE).all()]
    return bool(seen and (frontier.contact_nats(np.array(seen)) > 0).any())


def proposals_of(frontier: Frontier, verified: Sequence[Verified]) -> Proposals:
    """Those that ended in one place become one."""
    ranked = sorted(verified, key=lambda each: -sum(each.supports))
    motions, supports = (np.reshape([each[part] for each in ranked], (-1, 2)) for part in (0, 1))
    kept = distinct(motions, frontier.first, frontier.second, STEPS[0])
    return frontier.proposals_at(motions[kept].astype(complex), supports[kept])


def _settled(frontier: Frontier, motion: Motions, outlooks: list[Outlook]) -> tuple[Motions, list[Outlook]]:
    """One that has moved far was matched from a poor viewpoint, and is moved again."""
    for _ in range(2):
        if not (likely := promising(outlooks)):
            break
        before, motion = motion, refined(motion, likely, frontier)
        (outlooks,) = _outlooks(frontier, motion[None], MAX_PORTALS)
        if abs(motion[1] - before[1]) < FAR:
            break
    return motion, outlooks


def promising(outlooks: list[Outlook]) -> list[Outlook]:
    return [each for each in outlooks if each.portal.support > PROMISING]


def _outlooks(frontier: Frontier, motions: Motions, count: int) -> list[list[Outlook]]:
    """For each motion, the widest so many from each part."""
    chosen: list[list[Outlook]] = [[] for _ in motions]
    for side in (0, 1):
        found: list[list[Outlook]] = [[] for _ in motions]
        for meeting in frontier.meetings:
            viewer, other = meeting.ends[side], meeting.ends[1 - side]
            for index, portal in portals(viewer.room, other.room, meeting.between_photos(motions)[side]):
                found[index].append(Outlook(meeting, side, portal))
        for outlooks, more in zip(chosen, found, strict=True):
            outlooks += sorted(more, key=lambda each: -len(each.portal.run))[:count]
    return chosen


def refined(proposed: Motions, outlooks: list[Outlook], frontier: Frontier | None = None) -> Motions:
    """The matches fix a place well across the line of sight, and the walls of a `frontier` help along it."""
    shift = proposed[1]
    for step, side in zip(STEPS, SIDE, strict=True):
        ticks = step * (np.arange(side) - side // 2)
        tried = motions_of(proposed[0], shift + np.add.outer(ticks, 1j * ticks).ravel())
        matches = sum(portal.agreement(meeting.between_photos(tried)[end]) for meeting, end, portal in outlooks)
        nats = BY_MATCHES * np.log(matches + CHANCE_SUPPORT) - 0.5 * np.abs((tried[:, 1] - proposed[1]) / DRIFT) ** 2
        best = np.argsort(-nats)[: 2 * side]
        nats = nats[best] + (frontier.contact_nats(tried[best]) if frontier else 0)
        near = np.abs(tried[best, 1] - tried[best[nats.argmax()], 1]) < 1.5 * STEPS[0]
        shift = np.average(tried[best, 1], weights=np.exp(nats - nats.max()) * near)
    return np.array([proposed[0], shift])
