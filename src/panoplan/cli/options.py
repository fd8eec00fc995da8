"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

DEFAULT_OUT = Path("panoplan-out")

Out = Annotated[Path, Option("--out", "-o", metavar="OUT", help="The folder to write to.")]
Device = Annotated[Literal["cpu", "cuda"], Option(case_sensitive=False, help="Where to compute.")]
Formats = Annotated[
    list[str] | None,
    Option(
        "--format",
        metavar="F[,F...]",
        help="Any of json; svg, pdf, png, dxf (the plan); xlsx, csv (the schedule); html (the tour); jpg (the photo); "
        "glb_clean, obj_clean, ifc (3D); glb, obj (3D, from the photos); horizonnet, label_cor.",
    ),
]
Units = Annotated[
    Literal["metres", "feet"],
    Option("--units", case_sensitive=False, help="For drawings, tables and lengths typed without a unit."),
]
Title = Annotated[str, Option(metavar="TEXT", show_default=False, help="On every sheet and page, such as an address.")]
Logo = Annotated[Path | None, Option(metavar="PICTURE", help="For the sheets: a PNG, JPEG or WebP file.")]
Style = Annotated[
    Literal["listing", "survey"] | None,
    Option(case_sensitive=False, help="Of the sheets: for clients, as a home's are, or with every dimension."),
]
Date = Annotated[str | None, Option(metavar="TEXT", help="On the sheets, in place of today's. '' leaves it out.")]
Model = Annotated[Path | None, Option(metavar="PATH", help="A model other than the default.")]
CameraHeight = Annotated[str | None, Option(metavar="LENGTH", help="Of the lens above the floor.")]
CeilingHeight = Annotated[
    str | None, Option(metavar="LENGTH", help="Of the ceiling above the floor; in a plan, the largest room's.")
]
Walls = Annotated[
    list[str] | None,
    Option("--wall", metavar="INDEX=LENGTH", help="Of a wall, by its number. May be repeated."),
]
Scales = Annotated[Path | None, Option(metavar="FILE.csv", help="Known lengths for each photo or subfolder.")]
Shape = Annotated[
    Literal["auto", "box", "manhattan", "raw"],
    Option(case_sensitive=False, help="Force a rectangle, right angles or the unfitted outline."),
]
Effort = Annotated[int, Option(metavar="N", help="Average N views of each photo, in about N times as long.")]

TrainingDevice = Annotated[Literal["cpu", "cuda"] | None, Option("--device", help="By default a GPU, if there is one.")]
Start = Annotated[Path | None, Option("--model", metavar="PATH", help="Start from this model, not the default one.")]
Recipe = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="default; mixing; or SSLayout360's: paper (on any folder), panocontext, stanford2d3d, "
        "matterportlayout, matterportlayout-extra, structured3d, structured3d-fine-tune.",
    ),
]
Network = Annotated[
    str | None,
    Option(metavar="NAME", help="Start from ImageNet: horizonnet-resnet18, -resnet34, -resnet50 or lgt-net."),
]
Width = Annotated[int | None, Option(help="Of that network's photos, if less than 1024.")]
Subset = Annotated[Path | None, Option(metavar="FILE.csv", help="SSLayout360's list of which labels to use.")]
Steps = Annotated[int | None, Option(help="In place of the recipe's number.")]
Batch = Annotated[int | None, Option(help="Labelled photos a step, and unlabelled ones, in place of the recipe's.")]
Poses = Annotated[
    Path | None, Option(metavar="FILE", help="Where photos were taken: TUM text, CSV, COLMAP, OpenSfM or NavVis.")
]
