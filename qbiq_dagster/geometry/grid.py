"""A square grid over the floor, and regions drawn on it from their edges."""

from dataclasses import dataclass

import numpy as np
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Array

MARGIN = 5  # empty cells on every side, so that looking at a cell's neighbours never leaves the grid


@dataclass(frozen=True, eq=False)
class Grid:
    origin: Array  # the centre of the first cell
    cell_m: float
    rows: int
    columns: int

    @classmethod
    def over(cls, region: BaseGeometry, cell_m: float) -> "Grid":
        low, high = np.reshape(region.bounds, (2, 2))
        columns, rows = np.ceil((high - low) / cell_m).astype(int) + 2 * MARGIN
        # A little off the middle, so that edges at round figures do not run through cell centres.
        return cls(low + (0.47 - MARGIN) * cell_m, cell_m, int(rows), int(columns))

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def cells(self, points: Array) -> Array:
        """The number of the cell that holds each point."""
        return self.cells_at(points[..., 0], points[..., 1])

    def cells_at(self, x: Array, y: Array) -> Array:
        column = np.rint((x - self.origin[0]) / self.cell_m).clip(MARGIN - 1.0, float(self.columns - MARGIN))
        row = np.rint((y - self.origin[1]) / self.cell_m).clip(MARGIN - 1.0, float(self.rows - MARGIN))
        return (row * self.columns + column).astype(int)

    def centres(self, cells: Array) -> Array:
        row = cells // self.columns
        x, y = self.origin
        return np.stack([x + self.cell_m * (cells - row * self.columns), y + self.cell_m * row], axis=-1)

    def fill(self, outlines: Array, value: Array | int = 1) -> Array:
        """For each cell, the sum of the values of the regions that hold its centre, given the regions' `edges`."""
        ends = (outlines - self.origin) / self.cell_m
        edge, row, x = _crossings(ends)
        entering = np.where(ends[:, 1, 1] < ends[:, 0, 1], value, -value)[edge]
        column = np.ceil(x).clip(0.0, self.columns - 1.0).astype(int)
        cell = np.minimum(np.maximum(row, 0), self.rows - 1) * self.columns + column
        steps = np.zeros(self.size, dtype=np.int16)
        np.add.at(steps, cell, entering.astype(np.int16))
        return steps.cumsum(dtype=np.int16)

    def inside(self, regions: BaseGeometry | Array) -> Array:
        return self.fill(edges_of(regions)) > 0

    def along(self, lines: Array) -> Array:
        """The numbers of the cells that some segments pass through, with repeats."""
        ends = (lines - self.origin) / self.cell_m + 0.5
        _, row, x = _crossings(ends)
        _, column, y = _crossings(ends[..., ::-1])
        above, right = row * self.columns + x.astype(int), y.astype(int) * self.columns + column
        return np.concatenate([above, above - self.columns, right, right - 1, self.cells(lines[:, 0])])

    def touched(self, region: BaseGeometry) -> Array:
        """Which cells hold any of the region. However thin it is, they join side to side wherever it joins."""
        outline = edges_of(region)
        touched = self.fill(outline) > 0
        touched[self.along(outline)] = True
        return touched


def _crossings(ends: Array) -> tuple[Array, Array, Array]:
    """Where segments cross the lines of whole y: which segment, that y, and the x there."""
    (x0, y0), (x1, y1) = ends[:, 0].T, ends[:, 1].T
    first = np.ceil(np.minimum(y0, y1)).astype(int)
    count = np.ceil(np.maximum(y0, y1)).astype(int) - first
    edge = np.repeat(np.arange(len(ends)), count)
    y = np.arange(len(edge)) + (first - count.cumsum() + count)[edge]
    return edge, y, x0.take(edge) + (y - y0.take(edge)) * (x1 - x0).take(edge) / (y1 - y0).take(edge)
