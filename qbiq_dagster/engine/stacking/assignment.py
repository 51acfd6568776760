"""Which floor each team is on: a mixed-integer programme."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from qbiq_dagster.geometry.shapes import Array

# Losses, each of which outweighs those after it in any usual case.
OVERFLOW_LOSS = 40.0  # for each m² beyond what a floor holds
SPLIT_LOSS = 200.0  # for each more floor that a team is on
FAR_LOSS = 40.0  # where a wish, or a team's parts, are over one floor apart
NEXT_FLOOR_LOSS = 8.0  # where a wish's ends are not on one floor
FULLEST_LOSS, EMPTIEST_LOSS = 2.0, 1.0  # for each step of load
TOGETHER_LOSS = 3.0  # where two that wish to be apart share a floor
UPSTAIRS_LOSS = 1.0  # where reception is not on the lowest floor
BY_RECEPTION = 0.05  # of some group, at least, sits on the floor with reception
LOAD_STEP = 0.025  # of a floor's capacity; in whole steps, the best is soon proved
MOST_NODES = 1500  # a count and not a time, so that the answer is the same on any machine


class Group(NamedTuple):
    """A team, the front of house, or all that belongs to no team."""

    m2: float
    least_share: float  # of it that is worth putting on a floor; 0 where it may be divided freely


class Assignment(NamedTuple):
    shares: Array  # of each group, on each floor
    exact: bool


class _Programme:
    def __init__(self) -> None:
        self.losses: list[float] = []
        self.most: list[float] = []
        self.whole: list[bool] = []
        self.entries: list[tuple[int, int, float]] = []
        self.limits: list[tuple[float, float]] = []

    def variables(self, count: int, loss: float = 0.0, most: float = 1.0, whole: bool = False) -> Array:
        for column, value in ((self.losses, loss), (self.most, most), (self.whole, whole)):
            column.extend([value] * count)  # type: ignore[list-item]
        return np.arange(len(self.losses) - count, len(self.losses))

    def require(self, *terms: tuple[Array, float | Array], least: float = -np.inf, most: float = np.inf) -> None:
        for variables, factors in terms:
            self.entries += [(len(self.limits), *each) for each in np.broadcast(np.atleast_1d(variables), factors)]  # type: ignore[misc]
        self.limits.append((least, most))

    def solve(self) -> tuple[Array, bool]:
        rows, columns, factors = zip(*self.entries)
        matrix = coo_array((factors, (rows, columns)), shape=(len(self.limits), len(self.losses)))
        result = milp(
            self.losses,
            constraints=LinearConstraint(matrix, *np.transpose(self.limits)),
            integrality=self.whole,
            bounds=Bounds(0, self.most),
            options={"node_limit": MOST_NODES, "mip_rel_gap": 0},
        )
        return result.x, result.status == 0


def assigned(
    groups: Sequence[Group],
    capacities_m2: Array,
    storeys: Array,
    near: Sequence[tuple[int, int]],
    apart: Sequence[tuple[int, int]],
) -> Assignment:
    """The first group is the front of house. Wishes are between groups."""
    programme, floors = _Programme(), len(capacities_m2)
    is_next = np.abs(storeys[:, None] - storeys) <= 1
    shares = np.array([programme.variables(floors) for _ in groups])
    on = np.array([programme.variables(floors, SPLIT_LOSS * bool(group.least_share), whole=True) for group in groups])
    for upstairs in on[0, storeys > storeys.min()]:
        programme.losses[upstairs] += UPSTAIRS_LOSS
    for group, its_shares, its_floors in zip(groups, shares, on):
        programme.require((its_shares, 1), least=1, most=1)
        for share, here in zip(its_shares, its_floors):
            programme.require((share, 1), (here, -1), most=0)
            programme.require((share, 1), (here, -group.least_share), least=0)
        if 0 < group.least_share < 1:
            far = programme.variables(1, FAR_LOSS)
            for pair in map(list, combinations(range(floors), 2)):
                if not is_next[pair[0], pair[1]]:
                    programme.require((its_floors[pair], 1), (far, -1), most=1)
    fullest, emptiest = (programme.variables(1, loss, np.inf, True) for loss in (FULLEST_LOSS, -EMPTIEST_LOSS))
    areas = np.array([group.m2 for group in groups])
    for front, others in zip(on[0], shares[1:].T):
        programme.require((front, BY_RECEPTION), (others, -1.0 * (areas[1:] > 0)), most=0)
    for here, capacity_m2 in zip(shares.T, capacities_m2):
        programme.require((here, areas), (programme.variables(1, OVERFLOW_LOSS, np.inf), -1), most=capacity_m2)
        programme.require((here, areas / capacity_m2), (fullest, -LOAD_STEP), most=0)
        programme.require((here, areas / capacity_m2), (emptiest, -LOAD_STEP), least=0)
    for one, other in near:
        for within, loss in ((np.eye(floors, dtype=bool), NEXT_FLOOR_LOSS), (is_next, FAR_LOSS)):
            kept = programme.variables(floors, -loss)
            programme.require((kept, 1), most=1)
            for floor in range(floors):
                programme.require((kept[floor], 1), (on[one, floor], -1), most=0)
                programme.require((kept[floor], 1), (on[other, within[floor]], -1), most=0)
    for one, other in apart:
        together = programme.variables(1, TOGETHER_LOSS)
        for both in on[[one, other]].T:
            programme.require((both, 1), (together, -1), most=1)
    values, exact = programme.solve()
    found = np.where(values[shares] > 1e-5, values[shares], 0)
    return Assignment(found / found.sum(axis=1, keepdims=True), exact)
