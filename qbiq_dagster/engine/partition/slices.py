"""Cuts one subplan into thin slices, square to its frontage."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.geometry.segments import heights_at, nearest_beyond, segments_of
from qbiq_dagster.geometry.shapes import Array

SLICE_M = 0.305  # whole numbers of slices come just over the least widths of the common rooms
LEAST_SLICE_M = 0.03


class Slices(NamedTuple):
    left: Array
    right: Array
    low: Array
    high: Array  # infinite where a slice holds no floor


def _cuts(edges: list[list[list[float]]]) -> Array:
    """The sides of the slices. Each step in the depth falls on one, so that a wall can land there."""
    left, right = min(x for (x, _), _ in edges), max(x for (x, _), _ in edges)
    steps = (x for (x0, y0), (x1, y1) in edges if abs(y1 - y0) > max(0.1, 4 * abs(x1 - x0)) for x in (x0, x1))
    marks = [left]
    for x in sorted(steps):
        if x - marks[-1] > LEAST_SLICE_M and right - x > LEAST_SLICE_M:
            marks.append(x)
    marks.append(right)
    firsts = [0, *accumulate(max(int((end - start) / SLICE_M + 1e-6), 1) for start, end in pairwise(marks))]
    return np.interp(np.arange(firsts[-1] + 1), firsts, marks)


def slices_of(outline: Polygon) -> Slices:
    edges = segments_of(shapely.get_exterior_ring(outline))
    cuts = _cuts(edges.tolist())
    heights = heights_at((cuts[1:] + cuts[:-1]) / 2, edges)
    low = heights.min(axis=1)
    return Slices(cuts[:-1], cuts[1:], low, nearest_beyond(heights, low[:, None] + 1e-6))
