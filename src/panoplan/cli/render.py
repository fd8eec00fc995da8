"""`panoplan render`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from panoplan.cli.messages import counted, progress, say
from panoplan.cli.options import Device, Out
from panoplan.errors import UsageError

ROOMS = 10


def render(
    out: Out,
    rooms: Annotated[int | None, Option(help=f"How many single rooms; {ROOMS} unless given.")] = None,
    homes: Annotated[int | None, Option(help="How many whole homes, in place of single rooms.")] = None,
    views: Annotated[int, Option(help="How many photos of each room.")] = 1,
    seed: Annotated[int, Option(help="The same seed gives the same rooms.")] = 0,
    width: Annotated[int, Option(help="In pixels; the default model trains at 672.")] = 1024,
    shape: Annotated[
        Literal["box", "L", "T", "U", "notched", "slanted", "partitioned", "winged"] | None,
        Option(case_sensitive=False, help="One shape of floor, not a mix."),
    ] = None,
    style: Annotated[
        Literal["home", "workshop"], Option(case_sensitive=False, help="The default model has never seen a workshop.")
    ] = "home",
    one_height: Annotated[bool, Option("--one-height", help="One tripod height for a room or a home.")] = False,
    doorways: Annotated[bool, Option("--doorways", help="A photo in each open doorway of a home, too.")] = False,
    listing: Annotated[bool, Option("--listing", help="Shoot homes as for a listing: a photo or two a room.")] = False,
    storeys: Annotated[int, Option(help="How many storeys each home has.")] = 1,
    furniture: Annotated[
        Path | None, Option(metavar="FOLDER", help="Use real models from Sweet Home 3D's libraries in this folder.")
    ] = None,
    maps: Annotated[bool, Option("--maps", help="Write each pixel's category and depth, too.")] = False,
    test_rooms: Annotated[int, Option(help="How many of the last rooms go into the MVL testing list.")] = 0,
    device: Device = "cpu",
) -> None:
    """Render furnished rooms or whole homes, with exact labels."""
    if homes is None and (doorways or listing or storeys != 1):
        raise UsageError("--doorways, --listing and --storeys are for homes: add --homes N")
    if homes is not None and (rooms is not None or shape or style != "home" or test_rooms):
        raise UsageError("--rooms, --shape, --style and --test-rooms are for single rooms: leave them out with --homes")
    from panoplan.api.rendering import render_homes, render_rooms

    shared: dict[str, Any] = {"views": views, "seed": seed, "width": width, "one_height": one_height, "device": device}
    shared |= {"furniture": furniture, "maps": maps}
    with progress() as show:
        shared["progress"] = partial(show, "Rendering")
        if homes is None:
            count = ROOMS if rooms is None else rooms
            photos = render_rooms(out, rooms=count, shape=shape, style=style, test_rooms=test_rooms, **shared)
            written = counted(len(photos), "photo")
        else:
            folders = render_homes(out, homes=homes, doorways=doorways, listing=listing, storeys=storeys, **shared)
            written = counted(len(folders), "home")
    say(f"Wrote {written} with labels to {out}")
