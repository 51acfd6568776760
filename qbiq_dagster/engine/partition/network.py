"""Chooses the corridors: join the doors, reach the floor, close the loops."""

import math
from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from qbiq_dagster.assess.site import SAMPLE_M
from qbiq_dagster.engine.partition.graph import Graph
from qbiq_dagster.engine.partition.parameters import Parameters
from qbiq_dagster.geometry.segments import dot
from qbiq_dagster.geometry.shapes import Array

CROWDING_M = 4.6  # a corridor this close beside another leaves no room between them
CROWDING_COST = 12.0
LONGEST_LINK_M = 42.0
DEAD_END_M = 12.0
LEAST_STUB_M = 3  # a dead end cut shorter than this fronts no room
ALONGSIDE = math.cos(math.radians(40))  # corridors that diverge faster soon have room between them
USUAL_PRICE = 0.8  # of a metre, to turn a path's cost back into a length
PATH_COST_M, LOOP_COST_M = 25, 8  # added to each, so that one long corridor beats several scraps
LEAST_LOOP_M = 28  # a shorter way round is no hardship
TIP_DETOUR = 0.6  # a dead end is joined up more readily


class Network:
    def __init__(self, graph: Graph, parameters: Parameters, entrances: Array) -> None:
        self.graph, self.parameters = graph, parameters
        self.stretches = len(graph.line)
        self.chosen = np.zeros(len(graph.edges), dtype=bool)
        self.joined = np.zeros(len(graph.points), dtype=bool)
        self.joined[entrances] = True
        self.cost = graph.cost.copy()
        self.unserved = np.ones(graph.faces.shape[1], dtype=bool)
        self._middles = graph.points[graph.edges[: self.stretches]].mean(axis=1)
        size = len(graph.points)
        both_ways = np.concatenate([graph.edges, graph.edges[:, ::-1]])
        self._matrix = csr_array((np.arange(len(both_ways)) + 1.0, both_ways.T), shape=(size, size))
        self._edge_of_entry = (self._matrix.data.astype(int) - 1) % len(graph.edges)
        keys = both_ways[:, 0] * size + both_ways[:, 1]
        self._by_key = np.argsort(keys) % len(graph.edges)
        self._keys = np.sort(keys)

    def _weighted(self, weights: Array) -> csr_array:
        self._matrix.data = weights[self._edge_of_entry]
        return self._matrix

    def _edges(self, first: Array, second: Array) -> Array:
        return self._by_key[np.searchsorted(self._keys, first * len(self.joined) + second)]

    def _outward(self) -> tuple[Array, Array]:
        sources = np.flatnonzero(self.joined)
        return dijkstra(self._weighted(self.cost), indices=sources, min_only=True, return_predecessors=True)[:2]

    def _path(self, station: int, before: Array) -> Array:
        stations = [station]
        while before[stations[-1]] >= 0:
            stations.append(int(before[stations[-1]]))
        return self._edges(np.array(stations[:-1], dtype=int), np.array(stations[1:], dtype=int))

    def _add(self, edges: Array) -> None:
        graph = self.graph
        self.chosen[edges] = True
        self.joined[graph.edges[edges]] = True
        new = edges[edges < self.stretches]
        self.unserved[graph.reaches[new].indices] = False
        middles, heading = self._middles, graph.heading[new]
        left = heading[:, ::-1] * (-1, 1)
        aside = np.abs(left @ middles.T - dot(left, middles[new])[:, None])
        one, other = np.divmod(np.flatnonzero((aside < CROWDING_M) & (aside > 0.01)), self.stretches)
        along = np.abs(dot(middles.take(other, axis=0) - middles.take(new[one], axis=0), heading.take(one, axis=0)))
        length = graph.length[new[one]]
        overlaps = (length + graph.length[other]) / 2 - along > np.minimum(length / 2, 1.0)
        one, other = one[overlaps], other[overlaps]
        crowded = other[np.abs(dot(graph.heading[other], heading[one])) > ALONGSIDE]
        self.cost[crowded] = graph.cost[crowded] * CROWDING_COST

    def join_doors(self) -> Array:
        """Returns the doors that cannot be joined."""
        while len(waiting := self.graph.doors[~self.joined[self.graph.doors]]):
            distance, before = self._outward()
            if np.isinf(distance[waiting]).any():
                return waiting[np.isinf(distance[waiting])]
            # The farthest first: it lays the trunk that the others join.
            self._add(self._path(waiting[distance[waiting].argmax()], before))
        return waiting

    def reach_floor(self) -> None:
        graph = self.graph
        while self.stretches and self.unserved.any():
            distance, before = self._outward()
            gain = np.zeros(len(graph.edges))
            gain[: self.stretches] = graph.faces @ self.unserved * SAMPLE_M**2
            reached = np.flatnonzero(before >= 0)
            total = np.zeros(len(before))
            total[reached] = gain[self._edges(reached, before[reached])]
            above = np.where(before >= 0, before, np.arange(len(before)))
            while (above != above[above]).any():
                total, above = total + total[above], above[above]
            merit = total - self.parameters.least_gain_m2_per_m * USUAL_PRICE * distance
            best = int(np.argmax(np.where(merit > 0, total / (distance + PATH_COST_M), 0)))
            if merit[best] <= 0 and self.chosen.any():
                return
            if merit[best] <= 0:
                best = int(np.argmax(total / (distance + PATH_COST_M)))
            path = self._path(best, before)
            if not len(path):
                return
            self._add(path)

    def close_loops(self) -> None:
        graph = self.graph
        for _ in range(len(graph.points)):
            stretches = graph.edges[: self.stretches][self.chosen[: self.stretches]]
            ends = np.flatnonzero(np.bincount(stretches.ravel(), minlength=len(self.joined)) == 1)
            ends = ends[ends >= len(graph.doors)]
            if not len(ends):
                return
            on_network = np.isin(graph.junction, graph.junction[self.joined])
            turns = (
                on_network[graph.edges[:, 0]]
                & on_network[graph.edges[:, 1]]
                & (np.arange(len(self.chosen)) >= self.stretches)
            )
            walk = np.where(self.chosen | turns, graph.length + 1e-3, np.inf)
            goals = np.flatnonzero(on_network)
            longest_m = graph.length.sum() + len(walk)  # any finite limit keeps the search to the network
            round_about = dijkstra(self._weighted(walk), indices=ends, limit=longest_m)[:, goals]
            fresh = self._weighted(np.where(self.chosen, np.inf, self.cost))
            direct, before = dijkstra(fresh, indices=ends, limit=LONGEST_LINK_M * 1.5, return_predecessors=True)
            direct = direct[:, goals]
            is_tip = np.bincount(graph.junction[stretches].ravel(), minlength=len(self.joined))[graph.junction] == 1
            detour = np.where(is_tip[ends], TIP_DETOUR, 1)[:, None] * self.parameters.detour
            possible = np.isfinite(round_about) & np.isfinite(direct) & (round_about > LEAST_LOOP_M)
            saving = np.where(possible, round_about, 0) / (np.where(possible, direct, 0) * detour + LOOP_COST_M)
            end, goal = np.unravel_index(saving.argmax(), saving.shape)
            if saving[end, goal] < 1:
                return
            self._add(self._path(int(goals[goal]), before[end]))

    def centre_lines(self, ways_out: Array) -> tuple[Array, float]:
        """The chosen stretches as segments, and the longest dead end among them. `ways_out` picks from the doors."""
        graph = self.graph
        pairs = graph.junction[graph.edges[: self.stretches][self.chosen[: self.stretches]]]
        pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
        points = np.empty((graph.junction.max() + 1, 2))
        points[graph.junction] = graph.points
        doors = graph.junction[graph.doors].tolist()
        neighbours: dict[int, set[int]] = defaultdict(set)
        for first, second in pairs.tolist():
            neighbours[first].add(second)
            neighbours[second].add(first)
        # Peel off the tips until only loops and routes between ways out are left.
        peeled = []
        tips = [tip for tip, others in neighbours.items() if len(others) == 1]
        needed, exits = set(doors), {doors[door] for door in ways_out}
        for tip in tips:
            if len(neighbours[tip]) == 1 and tip not in exits:
                parent = neighbours[tip].pop()
                neighbours[parent].remove(tip)
                peeled.append((parent, tip))
                tips.append(parent)
                if tip in needed:
                    needed.add(parent)
        segments = [points[[first, second]] for first in neighbours for second in neighbours[first] if first < second]
        depth: dict[int, float] = defaultdict(float)
        longest = 0.0
        for parent, tip in reversed(peeled):
            length = math.dist(points[parent], points[tip])
            depth[tip] = depth[parent] + length
            trim = self.parameters.trim_dead_ends and len(ways_out) > 1 and tip not in needed
            kept = min(length, DEAD_END_M - depth[parent]) if trim else length
            if kept == length or kept > LEAST_STUB_M:
                short_of_tip = (points[parent] - points[tip]) * (1 - kept / length)
                segments.append(np.array([points[parent], points[tip] + short_of_tip]))
                longest = max(longest, depth[parent] + kept)
        return np.array(segments).reshape(-1, 2, 2), longest if len(ways_out) > 1 else 0.0
