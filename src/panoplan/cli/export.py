"""`panoplan export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import panoplan
from panoplan.cli.options import DEFAULT_OUT, Formats, Out


def export(
    file: Annotated[Path, Argument(metavar="FILE.json", show_default=False)],
    formats: Formats = None,
    out: Out = DEFAULT_OUT,
    photos: Annotated[Path | None, Option(metavar="DIR", help="Where the photo is now, if it has moved.")] = None,
) -> None:
    """Write a saved room in other formats."""
    from panoplan.api.naming import name_for_export
    from panoplan.api.room import check_formats, write_formats
    from panoplan.cli.tables import show

    if not (chosen := check_formats(",".join(formats or []))):
        raise panoplan.UsageError("say what to write, as in --format svg")
    room = panoplan.load(file, photos)
    for path in write_formats(room, out, name_for_export(room, file, out, chosen), chosen):
        show(str(path))
