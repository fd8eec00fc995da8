"""`panoplan demo`."""

from typer import Exit

import panoplan
from panoplan.cli.measure import run_batch
from panoplan.cli.messages import complain, progress, say, show
from panoplan.cli.options import DEFAULT_OUT, Out

TITLE = "A rendered home"
TRIPOD = 1.45  # metres, as the home was rendered
FORMATS = "svg", "pdf", "png", "xlsx", "html"


def demo(out: Out = DEFAULT_OUT) -> None:
    """Measure a bundled photo of a hotel room, and then make the plan and tour of a rendered home."""
    from panoplan.cli.tables import print_plan

    status = run_batch(panoplan.measure_all(panoplan.DEMO_PHOTO, out))
    show()
    show("A whole home, from photos that are rendered, not real. Real homes are harder.")
    with progress() as update:
        homes = panoplan.DEMO_HOME.parent
        (home,) = panoplan.fuse_all(homes, out, camera_height=TRIPOD, formats=FORMATS, title=TITLE, progress=update)
    for problem in filter(None, [home.refusal, *home.problems]):
        complain(problem)
        status = 1
    if home.plan:
        print_plan(home.plan)
        say(f"Wrote {home.files[0]}, and beside it {', '.join(file.name for file in home.files[1:])}")
        say("Open the PDF for the sheet, and the HTML file for the tour.")
    raise Exit(status)
