"""Lines that are sure to join the doors, for floors where walls and columns stop every usual line."""

import math
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.lines import CentreLine, door_starts
from qbiq_dagster.engine.partition.walls import QUARTER, walls_of
from qbiq_dagster.geometry.segments import unit
from qbiq_dagster.geometry.shapes import Array, Frame
from qbiq_dagster.geometry.walks import route

NARROW_CORRIDOR_M = 1.26
ASKEW_PRICE = 4.0
SQUARE_PRICE = 1.6
SQUARE_REACH_M = 10.0


def _pulled_tight(path: Array, room: BaseGeometry) -> list[Array]:
    corners, at = [path[0]], 0
    while at < len(path) - 1:
        ahead = np.arange(at + 1, len(path))
        sights = shapely.linestrings(np.stack([np.broadcast_to(path[at], path[ahead].shape), path[ahead]], axis=1))
        at = int(ahead[shapely.covers(room, sights)].max(initial=at + 1))
        corners.append(path[at])
    return corners


def _line(at: Array, angle: float, back: float, forward: float, price: float) -> CentreLine:
    along, offset = float(at @ unit(angle)), float(at @ unit(angle + QUARTER))
    return CentreLine(angle, offset, along - back, along + forward, price)


def _mesh(room: BaseGeometry, starts: Array) -> tuple[Array, csr_array]:
    """The starts and the middle of each triangle's sides, joined wherever they share a triangle."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(room))
    corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    middles, side = np.unique(((corners[:, :3] + corners[:, 1:]) / 2).reshape(-1, 2), axis=0, return_inverse=True)
    side = side.reshape(-1, 3) + len(starts)
    home = shapely.STRtree(triangles).nearest(shapely.points(starts))
    first = np.concatenate([side.ravel(), np.repeat(np.arange(len(starts)), 3)])
    second = np.concatenate([np.roll(side, 1, axis=1).ravel(), side[home].ravel()])
    points = np.concatenate([starts, middles])
    lengths = np.hypot(*(points[first] - points[second]).T) + 1e-6
    return points, csr_array((lengths, (first, second)), shape=(len(points), len(points)))


@lru_cache(maxsize=2)
def route_lines(site: Site) -> list[list[CentreLine]]:
    """For each door, a short way to its entrance, and lines square to the walls through each of its bends."""
    half = NARROW_CORRIDOR_M / 2
    room = site.clear.buffer(-half - 0.01, quad_segs=4).segmentize(3)
    if room.is_empty:
        return [[] for _ in site.floor.doors]
    doors = door_starts(site, NARROW_CORRIDOR_M)
    steps = [shapely.LineString([at + half * unit(angle), at + 3 * unit(angle)]) for angle, at in doors]
    inside = [step.intersection(room) or step for step in steps]
    starts = shapely.get_coordinates(shapely.shortest_line(inside, shapely.get_point(steps, 0)))[::2]
    points, graph = _mesh(room, starts)
    onward = dijkstra(graph, directed=False, indices=site.main_entrances, min_only=True, return_predecessors=True)[1]
    room = room.buffer(0.005)
    shapely.prepare(room)
    grain = next((wall.angle for wall in walls_of(site)), 0.0)
    routes = []
    for door in range(len(doors)):
        corners = _pulled_tight(points[route(onward, door)], room)
        lines = [
            _line(first, Frame.along(first, second).angle, 0.3, math.dist(first, second) + 0.3, ASKEW_PRICE)
            for first, second in pairwise(corners)
        ]
        for corner, turn in product(corners[1:-1], (0, QUARTER)):
            lines.append(_line(corner, grain + turn, SQUARE_REACH_M, SQUARE_REACH_M, SQUARE_PRICE))
        routes.append(lines)
    return routes
