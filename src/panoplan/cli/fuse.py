"""`panoplan fuse`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import panoplan
from panoplan.cli.messages import complain, counted, progress, say, show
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
    Poses,
    Scales,
    Shape,
    Style,
    Title,
    Units,
    Walls,
)

if TYPE_CHECKING:
    from panoplan import Homes


def fuse(
    inputs: Annotated[list[Path], Argument(metavar="FOLDER...", readable=False, show_default=False)],
    out: Out = DEFAULT_OUT,
    each: Annotated[bool, Option("--each", help="Each subfolder is a home, with a plan of its own.")] = False,
    storeys: Annotated[bool | None, Option(help="Each subfolder is a storey. By default, if so named.")] = None,
    poses: Poses = None,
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
    """Make one floor plan from several 360° photos of a home. No poses are needed.

    Writes OUT/plan.json, and besides it svg unless --format lists others. A room whose place is unknown is drawn
    beside the plan. With --each, --poses and --scales name a file inside each home, and running it again resumes.
    """
    settings: dict[str, Any] = {"poses": poses, "scales": scales, "units": units, "shape": shape, "effort": effort}
    settings |= {"camera_height": camera_height, "ceiling_height": ceiling_height, "model": model, "device": device}
    settings["storeys"] = storeys
    chosen = ",".join(formats or ["svg"])
    look: dict[str, Any] = {"title": title, "logo": logo, "style": style, "date": date}
    if not each:
        raise Exit(_fuse_one(inputs, out, chosen, wall or [], settings, look))
    if wall or len(inputs) > 1:
        raise panoplan.UsageError("--each takes one folder of homes, and walls' lengths only in each home's --scales")
    raise Exit(_fuse_each(panoplan.fuse_all(inputs[0], out, formats=chosen, **settings, **look)))


def _fuse_one(
    inputs: list[Path], out: Path, formats: str, wall: list[str], settings: dict[str, Any], look: dict[str, Any]
) -> int:
    from panoplan.api.measuring import known_lengths
    from panoplan.cli.tables import print_plan
    from panoplan.drawing.options import Options
    from panoplan.formats.exporting import check_formats
    from panoplan.results.plans import write_plan
    from panoplan.runtime.atomic import check_writable

    chosen, units = check_formats(formats), settings["units"]
    options, walls = Options.of(units, **look), known_lengths(None, None, wall, units)
    check_writable(out)
    with progress() as update:
        plan = replace(panoplan.fuse(inputs, cache=out, progress=update, **settings), title=options.title)
        saved = write_plan(plan, out, chosen, replace(options, title=""), walls=walls)  # the plan has the title
    plan, files = saved.plan, saved.files
    print_plan(plan, units)
    for left in plan.unplaced:
        complain(f"{left.photo}: not placed: {left.reason}")
    for problem in saved.problems:
        complain(problem)
    of_rooms = (f"{name}: {text}" for name, room in zip(plan.names, plan.rooms, strict=True) for text in room.warnings)
    for warning in *plan.warnings, *of_rooms, *saved.notes:
        say(f"warning: {warning}")
    placed = sum(camera.placement != "loose" for camera in plan.cameras)
    say(f"Placed {placed} of {counted(placed + len(plan.unplaced), 'photo')}.")
    say(f"Wrote {', '.join(map(str, files[:4]))}" + f" and {len(files) - 4} more" * (len(files) > 4))
    return 1 if plan.unplaced or saved.problems else 0


def _fuse_each(homes: "Homes") -> int:
    from panoplan.cli.tables import print_table
    from panoplan.drawing.words import figure
    from panoplan.runtime.threads import rank_and_size

    homes, needy, skipped, failed = homes.share(*rank_and_size()), [], 0, False
    with progress() as update:
        for done, outcome in enumerate(homes, 1):
            if plan := outcome.plan:
                area = figure(plan, plan.area, "m²", homes.options.units)
                show(f"{outcome.home.name}: {area}, {counted(len(plan.rooms), 'room')}, in {outcome.files[0]}")
            else:
                complain(f"{outcome.home}: {outcome.refusal}")
            for warning in *outcome.problems, *outcome.notes:
                say(f"warning: {outcome.home}: {warning}")
            needy += [(outcome.home.name, ", ".join(outcome.needs))] if outcome.needs else []
            skipped, failed = skipped + outcome.skipped, failed or not plan or bool(plan.unplaced or outcome.problems)
            update("Fusing", done, len(homes))
    if needy:
        show()
        print_table([("Home", "Needs a person for"), *needy])
    say(
        f"{len(homes) - len(needy)} of {counted(len(homes), 'home')} ready."
        + f" Skipped {skipped}, as finished." * bool(skipped)
    )
    return int(failed)
