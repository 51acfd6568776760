"""The rooms that a plan's walls divide it into, and the thickness of those walls."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import INK_M, closed, filled, hull, largest, thickened, wide_parts
from qbiq_dagster.readers.cad.tidy import tidied

DOORWAY_M = 1.06  # narrower gaps are doorways, and narrower spaces are part of a wall
MOST_WALL_M = 1.2
ALCOVE_M = 2.6
LEAST_BALCONY_M = 8.0  # long
MOST_BALCONY_M = 2.9  # deep
SAMPLE_M = 0.4
_DEPTHS = np.arange(0.01, MOST_WALL_M, 0.02)


@dataclass(frozen=True)
class Rooms:
    envelope: Polygon
    ink: BaseGeometry

    @cached_property
    def shapes(self) -> list[Polygon]:
        """To the faces of their walls, without holes for columns."""
        near = self.ink.intersection(thickened(self.envelope, 0.1))
        middles = polygons_of(
            thickened(self.envelope, -DOORWAY_M / 2).difference(
                shapely.union_all(thickened(polygons_of(near), DOORWAY_M / 2 - INK_M))
            )
        )
        return [
            room
            for middle in middles
            for room in polygons_of(filled(thickened(middle, DOORWAY_M / 2), 2.5).simplify(0.02))
        ]

    @cached_property
    def open(self) -> BaseGeometry:
        """All that is not wall: the rooms and the outdoors."""
        space = shapely.union_all([*self.shapes, thickened(self.envelope, 3).difference(self.envelope)])
        shapely.prepare(space)
        return space

    @cached_property
    def outer_wall_m(self) -> float:
        """Its usual thickness."""
        return float(np.median(self.wall_samples(self.envelope, inside=True)[1]))

    def at(self, point: BaseGeometry, within_m: float = 0.0) -> Polygon | None:
        nearest = min(self.shapes, key=point.distance, default=None)
        return nearest if nearest is not None and nearest.distance(point) <= within_m else None

    def alcove(self, point: Point) -> Polygon | None:
        """The space around a point that has walls close by on three sides, as a lift with no doors drawn has."""
        turns = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        start, ways = np.array(point.coords[0]), ALCOVE_M * np.column_stack([np.cos(turns), np.sin(turns)])
        rays = shapely.linestrings(np.stack([np.broadcast_to(start, ways.shape), start + ways], axis=1))
        hits = shapely.intersection(rays, self.ink.intersection(point.buffer(ALCOVE_M)))
        hits = hits[~shapely.is_empty(hits)]
        space = hull(shapely.get_point(shapely.shortest_line(hits, point), 0))
        return space if len(hits) > 0.65 * len(rays) and space.area > 1 else None

    def thicknesses(self, starts: NDArray[Any], directions: NDArray[Any]) -> NDArray[np.float64]:
        """How far each ray runs in a wall; not a number where it runs along one."""
        points = starts[:, None] + directions[:, None] * _DEPTHS[:, None]
        in_wall = ~shapely.contains_xy(self.open, points[..., 0], points[..., 1])
        # The ray may start a little short of the wall's face.
        through = ~in_wall & (np.maximum.accumulate(in_wall, axis=1) | (_DEPTHS > 0.25))
        depth = np.where(in_wall[:, :13].any(axis=1), _DEPTHS[through.argmax(axis=1)] - 0.01, 0.0)
        return np.where(through.any(axis=1), depth, np.nan)

    def wall_samples(self, shape: Polygon, *, inside: bool) -> tuple[NDArray[Any], NDArray[np.float64]]:
        """Points round the shape, and how thick the wall is at each, on its inside or its outside."""
        edges = Segments.of(shapely.orient_polygons(shape, exterior_cw=not inside).exterior)
        starts, edge = samples(edges)
        return shapely.points(starts), np.nan_to_num(self.thicknesses(starts, edges.left[edge]), nan=MOST_WALL_M)

    def walls_of(self, shape: Polygon, *, inside: bool, percentile: float) -> BaseGeometry:
        """A strip along each edge of the shape, as thick as the wall there."""
        edges = Segments.of(shapely.orient_polygons(shape, exterior_cw=not inside).exterior)
        starts, edge = samples(edges)
        depths = self.thicknesses(starts, edges.left[edge])
        usual = np.nanpercentile(depths, percentile) if np.isfinite(depths).any() else 0.2
        thick = np.full(len(edges), usual)
        for index in range(len(edges)):
            own = depths[(edge == index) & np.isfinite(depths)]
            if len(own) >= 6 and abs((measured := np.percentile(own, percentile)) - usual) > 0.08:
                is_steady = np.mean(np.abs(own - measured) < 0.06) > 0.45  # or else things stand against the wall
                thick[index] = measured if is_steady else min(measured, usual)
        # Each strip runs on by its neighbour's thickness, to fill the corner between them.
        first = edges.ends[:, 0] - edges.along * np.roll(thick, 1)[:, None]
        last = edges.ends[:, 1] + edges.along * np.roll(thick, -1)[:, None]
        across, behind = edges.left * thick[:, None], edges.left * -0.01
        strips = shapely.polygons(np.stack([first + behind, last + behind, last + across, first + across], axis=1))
        return shapely.union_all(strips).intersection(thickened(shape, thick.max() + 0.01))

    def inner_face(self, percentile: float) -> list[Polygon]:
        """What the outer wall encloses, taking for each side this percentile of the thickness along it."""
        inside = self.envelope.difference(self.walls_of(self.envelope, inside=True, percentile=percentile))
        return [tidied(part) for part in polygons_of(wide_parts(inside, 0.8))]

    def balconies(self, glass: NDArray[Any]) -> BaseGeometry:
        """Strips along the edge that no wall crosses, with a second facade behind them."""
        edges = Segments.of(shapely.orient_polygons(self.envelope).exterior)
        panes, strips = Segments.of(glass[shapely.length(glass) > 0.3]), []
        for index in np.flatnonzero(edges.lengths > LEAST_BALCONY_M):
            edge = edges[[index]]
            offsets = panes.middles - edge.ends[0, 0]
            depths, along = offsets @ edge.left[0], offsets @ edge.along[0]
            behind = (np.abs(cross(panes.along, edge.along)) < 0.05) & (along > 0) & (along < edge.lengths[0])
            behind &= (depths > MOST_WALL_M) & (depths < MOST_BALCONY_M)
            if not behind.any():
                continue
            depth = np.percentile(depths[behind], 10)
            points = samples(edge)[0]
            facade = shapely.points(points + edge.left * depth)
            glazed = shapely.STRtree(panes.lines[behind]).query(facade, predicate="dwithin", distance=0.4)[0]
            is_clear = shapely.contains_xy(self.open, *(points + edge.left * depth * 0.6).T).mean() > 0.9
            if is_clear and len(set(glazed)) > 0.6 * len(points):
                strips.append(shapely.buffer(edge.lines[0], depth, cap_style="flat"))
        return closed(shapely.union_all(strips), MOST_BALCONY_M).intersection(self.envelope)

    def with_walls(self, room: Polygon) -> Polygon:
        plain = tidied(largest(wide_parts(filled(room), 0.95) or wide_parts(filled(room), 0.7) or room))
        whole = plain.union(self.walls_of(plain, inside=False, percentile=35))
        return tidied(largest(whole))


def samples(edges: Segments) -> tuple[NDArray[np.float64], NDArray[np.int_]]:
    """Points at even steps along the edges, and the edge of each."""
    counts = np.ceil(edges.lengths / SAMPLE_M).astype(int)
    edge = np.repeat(np.arange(len(edges)), counts)
    step = np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts, counts)
    return edges.ends[edge, 0] + edges.along[edge] * ((step + 0.5) * (edges.lengths / counts)[edge])[:, None], edge
