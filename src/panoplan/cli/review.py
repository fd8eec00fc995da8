"""`panoplan review`."""

import os
import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from panoplan.cli.loading import loading
from panoplan.cli.messages import counted, say
from panoplan.cli.options import DEFAULT_OUT
from panoplan.geometry.lengths import Units


def review(
    out: Annotated[Path, Argument(metavar="OUT", help="A folder of results or photos, or a new one.")] = DEFAULT_OUT,
    photos: Annotated[Path | None, Option(metavar="DIR", help="Where the photos are now, if they have moved.")] = None,
    units: Annotated[Units | None, Option(help="By default, those of the exports.", show_default=False)] = None,
    port: Annotated[int, Option(help="By default, the last one or any free one.", show_default=False)] = 0,
    browser: Annotated[bool, Option(help="Open the page, as well as printing its link.")] = True,
) -> None:
    """Make, check and correct plans and rooms in a browser. What you accept is a label for train."""
    with loading():
        from panoplan.review.server import Review

        served = Review(out, photos, port, units)
    with served:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        listing = served.folder.listing
        echo(served.url)
        if browser:
            served.open_browser()
        for note in listing.notes:
            say(f"note: {note}")
        if moved := sum(not os.path.isfile(photo) for photo in listing.photos):  # noqa: PTH113 (it never raises)
            cure = f"looking in {photos}" if photos else "give the folder that holds them, with --photos"
            say(f"{'note' if photos else 'warning'}: the photos of {counted(moved, 'room')} have moved: {cure}")
        _warn(served.exports.finish())
        plans = sum(bool(entry.rooms) for entry in listing.entries)
        counts = (plans, "plan"), (len(listing.entries) - plans, "room")
        held = " and ".join(counted(*each) for each in counts if each[0]) or f"{out}, which has no plan yet,"
        say(f"Serving {held} at the link above, which is private. Stop with Ctrl+C.")
        served.wait()
    _warn(served.problems)


def _warn(problems: list[str]) -> None:
    for problem in problems:
        say(f"warning: {problem}")
