"""Fill in a room that has its walls and openings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from panoplan.formats.recogniser import CeilingForm, Shell, Thing
from panoplan.inference.contents.ceilings import fit_roof
from panoplan.inference.contents.doors import with_door_details
from panoplan.inference.contents.fixtures import find_fixtures
from panoplan.inference.contents.kinds import kind_of, uses_of
from panoplan.inference.contents.sight import Sight
from panoplan.plan.notice import Notice, without
from panoplan.plan.room import Room

# A plain white ceiling in a real photo often looks a little sloped, so a slope must be all but sure, or steep.
SURELY_SLOPED, LIKELY_SLOPED, STEEP = 0.95, 0.6, 0.27
MIN_UNEVEN, MIN_BEAMS = 0.55, 0.35  # a probability, and a share of the ceiling

SLOPED_CEILING = Notice(
    "The ceiling slopes. Its planes are rough: check its height before you rely on the volume or the headroom.",
    "sloped_ceiling",
)
STEPPED_CEILING = Notice(
    "The ceiling has beams or more than one level, which the volume and the ceiling's area leave out.",
    "stepped_ceiling",
)


def with_contents(room: Room, sights: Sequence[Sight]) -> Room:
    """With its kind and uses, its fixtures, the details of its doors, and the planes of its ceiling."""
    if not sights:
        return room
    if not (inside := [sight for sight in sights if sight.is_inside]):
        return replace(room, kind=kind_of(room.layout, sights))
    layout = replace(room.layout, openings=with_door_details(room.layout, inside))
    kind = kind_of(layout, inside)
    if kind == "hall":  # doors seldom swing into one, and the leaves that line it pass for theirs
        openings = (
            replace(each, hinge=None, swing=None) if each.swing == "in" and each.leads_to == "room" else each
            for each in layout.openings
        )
        layout = replace(layout, openings=tuple(openings))
    fixtures = find_fixtures(layout, kind, inside)
    room = replace(room, layout=layout, kind=kind, fixtures=fixtures, uses=uses_of(layout, kind, fixtures, inside))
    return room if kind == "outdoors" else _with_ceiling(room, inside)


def _with_ceiling(room: Room, sights: Sequence[Sight]) -> Room:
    form = np.mean([sight.recognition.ceiling for sight in sights], 0)
    gradient, beams = np.mean([_gradient_and_beams(sight) for sight in sights], 0)
    if form[CeilingForm.SLOPED] > (LIKELY_SLOPED if gradient > STEEP else SURELY_SLOPED) and (
        facets := fit_roof(room.layout, sights)
    ):
        warnings = *without(room.warnings, "uneven_ceiling"), SLOPED_CEILING
        return replace(room, facets=facets, flat_ceiling=False, warnings=warnings)
    if room.flat_ceiling and (form[CeilingForm.UNEVEN] > MIN_UNEVEN or beams > MIN_BEAMS):
        return replace(room, flat_ceiling=False, warnings=(*room.warnings, STEPPED_CEILING))
    return room


def _gradient_and_beams(sight: Sight) -> tuple[float, float]:
    """The mean gradient of what looks sloped, and the share of the ceiling that beams take."""
    shell = sight.recognition.shell[:, ::2]
    slope, flat = (shell[..., part] * sight.solid_angles for part in (Shell.SLOPE, Shell.CEILING))
    gradient = (np.linalg.norm(sight.uphill(), axis=-1) * slope).sum() / (slope.sum() + 1e-6)
    return gradient, (sight.things[Thing.BEAM] * sight.solid_angles).sum() / ((slope + flat).sum() + 1e-6)
