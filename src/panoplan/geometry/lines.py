"""Values that run round a panorama, one a column, on other columns or in a turned frame."""

import numpy as np

from panoplan.geometry.arrays import Floats, Ints
from panoplan.geometry.sphere import angles_of, column_longitudes, column_of, direction_of


def resampled(values: Floats, columns: int) -> Floats:
    """(kinds, any number) to (kinds, columns)."""
    given, target = column_longitudes(values.shape[1]), column_longitudes(columns)
    return np.array([np.interp(target, given, row, period=2 * np.pi) for row in values])


def turned_lines(latitudes: Floats, old_to_new: Floats, columns: int) -> Floats:
    """The same lines, (lines, columns), in the new frame. Each must go once round that frame's poles."""
    if np.allclose(old_to_new, np.eye(3), atol=1e-7):
        return resampled(latitudes, columns)
    turned = angles_of(direction_of(column_longitudes(latitudes.shape[1]), latitudes) @ old_to_new.T)
    return np.array(
        [np.interp(column_longitudes(columns), *line, period=2 * np.pi) for line in zip(*turned, strict=True)]
    )


def turned_columns(old_to_new: Floats, columns: int) -> Ints:
    """For each column of the new frame, the old one that holds its point on the horizon."""
    longitudes, _ = angles_of(direction_of(column_longitudes(columns), 0) @ old_to_new)
    return np.rint(column_of(longitudes, columns)).astype(int) % columns
