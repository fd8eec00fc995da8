"""Text and tables, set in blocks to be stacked on a sheet. All lengths here are in letters."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from panoplan.drawing.colours import FAINT, INK
from panoplan.drawing.marks import Mark, Pen, Text, line, moved
from panoplan.drawing.typeface import width_of, wrapped

SMALL, LEADING = 0.74, 1.5  # the size of notes, and the distance between lines over their size
RULE = Pen("note", "#c4c8ce", 0.05)


@dataclass(frozen=True, eq=False)
class Block:
    """It hangs from its upper left corner, at the origin."""

    marks: list[Mark]
    height: float


def space(height: float) -> Block:
    return Block([], height)


def rule(width: float, above: float = 0.8, below: float = 0.8) -> Block:
    return Block([line([(0, -above), (width, -above)], RULE)], above + below)


def stacked(blocks: Iterable[Block]) -> Block:
    marks, depth = list[Mark](), 0.0
    for block in blocks:
        marks += moved(block.marks, (0, -depth))
        depth += block.height
    return Block(marks, depth)


def words(
    text: str, x: float = 0, size: float = SMALL, colour: str = INK, align: float = 0, bold: bool = False
) -> Block:
    """One line."""
    at = np.array([x, -size * LEADING / 2])
    return Block([Text(text, at, size, colour, align=align, bold=bold)] * bool(text), size * LEADING)


def abreast(blocks: Iterable[Block]) -> Block:
    blocks = list(blocks)
    return Block([mark for block in blocks for mark in block.marks], max((block.height for block in blocks), default=0))


def paragraph(text: str, width: float, colour: str = FAINT, x: float = 0, max_lines: int = 8) -> Block:
    return stacked(words(each, x, SMALL, colour) for each in wrapped(text, (width - x) / SMALL, max_lines=max_lines))


def captioned(sample: list[Mark], indent: float, text: str, colour: str) -> tuple[list[Mark], float]:
    return [*sample, Text(text, np.array([indent, 0]), SMALL, colour, align=0)], indent + SMALL * width_of(text)


def flowed(items: Iterable[tuple[list[Mark], float]], width: float, gap: float, height: float) -> Iterator[Block]:
    """Rows of items, each with its width, and drawn from the middle of its left edge."""
    row, x = list[Mark](), 0.0
    for marks, length in items:
        if row and x + length > width:
            yield Block(row, height)
            row, x = [], 0.0
        row += moved(marks, (x, -height / 2))
        x += length + gap
    yield from [Block(row, height)] * bool(row)


def columns_for(rows: Sequence[Sequence[str]], width: float, size: float, gap: float) -> tuple[list[float], float]:
    """Where each column starts, and the factor by which text of that size must shrink for them to fit."""
    widths = np.array([size * max(width_of(cell, True) for cell in column) for column in zip(*rows, strict=True)])
    starts = np.cumsum([0, *(widths + gap * (widths > 0))])
    factor = min(width / (starts[-1] - gap), 1)
    return (starts[:-1] * factor).tolist(), factor
