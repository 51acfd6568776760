"""The corridors as a network: its dead ends, its width on the way between exits, and what open doors leave of it."""

from functools import cached_property

import numpy as np
import shapely
from shapely import LinearRing, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.scene import JOINT_M, Scene
from qbiq_dagster.assess.site import CORRIDOR_RADIUS_M
from qbiq_dagster.geometry.arrays import prepared
from qbiq_dagster.geometry.segments import dot, edges_of, norm, segments_of
from qbiq_dagster.geometry.shapes import Array, span_m
from qbiq_dagster.geometry.walks import Walkways, route

LEAST_LOOP_M2 = 4.0  # a way round less than this, such as a column, is no loop
ONE_DOORWAY_M = 2.0  # an entrance is often marked as an exit as well, and a double door twice
FACING = 0.5  # the cosine within which two doors open towards each other
WIDEST_M = 3.0  # a wider corridor is reported as this


class Circulation:
    def __init__(self, scene: Scene, ways_out: Array | None = None) -> None:
        """With the floor's ways out, unless others are given."""
        self._scene, site = scene, scene.site
        self._routes: list[Array] = []  # the points from each way out to the first of its suite
        self._points, self._off_route_m = np.empty((0, 2)), np.empty(0)
        if scene.corridor.is_empty:
            return
        ways = Walkways(site.walk_grid, scene.corridor_middle)
        ways_out = site.ways_out if ways_out is None else ways_out
        by_suite = [(part, ways.snap(site.doors_of(part, ways_out)).found) for part, _ in site.suites]
        by_suite = [(part, ends) for part, ends in by_suite if len(ends.node)]
        if not by_suite:
            return
        to_first, onward = ways.towards(ways.snap(np.array([ends.points[0] for _, ends in by_suite])))
        between, nodes = [], ways.nodes(scene.corridor_cells)
        for part, ends in by_suite:
            if span_m(ends.points) >= ONE_DOORWAY_M:
                between += [route(onward, node) for node in ends.node]
            else:
                own = shapely.contains_xy(part, ways.everywhere.points)
                furthest = np.where(own & np.isfinite(to_first), to_first, -1).argmax().item()
                self._routes.append(ways.points(route(onward, furthest)))
                nodes = nodes[~own[nodes]]
        if not between:
            return
        loops = [ways.nodes(ways.grid.along(segments_of(ring))) for ring in self._loops()]
        links = [route(onward, loop[to_first[loop].argmin()]) for loop in loops]
        off_route_m = ways.distance(np.concatenate([*between, *loops, *links]))
        nodes = nodes[np.isfinite(off_route_m[nodes] + to_first[nodes])]
        self._routes += [ways.points(nodes) for nodes in between]
        self._points, self._off_route_m = ways.points(nodes), off_route_m[nodes]

    def dead_end_m(self, within: BaseGeometry) -> float | None:
        """The longest stretch that is on no loop, and on no route between ways out. None with under two of those."""
        off_route_m = self._off_route_m[shapely.contains_xy(within, self._points)]
        return float(off_route_m.max()) if len(off_route_m) else None

    def width_past_doors_m(self, suite: BaseGeometry) -> float | None:
        """The least that is left across any corridor with every door open. None if no door swings into one."""
        scene = self._scene
        doors = np.flatnonzero(scene.opens_outward & shapely.contains_xy(suite, scene.doors.mean(axis=1)))
        swings, leaves = scene.swings[doors], scene.open_leaves[doors]
        widths = []
        for swing, leaf in zip(swings, leaves):
            arc = shapely.get_coordinates(swing)[2:-1]
            arc = arc[shapely.contains_xy(scene.corridor_clear, arc)]
            if not len(arc):
                continue
            across = shapely.linestrings(np.stack([arc, arc + leaf * WIDEST_M / norm(leaf)], axis=1))
            beyond = shapely.difference(across, scene.corridor_clear)
            left_m = np.nan_to_num(shapely.distance(shapely.points(arc), beyond), nan=WIDEST_M)
            taken_m = dot(arc - shapely.get_coordinates(swing)[0], leaf) / norm(leaf)
            widths += left_m[taken_m + left_m > 2 * CORRIDOR_RADIUS_M].tolist()  # what is narrower is only a nook
            widths += shapely.distance(swing, swings[dot(leaves, leaf) < -FACING * dot(leaf, leaf)]).tolist()
        return round(min(widths), 2) if widths else None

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
        start, run = corners.take(side, axis=0), (sides[:, 1] - corners).take(side, axis=0)
        corners = corners.take(corner, axis=0)
        feet = start + run * np.clip(dot(corners - start, run) / dot(run, run), 0, 1)[:, None]
        width = norm(feet - corners)
        necks = np.flatnonzero((width > 2 * CORRIDOR_RADIUS_M) & (width < WIDEST_M))
        necks = necks[shapely.contains_xy(self._scene.corridor_middle, (corners + feet)[necks] / 2)]
        return shapely.linestrings(np.stack([corners[necks], feet[necks]], axis=1))
