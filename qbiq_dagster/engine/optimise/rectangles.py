"""The largest rectangles that fit in a region."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.engine.compiled import compiled
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Array, Box

INSIDE_M = 0.001  # a point on a region's very edge is not in it


@compiled
def _largest(free: Array, xs: Array, ys: Array, least_side: float, towers: Array) -> tuple[int, int, int, int]:
    """The first column and row of the largest rectangle of free cells, and where they stop. All are 0 if none fits.

    For each column, `towers` keeps the free cells that end in this row: their first row, and how far they can spread.
    """
    rows, columns = free.shape
    best, most = (0, 0, 0, 0), 0.0
    for row in range(rows):
        left, right = 0, columns
        for column in range(columns - 1, -1, -1):
            if not free[row, column]:
                right = column
            elif row and free[row - 1, column]:
                towers[column, 2] = min(towers[column, 2], right)
            else:
                towers[column, 0], towers[column, 1], towers[column, 2] = row, 0, right
        for column in range(columns):
            if not free[row, column]:
                left = column + 1
                continue
            bottom, first, stop = towers[column, 0], max(towers[column, 1], left), towers[column, 2]
            towers[column, 1] = first
            width, depth = xs[stop] - xs[first], ys[row + 1] - ys[bottom]
            if min(width, depth) >= least_side and width * depth > most:
                best, most = (first, bottom, stop, row + 1), width * depth
    return best


def _free_cells(region: Polygon, xs: Array, ys: Array, cell: float) -> Array:
    edges = (edges_of(region) - (xs[0], ys[0])) / (xs[1] - xs[0], ys[1] - ys[0])
    inside = Grid(np.zeros(2), 1.0, len(ys), len(xs) + 1).fill(edges).reshape(len(ys), -1)[:, :-1] > 0
    free = inside[:-1, :-1] & inside[1:, :-1] & inside[:-1, 1:] & inside[1:, 1:]
    # Something thin may cross a cell between its four corners.
    x, y = shapely.get_coordinates(region.segmentize(cell / 2)).T
    poking = (x > xs[0]) & (x < xs[-1]) & (y > ys[0]) & (y < ys[-1])
    free[ys.searchsorted(y[poking]) - 1, xs.searchsorted(x[poking]) - 1] = False
    return free


def largest_rectangles(region: Polygon, obstacles: Array, cell: float, least_side: float) -> Iterator[Box]:
    """Upright rectangles in a region that miss the obstacles' boxes and each other, largest first."""
    x0, y0, x1, y1 = region.bounds
    if min(x1 - x0, y1 - y0) <= max(least_side, 0) + INSIDE_M * 2:
        return
    xs = np.linspace(x0 + INSIDE_M, x1 - INSIDE_M, math.ceil((x1 - x0) / cell) + 1)
    ys = np.linspace(y0 + INSIDE_M, y1 - INSIDE_M, math.ceil((y1 - y0) / cell) + 1)
    free, towers = _free_cells(region, xs, ys, cell), np.zeros((len(xs), 3), dtype=np.int64)
    for left, bottom, right, top in obstacles:
        free &= ~(((ys[1:] > bottom) & (ys[:-1] < top))[:, None] & (xs[1:] > left) & (xs[:-1] < right))
    while any(found := _largest(free, xs, ys, float(least_side), towers)):
        left, bottom, right, top = found
        yield Box(float(xs[left]), float(ys[bottom]), float(xs[right]), float(ys[top]))
        free[bottom:top, left:right] = False
