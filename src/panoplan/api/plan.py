"""The Plan that users hold."""

from dataclasses import dataclass
from pathlib import Path

from panoplan.api.exporting import export_to
from panoplan.drawing.words import Units
from panoplan.geometry.plan import FloorPlan
from panoplan.runtime.atomic import PathLike


@dataclass(frozen=True, eq=False)
class Plan(FloorPlan):
    """Measured rooms in one frame, in metres."""

    def export(self, path: PathLike, format: str | None = None, *, units: Units = "metres") -> Path:
        """Write one file, in the format that its suffix names unless `format` does.

        A format that describes one photo gives a folder instead, named as `path` is without its suffix.
        """
        return export_to(self, Path(path), format, units)

    def __repr__(self) -> str:
        counts = f"rooms={len(self.rooms)}, cameras={len(self.cameras)}, unplaced={len(self.unplaced)}"
        return f"Plan(area={self.area:.2f}, {counts}, scale_from={self.scale_from!r})"
