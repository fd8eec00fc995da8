"""What every multi-view dataset is read as: groups of photos that were taken in one place."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from panoplan.formats.datasets.examples import Problem, SplitName
from panoplan.formats.mvl import COLUMNS, read_phi_coords
from panoplan.formats.poses import Poses
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.geometry.lines import resampled
from panoplan.geometry.pose import Pose

MAX_FRAMES = 2000  # of one scene


@dataclass(frozen=True, eq=False, slots=True)
class Frame:
    name: str  # unique in its dataset, and a relative path with no suffix
    photo: Path
    pose: Pose | None = None
    camera_height: float | None = None
    room: str = ""  # empty where the photos have not been sorted into rooms
    truth: Path | Layout | None = None

    def true_lines(self) -> Floats | None:
        """The latitudes (2, COLUMNS) of what it truly shows, in the photo's frame."""
        if isinstance(self.truth, Layout):
            return self.truth.boundary(COLUMNS).latitudes
        return None if self.truth is None else resampled(read_phi_coords(self.truth), COLUMNS)


@dataclass(frozen=True, eq=False)
class Scene:
    """The poses of its frames are in one world."""

    name: str
    frames: tuple[Frame, ...]
    split: SplitName | None = None
    published: bool = False  # its world has z up, its heights are in the poses' unit, and its photos are whole spheres
    ceiling_height: float | None = None  # in camera heights, where the dataset gives it
    poses: Poses | None = None  # the file that they came from, whose rows may be paired with the photos in other ways


@dataclass(frozen=True)
class Scenes:
    format: str
    scenes: tuple[Scene, ...] = field(repr=False)
    problems: tuple[Problem, ...] = ()
    passed_over: Mapping[str, int] = field(default_factory=dict)
