"""`panoplan export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import panoplan
from panoplan.cli.messages import show
from panoplan.cli.options import DEFAULT_OUT, Formats, Out, Units


def export(
    file: Annotated[Path, Argument(metavar="FILE.json", show_default=False)],
    formats: Formats = None,
    out: Out = DEFAULT_OUT,
    photos: Annotated[Path | None, Option(metavar="DIR", help="Where the photos are, if they have moved.")] = None,
    units: Units = "metres",
) -> None:
    """Write a saved room or plan in other formats."""
    from panoplan.api.naming import name_for_export
    from panoplan.formats.exporting import check_formats, write_formats

    if not (chosen := check_formats(",".join(formats or []))):
        raise panoplan.UsageError("say what to write, as in --format svg")
    subject = panoplan.load(file, photos)
    for path in write_formats(subject, out, name_for_export(subject, file, out, chosen, units), chosen, units=units):
        show(str(path))
