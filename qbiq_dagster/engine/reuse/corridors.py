"""Corridors through a fit-out: they join the floor's doors, come near all of it, and disturb little."""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import AISLE_RADIUS_M, site_of
from qbiq_dagster.engine.reuse.built import built_on
from qbiq_dagster.engine.reuse.passages import CLEAR_M, NARROW_M, passages_of
from qbiq_dagster.geometry.segments import lengths_of
from qbiq_dagster.geometry.shapes import Array, grown, opened, polygons_of
from qbiq_dagster.geometry.walks import Walkways, route
from qbiq_dagster.model.fitout import solids
from qbiq_dagster.model.floor import Floor

# Prices, in metres of plain corridor.
TURN, DESK, DOOR, WALL, ROOM = 4.0, 2.5, 8.0, 14.0, 6.0  # the last three for each metre that does so
NARROW, GLASS, ASKEW, ZONE = 0.5, 0.7, 2.5, 2.0
BY_ROOMS = 0.4  # off the price, since that floor is walked on anyway
MOST_SPUR = 45.0  # floor that costs more than this to reach is left to its aisles
AT_DOOR_M = 0.83  # from a corridor's middle to a door that it serves
LEAST_SERVED_M2 = 16.0  # beyond reach, for a spur to be worth it
LONGEST_DEAD_END_M = 11.0  # a longer spur is carried on round, if it can be
MOST_CUT_M = 9.0  # off a spur; more would leave floor out of reach
LOOP_APART_M = 4.0
MOST_SPURS = 14


class Bias(NamedTuple):
    """What tells one scheme's corridors from another's."""

    reach_m: float = 9.0  # the walk to a corridor that is good enough
    desks: float = 1.0  # times their price
    walls: float = 1.0
    noise: float = 0.0
    dead_end_m: float = np.inf  # where a spur that cannot be carried round is cut off


class Corridors(NamedTuple):
    shape: BaseGeometry
    clear: BaseGeometry  # no wall may stand in this
    length_m: float


