"""The quadratic programme: positions along lines, kept in order and pulled toward where they would rather be."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import clarabel
import numpy as np
from scipy.sparse import csc_array

from qbiq_dagster.geometry.shapes import Array

STAY_WEIGHT = 0.02  # keeps a position where it started if nothing else cares, so that there is one answer
SOLVER_SLACK = 1e-6  # limits that meet exactly leave an interior-point solver no interior
SOLVED = (clarabel.SolverStatus.Solved, clarabel.SolverStatus.AlmostSolved)


@dataclass
class QuadraticProgramme:
    """Minimise the weighted squares of the pulls, with each position and each step between two within its limits."""

    start: list[float] = field(default_factory=list)
    limits: list[tuple[float, float]] = field(default_factory=list)
    steps: dict[int, tuple[float, float]] = field(default_factory=dict)  # from a position to the next
    pulls: list[tuple[int, int, float, float, float]] = field(default_factory=list)

    def add(self, at: float, least: float, most: float) -> int:
        self.start.append(at)
        self.limits.append((min(least, at), max(most, at)))
        self.pull_to(len(self.start) - 1, at, STAY_WEIGHT)
        return len(self.start) - 1

    def pull_to(self, position: int, target: float, weight: float) -> None:
        self.pulls.append((position, position, 0.0, target, weight))

    def pull_apart(self, first: int, second: int, distance: float, weight: float, sign: float = 1.0) -> None:
        """Toward second - sign * first = distance."""
        self.pulls.append((second, first, -sign, distance, weight))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Limits that are changed inside are put back after."""
        limits, steps = list(self.limits), dict(self.steps)
        yield
        self.limits, self.steps = limits, steps

    def feasible(self, first: int, last: int) -> bool:
        least, most = self.limits[first]
        for position in range(first, last):
            (shortest, longest), (low, high) = self.steps[position], self.limits[position + 1]
            least, most = least + shortest, most + longest
            least, most = low if low > least else least, high if high < most else most  # quicker than max and min
            if least > most + 1e-9:
                return False
        return True

    def solve(self) -> Array:
        if not self.steps:
            return np.array(self.start)
        size, stepped = len(self.start), np.array(list(self.steps))
        low, high = np.array(self.limits + list(self.steps.values())).T
        # What is limited, row by row: each position, and then each step. Each is limited from below and from above.
        row, column = np.r_[: len(low), size : len(low)], np.r_[:size, stepped + 1, stepped]
        sign = np.r_[np.ones(len(low)), -np.ones(len(stepped))]
        limited = csc_array((np.r_[-sign, sign], (np.r_[row, row + len(low)], np.r_[column, column])))
        # The unknowns are the moves from the start: the solver's tolerance is relative to the objective's size.
        start = np.array(self.start)
        room = np.r_[-low, high] + SOLVER_SLACK - limited @ start
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        cones = [clarabel.NonnegativeConeT(len(room))]
        solution = clarabel.DefaultSolver(*self._objective(start), limited, room, cones, settings).solve()
        return np.clip(start + solution.x, low[:size], high[:size]) if solution.status in SOLVED else start

    def _objective(self, start: Array) -> tuple[csc_array, Array]:
        """The upper triangle of P, and q, in x'Px / 2 + q'x."""
        one, other, factor, target, weight = np.array(self.pulls).T
        one, other, size = one.astype(int), other.astype(int), len(start)
        places = np.r_[one, other, np.minimum(one, other)], np.r_[one, other, np.maximum(one, other)]
        squares = np.r_[weight, weight * factor**2, weight * factor * (1 + (one == other))]
        strain = weight * (start[one] + factor * start[other] - target)
        slopes = np.bincount(np.r_[one, other], np.r_[strain, strain * factor], size)
        return csc_array((squares, places), shape=(size, size)), slopes
