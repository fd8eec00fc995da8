"""Give a saved room or plan more known lengths."""

from panoplan.api.measuring import Length, WallLengths, known_lengths
from panoplan.drawing.words import check_units
from panoplan.geometry.lengths import Units
from panoplan.plan.scaling import Scalable, rescaled


def rescale(
    subject: Scalable,
    *,
    camera_height: Length | None = None,
    ceiling_height: Length | None = None,
    wall: WallLengths | None = None,
    units: Units = "metres",
) -> Scalable:
    """A copy in which these lengths hold, as do its own unless they are of the same thing. No photo is opened."""
    known = known_lengths(camera_height, ceiling_height, wall, check_units(units))
    return rescaled(subject, known) if known else subject
