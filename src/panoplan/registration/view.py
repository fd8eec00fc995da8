"""One photo, from the moment that it is level to its place on the plan."""

from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import cached_property
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from panoplan.geometry.arrays import Flags, Floats, Ints, Pixels
from panoplan.geometry.boundary import Boundary
from panoplan.geometry.layout import Layout
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes
from panoplan.geometry.surfaces import Surface
from panoplan.inference.estimate import Estimate
from panoplan.inference.upright import ZENITH, LevelView
from panoplan.inference.walls import WallFit, fit_walls
from panoplan.photo.panorama import Panorama
from panoplan.photo.resample import rotate_panorama
from panoplan.plan.camera import Placement
from panoplan.registration.descriptors import Descriptors
from panoplan.registration.features import NO_FEATURES, Features, find_features
from panoplan.registration.landmarks import Landmarks

USUAL_HEIGHT = 1.5  # metres
COLUMNS = 1024  # at which the fitted walls are sampled
PICTURE_WIDTH, GLANCE_WIDTH = 512, 256
OFF_AXES = np.radians(8)


@dataclass(frozen=True, eq=False, kw_only=True)
class View(LevelView):
    """What it shows is in its level frame, with lengths in its camera's height. Only `pose` says where that is."""

    photo: Path
    pose: Pose  # of its level frame, over a floor at z = 0, in about metres. Until it is placed, above the origin
    placement: Placement = "loose"
    fitted: WallFit | None = None  # where `fit` is known already
    features: Features = NO_FEATURES
    picture: Pixels = field(default_factory=lambda: np.zeros((0, 0, 3), np.uint8))  # small, level, black where cropped
    descriptors: Descriptors = field(default_factory=Descriptors)
    compass: float | None = None  # of the photo's middle, in radians clockwise from north, by its tags
    taken: float | None = None  # in seconds, by the camera's clock
    landmarks: Landmarks = field(default_factory=Landmarks)  # about its lens

    @classmethod
    def of_lines(cls, photo: Path, photo_to_level: Floats, boundary: Boundary) -> Self:
        """With nothing known but a boundary, as in a published dataset. It cannot be matched."""
        estimate = Estimate(boundary, np.zeros((16, 1, len(Surface))), USUAL_HEIGHT, np.inf, ZENITH, 1.0)
        return cls(photo_to_level, estimate, False, photo=photo, pose=upright_at(0, 0, USUAL_HEIGHT))

    @cached_property
    def fit(self) -> WallFit:
        return self.fitted or fit_walls(self.estimate.boundary)

    @cached_property
    def glance(self) -> Pixels:
        return np.asarray(cv2.resize(self.picture, (GLANCE_WIDTH, GLANCE_WIDTH // 2), interpolation=cv2.INTER_AREA))

    @cached_property
    def wall_ranges(self) -> Floats:
        return self.fit.layout.cast(column_longitudes(COLUMNS))[0].astype(np.float32)

    @cached_property
    def doorways(self) -> Flags:
        """The columns in which another room may show."""
        surfaces = self.estimate.surfaces
        band = surfaces[len(surfaces) * 7 // 16 : len(surfaces) * 9 // 16]
        probability = band[..., [Surface.DOOR, Surface.OPENING]].sum(-1).max(0)
        return np.interp(column_longitudes(COLUMNS), column_longitudes(len(probability)), probability) > 0.25

    @property
    def on_axes(self) -> bool:
        """Whether its features' faces lie along straight edges, and so are exact."""
        return self.from_lines and not self.features.heading

    @property
    def rise(self) -> float:
        """Of the ceiling above the camera."""
        return self.fit.layout.ceiling_height - 1

    def reach(self, rays: Floats) -> Floats:
        """How many times each vector (..., 3) it is to the surface of the empty room."""
        x, y, z = rays[..., 0], rays[..., 1], rays[..., 2]
        inverse_range = np.sqrt(x * x + y * y) / self.wall_ranges[columns_of(rays)]
        return 1 / np.maximum(np.maximum(inverse_range, 1e-9), np.maximum(-z, z / self.rise))

    @property
    def place(self) -> Floats:
        return self.pose.position[:2]

    @property
    def height(self) -> float:
        return float(self.pose.position[2])

    @property
    def heading(self) -> float:
        return heading_of(self.pose.photo_to_world)

    @property
    def floor(self) -> Floats:
        """The corners of its fitted room, on the plan."""
        return self.on_plan(self.fit.layout.floor)

    def on_plan(self, points: Floats) -> Floats:
        return self.place + self.height * points @ about_z(self.heading)[:2, :2].T

    def seeing(self, floor: Floats, ceiling_height: float) -> Layout:
        """A room of the plan in its level frame, in camera heights."""
        return Layout(floor - self.place, self.height, ceiling_height).turned(-self.heading).scaled(1 / self.height)

    def moved(self, place: Floats, heading: float) -> Self:
        turned = about_z(heading - self.heading) @ self.pose.photo_to_world
        return replace(self, pose=Pose(np.array([*place, self.height]), turned))


def upright_at(x: float, y: float, height: float, heading: float = 0.0) -> Pose:
    return Pose(np.array([x, y, height], float), about_z(heading))


def columns_of(rays: Floats) -> Ints:
    """Of vectors (..., 2 or 3), as an index into a view's `wall_ranges` and `doorways`."""
    return ((np.arctan2(rays[..., 0], rays[..., 1]) / (2 * np.pi) + 0.5) * COLUMNS).astype(int) % COLUMNS


def view_of(photo: Path, panorama: Panorama, level: LevelView) -> View:
    """All that placing and fusing keep of a photo: about a megabyte."""
    fit = fit_walls(level.estimate.boundary)
    # Straight edges give the axes most exactly, but may be missing, or be those of tiles laid diagonally.
    heading = 0.0 if level.from_lines and abs(fit.heading) < OFF_AXES else fit.heading
    features = find_features(panorama.pixels, about_z(-heading) @ level.photo_to_level).turned(heading)
    shown = cv2.copyTo(np.maximum(panorama.pixels, 1), panorama.covered.view(np.uint8))
    estimate = replace(level.estimate, surfaces=level.estimate.surfaces.astype(np.float16), tokens=None)
    return View(
        **vars(replace(level, estimate=estimate)),
        photo=photo,
        pose=upright_at(0, 0, estimate.camera_height),
        fitted=fit,
        features=features,
        picture=rotate_panorama(np.asarray(shown), level.photo_to_level, PICTURE_WIDTH),
        descriptors=Descriptors.of(level.estimate.tokens),
        compass=panorama.compass,
        taken=panorama.taken.replace(tzinfo=UTC).timestamp() if panorama.taken else None,
    )
