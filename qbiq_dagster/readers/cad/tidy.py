"""Polygons without the small steps and clipped corners that tracing leaves."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

from qbiq_dagster.geometry.segments import cross


def tidied(polygon: Polygon, step_m: float = 0.25) -> Polygon:
    """With few vertices: no steps or clipped corners smaller than `step_m`. Curves keep their shape."""
    simple = polygon.simplify(0.04)
    rings = [_tidy_ring(np.array(ring.coords[:-1]), step_m) for ring in (simple.exterior, *simple.interiors)]
    tidy = Polygon(rings[0], rings[1:]).simplify(0.04)
    return tidy if tidy.is_valid and tidy.area > 0.8 * simple.area else simple


def _tidy_ring(points: NDArray[np.float64], step_m: float) -> NDArray[np.float64]:
    while len(points) > 4:
        lengths = np.hypot(*(np.roll(points, -1, axis=0) - points).T)
        for edge in np.argsort(lengths)[: np.sum(lengths < 4 * step_m)]:
            if (fewer := _without_edge(np.roll(points, 2 - edge, axis=0), step_m)) is not None:
                points = fewer
                break
        else:
            break
    return points


def _without_edge(points: NDArray[np.float64], step_m: float) -> NDArray[np.float64] | None:
    """The ring without the edge from its third point to its fourth, if that moves it by under `step_m`."""
    before, start, end, after = points[1:5]
    coming, going = start - before, after - end
    come, go = np.hypot(*coming), np.hypot(*going)
    if abs(cross(coming, going)) > 0.1 * come * go:  # a clipped corner
        corner = _meeting(before, start, end, after)
        near = corner is not None and shapely.LineString([start, end]).distance(shapely.Point(corner)) < step_m
        return np.vstack([points[:2], corner, points[4:]]) if near else None  # type: ignore[list-item]
    if coming @ going <= 0 or len(points) < 6:
        return None
    if come < go:  # a step: the longer side carries on
        flipped = _without_edge(np.roll(points[::-1], 6, axis=0), step_m)
        return None if flipped is None else flipped[::-1]
    if abs(cross(coming, end - start)) > step_m * come or abs(cross(coming, after - start)) > step_m * come:
        return None
    corner = _meeting(before, start, after, points[5])
    if corner is None or np.hypot(*(corner - after)) > 2 * step_m:
        corner = before + coming * ((after - before) @ coming) / come**2
    return np.vstack([points[:2], corner, points[5:]])


def _meeting(*ends: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """Where the line through the first two points meets that through the last two."""
    one, other = ends[1] - ends[0], ends[3] - ends[2]
    turn = cross(one, other)
    return ends[0] + one * cross(ends[2] - ends[0], other) / turn if abs(turn) > 1e-9 else None
