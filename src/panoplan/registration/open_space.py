"""Join photos of one open space that stand too far apart for keypoints, by matching the walls that both show."""

from collections.abc import Iterator

import numpy as np

from panoplan.registration.meeting import Meeting
from panoplan.registration.planar import Motions
from panoplan.registration.portals import sectors
from panoplan.registration.proposals import MIN_EDGE, Frontier
from panoplan.registration.sweep import sweep
from panoplan.registration.verification import Outlook, Verified, promising, refined

# Rounded from a logistic fit on rendered homes.
BY_VOTES, EVEN_VOTES = 3.5, 15.0  # nats for each e-fold in the sweep's votes, and the votes at even odds


def open_space_edges(frontier: Frontier) -> list[tuple[Verified, float]]:
    """Each with its evidence, which is about the log of the odds that it is right, as a pose edge's is."""
    return [edge for meeting in frontier.meetings for edge in _edges(meeting)]


def _edges(meeting: Meeting) -> Iterator[tuple[Verified, float]]:
    first, second = meeting.ends
    for votes, way in sweep(second.elevation, first.elevation, first.room, same_room=True)[:1]:
        motion = meeting.between_parts(1, way * (second.height / first.height, 1))
        evidence = BY_VOTES * float(np.log(votes / EVEN_VOTES))
        if evidence > MIN_EDGE and (outlooks := promising(_sectors(meeting, motion))):
            motion = refined(motion, outlooks)
            yield Verified.of(motion, _sectors(meeting, motion)), evidence


def _sectors(meeting: Meeting, motion: Motions) -> list[Outlook]:
    return [
        Outlook(meeting, side, portal)
        for side, way in enumerate(meeting.between_photos(motion))
        for portal in sectors(meeting.ends[side].room, meeting.ends[1 - side].room, way)
    ]
