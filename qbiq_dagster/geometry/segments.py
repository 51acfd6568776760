"""Vectors and straight segments as arrays, and the rays that cross them."""

import math
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import Array


def norm(vectors: Array) -> Array:
    return np.hypot(vectors[..., 0], vectors[..., 1])


def dot(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1]


def cross(first: Array, second: Array) -> Array:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def segments_of_each(lines: Any) -> tuple[Array, Array]:
    points, line = shapely.get_coordinates(lines, return_index=True)
    moved = points[:-1] != points[1:]
    start = ((line[:-1] == line[1:]) & (moved[:, 0] | moved[:, 1])).nonzero()[0]
    return points.take(start[:, None] + (0, 1), axis=0), line[start]


def segments_of(lines: Any) -> Array:
    """The straight segments of some lines or rings, shaped (segment, end, xy)."""
    return segments_of_each(lines if isinstance(lines, LineString) else shapely.get_parts(lines))[0]


def edges_of_each(polygons: Array) -> tuple[Array, Array]:
    """The segments round some polygons, each with its polygon on the left, and the index of that polygon."""
    rings, polygon = shapely.get_rings(shapely.orient_polygons(polygons), return_index=True)
    sides, ring = segments_of_each(rings)
    return sides, polygon[ring]


def edges_of(regions: Any) -> Array:
    if isinstance(regions, Polygon) and not shapely.get_num_interior_rings(regions):  # the usual case, and far quicker
        return segments_of_each(shapely.orient_polygons(regions))[0]
    return edges_of_each(shapely.get_parts(regions))[0]


def rings_of(regions: BaseGeometry) -> list[Array]:
    """The segments of each ring in turn, with the inside on the left."""
    return [segments_of(ring) for ring in shapely.get_rings(shapely.orient_polygons(shapely.get_parts(regions)))]


def lengths_of(segments: Array) -> Array:
    return norm(segments[:, 1] - segments[:, 0])


def angles_of(segments: Array) -> Array:
    along = segments[:, 1] - segments[:, 0]
    return np.arctan2(along[:, 1], along[:, 0])


def turn_between(first: Any, second: Any, period: float = 2 * math.pi) -> Any:
    """The signed least turn from one angle to another."""
    return (second - first + period / 2) % period - period / 2


def unit(angle: Any) -> Array:
    return np.array([np.cos(angle), np.sin(angle)]).T


def rectangles_along(segments: Array, left: Any, right: Any) -> Array:
    """A rectangle on each segment, reaching the given distances to its left and right."""
    normal = unit(angles_of(segments) + math.pi / 2)
    to_left, to_right = normal * np.reshape(left, (-1, 1)), -normal * np.reshape(right, (-1, 1))
    start, end = segments[:, 0], segments[:, 1]
    return shapely.polygons(np.stack([start + to_right, end + to_right, end + to_left, start + to_left], axis=1))


def near(segments: Array, points: Array, reach: float) -> Array:
    """Which segments may come within reach of the points, by their bounds."""
    (x0, y0), (x1, y1) = segments.transpose(1, 2, 0)
    x, y = points.T
    in_x = (np.maximum(x0, x1) >= x.min() - reach) & (np.minimum(x0, x1) <= x.max() + reach)
    return in_x & (np.maximum(y0, y1) >= y.min() - reach) & (np.minimum(y0, y1) <= y.max() + reach)


def _along_rays(origins: Array, directions: Array, segments: Array) -> Array:
    dx, dy, x, y = directions[..., 0], directions[..., 1], segments[:, 0, 0], segments[:, 0, 1]
    ex, ey = segments[:, 1, 0] - x, segments[:, 1, 1] - y
    ox, oy = x - origins[..., 0], y - origins[..., 1]
    with np.errstate(divide="ignore", invalid="ignore"):
        across = dx * ey - dy * ex
        share = (ox * dy - oy * dx) / across
        return np.where((share >= -1e-9) & (share <= 1 + 1e-9), (ox * ey - oy * ex) / across, np.inf)


def crossings(origins: Array, directions: Array, segments: Array) -> Array:
    """The signed distance along each ray (row) to each segment (column); infinite where they miss."""
    return _along_rays(origins[:, None], directions[..., None, :], segments)


def hits(origins: Array, directions: Array, segments: Array) -> tuple[Array, Array]:
    """The same for many rays, with the misses left out: the ray and the signed distance of each crossing."""
    left = directions[:, ::-1] * (-1, 1)
    lines = np.column_stack([left, -dot(left, origins)])
    ends = np.ones((2, 3, len(segments)))
    ends[:, :2] = segments.transpose(1, 2, 0)
    sides = lines @ ends[0]
    sides *= lines @ ends[1]
    ray, segment = np.divmod(np.flatnonzero(sides < 1e-5), max(len(segments), 1))  # those with an end on either side
    distance = _along_rays(origins.take(ray, axis=0), directions.take(ray, axis=0), segments.take(segment, axis=0))
    met = np.isfinite(distance)
    return ray[met], distance[met]


def nearest_beyond(distances: Array, beyond: Any = 0.0) -> Array:
    return np.where(distances > beyond, distances, np.inf).min(axis=1, initial=np.inf)


def heights_at(xs: Array, segments: Array) -> Array:
    """The y at which each segment (column) crosses each x (row)."""
    return crossings(xs[:, None] * (1.0, 0.0), np.array([0.0, 1.0]), segments)
