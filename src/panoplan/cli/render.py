"""`panoplan render`."""

from functools import partial
from typing import Annotated, Literal

from typer import Option

import panoplan
from panoplan.cli.messages import counted, progress, say
from panoplan.cli.options import Device, Out


def render(
    out: Out,
    rooms: Annotated[int, Option(help="How many rooms.")] = 10,
    views: Annotated[int, Option(help="How many photos of each.")] = 1,
    seed: Annotated[int, Option(help="The same seed gives the same rooms.")] = 0,
    width: Annotated[int, Option(help="In pixels; the default model trains at 672.")] = 1024,
    shape: Annotated[
        Literal["box", "L", "T", "U", "notched", "slanted"] | None,
        Option(case_sensitive=False, help="One shape of floor, not a mix."),
    ] = None,
    device: Device = "cpu",
) -> None:
    """Render furnished rooms with exact labels."""
    with progress() as show:
        report = partial(show, "Rendering")
        photos = panoplan.render_rooms(
            out, rooms=rooms, views=views, seed=seed, width=width, shape=shape, device=device, progress=report
        )
    say(f"Wrote {counted(len(photos), 'photo')} with labels to {out}")
