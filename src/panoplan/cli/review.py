"""`panoplan review`."""

import os
import signal
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from panoplan.cli.loading import loading
from panoplan.cli.messages import counted, say
from panoplan.cli.options import Units


def review(
    out: Annotated[Path, Argument(metavar="OUT", help="A folder that measure wrote to.", show_default=False)],
    photos: Annotated[Path | None, Option(metavar="DIR", help="Where the photos are now, if they have moved.")] = None,
    units: Units = "metres",
    port: Annotated[int, Option(help="By default, any free one.", show_default=False)] = 0,
    browser: Annotated[bool, Option(help="Open the page, as well as printing its link.")] = True,
) -> None:
    """Check and correct rooms in a browser. Accepted rooms are labels for train."""
    with loading():
        from panoplan.review.server import Review

        served = Review(out, photos, port, units)
    with served:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        listing = served.results.listing
        echo(served.url)
        if browser:
            served.open_browser()
        for note in listing.notes:
            say(f"note: {note}")
        if moved := sum(not os.path.isfile(photo) for photo in listing.photos):  # noqa: PTH113 (it never raises)
            cure = f"looking in {photos}" if photos else "give the folder that holds them, with --photos"
            say(f"{'note' if photos else 'warning'}: the photos of {counted(moved, 'room')} have moved: {cure}")
        for id in served.results.with_exports_behind():
            for problem in served.exports.problems_of(id):
                say(f"warning: {problem}")
        say(f"Serving {counted(len(listing.entries), 'room')} at the link above, which is private. Stop with Ctrl+C.")
        served.wait()
