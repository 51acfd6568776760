"""The largest rectangles that fit in a region."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.geometry.shapes import Array, Box

INSIDE_M = 0.001  # a point on a region's very edge is not in it


def largest_rectangles(region: Polygon, obstacles: Array, cell: float, least_side: float) -> Iterator[Box]:
    """Upright rectangles in a region that miss the obstacles' boxes and each other, largest first."""
    x0, y0, x1, y1 = region.bounds
    xs = np.linspace(x0 + INSIDE_M, x1 - INSIDE_M, math.ceil((x1 - x0) / cell) + 1)
    ys = np.linspace(y0 + INSIDE_M, y1 - INSIDE_M, math.ceil((y1 - y0) / cell) + 1)
    shapely.prepare(region)
    inside = shapely.contains_xy(region, xs[None, :], ys[:, None])
    free = inside[:-1, :-1] & inside[1:, :-1] & inside[:-1, 1:] & inside[1:, 1:]
    # Something thin may cross a cell between its four corners.
    x, y = shapely.get_coordinates(region.segmentize(cell / 2)).T
    poking = (x > xs[0]) & (x < xs[-1]) & (y > ys[0]) & (y < ys[-1])
    free[np.searchsorted(ys, y[poking]) - 1, np.searchsorted(xs, x[poking]) - 1] = False
    for left, bottom, right, top in obstacles:
        free[np.ix_((ys[1:] > bottom) & (ys[:-1] < top), (xs[1:] > left) & (xs[:-1] < right))] = False
    rows, columns = np.arange(free.shape[0])[:, None], np.arange(free.shape[1])
    size = len(xs)
    while free.any():
        # For each cell: the tallest free column that ends on it, and how far that column can spread sideways.
        first_row = np.maximum.accumulate(np.where(free, 0, rows + 1), axis=0)
        to_left = np.maximum.accumulate(np.where(free, 0, columns + 1), axis=1)
        to_right = np.maximum.accumulate(np.where(free, 0, size - columns)[:, ::-1], axis=1)[:, ::-1]
        restart = first_row * (size + 1)
        first = np.maximum.accumulate(to_left * free + restart, axis=0) - restart
        stop = size - np.maximum.accumulate(np.maximum(to_right * free, 1) + restart, axis=0) + restart
        width, depth = xs[stop] - xs[first], ys[rows + 1] - ys[first_row]
        area = np.where(free & (width >= least_side) & (depth >= least_side), width * depth, 0)
        best = np.unravel_index(area.argmax(), area.shape)
        if not area[best]:
            return
        yield Box(float(xs[first[best]]), float(ys[first_row[best]]), float(xs[stop[best]]), float(ys[best[0] + 1]))
        free[first_row[best] : best[0] + 1, first[best] : stop[best]] = False
