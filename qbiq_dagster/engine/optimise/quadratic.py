"""The quadratic programme: positions along lines, kept in order and pulled toward where they would rather be."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import cvxpy
import numpy as np
from scipy.sparse import coo_array, vstack

from qbiq_dagster.geometry.shapes import Array

STAY_WEIGHT = 0.02  # keeps a position where it started if nothing else cares, so that there is one answer
SOLVER_SLACK = 1e-6  # limits that meet exactly leave an interior-point solver no interior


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
        first, second, factor, target, weight = np.array(self.pulls).T
        rows, root = np.tile(np.arange(len(first)), 2), np.sqrt(weight)
        entries = np.concatenate([root, root * factor]), (rows, np.concatenate([first, second]).astype(int))
        pulls = coo_array(entries, shape=(len(first), len(self.start))).tocsr()
        stepped, size = np.array(list(self.steps)), len(self.start)
        index = np.arange(size + len(stepped))
        signs = np.concatenate([np.ones(len(index)), -np.ones(len(stepped))])
        places = np.concatenate([index, index[size:]]), np.concatenate([index[:size], stepped + 1, stepped])
        limited = coo_array((signs, places)).tocsr()
        low, high = np.array(self.limits + list(self.steps.values())).T
        x = cvxpy.Variable(size)
        problem = cvxpy.Problem(
            cvxpy.Minimize(cvxpy.sum_squares(pulls @ x - root * target)),
            [vstack([-limited, limited]) @ x <= np.concatenate([-low, high]) + SOLVER_SLACK],
        )
        problem.solve(solver=cvxpy.CLARABEL)
        return np.array(self.start) if x.value is None else np.clip(x.value, low[:size], high[:size])
