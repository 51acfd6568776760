"""What the model is made of: upright prisms, and the places where copies of them stand."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import edges_of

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
        parts = shapely.get_parts(self.plan)
        return parts[(shapely.get_type_id(parts) == shapely.GeometryType.POLYGON) & ~shapely.is_empty(parts)]

    @cached_property
    def triangles(self) -> NDArray[Any]:
        """Of its plan, shaped (triangle, corner, xy), and turning either way."""
        return shapely.get_coordinates(shapely.constrained_delaunay_triangles(self.polygons)).reshape(-1, 4, 2)[:, :3]

    @cached_property
    def edges(self) -> NDArray[Any]:
        """Those that have an upright face, with the solid on their left."""
        return edges_of(self.polygons) if self.high > self.low else np.empty((0, 2, 2))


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
