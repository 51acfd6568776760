"""Walking distances, on a graph of the grid cells that a person's centre can get to."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order, dijkstra
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.arrays import groups
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array

# Two cells side by side span less than an aisle's width, so no step can cross a wall, however thin.
CELL_M = 0.345
SNAP_CELLS = 3
FRONT_M = 1.0  # the depth of a wavefront, and so the precision of the point where ways part

# Sixteen directions make a walk at most 2.8% too long; eight would make it 8%.
_STEPS = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if np.gcd(x, y) == 1])


@dataclass(frozen=True, eq=False)
class Spots:
    """Points, each with the node nearest to it."""

    points: Array
    node: Array
    gap_m: Array  # infinite where no node is near

    def __getitem__(self, rows: Array) -> "Spots":
        return Spots(self.points[rows], self.node[rows], self.gap_m[rows])

    def __add__(self, other: "Spots") -> "Spots":
        return Spots(np.r_[self.points, other.points], np.r_[self.node, other.node], np.r_[self.gap_m, other.gap_m])

    @property
    def found(self) -> "Spots":
        return self[np.isfinite(self.gap_m)]

    def walks(self, distance_m: Array) -> Array:
        return distance_m[self.node] + self.gap_m


class Walkways:
    def __init__(self, grid: Grid, region: BaseGeometry) -> None:
        self.grid = grid
        self.cells = np.flatnonzero(grid.touched(region))
        self._node = np.full(grid.size, -1, dtype=np.int32)
        self._node[self.cells] = np.arange(len(self.cells))

    @cached_property
    def _graph(self) -> csr_array:
        grid, nodes = self.grid, np.arange(len(self.cells), dtype=np.int32)
        to = {(x, y): self._node[x + y * grid.columns + self.cells] for x, y in _STEPS.tolist()}
        free = {step: node >= 0 for step, node in to.items()}
        # A step that cannot be taken leads back to its own node, which is quicker than leaving it out.
        targets = np.array([np.where(free[step] & _passable(step, free), to[step], nodes) for step in to]).T.ravel()
        lengths = np.tile(norm(_STEPS) * grid.cell_m, len(nodes))
        starts = np.arange(0, len(targets) + 1, len(_STEPS), dtype=np.int32)
        return csr_array((lengths, targets, starts), shape=(len(nodes), len(nodes)))

    @property
    def _sides(self) -> tuple[Array, Array]:
        """The pairs of nodes whose cells share a side."""
        beside = self._node[self.cells + np.array([[1], [self.grid.columns]])]
        return np.nonzero(beside >= 0)[1], beside[beside >= 0]

    @property
    def everywhere(self) -> Spots:
        return Spots(self.grid.centres(self.cells), np.arange(len(self.cells)), np.zeros(len(self.cells)))

    def snap(self, points: Array, cells: int = SNAP_CELLS) -> Spots:
        home = self.grid.cells(points)
        away, node = self.grid.centres(home) - points, self._node[home]
        gap_m, off = norm(away), np.flatnonzero(node < 0)
        if len(off):
            x, y = np.indices((2 * cells + 1,) * 2).reshape(2, -1) - cells
            around = self._node[home[off, None] + (x + y * self.grid.columns)]
            squares = (away[off, :1] + x * self.grid.cell_m) ** 2 + (away[off, 1:] + y * self.grid.cell_m) ** 2
            squares[around < 0] = np.inf
            nearest = np.arange(len(off)), squares.argmin(axis=1)
            node[off], gap_m[off] = around[nearest], np.sqrt(squares[nearest])
        return Spots(points, node, gap_m)

    def nodes(self, cells: Array) -> Array:
        """The nodes among some cells, given as numbers or as a mask."""
        nodes = self._node[cells]
        return nodes[nodes >= 0]

    def points(self, nodes: Array | np.integer) -> Array:
        return self.grid.centres(self.cells[nodes])

    def distance(self, sources: Array, limit_m: float = np.inf) -> Array:
        """The walk from every node to the nearest of some nodes; infinite where it is over the limit."""
        return dijkstra(self._graph, indices=np.flatnonzero(np.bincount(sources)), min_only=True, limit=limit_m)

    def within(self, sources: Array, spots: Spots, limit_m: float) -> Array:
        """Which spots are under a limit's walk from some cells, given as a mask.

        Most are so even by steps along the grid's axes, which is far quicker to find.
        """
        is_open, columns = self._node >= 0, self.grid.columns
        reached, steps = sources & is_open, int((limit_m - spots.found.gap_m.max(initial=0)) / self.grid.cell_m - 1e-6)
        for _ in range(steps):
            beside = reached[: -2 * columns] | reached[2 * columns :]
            beside |= reached[columns - 1 : -columns - 1] | reached[columns + 1 : 1 - columns]
            reached[columns:-columns] |= beside & is_open[columns:-columns]
        if steps > 0 and reached[self.cells[spots.found.node]].all():
            return np.isfinite(spots.gap_m)
        return spots.walks(self.distance(self.nodes(sources), limit_m)) < limit_m

    def towards(self, goals: Spots) -> tuple[Array, Array]:
        """The walk from every node to the nearest goal, and the next node on the way."""
        goals = goals.found
        distance, onward, goal = dijkstra(self._graph, indices=goals.node, min_only=True, return_predecessors=True)
        last_step = np.zeros(len(self.cells))
        last_step[goals.node] = goals.gap_m
        return distance + last_step[np.maximum(goal, 0)], onward

    def before_choice(self, to_exit_m: Array, exits: Spots, split_m: float = np.inf) -> Array:
        """How far one walks from every node before there are two separate ways to two exits.

        Floor that is joined, and equally far from the exits, is one front. A front that every way out must cross
        leaves no choice to those behind it, unless it is `split_m` wide, and so could be made into two.
        """
        level = np.floor(np.minimum(to_exit_m, 1e6) / FRONT_M)
        one, other = self._sides
        same = level[one] == level[other]
        front = groups(len(level), one[same], other[same])
        count = front.max() + 1
        wide = np.bincount(front) * self.grid.cell_m**2 / FRONT_M >= split_m
        twin, outside = np.arange(count) + count * wide, 2 * count
        doors = front[exits.found.node]
        one, other = np.divmod(np.unique(front[one[~same]] * np.int64(count) + front[other[~same]]), count)
        first = np.r_[one, twin[one], one, twin[one], doors]
        second = np.r_[other, other, twin[other], twin[other], np.full(len(doors), outside)]
        gate = _gates(first, second, outside)[front]
        gate_m = np.zeros(outside + 1)
        gate_m[front] = gate_m[twin[front]] = (level + 0.5) * FRONT_M
        return np.where(gate == front, 0, np.maximum(to_exit_m - gate_m[gate], 0))


def route(onward: Array, node: int) -> Array:
    """The nodes from one node to its goal."""
    nodes = []
    while node >= 0:
        nodes.append(node)
        node = onward[node]
    return np.array(nodes, dtype=int)


def _passable(step: tuple[int, int], free: dict[tuple[int, int], Array]) -> Array:
    """Whether the cells that a step passes over are open."""
    x, y = step
    if abs(x) == 2:
        return free[x // 2, 0] & free[x // 2, y]
    if abs(y) == 2:
        return free[0, y // 2] & free[x, y // 2]
    return free[x, 0] | free[0, y] if x and y else free[step]


def _gates(first: Array, second: Array, root: int) -> Array:
    """For each vertex of a graph, the first on its way to the root that lies on a cycle through the root.

    That is the root itself where there is none. This is Tarjan's search for the blocks of a graph.
    """
    count = root + 1
    links = csr_array((np.ones(2 * len(first)), (np.r_[first, second], np.r_[second, first])), shape=(count, count))
    order, parents = depth_first_order(links, root)
    found = np.full(count, count)
    found[order] = np.arange(len(order))
    earliest = found.copy()
    vertex, neighbour = links.nonzero()
    back = parents[vertex] != neighbour
    np.minimum.at(earliest, vertex[back], found[neighbour[back]])
    low, parent, when, gate = earliest.tolist(), parents.tolist(), found.tolist(), [root] * count
    for child in order[:0:-1].tolist():
        low[parent[child]] = min(low[parent[child]], low[child])
    for child in order[1:].tolist():
        above = parent[child]
        on_cycle = low[child] == 0 if above == root else gate[above] == above and low[child] < when[above]
        gate[child] = child if on_cycle else gate[above]
    return np.array(gate)
