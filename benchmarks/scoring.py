"""How long it takes to score made-up pairs by every metric, as a command and from Python.

    python benchmarks/scoring.py [--pairs 1000] [--columns 256] [--kinds fitted raw]

The labels are `label_cor` text for boxes and rooms of 6, 8 and 10 corners, in equal shares. The predictions are room
files: either the label with its walls moved, or that room's raw outline, with a corner for each of `--columns`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table

from panoplan import evaluate
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.room_json import encode_room
from panoplan.geometry.corners import Corners
from panoplan.geometry.layout import Layout
from panoplan.metrics import outline, score
from panoplan.plan.room import Room

FLOORS = (
    [(-2, -1.5), (3, -1.5), (3, 2.5), (-2, 2.5)],
    [(-2, -1.5), (5, -1.5), (5, 4), (3, 4), (3, 1), (-2, 1)],
    [(-1, -1), (1, -1), (1, 1), (3, 1), (3, 4), (-2, 4), (-2, 2), (-1, 2)],
    [(-3, -2), (1, -2), (1, -4), (3, -4), (3, 1), (2, 1), (2, 3), (-1, 3), (-1, 2), (-3, 2)],
)
DISTINCT = 100  # pairs are repeated after this many, since writing them takes far longer than scoring them


def made_up_pair(floor: list, columns: int | None, random: np.random.Generator) -> tuple[Layout, Layout]:
    truth = Layout(np.array(floor) * random.uniform(0.7, 1.4, 2), 1.6, random.uniform(2.4, 3.2))
    moved = Layout(truth.floor * random.normal(1, 0.04, 2) + random.normal(0, 0.05, 2), 1.6, random.uniform(2.4, 3.2))
    if columns is None:
        return moved, truth
    boundary = moved.boundary(columns)
    return outline(replace(boundary, floor_latitude=boundary.floor_latitude + random.normal(0, 0.002, columns))), truth


def write_pairs(pairs: list[tuple[Layout, Layout]], count: int, guesses: Path, labels: Path) -> None:
    texts = []
    for guess, truth in pairs:
        room = Room.exact(guess, "estimated")
        texts.append((encode_room(room, guesses), encode_label_cor(Corners.of(truth, np.eye(3)))))
    for index in range(count):
        room_text, label_text = texts[index % len(texts)]
        (guesses / f"{index}.json").write_text(room_text)
        (labels / f"{index}.txt").write_text(label_text)


def timed(work: Callable[[], object]) -> str:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return f"{time.perf_counter() - wall:.2f} / {sum(os.times()[:4]) - cpu:.2f}"


def time_kind(count: int, columns: int | None) -> list[str]:
    random = np.random.default_rng(0)
    pairs = [made_up_pair(FLOORS[index % len(FLOORS)], columns, random) for index in range(min(count, DISTINCT))]
    with tempfile.TemporaryDirectory() as guesses, tempfile.TemporaryDirectory() as labels:
        write_pairs(pairs, count, Path(guesses), Path(labels))
        command = [sys.executable, "-m", "panoplan", "evaluate", guesses, labels, "--json"]
        return [
            timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)),
            timed(lambda: evaluate(guesses, labels)),
            timed(lambda: [score(*pairs[index % len(pairs)]) for index in range(count)]),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--columns", type=int, default=256)
    parser.add_argument("--kinds", nargs="+", choices=("fitted", "raw"), default=("fitted", "raw"))
    options = parser.parse_args()
    table = Table("predictions", "command", "evaluate()", "score()", title=f"{options.pairs} pairs, wall / CPU seconds")
    for kind in options.kinds:
        table.add_row(kind, *time_kind(options.pairs, options.columns if kind == "raw" else None))
    Console().print(table)


if __name__ == "__main__":
    main()
