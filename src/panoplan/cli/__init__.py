"""The `panoplan` command: arguments, progress and messages. Each command imports what it needs only when it runs."""

import atexit
import gc
import os
import sys
import threading
from typing import Annotated

import typer

from panoplan import PanoplanError, UsageError, __version__
from panoplan.cli import (
    demo,
    evaluate,
    export,
    fuse,
    measure,
    pretrain,
    pseudolabel,
    render,
    review,
    self_train,
    study,
    train,
)
from panoplan.cli.messages import complain

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    demo.demo,
    measure.measure,
    fuse.fuse,
    export.export,
    review.review,
    train.train,
    pseudolabel.pseudolabel,
    self_train.self_train,
    evaluate.evaluate,
    study.study,
    self_train.study_multiview,
    render.render,
    pretrain.pretrain,
):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"panoplan {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Measured rooms from 360° indoor photos."""


def _thread_failed(failure: threading.ExceptHookArgs) -> None:
    """TensorBoard writes from a thread of its own, which may be the first to find the disk full."""
    if isinstance(failure.exc_value, OSError):
        complain(str(failure.exc_value))
    else:
        threading.__excepthook__(failure)


def main() -> None:
    """Exits with 0 when every input was done, 1 when any was refused, and 2 for wrong usage."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # photos run side by side, and its idle threads spin
    atexit.register(gc.freeze)  # which spares a last collection of all that the libraries hold
    threading.excepthook = _thread_failed
    try:
        app(prog_name="panoplan")
    except PanoplanError as error:
        complain(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        sys.exit(1)
    except MemoryError:
        complain("there is not enough memory: close other programs, or give fewer photos at a time")
        sys.exit(1)
