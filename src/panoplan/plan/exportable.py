"""The one way from a room or plan to a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from panoplan.geometry.lengths import Units
from panoplan.runtime.atomic import PathLike

if TYPE_CHECKING:
    from panoplan.plan.plan import Subject


class Exportable:
    def export(
        self,
        path: PathLike,
        format: str | None = None,
        *,
        units: Units = "metres",
        title: str = "",
        logo: PathLike | None = None,
        style: Literal["listing", "survey"] | None = None,
        date: str | None = None,
    ) -> Path:
        """Write one file, in the format that its suffix names unless `format` does.

        For a plan, a format that describes one photo gives a folder instead, named as `path` is without its suffix.
        """
        from panoplan.formats.exporting import Options, export_to

        return export_to(cast("Subject", self), Path(path), format, Options.of(units, title, logo, style, date))
