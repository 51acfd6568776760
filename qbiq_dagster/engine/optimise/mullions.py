"""The places where a wall may meet the glass: the ends of windows, and the brief's module."""

from functools import lru_cache

import numpy as np
import shapely

from qbiq_dagster.geometry.segments import lengths_of, segments_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.floor import Floor

STRAIGHT_M = 0.02  # glass that strays less than this from a line is one run
WHOLE_M = 0.01  # a run this short of a whole number of modules still has its last mullion


@lru_cache(maxsize=4)
def mullions_of(floor: Floor, module_m: float | None) -> Array:
    """As points. A module is set out along each straight run of glass, from its west or else its south end."""
    read = [window for window in floor.windows if window not in floor.assumed]
    points = [shapely.get_coordinates(shapely.boundary(read))]
    if module_m:
        runs = segments_of(shapely.line_merge(floor.glass).simplify(STRAIGHT_M))
        for run, length in zip(runs, lengths_of(runs)):
            start, end = sorted(run, key=lambda point: point.round(2).tolist())
            points.append(start + np.arange(0, length + WHOLE_M, module_m)[:, None] * (end - start) / length)
    return shapely.points(np.concatenate(points))
