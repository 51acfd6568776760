"""Common corridors: the shortest that joins the doors, and longer ones for when that leaves no good suites."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.suites.lines import CLEAR_M, HALF_M, Lines
from qbiq_dagster.geometry.segments import lengths_of, norm
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import PARTITION_M

TURN_M = 5.0  # of corridor that is as bad as a turn
ASKEW = 1.5  # times its length, for a stretch that is off the floor's main directions
HUGGING_M = 0.3  # a gap to the wall that is no gap
USABLE_M = 1.4  # a strip beside the corridor that is narrower joins it
EXACT_DOORS = 7  # the work doubles with each; any more are joined one by one
SPURS_M = ((5.0, 5.0), (11.0, 11.0))  # each row is added one by one; within the dead end that sprinklers allow
SAMPLES = 400
NOTHING = 1e-6  # a sparse graph takes a length of 0 for no edge


class Taste(NamedTuple):
    """What a metre of corridor costs, beyond its length."""

    on_glass: float
    off_walls: float  # where it divides the floor
    least_depth_m: float = 5.0  # a strip beside it that is shallower counts as lost


TASTES = (
    Taste(1.0, 0.0),
    Taste(0.0, 0.0),
    Taste(0.2, 8.0),
    Taste(0.0, 40.0),
    Taste(6.0, 0.0),
    Taste(2.0, 0.0, 8.0),
    Taste(0.5, 0.0, 11.0),
)


class Corridor(NamedTuple):
    middle: BaseGeometry
    polygon: Polygon  # with the suites' walls


def corridors(lines: Lines, part: Polygon) -> Iterator[Corridor]:
    """No two alike."""
    seen: list[Polygon] = []
    for taste in TASTES:
        network = _Network(lines, taste)
        for middle in network.variants(part):
            band = middle.buffer(HALF_M + PARTITION_M, cap_style="square", join_style="mitre", mitre_limit=2)
            polygon = max(shapely.get_parts(band.intersection(part)), key=lambda each: each.area)
            if all(polygon.symmetric_difference(other).area > CLEAR_M**2 for other in seen):
                seen.append(polygon)
                yield Corridor(middle, polygon)


class _Network:
    def __init__(self, lines: Lines, taste: Taste) -> None:
        self.lines, self.count = lines, len(lines.points)
        gaps = np.where(lines.sides_m > HUGGING_M, lines.sides_m, 0)
        lost = np.where(gaps < taste.least_depth_m, gaps, 0).sum(axis=1) / CLEAR_M
        per_metre = np.where(lines.askew, ASKEW, 1) + lost
        per_metre += taste.on_glass * lines.on_glass + taste.off_walls * (gaps > USABLE_M).all(axis=1)
        at_doors = np.concatenate([np.c_[nodes[:-1], nodes[1:]] for nodes in lines.doors])
        pairs = np.r_[lines.steps, lines.turns, at_doors]
        costs = np.r_[
            per_metre * lengths_of(lines.points[lines.steps]) + TURN_M * lines.bends[lines.steps].mean(axis=1),
            np.full(len(lines.turns), TURN_M),
            np.zeros(len(at_doors)),
        ]
        self.pairs, self.costs = np.r_[pairs, pairs[:, ::-1]], np.tile(costs + NOTHING, 2)

    def spread(self, start: Array) -> tuple[Array, Array]:
        """The least cost at each node, given what it costs to start at each, and the node before; -1 at a start."""
        starts = np.flatnonzero(np.isfinite(start))
        rows, columns = np.r_[self.pairs[:, 0], np.full(len(starts), self.count)], np.r_[self.pairs[:, 1], starts]
        graph = csr_array((np.r_[self.costs, start[starts] + NOTHING], (rows, columns)), shape=(self.count + 1,) * 2)
        cost, before = dijkstra(graph, indices=self.count, return_predecessors=True)
        return cost[:-1], np.where(before[:-1] == self.count, -1, before[:-1])

    def spread_from(self, nodes: Sequence[int]) -> tuple[Array, Array]:
        start = np.full(self.count, np.inf)
        start[list(nodes)] = 0
        return self.spread(start)

    def shortest_tree(self) -> list[list[int]]:
        """As paths. This is Dreyfus and Wagner's method: the best tree for each set of doors and one more node."""
        root, *doors = (int(nodes[0]) for nodes in self.lines.doors)
        doors, others = doors[: EXACT_DOORS - 1], doors[EXACT_DOORS - 1 :]
        best = {1 << number: self.spread_from([door]) for number, door in enumerate(doors)}

        def halves(group: int) -> list[int]:
            return [half for half in range(1, group) if half & group == half and half < group ^ half]

        def paths(group: int, node: int) -> list[list[int]]:
            path = _back(best[group][1], node)
            if not halves(group):
                return [path]
            half = min(halves(group), key=lambda half: best[half][0][path[-1]] + best[group ^ half][0][path[-1]])
            return [path, *paths(half, path[-1]), *paths(group ^ half, path[-1])]

        for group in range(1, 1 << len(doors)):
            if group not in best:
                best[group] = self.spread(
                    np.min([best[half][0] + best[group ^ half][0] for half in halves(group)], axis=0)
                )
        tree = paths((1 << len(doors)) - 1, root) if doors else [[root]]
        while others:
            cost, before = self.spread_from(np.concatenate(tree).tolist())
            others.sort(key=lambda door: -cost[door])
            tree.append(_back(before, others.pop()))
        return tree

    def variants(self, part: Polygon) -> Iterator[BaseGeometry]:
        """The tree; the tree closed round each core or court that it passes; and the tree with spurs."""
        tree = self.shortest_tree()
        middle = self._drawn(tree)
        yield middle
        islands = [Polygon(ring).point_on_surface() for ring in part.interiors]
        rings = [
            ring
            for ring in self.lines.room.interiors
            if ring.dwithin(middle, HUGGING_M) and shapely.contains(Polygon(ring), islands).any()
        ]
        if rings:
            yield shapely.union_all([middle, *rings])
        left, low, right, high = part.bounds
        step = (part.area / SAMPLES) ** 0.5
        samples = np.mgrid[left:right:step, low:high:step].reshape(2, -1).T
        samples = samples[shapely.contains_xy(part, samples)]
        for spurs_m in SPURS_M:
            longer = tree
            for spur_m in spurs_m:
                longer = [*longer, self._spur(longer, spur_m, samples)]
                yield self._drawn(longer)

    def _spur(self, tree: Sequence[Sequence[int]], most_m: float, samples: Array) -> list[int]:
        """The one that brings the floor nearest to the corridor."""
        cost, before = self.spread_from(np.concatenate(tree).tolist())
        ends = np.flatnonzero(cost <= most_m + TURN_M)
        ends = ends[:: 1 + len(ends) // (4 * SAMPLES)]
        to_corridor = shapely.distance(self._drawn(tree), shapely.points(samples))
        after = np.minimum(norm(self.lines.points[ends, None] - samples), to_corridor)
        return _back(before, ends[((after**2).mean(axis=1) + cost[ends]).argmin()])

    def _drawn(self, tree: Sequence[Sequence[int]]) -> BaseGeometry:
        """A path too short to be a line still gives a lobby before its door."""
        lines = [shapely.LineString(self.lines.points[[path[0], *path]]).simplify(0.02) for path in tree]
        long = [line for line in lines if line.length > HUGGING_M]
        if long:
            return shapely.line_merge(shapely.MultiLineString(long))
        door = self.lines.points[tree[0][0]]
        return self.lines.room.boundary.intersection(shapely.Point(door).buffer(CLEAR_M))


def _back(before: Array, node: int) -> list[int]:
    path = [int(node)]
    while before[path[-1]] >= 0:
        path.append(int(before[path[-1]]))
    return path
