"""`panoplan measure`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

import panoplan
from panoplan.cli.loading import loading
from panoplan.cli.messages import complain, counted, progress, say, say_passed_over
from panoplan.cli.options import (
    DEFAULT_OUT,
    CameraHeight,
    CeilingHeight,
    Date,
    Device,
    Effort,
    Formats,
    Logo,
    Model,
    Out,
    Scales,
    Shape,
    Style,
    Title,
    Units,
    Walls,
)

if TYPE_CHECKING:
    from panoplan import Batch


def measure(
    inputs: Annotated[list[Path], Argument(metavar="PHOTO_OR_FOLDER...", readable=False, show_default=False)],
    out: Out = DEFAULT_OUT,
    camera_height: CameraHeight = None,
    ceiling_height: CeilingHeight = None,
    wall: Walls = None,
    scales: Scales = None,
    shape: Shape = "auto",
    effort: Effort = 1,
    formats: Formats = None,
    units: Units = "metres",
    title: Title = "",
    logo: Logo = None,
    style: Style = None,
    date: Date = None,
    model: Model = None,
    device: Device = "cpu",
) -> None:
    """Measure the room in each 360° photo.

    Writes OUT/<stem>.json for each, and besides it svg and jpg unless --format lists others. A known length gives
    the scale, in --units unless it carries a unit (160cm, 8ft). With none, the scale is estimated from the picture.
    Run it again to resume: finished photos are skipped, and corrected rooms are kept.
    """
    with loading():
        batch = panoplan.measure_all(
            inputs,
            out,
            camera_height=camera_height,
            ceiling_height=ceiling_height,
            wall=wall,
            scales=scales,
            shape=shape,
            effort=effort,
            formats=",".join(formats or ["svg", "jpg"]),
            units=units,
            title=title,
            logo=logo,
            style=style,
            date=date,
            model=model,
            device=device,
        )
    raise Exit(run_batch(batch))


def run_batch(batch: "Batch") -> int:
    """Gives the exit status."""
    from panoplan.cli.tables import BatchTable, print_room
    from panoplan.runtime.threads import rank_and_size

    say_passed_over(batch.passed_over)
    if not batch:
        raise panoplan.PhotoError("no photos found: panoplan reads JPEG, PNG, TIFF, WebP and AVIF")
    if unused := batch.unused_scales:
        say(f"warning: no photo fits {counted(len(unused), 'row')} of the scales: {', '.join(unused[:5])}")

    batch = batch.share(*rank_and_size())
    table, written = BatchTable([str(photo.name) for photo, _ in batch.jobs], batch.options.units), str(batch.out)
    refused = unchanged = corrected = 0
    with progress() as show:
        for done, outcome in enumerate(batch, 1):
            if outcome.room is None:
                complain(f"{outcome.photo}: {outcome.refusal}")
                refused += 1
            elif len(batch) == 1:
                print_room(outcome.room, batch.options.units)
                written = ", ".join(map(str, outcome.files))
            else:
                table.print_row(str(outcome.files[0].relative_to(batch.out).with_suffix("")), outcome.room)
            if outcome.skipped and outcome.room:
                corrected += outcome.room.corrected
                unchanged += not outcome.room.corrected
            for warning in (*outcome.room.warnings, *outcome.notes) if outcome.room else ():
                say(f"warning: {outcome.photo}: {warning}")
            show("Measuring", done, len(batch))
    table.print_notes()
    measured = len(batch) - refused - unchanged - corrected
    if len(batch) > 1:
        say(f"Measured {measured} of {counted(len(batch), 'photo')}.")
    if unchanged:
        say(f"Skipped {counted(unchanged, 'photo')} already measured with this model and these settings.")
    if corrected:
        say(f"Kept {counted(corrected, 'corrected room')}, to which this run's model and settings do not apply.")
    if refused < len(batch):
        say(f"Wrote {written}" if measured else f"Results: {written}")
    return int(refused > 0)
