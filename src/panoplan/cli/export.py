"""`panoplan export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import panoplan
from panoplan.cli.messages import say, show
from panoplan.cli.options import (
    DEFAULT_OUT,
    CameraHeight,
    CeilingHeight,
    Date,
    Formats,
    Logo,
    Out,
    Style,
    Title,
    Units,
    Walls,
)


def export(
    file: Annotated[Path, Argument(metavar="FILE.json", show_default=False)],
    formats: Formats = None,
    out: Out = DEFAULT_OUT,
    photos: Annotated[Path | None, Option(metavar="DIR", help="Where the photos are, if they have moved.")] = None,
    camera_height: CameraHeight = None,
    ceiling_height: CeilingHeight = None,
    wall: Walls = None,
    units: Units = "metres",
    title: Title = "",
    logo: Logo = None,
    style: Style = None,
    date: Date = None,
) -> None:
    """Write a saved room or plan in other formats.

    With a known length it is rescaled, and its JSON is written too: over FILE.json, if OUT is that file's folder.
    """
    from panoplan.drawing.options import Options
    from panoplan.formats.exporting import check_formats
    from panoplan.results.exports import write_exports

    options = Options.of(units, title, logo, style, date)
    chosen, saved = check_formats(",".join(formats or [])), panoplan.load(file, photos)
    subject = panoplan.rescale(
        saved, camera_height=camera_height, ceiling_height=ceiling_height, wall=wall, units=units
    )
    if not chosen and subject is saved:
        raise panoplan.UsageError("say what to write, as in --format svg")
    done = write_exports(subject, file, out, chosen, options, changed=subject is not saved)
    for path in done.files:
        show(str(path))
    for warning in *(text for text in subject.warnings if text not in saved.warnings), *done.problems:
        say(f"warning: {warning}")
