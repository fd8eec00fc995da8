"""`panoplan fuse`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from panoplan.cli.messages import complain, counted, progress, say
from panoplan.cli.options import (
    DEFAULT_OUT,
    CameraHeight,
    Device,
    Effort,
    Formats,
    Model,
    Out,
    Scales,
    Shape,
    Units,
    Walls,
)


def fuse(
    inputs: Annotated[list[Path], Argument(metavar="FOLDER...", readable=False, show_default=False)],
    out: Out = DEFAULT_OUT,
    poses: Annotated[Path | None, Option(metavar="FILE", help="Where the photos were taken: TUM text or CSV.")] = None,
    camera_height: CameraHeight = None,
    ceiling_height: Annotated[str | None, Option(metavar="LENGTH", help="Of the largest room's ceiling.")] = None,
    wall: Walls = None,
    scales: Scales = None,
    shape: Shape = "auto",
    effort: Effort = 1,
    formats: Formats = None,
    units: Units = "metres",
    model: Model = None,
    device: Device = "cpu",
) -> None:
    """Make one floor plan from several 360° photos of one storey. No poses are needed.

    Writes OUT/plan.json, and besides it svg unless --format lists others. Take a photo in each doorway to join the
    rooms. A photo that cannot be placed with confidence is left out, with the reason.
    """
    from panoplan.api import fusing
    from panoplan.api.naming import write_plan
    from panoplan.cli.tables import print_plan
    from panoplan.formats.exporting import check_formats
    from panoplan.runtime.atomic import check_writable

    chosen = check_formats(",".join(formats or ["svg"]))
    check_writable(out)
    with progress() as show:
        plan = fusing.fuse(
            inputs,
            poses=poses,
            camera_height=camera_height,
            ceiling_height=ceiling_height,
            wall=wall,
            scales=scales,
            units=units,
            shape=shape,
            effort=effort,
            model=model,
            device=device,
            cache=out,
            progress=show,
        )
    files = write_plan(plan, out, chosen, units)
    print_plan(plan, units)
    for left in plan.unplaced:
        complain(f"{left.photo}: not placed: {left.reason}")
    for warning in (
        *plan.warnings,
        *(f"Room {n}: {text}" for n, room in enumerate(plan.rooms) for text in room.warnings),
    ):
        say(f"warning: {warning}")
    placed = sum(camera.placement != "loose" for camera in plan.cameras)
    say(f"Placed {placed} of {counted(placed + len(plan.unplaced), 'photo')}.")
    say(f"Wrote {', '.join(map(str, files[:4]))}" + f" and {len(files) - 4} more" * (len(files) > 4))
    raise Exit(1 if plan.unplaced else 0)
