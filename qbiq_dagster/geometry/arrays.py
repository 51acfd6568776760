"""Small array tools that the checks and measures share."""

from collections.abc import Iterable

import numpy as np
import scipy
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import Array

DISSOLVE_BATCH = 600


def shapes(geometries: Iterable[BaseGeometry | None]) -> Array:
    return np.fromiter(geometries, dtype=object)


def prepared(geometry: BaseGeometry) -> BaseGeometry:
    shapely.prepare(geometry)
    return geometry


def dissolve(polygons: Array) -> BaseGeometry:
    """Their union, in one pass. It is thrice as quick as `union_all`, unless edges lie on one another."""
    if len(polygons) > 2 * DISSOLVE_BATCH:  # one pass over very many is quadratic, so take them in strips first
        strips = np.array_split(polygons[shapely.bounds(polygons)[:, 0].argsort()], len(polygons) // DISSOLVE_BATCH)
        polygons = shapely.get_parts([dissolve(strip) for strip in strips])
    return shapely.multipolygons(polygons).buffer(0) if len(polygons) else shapely.Polygon()


def groups(count: int, first: Array, second: Array) -> Array:
    """A group number for each of `count` things, where the pairs (first, second) belong together."""
    links = scipy.sparse.csr_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return scipy.sparse.csgraph.connected_components(links, directed=False)[1]


def clashes(first: Array, second: Array) -> tuple[Array, Array]:
    """The indices of the pairs that meet. Within one array, each pair comes once."""
    one, other = shapely.STRtree(second).query(first)
    if first is second:
        one, other = one[one < other], other[one < other]
    meet = shapely.intersects(first[one], second[other])
    return one[meet], other[meet]


def share(flags: Array, if_none: float) -> float:
    return float(np.mean(flags)) if len(flags) else if_none
