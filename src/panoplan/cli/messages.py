"""Progress and messages, on standard error."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

SECONDS_BETWEEN_LOG_LINES = 10


def say(message: str) -> None:
    from panoplan.drawing.words import printable

    sys.stderr.write(printable(message) + "\n")


def show(line: str = "") -> None:
    """Flushed, so that a batch's rows appear as they are done."""
    from panoplan.drawing.words import printable

    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(printable(line.rstrip()).encode(encoding, "replace").decode(encoding) + "\n")
    sys.stdout.flush()


def complain(message: str) -> None:
    say(f"error: {message}")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def say_passed_over(numbers: Mapping[str, int]) -> None:
    if numbers:
        causes = ", ".join(f"{number} {cause}" for cause, number in numbers.items())
        say(f"Passed over {counted(sum(numbers.values()), 'file')}: {causes}.")


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of what is being done, how much is done and the total: a bar in a terminal, lines in a log."""
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    tasks: dict[str, TaskID] = {}
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:

        def update(doing: str, done: int, total: int) -> None:
            if doing not in tasks:
                tasks[doing] = bar.add_task(doing, total=total, completed=done)
            bar.update(tasks[doing], completed=done)

        yield update


def _log_lines() -> Callable[[str, int, int], None]:
    last, begun = monotonic(), dict[str, tuple[float, int]]()

    def update(doing: str, done: int, total: int) -> None:
        nonlocal last
        began, first = begun.setdefault(doing, (monotonic(), done))
        if monotonic() - last > SECONDS_BETWEEN_LOG_LINES and done > first:
            last = monotonic()
            left = timedelta(seconds=round((last - began) * (total - done) / (done - first)))
            say(f"{doing}: {done} of {total}, {left} left")

    return update
