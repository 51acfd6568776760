"""Benches along a field: the best set at a given spacing, then spread evenly."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from qbiq_dagster.engine.optimise.baselines import STEP_M
from qbiq_dagster.engine.optimise.fields import MOST_SLOTS, SETBACKS_M, Field, Spacing
from qbiq_dagster.engine.optimise.pieces import EAST, WEST, placed, workstation
from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.geometry.shapes import Array, Frame, runs_of
from qbiq_dagster.model.plan import Bench

WIDEST_PITCH_STEPS = 46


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

    def seats(self) -> Iterator[tuple[int, int]]:
        """The side, -1 or 1, and the slot of each desk."""
        for side, mask in ((-1, self.before), (1, self.after)):
            yield from ((side, slot) for slot in range(MOST_SLOTS) if mask >> slot & 1)

    def without(self, seats: Sequence[tuple[int, int]]) -> "TrialBench":
        before, after = (sum(1 << slot for each, slot in seats if each == side) for side in (-1, 1))
        kept = self.before & ~before, self.after & ~after
        return replace(self, before=_in_company(*kept), after=_in_company(*kept[::-1]))

    def built(self, spacing: Spacing) -> Bench:
        width, depth = spacing.desk_width_m, spacing.desk_depth_m
        station = workstation(width, depth)
        frames = (
            self.frame.nested(side * depth / 2, (slot + 0.5) * width, WEST if side > 0 else EAST)
            for side, slot in self.seats()
        )
        return Bench(tuple(piece for frame in frames for piece in placed(station, frame)))


def _in_company(row: Any, opposite: Any) -> Any:
    """A row, as a number or an array of them, less the desks that would stand alone."""
    return row & (row << 1 | row >> 1 | opposite)


def _merit(before: Array, after: Array, lit: Array) -> Array:
    """Desks, less a little for being dark, and for each bench, hole and ragged end."""

    def count(mask: Array) -> Array:
        return np.bitwise_count(mask).astype(float)

    desks = count(before) + count(after)
    either = before | after
    holes = sum(np.maximum(count(row & ~(row << 1)) - 1, 0) for row in (before, after, either))
    ragged = count(before ^ after) * (before > 0) * (after > 0)
    merit = 0.7 * desks + 0.3 * (count(before & lit) + count(after & lit)) - 1.2 - 0.4 * holes - 0.15 * ragged
    return np.where(desks >= 2, merit - 0.02 * np.arange(len(SETBACKS_M))[:, None], -1)


class Choices:
    """At each step of a field, the best bench with two rows, with a row before its spine, and with one after."""

    def __init__(self, field: Field) -> None:
        self.field = field
        none, steps = np.zeros_like(field.before), np.arange(field.before.shape[1])
        self._kinds = []
        for before, after in ((field.before, field.after), (field.before, none), (none, field.after)):
            before, after = _in_company(before, after), _in_company(after, before)
            merit = _merit(before, after, field.lit)
            setback = merit.argmax(axis=0)
            self._kinds.append((setback, before[setback, steps], after[setback, steps], merit[setback, steps]))

    def best(self, row_m: float) -> list[TrialBench]:
        """By dynamic programming, where each row of desks has `row_m` to itself."""
        row, steps = math.ceil(row_m / STEP_M - 1e-6), self.field.before.shape[1]
        # Positions are shifted by a row, so that a bench's share may hang over either end of the field.
        merits = np.full((3, steps + 2 * row), -1.0)
        for kind, shift in enumerate((2 * row, row, 2 * row)):
            merits[kind, shift : shift + steps] = self._kinds[kind][3]
        lengths = np.array([2 * row, row, row])[:, None]
        total, ending = np.zeros(steps + 4 * row), np.empty((3, steps + 2 * row))
        for start in range(0, steps + 2 * row, row):
            span = np.arange(start, min(start + row, steps + 2 * row))
            ending[:, span] = merits[:, span] + total[span + 2 * row - lengths]
            total[span + 2 * row] = np.maximum(
                np.maximum.accumulate(ending[:, span].max(axis=0)), total[start + 2 * row - 1]
            )
        benches, end = [], steps + 2 * row - 1
        while end >= 0 and total[end + 2 * row] > 0:
            end = int(np.searchsorted(total, total[end + 2 * row])) - 2 * row
            kind = int(ending[:, end].argmax())
            step = end - (row if kind == 1 else 2 * row)
            benches.append(TrialBench(self.field, step, *(int(each[step]) for each in self._kinds[kind][:3])))
            end -= int(lengths[kind, 0])
        return benches[::-1]


def _slide(bench: TrialBench) -> tuple[int, int]:
    """The steps between which a bench keeps all its desks."""
    field, step = bench.field, int(bench.step)
    keeps = (field.before[bench.setback] & bench.before == bench.before) & (
        field.after[bench.setback] & bench.after == bench.after
    )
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
                quadratic.pull_apart(position - 1, position, least, 1.0 if least > row else 4.0)
            else:
                quadratic.pull_to(position, row * bool(bench.before), 2.0 if bench.before else 50.0)
            if order == len(benches) - 1:
                quadratic.pull_to(
                    position, bench.field.before.shape[1] - row * bool(bench.after), 2.0 if bench.after else 50.0
                )
    positions = iter(quadratic.solve().tolist())
    return [[replace(bench, step=next(positions)) for bench in benches] for benches in rows]
