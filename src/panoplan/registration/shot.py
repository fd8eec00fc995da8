"""All that placing and fusing keep of one photo: about half a megabyte."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints, Pixels
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import bearing_of, column_longitudes
from panoplan.geometry.surfaces import Surface
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import WallFit, fit_walls
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.registration.features import Features, find_features

COLUMNS = 1024  # at which the fitted walls are sampled
GLANCE_WIDTH = 256
OFF_AXES = np.radians(8)
DOOR_WIDTHS = 0.3, 1.3  # camera heights


@dataclass(frozen=True, eq=False)
class Shot:
    """In the photo's level frame, with lengths in its camera's height."""

    view: LevelView
    fit: WallFit
    features: Features
    glance: Pixels  # the level panorama, small; black where a cropped photo has no pixels

    @cached_property
    def wall_ranges(self) -> Floats:
        return self.fit.layout.cast(column_longitudes(COLUMNS))[0].astype(np.float32)

    @cached_property
    def doorways(self) -> Flags:
        """The columns in which another room may show."""
        surfaces = self.view.estimate.surfaces
        band = surfaces[len(surfaces) * 7 // 16 : len(surfaces) * 9 // 16]
        probability = band[..., [Surface.DOOR, Surface.OPENING]].sum(-1).max(0)
        return np.interp(column_longitudes(COLUMNS), column_longitudes(len(probability)), probability) > 0.25

    @cached_property
    def doors(self) -> Floats:
        """The middles (n, 2) of the doorways that are about as wide as a door."""
        columns = np.roll(np.arange(COLUMNS), -self.doorways.argmin())
        starts, stops = np.flatnonzero(np.diff(np.r_[0, self.doorways[columns], 0])).reshape(-1, 2).T
        jambs = (bearing_of(column_longitudes(COLUMNS)) * self.wall_ranges[:, None])[columns[[starts, stops - 1]]]
        widths = np.linalg.norm(jambs[0] - jambs[1], axis=1)
        return jambs.mean(0)[(widths > DOOR_WIDTHS[0]) & (widths < DOOR_WIDTHS[1])]

    @property
    def on_axes(self) -> bool:
        """Whether its features' faces lie along straight edges, and so are exact."""
        return self.view.from_lines and not self.features.heading

    @property
    def rise(self) -> float:
        """Of the ceiling above the camera."""
        return self.fit.layout.ceiling_height - 1

    def reach(self, rays: Floats) -> Floats:
        """How many times each vector (..., 3) it is to the surface of the empty room."""
        x, y, z = np.moveaxis(rays, -1, 0)
        inverse_range = np.sqrt(x * x + y * y) / self.wall_ranges[columns_of(rays)]
        return 1 / np.maximum(np.maximum(inverse_range, 1e-9), np.maximum(-z, z / self.rise))


def columns_of(rays: Floats) -> Ints:
    """Of vectors (..., 2 or 3), as an index into a shot's `wall_ranges` and `doorways`."""
    return ((np.arctan2(rays[..., 0], rays[..., 1]) / (2 * np.pi) + 0.5) * COLUMNS).astype(int) % COLUMNS


def shot_of(panorama: Panorama, view: LevelView) -> Shot:
    """`view` is the panorama's, from `view_level`."""
    fit = fit_walls(view.estimate.boundary)
    # Straight edges give the axes most exactly, but may be missing, or be those of tiles laid diagonally.
    heading = 0.0 if view.from_lines and abs(fit.heading) < OFF_AXES else fit.heading
    features = find_features(panorama.pixels, about_z(-heading) @ view.photo_to_level).turned(heading)
    _ = features.twins  # now, while each core has a photo of its own
    shown = cv2.copyTo(np.maximum(panorama.pixels, 1), panorama.covered.view(np.uint8))
    glance = rotate_panorama(np.asarray(shown), view.photo_to_level, GLANCE_WIDTH)
    estimate = replace(view.estimate, surfaces=view.estimate.surfaces.astype(np.float16))
    return Shot(replace(view, estimate=estimate), fit, features, glance)
