"""A room's floor, ceiling and walls, laid flat on one sheet."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout
from panoplan.plan.fabric import holes_in, polygons_in, wall_axes

CELL = 8  # texels: charts are whole cells, with one cell to spare all round so that neighbours do not bleed in
MAX_SIDE = 4000  # texels


@dataclass(frozen=True, eq=False)
class Chart:
    """A rectangle of the sheet, in metres: x and y for a floor or ceiling, way round the room and z for walls."""

    layout: Layout
    surface: Literal["floor", "ceiling", "wall"]
    low: Floats
    high: Floats
    density: float = 1  # texels a metre
    corner: tuple[int, int] = (0, 0)  # its first column and row of texels

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows of texels."""
        columns, rows = (np.ceil((self.high - self.low) * self.density / CELL).astype(int) + 2) * CELL
        return int(columns), int(rows)

    def texels_of(self, flat: Floats) -> Floats:
        """Where points of the chart (n, 2) are on the sheet, from its top left corner. Walls stand upright."""
        return (flat - (self.low[0], self.high[1])) * (1, -1) * self.density + CELL + self.corner

    def points_of(self, across: Floats, up: Floats) -> tuple[Floats, Floats]:
        """A point in the room is the sum of one part that depends on `across` and one that depends on `up`."""
        if self.surface != "wall":
            height = self.layout.ceiling_height if self.surface == "ceiling" else 0
            return np.outer(across, (1, 0, 0)), np.outer(up, (0, 1, 0)) + np.array([0, 0, height])
        marks = _way_round(self.layout)
        x, y = (np.interp(across, marks[:-1], values, period=marks[-1]) for values in self.layout.floor.T)
        return np.column_stack([x, y, np.zeros(len(x))]), np.outer(up, (0, 0, 1))

    def normals_of(self, across: Floats) -> Floats:
        """Into the room."""
        if self.surface != "wall":
            return np.tile([0, 0, 1.0 if self.surface == "floor" else -1.0], (len(across), 1))
        marks = _way_round(self.layout)
        wall = np.searchsorted(marks[1:-1], across % marks[-1], "right")
        return np.column_stack([-wall_axes(self.layout)[1][wall], np.zeros(len(across))])

    def centres(self, step: int = 1) -> tuple[Floats, Floats]:
        """Of its columns and of its rows, taken `step` texels at a time."""
        across, down = ((np.arange(step / 2, side, step) - CELL) / self.density for side in self.size)
        return self.low[0] + across, self.high[1] - down

    def triangles(self) -> Floats:
        """(n, 3, 2) on the chart, either way round, with doors and windows left out."""
        faces = [shapely.Polygon(self.layout.floor)] if self.surface != "wall" else list(self._wall_faces())
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(np.array(faces, object)))
        return shapely.get_coordinates(triangles[shapely.area(triangles) > 1e-9]).reshape(-1, 4, 2)[:, :3]

    def _wall_faces(self) -> Iterator[shapely.Polygon]:
        marks = _way_round(self.layout)
        ends = marks.clip(self.low[0], self.high[0])
        for wall in np.flatnonzero(np.diff(ends) > 1e-9).tolist():
            face: BaseGeometry = shapely.box(ends[wall], 0, ends[wall + 1], self.high[1])
            for _, (start, bottom, end, top) in holes_in(self.layout, wall):
                face -= shapely.box(marks[wall] + start, bottom, marks[wall] + end, top)
            yield from polygons_in(face)


def unfold(layout: Layout, most_texels: float, most_density: float) -> list[Chart]:
    """The floor beside or above the ceiling, and under them the walls as one strip, cut into rows."""
    low, high, perimeter = layout.floor.min(0), layout.floor.max(0), layout.wall_lengths.sum()
    (wide, deep), tall = high - low, layout.ceiling_height

    def sheet(beside: bool) -> tuple[float, float, int]:
        width = max(wide * (1 + beside), np.sqrt(perimeter * tall))
        rows = int(np.ceil(perimeter / width - 1e-9))
        return width, deep * (2 - beside) + rows * tall, rows

    beside = max(sheet(True)[:2]) <= max(sheet(False)[:2])
    width, height, rows = sheet(beside)
    density = min(most_density, np.sqrt(most_texels / (width * height)), MAX_SIDE / max(width, height))
    floor = Chart(layout, "floor", low, high, density)
    charts = [floor, replace(floor, surface="ceiling", corner=(floor.size[0], 0) if beside else (0, floor.size[1]))]
    for row in range(rows):
        start, end, below = (
            perimeter * row / rows,
            perimeter * (row + 1) / rows,
            charts[-1].corner[1] + charts[-1].size[1],
        )
        charts.append(Chart(layout, "wall", np.array([start, 0]), np.array([end, tall]), density, (0, below)))
    return charts


def _way_round(layout: Layout) -> Floats:
    """From the first corner to each, and on to the first again."""
    return np.r_[0, np.cumsum(layout.wall_lengths)]
