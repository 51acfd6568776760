"""The corridors as a network: its dead ends, and its width on the way between exits."""

from functools import cached_property

import numpy as np
import shapely
from shapely import LinearRing, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.arrays import prepared
from qbiq_dagster.assess.scene import JOINT_M, Scene
from qbiq_dagster.assess.site import CORRIDOR_RADIUS_M
from qbiq_dagster.assess.walks import Walkways, route
from qbiq_dagster.geometry.segments import dot, edges_of, norm, segments_of
from qbiq_dagster.geometry.shapes import Array

LEAST_LOOP_M2 = 4.0  # a way round less than this, such as a column, is no loop
WIDEST_M = 3.0  # a wider corridor is reported as this


class Network:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._routes: list[Array] = []  # the points from each way out to its suite's entrance
        self._points, self._off_route_m = np.empty((0, 2)), np.empty(0)
        if scene.corridor.is_empty:
            return
        ways = Walkways(scene.site.walk_grid, scene.corridor_middle)
        to_entrance, onward = ways.towards(ways.snap(shapely.get_coordinates([door for _, door in scene.site.suites])))
        ends = ways.snap(scene.site.ways_out).found.node
        if len(ends) < 2:
            self._routes = [ways.points(route(onward, np.nan_to_num(to_entrance, posinf=0).argmax().item()))]
            return
        routes = [route(onward, node) for node in ends]
        loops = [ways.nodes(ways.grid.along(segments_of(ring))) for ring in self._loops()]
        links = [route(onward, loop[to_entrance[loop].argmin()]) for loop in loops]
        off_route_m = ways.distance(np.concatenate([*routes, *loops, *links]))
        nodes = ways.nodes(scene.corridor_cells)
        nodes = nodes[np.isfinite(off_route_m[nodes])]
        self._routes = [ways.points(nodes) for nodes in routes]
        self._points, self._off_route_m = ways.points(nodes), off_route_m[nodes]

    def dead_end_m(self, within: BaseGeometry) -> float:
        """The longest stretch that is on no loop, and on no route between ways out."""
        return float(self._off_route_m[shapely.contains_xy(within, self._points)].max(initial=0))

    def least_width_m(self, suite: BaseGeometry) -> float | None:
        """The narrowest neck on the routes between the suite's ways out, or from its only one to the furthest point."""
        routes = [points for points in self._routes if len(points) > 1 and shapely.contains_xy(suite, *points[0])]
        if not routes:
            return None
        crossed = shapely.intersects(prepared(shapely.MultiLineString(routes)), self._necks)
        return round(float(shapely.length(self._necks[crossed]).min(initial=WIDEST_M)) - JOINT_M, 2)

    def _loops(self) -> list[LinearRing]:
        """The holes in the corridors' middle are larger than those in the corridors, by a rim."""
        holes = [ring for part in self._scene.corridor_middle.geoms for ring in part.interiors]
        rims = CORRIDOR_RADIUS_M * (shapely.length(holes) - np.pi * CORRIDOR_RADIUS_M)
        return [ring for ring, rim in zip(holes, rims) if Polygon(ring).area - rim > LEAST_LOOP_M2]

    @cached_property
    def _necks(self) -> Array:
        """The shortest lines across the clear corridor, from each of its corners to each side that faces it."""
        sides = edges_of(self._scene.corridor_clear)
        corners = sides[:, 0]
        near = shapely.box(*(corners - WIDEST_M).T, *(corners + WIDEST_M).T)
        corner, side = shapely.STRtree(shapely.linestrings(sides)).query(near)
        start, run, corners = sides[side, 0], sides[side, 1] - sides[side, 0], corners[corner]
        feet = start + run * np.clip(dot(corners - start, run) / dot(run, run), 0, 1)[:, None]
        width = norm(feet - corners)
        necks = np.flatnonzero((width > 2 * CORRIDOR_RADIUS_M) & (width < WIDEST_M))
        necks = necks[shapely.contains_xy(self._scene.corridor_middle, (corners + feet)[necks] / 2)]
        return shapely.linestrings(np.stack([corners[necks], feet[necks]], axis=1))
