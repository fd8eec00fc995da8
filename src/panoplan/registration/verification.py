"""Put proposals to the test of their portals, and move those that pass to where the matches would have them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from panoplan.registration.meeting import Meeting
from panoplan.registration.planar import Motions, motions_of
from panoplan.registration.portals import Portal, portals
from panoplan.registration.proposals import Frontier, Proposals, distinct
from panoplan.registration.weights import fitted_weights

FIRST_PORTALS, MAX_PORTALS = 2, 4  # from each part, that are matched at first and once a proposal has been moved
CHANCE_SUPPORT, PROMISING = 6.0, 12.0  # of a portal that shows another room than it should, and of one that may not
DECISIVE = 15.0, 40.0  # supports from the two sides, past which no other place is sought
BY_MATCHES = 12.0  # nats, for each e-fold in the matches that bear a place out
STEPS, SIDE = (0.2, 0.07), (11, 7)  # of each grid of places that is tried: metres, and places along it
DRIFT, FAR = 1.0, 0.7  # metres: the sigma of a proposal's error, and a long move


class Verified(NamedTuple):
    motion: Motions
    supports: list[float]  # of the best portal from each part


class _Opening(NamedTuple):
    meeting: Meeting
    side: int
    portal: Portal


def verify(frontier: Frontier, motions: Sequence[Motions], swept: bool = False) -> list[Verified]:
    """One that was `swept` has nothing but its pictures to go by, so it is dropped unless they are promising."""
    found = []
    for start in zip(motions, _openings(frontier, np.array(motions), FIRST_PORTALS), strict=True):
        motion, openings = _settled(frontier, *start)
        supports = [max((each.portal.support for each in openings if each.side == side), default=0) for side in (0, 1)]
        found += [Verified(motion, supports)] * (not swept or max(supports) > PROMISING)
    return found


def is_decisive(frontier: Frontier, verified: Sequence[Verified]) -> bool:
    """Whether each of the two parts shows the other at one of these places, where their walls allow it."""
    seen = [each.motion for each in verified if (np.sort(each.supports) > DECISIVE).all()]
    return bool(seen and (frontier.contact(np.array(seen)) @ fitted_weights().contact > 0).any())


def proposals_of(frontier: Frontier, verified: Sequence[Verified]) -> Proposals:
    """Those that ended in one place become one."""
    ranked = sorted(verified, key=lambda each: -sum(each.supports))
    motions, supports = (np.reshape([each[part] for each in ranked], (-1, 2)) for part in (0, 1))
    kept = distinct(motions, frontier.first, frontier.second, STEPS[0])
    return frontier.proposals_at(motions[kept].astype(complex), supports[kept])


def _settled(frontier: Frontier, motion: Motions, openings: list[_Opening]) -> tuple[Motions, list[_Opening]]:
    """One that has moved far was matched from a poor viewpoint, and is moved again."""
    for _ in range(2):
        if not (promising := _promising(openings)):
            break
        before, motion = motion, _refined(frontier, motion, promising)
        (openings,) = _openings(frontier, motion[None], MAX_PORTALS)
        if abs(motion[1] - before[1]) < FAR:
            break
    return motion, openings


def _promising(openings: list[_Opening]) -> list[_Opening]:
    return [each for each in openings if each.portal.support > PROMISING]


def _openings(frontier: Frontier, motions: Motions, count: int) -> list[list[_Opening]]:
    """For each motion, the widest so many from each part."""
    chosen: list[list[_Opening]] = [[] for _ in motions]
    for side in (0, 1):
        found: list[list[_Opening]] = [[] for _ in motions]
        for meeting in frontier.meetings:
            rooms, ways = (meeting.ends[end].room for end in (side, 1 - side)), meeting.between_photos(motions)[side]
            for index, portal in portals(next(rooms), next(rooms), ways):
                found[index].append(_Opening(meeting, side, portal))
        for openings, more in zip(chosen, found, strict=True):
            openings += sorted(more, key=lambda each: -len(each.portal.run))[:count]
    return chosen


def _refined(frontier: Frontier, proposed: Motions, openings: list[_Opening]) -> Motions:
    """The matches fix a place well across the line of sight, and the walls along it."""
    shift = proposed[1]
    for step, side in zip(STEPS, SIDE, strict=True):
        ticks = step * (np.arange(side) - side // 2)
        tried = motions_of(proposed[0], shift + np.add.outer(ticks, 1j * ticks).ravel())
        matches = sum(portal.agreement(meeting.between_photos(tried)[end]) for meeting, end, portal in openings)
        nats = BY_MATCHES * np.log(matches + CHANCE_SUPPORT) - 0.5 * np.abs((tried[:, 1] - proposed[1]) / DRIFT) ** 2
        best = np.argsort(-nats)[: 2 * side]
        nats = nats[best] + frontier.contact(tried[best]) @ fitted_weights().contact
        near = np.abs(tried[best, 1] - tried[best[nats.argmax()], 1]) < 1.5 * STEPS[0]
        shift = np.average(tried[best, 1], weights=np.exp(nats - nats.max()) * near)
    return np.array([proposed[0], shift])
