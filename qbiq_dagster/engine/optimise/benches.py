"""Benches along a field: the best set at a given spacing, then spread evenly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from shapely import Polygon

from qbiq_dagster.engine.optimise.baselines import STEP_M
from qbiq_dagster.engine.optimise.fields import SETBACKS_M, Field, Spacing
from qbiq_dagster.engine.optimise.pieces import EAST, WEST, placed, workstation
from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.geometry.shapes import Array, Box, Frame, runs_of
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.model.plan import Bench
from qbiq_dagster.model.standards import MOST_BENCH_SLOTS

WIDEST_PITCH_STEPS = 44  # beyond it, benches no longer read as one field
# What a bench is worth, in desks.
DARK_WORTH = 0.7
BENCH_LOSS, HOLE_LOSS, RAGGED_LOSS, SETBACK_LOSS = 1.2, 0.4, 0.15, 0.02
_RUNS = [runs_of(mask >> np.arange(MOST_BENCH_SLOTS) & 1 > 0) for mask in range(1 << MOST_BENCH_SLOTS)]
_HOLES = np.array([max(len(runs) - 1, 0) for runs in _RUNS], dtype=np.uint8)
# Pulls of the quadratic programme. A single row keeps to its end of the field, and to the row that it backs on.
BETWEEN_WEIGHT, BACK_TO_BACK_WEIGHT, END_WEIGHT, WALL_WEIGHT = 1.0, 4.0, 2.0, 50.0


@dataclass(frozen=True)
class TrialBench:
    """A bench that may yet slide or lose desks. In its frame the spine is the y axis, and the baseline the x axis."""

    field: Field
    step: float  # within the field
    setback: int
    before: int
    after: int

    @cached_property
    def frame(self) -> Frame:
        return self.field.baseline.frame(self.field.first + self.step).nested(0, SETBACKS_M[self.setback])

    @cached_property
    def desks(self) -> int:
        return self.before.bit_count() + self.after.bit_count()

    @cached_property
    def lit(self) -> int:
        slots = int(self.field.lit[self.setback, round(self.step)])
        return (self.before & slots).bit_count() + (self.after & slots).bit_count()

    def seats(self) -> list[tuple[int, int]]:
        """The side, -1 or 1, and the slot of each desk, from the baseline outward."""
        rows = (-1, self.before), (1, self.after)
        return [(side, slot) for slot in range(MOST_BENCH_SLOTS) for side, mask in rows if mask >> slot & 1]

    def centres(self, spacing: Spacing) -> Array:
        size_m = spacing.desk_depth_m / 2, spacing.desk_width_m
        return self.frame.to_floor((np.array(self.seats()) + np.array([0, 0.5])) * size_m)

    def outlines(self, spacing: Spacing) -> Iterator[Polygon]:
        """Of each unbroken row; or of both rows, where they are alike."""
        width, depth = spacing.desk_width_m, spacing.desk_depth_m
        rows = (
            [(-depth, depth, self.before)]
            if self.before == self.after
            else [(-depth, 0, self.before), (0, depth, self.after)]
        )
        for x0, x1, mask in rows:
            for first, stop in _RUNS[mask]:
                yield self.frame.rectangle(Box(x0, first * width, x1, stop * width))

    @property
    def is_lighter_far(self) -> bool:
        """Whether it has daylight only at the end away from its baseline."""
        seats, lit = self.seats(), int(self.field.lit[self.setback, round(self.step)])
        return lit >> seats[-1][1] & 1 > lit >> seats[0][1] & 1

    def cut_to(self, desks: int, from_far: bool, even: bool = True) -> "TrialBench":
        """The shortest part, from one end, with at least so many desks."""
        seats = self.seats()[:: -1 if from_far else 1]
        parts = (
            self.without(seats[count:])
            for count in range(desks, len(seats))
            if not even or seats[count][1] != seats[count - 1][1]
        )
        return next((part for part in parts if part.desks >= desks), self)

    def without(self, seats: Sequence[tuple[int, int]]) -> "TrialBench":
        before, after = (sum({1 << slot for each, slot in seats if each == side}) for side in (-1, 1))
        kept = self.before & ~before, self.after & ~after
        return replace(self, before=_in_company(*kept), after=_in_company(*kept[::-1]))

    def built(self, spacing: Spacing, teams: Sequence[str | None]) -> Bench:
        """With a team for each desk."""
        width, depth = spacing.desk_width_m, spacing.desk_depth_m
        desk, chair = workstation(width, depth)
        pieces: list[Piece] = []
        for (side, slot), team in zip(self.seats(), teams, strict=True):
            frame = self.frame.nested(side * depth / 2, (slot + 0.5) * width, WEST if side > 0 else EAST)
            pieces += placed([desk._replace(team=team), chair], frame)
        return Bench(tuple(pieces))


def _in_company(row: Any, opposite: Any) -> Any:
    """A row, as a number or an array of them, less the desks that would stand alone."""
    return row & (row << 1 | row >> 1 | opposite)


def _merit(before: Array, after: Array, lit: Array) -> Array:
    """Desks, less a little for being dark, and for each bench, hole and ragged end."""
    count = np.bitwise_count
    desks = count(before) + count(after)
    holes = sum(_HOLES.take(row) for row in (before, after, before | after))
    ragged = count(before ^ after) * (before > 0) * (after > 0)
    merit = DARK_WORTH * desks + (1 - DARK_WORTH) * (count(before & lit) + count(after & lit))
    merit -= BENCH_LOSS + HOLE_LOSS * holes + RAGGED_LOSS * ragged
    return np.where(desks >= 2, merit - SETBACK_LOSS * np.arange(len(SETBACKS_M))[:, None], -1)


class Choices:
    """At each step of a field, the best bench with two rows, with a row before its spine, and with one after."""

    def __init__(self, field: Field, even: bool) -> None:
        self.field, none = field, np.zeros_like(field.before)
        kinds = (field.before, field.after), (field.before, none), (none, field.after)
        if even:
            both = _in_company(field.before & field.after, 0)
            kinds = (both, both), (field.before & field.wall_after, none), (none, field.after & field.wall_before)
        before, after = np.array(kinds).swapaxes(0, 1)
        self._rows = _in_company(before, after), _in_company(after, before)
        self._merit = _merit(*self._rows, field.lit)  # by kind, setback and step, as the rows are

    def best(self, row_m: float) -> list[TrialBench]:
        """By dynamic programming, where each row of desks has `row_m` to itself."""
        row, steps = math.ceil(row_m / STEP_M - 1e-6), self.field.before.shape[1]
        # A bench is counted at the end of its share, which may hang over either end of the field.
        lengths, shifts = (2 * row, row, row), (2 * row, row, 2 * row)
        merits = np.full((3, steps + 3 * row), -1.0)
        for merit, best, shift in zip(merits, self._merit.max(axis=1), shifts):
            merit[shift : shift + steps] = best
        double, single = merits[0], np.maximum(merits[1], merits[2])
        total = np.zeros(steps + 5 * row)  # the most up to each position, two rows on
        for start in range(0, steps + 2 * row, row):
            one, two, three = start + row, start + 2 * row, start + 3 * row
            np.maximum(double[start:one] + total[start:one], single[start:one] + total[one:two], out=total[two:three])
            np.maximum.accumulate(total[two - 1 : three], out=total[two - 1 : three])
        benches, end, total = [], steps + 2 * row - 1, total[: steps + 4 * row]
        while end >= 0 and total[end + 2 * row] > 0:
            end = int(total.searchsorted(total[end + 2 * row])) - 2 * row
            kind = max(range(3), key=lambda kind: merits[kind, end] + total[end + 2 * row - lengths[kind]])
            step = end - shifts[kind]
            setback = int(self._merit[kind, :, step].argmax())
            benches.append(TrialBench(self.field, step, setback, *(int(it[kind, setback, step]) for it in self._rows)))
            end -= lengths[kind]
        return benches[::-1]


def _slide(bench: TrialBench) -> tuple[int, int]:
    """The steps between which a bench keeps all its desks, and a single row its wall."""
    field, step = bench.field, int(bench.step)
    needs = [(field.before, bench.before), (field.after, bench.after)]
    for walls, row, other in (
        (field.wall_after, bench.before, bench.after),
        (field.wall_before, bench.after, bench.before),
    ):
        needs += [] if other else [(walls, row & walls[bench.setback, step])]
    keeps = np.logical_and.reduce([masks[bench.setback] & mask == mask for masks, mask in needs])
    return next((first, stop - 1) for first, stop in runs_of(keeps) if first <= step < stop)


def spread(rows: Sequence[Sequence[TrialBench]], row_m: float) -> list[list[TrialBench]]:
    """Shares each field's slack evenly between its benches, which stay clear of the columns."""
    quadratic, row = QuadraticProgramme(), math.ceil(row_m / STEP_M - 1e-6)
    for benches in rows:
        for order, bench in enumerate(benches):
            position = quadratic.add(bench.step, *_slide(bench))
            if order:
                last = benches[order - 1]
                least = row * (bool(last.after) + bool(bench.before))
                widest = WIDEST_PITCH_STEPS if least > row else least + 6
                quadratic.steps[position - 1] = (
                    least,
                    max(bench.step - last.step, widest) if least else bench.step - last.step,
                )
                quadratic.pull_apart(
                    position - 1, position, least, BETWEEN_WEIGHT if least > row else BACK_TO_BACK_WEIGHT
                )
            else:
                quadratic.pull_to(position, row * bool(bench.before), END_WEIGHT if bench.before else WALL_WEIGHT)
            if order == len(benches) - 1:
                quadratic.pull_to(
                    position,
                    bench.field.before.shape[1] - row * bool(bench.after),
                    END_WEIGHT if bench.after else WALL_WEIGHT,
                )
    positions = iter(quadratic.solve().tolist())
    return [[replace(bench, step=next(positions)) for bench in benches] for benches in rows]
