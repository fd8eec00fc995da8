"""Where else a room could as well end."""

from dataclasses import replace

import shapely

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary
from panoplan.inference.walls.evidence import weigh
from panoplan.inference.walls.fit import WallFit, fit_evidence

TRUST = 0.3  # in the lines, as a share of the usual. A wing that this loses is there about every other time
MIN_DIFFERENCE = 0.1  # as a share of the floor
SLIVER = 0.15  # as a share of the floor's size


def plainer_floor(boundary: Boundary, fit: WallFit) -> Floats | None:
    """The floor that less trust in the lines would give, if it is plainly another."""
    if len(fit.seen) <= 4:
        return None
    evidence = weigh(boundary)
    floor = fit_evidence(replace(evidence, weight=TRUST * evidence.weight)).layout.floor
    return floor if ends_elsewhere(fit.layout.floor, floor) else None


def ends_elsewhere(floor: Floats, other: Floats) -> bool:
    """Whether one has a large piece that the other lacks, and not just walls that are a little farther out."""
    one = shapely.Polygon(floor)
    margin = SLIVER * one.area**0.5 / 2
    cores = shapely.get_parts((one ^ shapely.Polygon(other).buffer(0)).buffer(-margin, quad_segs=1))
    return bool((shapely.area(shapely.buffer(cores, margin, quad_segs=1)) > MIN_DIFFERENCE * one.area).any())
