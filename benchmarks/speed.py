"""Time every feature at a usual size and at ten times it, as a command and from Python, with peak memory.

    python benchmarks/speed.py PHOTOS [--cases 'measure*' export-glb] [--peer 'COMMAND {photos} {out}']

PHOTOS is a folder of 360° photos, which are repeated to make up a number. A command is timed as a whole process. A
Python call is timed inside its process, and a quick one after a first call that is not counted. The peer's command is
run by the shell, on a folder of photos. Training is timed only when --cases names it, as '*' does. Linux only.
"""

import argparse
import compileall
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path
from statistics import median

PANOPLAN = shlex.quote(str(Path(sys.executable).with_name("panoplan")))
FORMATS = (
    "json", "svg", "png", "pdf", "dxf", "xlsx", "csv", "jpg", "html", "glb", "glb_clean", "obj", "obj_clean", "ifc",
    "horizonnet", "label_cor",
)  # fmt: skip


@dataclass(frozen=True)
class Case:
    """The command has {given}, {out} and {n}, and the call has them as variables."""

    name: str
    size: int  # the usual `n`, or 0 where there is nothing to scale
    unit: str
    given: str  # the function of speed_inputs.py that makes its input
    command: str
    call: str = ""
    repeats: int = 1  # at the usual size
    by_default: bool = True
    statuses: tuple[int, ...] = (0,)
    program: str = PANOPLAN


MEASURE = "measure {given} -o {out} --format json", "all_done(panoplan.measure_all(given, out, formats='json'))"
CASES = [
    Case("help", 0, "", "", "--help", repeats=9),
    Case("measure", 1, "photo", "photos", *MEASURE, repeats=7),
    Case("measure-folder", 10, "photo", "photos", *MEASURE),
    Case("measure-60mp", 2, "photo", "large_photos", *MEASURE),
    Case(
        "measure-pictures", 1, "photo", "photos",
        "measure {given} -o {out}", "all_done(panoplan.measure_all(given, out))", repeats=3,
    ),
    Case(
        "measure-again", 100, "photo", "finished",
        "measure {given}/photos -o {given}/rooms --format json",
        "all_done(panoplan.measure_all(given / 'photos', given / 'rooms', formats='json'))",
    ),
    *(
        Case(
            f"export-{format}", 1, "room", "saved",
            f"export {{given}}/saved.json --format {format} -o {{out}}",
            f"panoplan.load(given / 'saved.json').export(out / 'saved.{format}', '{format}')", repeats=3,
        )
        for format in FORMATS
    ),
    Case(
        "evaluate", 100, "room", "labelled",
        "evaluate {given}/rooms {given}/label_cor", "panoplan.evaluate(given / 'rooms', given / 'label_cor')",
    ),
    Case(
        "evaluate-plan", 3, "room", "saved",
        "evaluate {given}/saved.json {given}/saved.json", "panoplan.evaluate_plan(*[given / 'saved.json'] * 2)",
    ),
    Case(
        "rescale", 3, "room", "saved",
        "export {given}/saved.json --ceiling-height 2.5 --format json -o {out}",
        "panoplan.rescale(panoplan.load(given / 'saved.json'), ceiling_height=2.5)",
    ),
    Case("render", 4, "room", "compiled", "render -o {out} --rooms {n}", "panoplan.render_rooms(out, rooms=n)"),
    Case(
        "fuse", 5, "photo", "views",
        "fuse {given}/img -o {out} --format json", "panoplan.fuse(given / 'img')", statuses=(0, 1),
    ),
    Case(
        "fuse-each", 1, "home", "homes",
        "fuse --each {given} -o {out}", "list(panoplan.fuse_all(given, out))", statuses=(0, 1),
    ),
    Case(
        "pseudolabel", 5, "view", "views",
        "pseudolabel {given} --estimates {given}/labels/phi_coords -o {out}",
        "panoplan.pseudolabel(given, out, estimates=given / 'labels' / 'phi_coords')",
    ),
    Case(
        "train", 2, "step", "rooms",
        "train --labelled {given} -o {out} --steps {n}", "panoplan.train(out, labelled=given, steps=n)",
        by_default=False,
    ),
    Case(
        "self-train", 2, "step", "rooms",
        "self-train {given} -o {out} --steps {n}", "panoplan.self_train(given, out, steps=n)", by_default=False,
    ),
]  # fmt: skip

