"""What the model is made of: upright prisms, and the places where copies of them stand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import cross, edges_of

# A plan has no heights, so these are conventions.
CEILING_M, DOOR_HEIGHT_M, LEAF_M, SLAB_M = 2.7, 2.1, 0.04, 0.2
IN_PLACE = np.array([[0.0, 0.0, 0.0, 1.0, 1.0]])


@dataclass(frozen=True, eq=False)
class Prism:
    plan: Any  # a shapely polygon, or several
    low: float
    high: float  # the same as `low` for a finish on the floor
    colour: str  # #rrggbb, or #rrggbbaa for glass
    cut: str | None = None  # the colour of a wall where it is cut through

    @cached_property
    def polygons(self) -> NDArray[Any]:
        parts = np.array(self.plan, dtype=object, ndmin=1)
        if (shapely.get_type_id(parts) != shapely.GeometryType.POLYGON).any():
            parts = shapely.get_parts(parts)
        return parts[shapely.area(parts) > 0]

    @cached_property
    def _quadrangles(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The corners, anticlockwise, of those that are convex with four, as nearly all are; and the other polygons."""
        has_four = shapely.get_num_coordinates(self.polygons) == 5
        corners = shapely.get_coordinates(self.polygons[has_four]).reshape(-1, 5, 2)
        sides = np.diff(corners, axis=1)
        turns = np.sign(cross(sides, sides[:, [1, 2, 3, 0]])).sum(axis=1)
        has_four[has_four] = is_convex = np.abs(turns) == 4
        return np.where(turns[:, None, None] > 0, corners, corners[:, ::-1])[is_convex], self.polygons[~has_four]

    @cached_property
    def triangles(self) -> NDArray[Any]:
        """Of its plan, shaped (triangle, corner, xy), and turning either way."""
        corners, others = self._quadrangles
        cut = shapely.get_coordinates(shapely.constrained_delaunay_triangles(others)) if len(others) else corners[:0]
        return np.concatenate([corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 2), cut.reshape(-1, 4, 2)[:, :3]])

    @cached_property
    def edges(self) -> NDArray[Any]:
        """Those that have an upright face, with the solid on their left."""
        if self.high == self.low:
            return np.empty((0, 2, 2))
        corners, others = self._quadrangles
        edges = corners[:, [0, 1, 1, 2, 2, 3, 3, 4]].reshape(-1, 2, 2)
        return np.concatenate([edges, edges_of(others)]) if len(others) else edges


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    prisms: tuple[Prism, ...]
    places: NDArray[Any]  # a row each: x, y, angle, and the stretch along its own x and y

    def placed(self, points: NDArray[Any]) -> NDArray[Any]:
        """Points of its own plan at each of its places, shaped (place, *points.shape)."""
        x, y, angle, along, across = self.places.T.reshape(5, -1, *[1] * (points.ndim - 1))
        u, v, cos, sin = points[..., 0] * along, points[..., 1] * across, np.cos(angle), np.sin(angle)
        return np.stack([x + u * cos - v * sin, y + u * sin + v * cos], axis=-1)
