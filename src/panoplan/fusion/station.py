"""A photo in its place on the plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.pose import Pose, heading_of
from panoplan.geometry.rotation import about_z
from panoplan.inference.estimate import Estimate
from panoplan.inference.upright import LevelView
from panoplan.inference.walls import WallFit
from panoplan.multiview.views import Views
from panoplan.registration.landmarks import Landmarks


@dataclass(frozen=True, eq=False)
class Station:
    view: LevelView
    fit: WallFit  # of the estimate, in camera heights
    pose: Pose  # of its level frame, over a floor at z = 0
    landmarks: Landmarks = field(default_factory=Landmarks)  # about its lens, in camera heights

    @property
    def estimate(self) -> Estimate:
        return self.view.estimate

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

    def moved(self, place: Floats, heading: float) -> "Station":
        turned = about_z(heading - self.heading) @ self.pose.photo_to_world
        return replace(self, pose=Pose(np.array([*place, self.height]), turned))


def landmarks_of(stations: Sequence[Station]) -> Landmarks:
    """On the plan. One that several of them see is there several times."""
    marks = [each.landmarks.mapped(each.pose.photo_to_world * each.height, each.pose.position) for each in stations]
    return Landmarks(np.vstack([each.points for each in marks]), np.vstack([each.covariances for each in marks]))


def views_of(stations: Sequence[Station]) -> Views:
    lines = [station.estimate.boundary for station in stations]
    return Views(
        np.array([station.place for station in stations]),
        np.array([station.heading for station in stations]),
        np.array([station.height for station in stations]),
        np.array([line.latitudes for line in lines]),
        np.array([(line.ceiling_sigma, line.floor_sigma) for line in lines]),
        heights_known=True,
    )
