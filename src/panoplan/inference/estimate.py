"""What a network says of one photo."""

from dataclasses import dataclass

from panoplan.geometry.arrays import Floats
from panoplan.geometry.boundary import Boundary


@dataclass(frozen=True, eq=False)
class Estimate:
    """All but `up` and `room` make sense only if the photo was level."""

    boundary: Boundary
    surfaces: Floats  # (rows, columns, len(Surface)): the chance of each, as if the room were empty
    camera_height: float  # metres
    camera_height_doubt: float  # standard deviation of its logarithm
    up: Floats  # in the photo's frame; near unit length where the network is sure
    room: float  # the chance that the photo shows a room