class _Network:
    def __init__(self, floor: Floor, bias: Bias, random: np.random.Generator) -> None:
        self.site, self.built, self.passages = site_of(floor), built_on(floor), passages_of(floor)
        passages = self.passages
        ends = passages.points[passages.stretches]
        # Smooth over the floor, so that whole routes differ and not single stretches.
        waves = np.sin(ends.mean(axis=1) @ random.normal(0, 0.15, (2, 3)) + random.uniform(0, 7, 3)).mean(axis=1)
        rate = np.exp(bias.noise * waves) + NARROW * (passages.half_m == NARROW_M) + GLASS * passages.on_glass
        rate += bias.walls * (WALL * passages.breaks_wall + ROOM * (passages.rooms.sum(axis=1) > 0))
        rate += ASKEW * passages.askew - BY_ROOMS * passages.by_rooms
        rate += ZONE * passages.in_zone + DOOR * passages.widens_door * (1 + 3 * self.built.fixed)
        self.length_m = lengths_of(ends)
        self.price = rate * self.length_m + bias.desks * DESK * passages.desks + 1e-6
        if self.built.fixed:
            self.price[passages.breaks_wall] = np.inf
        self.depth_m, self.dead_end_m = np.zeros(len(passages.points)), bias.dead_end_m  # along spurs
        self.vertices = np.zeros(len(passages.points), dtype=bool)

    def _search(self, sources: Array, price: Array) -> tuple[Array, Array]:
        passages, size = self.passages, len(self.vertices)
        links = np.r_[passages.stretches, passages.turns]
        graph = csr_array((np.r_[price, np.full(len(passages.turns), TURN)], links.T), shape=(size, size))
        return dijkstra(graph, directed=False, indices=sources, min_only=True, return_predecessors=True)[:2]

    @property
    def used(self) -> Array:
        return np.logical_and(*self.vertices[self.passages.stretches.T])

    def join_doors(self) -> bool:
        points = self.passages.points
        doors = shapely.get_coordinates(self.site.doors)
        goals = [np.flatnonzero(np.hypot(*(points - door).T) < AT_DOOR_M) for door in doors]
        if not all(map(len, goals)):
            return False
        waiting = [door for door in range(len(doors)) if door not in self.site.main_entrances]
        starts = [goals[door] for door in self.site.main_entrances]
        while waiting:
            unjoined = [start for start in starts if not self.vertices[start].any()]
            price, onward = self._search(np.concatenate([np.flatnonzero(self.vertices), *unjoined]), self.price)
            # The furthest way out comes first, so that the others branch from one straight run.
            order = sorted(waiting, key=lambda door: price[goals[door]].min())
            door = order[0 if self.vertices.any() else -1]
            if np.isinf(price[goals[door]].min()):
                return False
            self.vertices[route(onward, goals[door][price[goals[door]].argmin()])] = True
            waiting.remove(door)
        for start in (start for start in starts if not self.vertices[start].any()):
            at_door = np.isin(self.passages.stretches, start).any(axis=1)  # a part with no other door needs a start
            self.vertices[self.passages.stretches[at_door][self.price[at_door].argmin()]] = True
        return True

    def reach_floor(self, reach_m: float) -> None:
        """A spur toward the floor that is furthest on foot, until what is left is near or too dear."""
        standing = shapely.union_all(solids(self.built.walls))
        ways = Walkways(self.site.walk_grid, self.site.open_floor.difference(standing).buffer(0.1 - AISLE_RADIUS_M))
        spots = ways.snap(self.passages.points, 1)
        rooms = shapely.union_all([space.polygon for space in self.built.plan.spaces])
        wanted = ~shapely.contains_xy(rooms, ways.everywhere.points)
        for _ in range(MOST_SPURS):
            walk_m = ways.distance(spots[self.vertices].found.node)
            far = wanted & (walk_m > reach_m) & np.isfinite(walk_m)
            if far.sum() * ways.grid.cell_m**2 < LEAST_SERVED_M2:
                return
            from_worst_m = ways.distance(np.flatnonzero(far)[[walk_m[far].argmax()]])
            wanted &= from_worst_m > reach_m / 2
            price, onward = self._search(np.flatnonzero(self.vertices), self.price)
            goals = np.flatnonzero(spots.walks(from_worst_m) < 0.8 * reach_m)
            if len(goals) and price[goals].min() < MOST_SPUR + 2 * walk_m[far].max():
                self._add_spur(route(onward, goals[price[goals].argmin()]), price[goals].min())

    def _add_spur(self, path: Array, price: float) -> None:
        points, before = self.passages.points, self.vertices.copy()
        self.vertices[path] = True
        if len(path) < 2 or len(self.site.ways_out) < 2:  # with one way out, all of it is a dead end
            return
        line = shapely.LineString(points[path])
        beside = line.buffer(LOOP_APART_M).difference(shapely.Point(points[path[0]]).buffer(1.5 * LOOP_APART_M))
        is_beside = shapely.contains_xy(beside, points[self.passages.stretches].mean(axis=1))
        back, onward = self._search(np.flatnonzero(before), np.where(is_beside, np.inf, self.price))
        if self.depth_m[path[-1]] + line.length > LONGEST_DEAD_END_M and back[path[0]] < 2 * price + MOST_SPUR / 2:
            self.vertices[route(onward, path[0])] = True
            return
        inward = path[::-1]
        depth_m = (
            self.depth_m[inward[0]]
            + np.r_[0, lengths_of(np.stack([points[inward[:-1]], points[inward[1:]]], 1)).cumsum()]
        )
        self.depth_m[inward] = depth_m
        if depth_m[-1] < self.dead_end_m + MOST_CUT_M:
            self.vertices[inward[depth_m > self.dead_end_m]] = False

    def corridors(self) -> Corridors:
        used, passages = self.used, self.passages
        ends, half_m = passages.points[passages.stretches[used]], passages.half_m[used]
        runs = [
            (shapely.line_merge(shapely.multilinestrings(shapely.linestrings(ends[half_m == half].round(6)))), half)
            for half in np.unique(half_m)
        ]
        bodies = [
            run.simplify(0.001).buffer(half, cap_style="square", join_style="mitre", mitre_limit=1.5)
            for run, half in runs
        ]
        shape = grown(grown(shapely.union_all(bodies), 0.3), -0.3).intersection(self.site.planned)
        clear = shapely.union_all([run.buffer(CLEAR_M - 0.002) for run, _ in runs])
        return Corridors(shape, clear, float(self.length_m[used].sum()))


def lay_corridors(floor: Floor, bias: Bias, random: np.random.Generator) -> Corridors | None:
    """None if the doors cannot be joined."""
    network = _Network(floor, bias, random)
    if not network.join_doors():
        return None
    network.reach_floor(bias.reach_m)
    return network.corridors()


def between(corridors: Corridors, standing: BaseGeometry) -> tuple[shapely.Polygon, ...]:
    """The corridors, less what stays beside them and any scrap that this cuts off."""
    left = corridors.shape.difference(standing)
    left = opened(left, CLEAR_M).intersection(left)
    return tuple(
        part.simplify(0.001) for part in polygons_of(left) if part.intersects(grown(corridors.clear, -CLEAR_M / 2))
    )
