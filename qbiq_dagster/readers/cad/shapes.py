"""Morphology on polygons, with mitred joins so that square corners stay square."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import largest_part, polygons_of

INK_M = 0.03  # half the width that lines are given


def rings(lines: NDArray[Any]) -> list[Polygon]:
    """What each closed line encloses."""
    return polygons_of([Polygon(line.coords) for line in lines[shapely.is_ring(lines)] if len(line.coords) > 3])


def largest(geometry: BaseGeometry) -> Polygon:
    """The largest polygon in it, without its holes."""
    return Polygon(largest_part(geometry).exterior)


def thickened(geometry: Any, by_m: float) -> Any:
    result = shapely.buffer(geometry, by_m, cap_style="square", join_style="mitre", mitre_limit=2.5)
    return (
        result
        if np.all(shapely.is_valid(result))
        else shapely.make_valid(result, method="structure", keep_collapsed=False)
    )


def closed(geometry: BaseGeometry, gap_m: float) -> BaseGeometry:
    """Without gaps and notches narrower than this."""
    return thickened(shapely.union_all(thickened(polygons_of(geometry), gap_m / 2)), -gap_m / 2)


def wide_parts(geometry: BaseGeometry, width_m: float) -> BaseGeometry:
    """Without the parts that are narrower than this."""
    area = MultiPolygon(polygons_of(geometry))
    wide = thickened(
        thickened(area, -width_m / 2), width_m / 2 + 1e-7
    )  # GEOS can lose an overlap whose edges all but coincide
    return MultiPolygon(polygons_of(wide.intersection(area)))


def filled(geometry: BaseGeometry, most_m2: float = np.inf) -> BaseGeometry:
    """Without holes up to this size."""
    return shapely.union_all(
        [
            Polygon(part.exterior, [hole for hole in part.interiors if Polygon(hole).area > most_m2])
            for part in polygons_of(geometry)
        ]
    )


def inked(lines: Any) -> BaseGeometry:
    """The lines as one area. Specks of paper between them are filled, which makes all later steps cheap."""
    lines = lines[shapely.length(lines) > 2 * INK_M]
    distinct = shapely.from_wkb(np.unique(shapely.to_wkb(shapely.normalize(shapely.simplify(lines, 0.01)))))
    strokes = shapely.buffer(distinct, INK_M, cap_style="square", join_style="mitre", mitre_limit=1.5)
    return filled(shapely.union_all(strokes), 0.05).simplify(0.008)


def clusters(geometries: Any, gap_m: float) -> list[NDArray[Any]]:
    """The geometries in groups, each within the gap of another of its group."""
    geometries = np.asarray(geometries, dtype=object)
    first, second = shapely.STRtree(geometries).query(geometries, predicate="dwithin", distance=gap_m)
    return [geometries[members] for members in linked(len(geometries), first, second)]


def linked(count: int, first: NDArray[Any], second: NDArray[Any]) -> list[NDArray[np.int_]]:
    """The connected groups of the numbers below `count`, given links between pairs of them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if not count:
        return []
    _, group = connected_components(coo_array((np.ones(len(first)), (first, second)), (count, count)), directed=False)
    order = np.argsort(group, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(group[order])) + 1)


def hull(geometries: Any) -> BaseGeometry:
    return shapely.multipoints(shapely.get_coordinates(geometries)).convex_hull


def sides(geometry: BaseGeometry) -> tuple[float, float]:
    """The short and long sides of the smallest rectangle around it."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(geometry))
    if len(corners) < 4:
        return 0.0, geometry.convex_hull.length
    short, long = sorted(np.hypot(*np.diff(corners[:3], axis=0).T))
    return short, long
