"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

DEFAULT_OUT = Path("panoplan-out")

Out = Annotated[Path, Option("--out", "-o", metavar="OUT", help="The folder to write to.")]
Device = Annotated[Literal["cpu", "cuda"], Option(case_sensitive=False, help="Where to compute.")]
Formats = Annotated[
    list[str] | None,
    Option("--format", metavar="F[,F...]", help="Any of json, svg (the plan), jpg (the photo), horizonnet, label_cor."),
]
