"""Local frames, boxes and polygons: the few geometric tools that every stage uses."""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy  # its parts are slow to import, and so load on first use
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

Array = NDArray[Any]


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def depth(self) -> float:
        return self.y1 - self.y0

    def overlaps(self, other: "Box") -> bool:
        return self.x0 < other.x1 and other.x0 < self.x1 and self.y0 < other.y1 and other.y0 < self.y1


class Frame(NamedTuple):
    """Axes at (x, y), turned by `angle`. It maps the floor into itself, and an answer back."""

    x: float
    y: float
    angle: float

    @classmethod
    def along(cls, start: Array, end: Array) -> "Frame":
        return cls(float(start[0]), float(start[1]), math.atan2(end[1] - start[1], end[0] - start[0]))

    @property
    def axes(self) -> Array:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    def to_local(self, points: Array) -> Array:
        return (points - (self.x, self.y)) @ self.axes.T

    def to_floor(self, points: Array) -> Array:
        return points @ self.axes + (self.x, self.y)

    def point(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + x * cos - y * sin, self.y + x * sin + y * cos

    def nested(self, x: float, y: float, angle: float = 0.0) -> "Frame":
        return Frame(*self.point(x, y), self.angle + angle)

    def localised(self, geometry: Any) -> Any:
        return shapely.transform(geometry, self.to_local)

    def placed(self, geometry: Any) -> Any:
        return shapely.transform(geometry, self.to_floor)

    def corners(self, box: Box) -> list[tuple[float, float]]:
        x0, y0, x1, y1 = box
        return [self.point(x0, y0), self.point(x1, y0), self.point(x1, y1), self.point(x0, y1)]

    def rectangle(self, box: Box) -> Polygon:
        return shapely.polygons(self.corners(box))


def polygons_of(geometry: BaseGeometry, least_area: float = 1e-6) -> list[Polygon]:
    parts = [geometry] if isinstance(geometry, Polygon) else shapely.get_parts(geometry)
    return [part for part in parts if isinstance(part, Polygon) and part.area > least_area]


def largest_part(geometry: BaseGeometry) -> Polygon:
    if isinstance(geometry, Polygon):
        return geometry
    return max(polygons_of(geometry), key=lambda part: part.area, default=Polygon())


def grown(geometry: Any, by: float) -> Any:
    return shapely.buffer(geometry, by, join_style="mitre")


def opened(geometry: BaseGeometry, width: float) -> BaseGeometry:
    """Without the parts that are narrower than this."""
    return grown(grown(geometry, -width / 2), width / 2)


def narrow_parts(region: BaseGeometry, width: float, margin: float) -> BaseGeometry:
    """What is narrower than `width`, and over `margin` from what is wider."""
    wide = grown(grown(region, -width / 2), width / 2 + margin)
    return region.difference(shapely.make_valid(wide, method="structure"))  # mitres can cross


def welded(polygons: list[Polygon], within: float) -> Array:
    """With corners that differ only by rounding made equal, so that other programs find no hairline between them."""
    shapes = np.array(polygons, dtype=object)
    corners = shapely.get_coordinates(shapes)
    first = [min(close) for close in scipy.spatial.KDTree(corners).query_ball_point(corners, within)]
    moved = shapely.set_coordinates(shapes.copy(), corners[first])
    return np.where(shapely.is_valid(moved), moved, shapes)


def runs_of(flags: Array) -> list[tuple[int, int]]:
    """The start and stop of each run of true values."""
    padded = np.concatenate([[False], flags, [False]])
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return list(zip(edges[::2], edges[1::2]))


def span_m(points: Array) -> float:
    """Between the two that are furthest apart."""
    return float(np.linalg.norm(points[:, None] - points, axis=-1).max(initial=0))


def diagonal_m(shape: BaseGeometry) -> float:
    return span_m(shapely.get_coordinates(shape.convex_hull.simplify(0.02)))


def swept(hinge: Array, latch: Array, tip: Array) -> Array:
    """The quarter disc that each door's leaf sweeps, from its latch to where its tip stands when it is open."""
    turn = np.linspace(0, np.pi / 2, 9)[:, None]
    arc = hinge[:, None] + (latch - hinge)[:, None] * np.cos(turn) + (tip - hinge)[:, None] * np.sin(turn)
    return shapely.polygons(np.concatenate([hinge[:, None], arc], axis=1))