CALLER = """
import pathlib, statistics, sys, time, panoplan

def all_done(batch):
    assert not [outcome.refusal for outcome in batch if outcome.refusal]

given, folder, n, repeats = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
seconds = []
for turn in range(repeats + (repeats > 1)):
    out, began = folder / str(turn), time.perf_counter()
    {call}
    seconds.append(time.perf_counter() - began)
print(statistics.median(seconds[-repeats:]))
"""


class Failed(Exception):
    """The last line that a process wrote."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def run(line: str, statuses: tuple[int, ...] = (0,)) -> tuple[Timing, str]:
    """With the last line of its output. A child's peak memory starts at this process's, so this imports little."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        began = time.perf_counter()
        process = subprocess.Popen(line, shell=True, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        timing = Timing(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6)
        output.seek(0)
        lines = output.read().splitlines() or [""]
    if os.waitstatus_to_exitcode(status) not in statuses or "Traceback (most recent call last):" in lines:
        raise Failed(lines[-1])
    return timing, lines[-1]


def python(*arguments: object) -> str:
    return shlex.join([sys.executable, *map(str, arguments)])


def by_command(case: Case, given: str, n: int, repeats: int) -> Timing:
    timings, photos = [], shlex.quote(given)
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as out:
            command = case.command.format(given=photos, photos=photos, out=shlex.quote(out), n=n)
            timings.append(run(f"{case.program} {command}", case.statuses)[0])
    return Timing(median(timing.seconds for timing in timings), max(timing.megabytes for timing in timings))


def by_call(case: Case, given: str, n: int, repeats: int) -> Timing:
    with tempfile.TemporaryDirectory() as out:
        timing, seconds = run(python("-c", CALLER.format(call=case.call), given, out, n, repeats))
    return replace(timing, seconds=float(seconds))


def report(case: Case, photos: Path, stock: str, quick: bool) -> None:
    sizes = [case.size] if quick or not case.size else [case.size, 10 * case.size]
    inputs = Path(__file__).with_name("speed_inputs.py")
    given = [run(python(inputs, case.given, n, photos, stock))[1] if case.given else "" for n in sizes]
    for way, timed in [("command", by_command), ("Python", by_call)][: 1 + bool(case.call)]:
        usual = timed(case, given[0], case.size, 1 if quick else case.repeats)
        tenfold = timed(case, given[1], sizes[1], 1) if sizes[1:] else None
        further = f"{(tenfold.seconds - usual.seconds) / (9 * case.size):.3g} s" if tenfold else ""
        size = f"{case.size} {case.unit}{'s' * (case.size > 1)}" if case.size else ""
        write_row(case.name, way, size, usual, tenfold or "", further)


def write_row(*cells: object) -> None:
    sys.stdout.write(f"| {' | '.join(map(str, cells))} |\n")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--cases", nargs="+", metavar="PATTERN", help=", ".join(case.name for case in CASES))
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--quick", action="store_true", help="only the usual size, and once")
    arguments = parser.parse_args()
    patterns = arguments.cases or [case.name for case in CASES if case.by_default]
    if unknown := [pattern for pattern in patterns if not any(fnmatch(case.name, pattern) for case in CASES)]:
        parser.error(f"there is no case {unknown[0]}")
    cases = [case for case in CASES if any(fnmatch(case.name, pattern) for pattern in patterns)]
    if arguments.peer:
        cases.append(Case("peer", 1, "photo", "photos", arguments.peer, program=""))

    compileall.compile_dir(Path(find_spec("panoplan").origin).parent, quiet=2)  # as installing it does
    write_row("Case", "Through", "Usual size", "At that size", "At ten times it", "Each further one")
    write_row(*["---"] * 6)
    failures = []
    with tempfile.TemporaryDirectory() as stock:
        for case in cases:
            try:
                report(case, arguments.photos, stock, arguments.quick)
            except Failed as failure:
                failures.append(f"{case.name} failed: {failure}")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
