"""From the uncertainty that a fit and a network state to that which holds on real photos."""

from panoplan.inference.confidence import floor_line_sigma
from panoplan.inference.estimate import Estimate
from panoplan.inference.walls import WallFit
from panoplan.plan.uncertainty import Uncertainty

# Set on rendered homes and two surveyed storeys. Real photos surprise the network more than the renders that taught it.
WALL_SIGMA_GAIN = 1.3
CEILING_SIGMA_GAIN = 2.2
SIZE_SIGMA_GAIN = 0.7  # from the floor line's uncertainty to the whole room's against the camera's height
MIN_SIZE_SIGMA = 0.015
UNEVEN_CEILING_GAIN = 1.5  # on that, where the ceiling line cannot back the floor line up
HEIGHT_SIGMA_GAIN = 1.2
MIN_HEIGHT_SIGMA = 0.04  # of an estimated camera height


def estimated_scale_sigma(estimate: Estimate) -> float:
    return max(HEIGHT_SIGMA_GAIN * estimate.camera_height_sigma, MIN_HEIGHT_SIGMA)


def size_sigma(fit: WallFit, estimate: Estimate) -> float:
    """Of the logarithm of the whole floor's size against the camera's height."""
    sigma = max(SIZE_SIGMA_GAIN * floor_line_sigma(estimate.boundary), MIN_SIZE_SIGMA)
    return sigma * (1 if fit.flat_ceiling else UNEVEN_CEILING_GAIN)


def calibrated(fit: WallFit, estimate: Estimate, unit: float = 1.0) -> Uncertainty:
    """`unit` is that of the fit's lengths, in metres by the estimated scale."""
    return Uncertainty(
        walls=tuple((WALL_SIGMA_GAIN * unit * fit.wall_sigma).tolist()),
        ceiling=float(CEILING_SIGMA_GAIN * unit * fit.ceiling_sigma),
        size=size_sigma(fit, estimate),
        scale=estimated_scale_sigma(estimate),
    )
