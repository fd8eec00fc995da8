"""Where one photo may stand against another in the next room."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.registration.footprint import THICKNESS
from panoplan.registration.interior import Doorway
from panoplan.registration.meeting import Meeting
from panoplan.registration.planar import Motions, Points, motions_of
from panoplan.registration.sweep import sweep

Suggested: TypeAlias = tuple[Motions, Floats]  # between the two parts, and the rough nats that speak for each

BY_KEYPOINTS = 1.5  # rough nats, for each e-fold of support
ALONG, ACROSS = np.meshgrid(np.linspace(-1, 1, 7), [-1, 0, 1])  # the places about a door on a door that are tried
PLAY = 0.15  # metres by which two readings of a door may be out, either way
MAX_WIDER = 3.5  # the ratio of their widths: a leaf may pass for part of its doorway, and a wardrobe may hide half
SEEDS, MIN_SUPPORT = 16, 3.0  # matches that suggest a pose by themselves, and what that pose needs


def suggest(meeting: Meeting) -> Iterator[Suggested]:
    yield from _by_doors(meeting)
    for side in (0, 1):
        yield from _by_glimpses(meeting, side)


def swept(meeting: Meeting) -> Iterator[tuple[Doorway, float, Motions]]:
    """Where each exit may lead, by what shows through it. Only one exit's votes can be compared with each other."""
    for side, (viewer, other) in enumerate((meeting.ends, meeting.ends[::-1])):
        for doorway, through in viewer.beyond.items():
            for votes, way in sweep(through, other.elevation, other.room):
                yield doorway, votes, meeting.between_parts(side, way * (viewer.height / other.height, 1))


def _laid(centre: Points, normal: Points, onto: Points, outward: Points, scale: float) -> Motions:
    """The motions that put doors at some places, facing the other way."""
    turns = -scale * outward / normal
    return motions_of(turns, onto - turns * centre)


def _by_doors(meeting: Meeting) -> Iterator[Suggested]:
    """Each door on each door, and then moved a little to where the keypoints would have it."""
    viewer, other = meeting.ends
    scale, metre = viewer.height / other.height, 1 / other.height
    pairs = [
        (ours.centre, ours.normal, theirs.centre, theirs.normal, abs(scale * ours.width - theirs.width) / 2)
        for ours in viewer.exits
        for theirs in other.exits
        if abs(np.log(scale * ours.width / theirs.width)) < np.log(MAX_WIDER)
    ]
    if not pairs:
        return
    centres, normals, onto, outward, slack = np.array(pairs).T[..., None]
    aside = ALONG.ravel() * (slack.real + PLAY * metre)
    places = onto + outward * (metre * (THICKNESS + PLAY * ACROSS.ravel()) + 1j * aside)
    tried = meeting.between_parts(0, _laid(centres, normals, places, outward, scale))
    ways = zip(meeting.glimpses, meeting.between_photos(tried.reshape(-1, 2)), strict=True)
    nats = BY_KEYPOINTS * np.log1p(np.sum([each.agreement(way).sum(1) for each, way in ways], 0)).reshape(aside.shape)
    odds = np.exp(2 * nats - ACROSS.ravel() ** 2 - (np.maximum(np.abs(aside) - slack.real, 0) / PLAY / metre) ** 2)
    yield motions_of(tried[:, 0, 0], np.average(tried[..., 1], 1, odds)), np.average(nats, 1, odds)


def _by_glimpses(meeting: Meeting, side: int) -> Iterator[Suggested]:
    """By keypoints alone, since there may be a passage between the two rooms with no photo in it."""
    viewer, other, glimpses = meeting.ends[side], meeting.ends[1 - side], meeting.glimpses[side]
    if viewer.exits and len(tried := glimpses.motions(viewer.height / other.height, SEEDS)):
        support = glimpses.agreement(tried).sum(1)
        if support.max() > MIN_SUPPORT:
            best = [support.argmax()]
            yield meeting.between_parts(side, tried[best]), BY_KEYPOINTS * np.log1p(support[best])
