"""One subplan's walls, in order, as positions of the quadratic programme: how far each may move, and why it would."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.engine.optimise.rooms import FACE_M
from qbiq_dagster.engine.partition.strips import SLICE_M, Strips
from qbiq_dagster.engine.partition.subplans import CurvedSubplan, Subplan
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.score.placement import Candidate, Form, Placement
from qbiq_dagster.engine.score.singles import TAPERING_M2
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import SPACES, STORE
from qbiq_dagster.model.standards import MOST_ROOM_ASPECT

LONGEST_MOVE_M = 2.2
PAST_COLUMN_M = 0.55  # to shut a gap, a wall may leave a column just inside its room
LEAST_SHARE = 0.78  # of its standard area; any smaller and a room is off size
SPARE_M2, SPARE_M, SPARE_ASPECT = 0.1, 0.01, 0.05  # kept in hand over each limit, for rounding
UNEVEN_M = 0.3  # a space whose depth varies more than this is no rectangle
ODD_FIT_M = 0.15  # lost in fitting furniture to a slanting wall or a column
STEP_M, FRONT_STEP_M = 0.12, 0.05  # a jump in a subplan's back, and in its front, that a wall may not pass
STEEPEST = 1.0  # of a slanting back along which a wall may slide
BEHIND_M = 3.0  # what lies further than this behind a room is no concern of its walls
DESKS_YIELD_M = 0.1  # of a gap that holds desks
TOUCHING_M = 1e-6


def unrefined(strips: Strips, candidate: Candidate) -> Array:
    """Each placement's left and right wall, on the slices that it was given."""
    return np.array(
        [(strips.x[each.start], strips.x[each.stop - 1] + strips.width[each.stop - 1]) for each in candidate]
    ).reshape(-1, 2)


def _column_lines(columns: Array, placement: Placement) -> list[float]:
    """A wall may land on a column, but the booths and aisle of a stack must keep clear of it."""
    sides, clear_m = columns[:, ::2].tolist(), FACE_M + SPARE_M
    if placement.side:
        return [x for left, right in sides for x in (left - clear_m, right + clear_m)]
    return [(left + right) / 2 for left, right in sides]


@dataclass
class Span:
    """A placement between two walls. Areas are those of one of its rooms."""

    placement: Placement
    required: Requirement
    left: int  # the position of its left wall; the right is the next
    walls: Array  # where they start
    cuts: Array  # the sides of its subplan's slices
    running_m2: Array  # up to each of those
    depth: float  # of one room
    allowed_m2: tuple[float, float]
    columns: list[float]  # the lines on which its walls meet columns

    def area_at(self, walls: Array) -> float:
        left, right = np.interp(walls, self.cuts, self.running_m2)
        return float(right - left - self.placement.aisle_m * self.depth)

    @cached_property
    def start(self) -> tuple[float, float]:
        """Its width and area."""
        return float(self.walls[1] - self.walls[0]), self.area_at(self.walls)

    def width_for(self, area_m2: float, walls: Array | None = None) -> float:
        """Exact only near `walls`, if its back slants."""
        width, area = self.start if walls is None else (walls[1] - walls[0], self.area_at(walls))
        return float(width + (area_m2 - area) / self.depth)


class Chain:
    """Its left end, two walls for each placement, and its right end."""

    def __init__(
        self, quadratic: QuadraticProgramme, strips: Strips, number: int, subplan: Subplan, columns: Array
    ) -> None:
        self.quadratic, self.strips, self.number, self.columns = quadratic, strips, number, columns
        self.subplan = subplan
        self.slices = slice(*strips.first[number : number + 2])
        self.cuts = strips.x[self.slices.start] + np.r_[0, strips.width[self.slices].cumsum()]
        xs = shapely.get_coordinates(subplan.outline)[:, 0]
        # An end that leans by less than a slice is not seen in the strips, and is square only inside these.
        self.square = xs[xs < xs.min() + SLICE_M].max(), xs[xs > xs.max() - SLICE_M].min()
        self.mullions = np.empty((0, 2))  # those that its walls should meet if they can, in its frame
        self._breaks_by_row: dict[tuple[int, float, bool], list[float]] = {}
        self.spans: list[Span] = []
        self.first = self.last = quadratic.add(*[float(self.cuts[0])] * 3)

    def add(self, placement: Placement, required: Requirement, walls: Array) -> None:
        quadratic, strips, standard = self.quadratic, self.strips, required.standard
        columns = self.columns[(self.columns[:, 1] < placement.far_m) & (self.columns[:, 3] > placement.near_m)]
        lines, past = _column_lines(columns, placement), 0.0 if placement.side else PAST_COLUMN_M
        if (row := (placement.form, placement.far_m, bool(placement.side))) not in self._breaks_by_row:
            self._breaks_by_row[row] = self._breaks(placement)
        breaks = self._breaks_by_row[row]
        for x in walls.tolist():
            # A wall that stands on a break stays there.
            before = [at + SLICE_M for at in breaks if at <= x + TOUCHING_M] + [at - past for at in lines if at <= x]
            after = [at - SLICE_M for at in breaks if at >= x - TOUCHING_M] + [at + past for at in lines if at >= x]
            self._extend(x, max([x - LONGEST_MOVE_M, *before]), min([x + LONGEST_MOVE_M, *after]))
        depths = np.minimum(strips.high, placement.far_m) - np.maximum(strips.low, placement.near_m)
        depths = np.maximum(depths - placement.store_m, 0) / placement.rooms
        middles = (np.minimum(strips.high, placement.far_m) + np.maximum(strips.low, placement.near_m))[self.slices] / 2
        slices_m2 = (depths * strips.width)[self.slices] * self.subplan.stretch(middles)
        own = slice(placement.start, placement.stop)
        span = Span(
            placement,
            required,
            self.last - 1,
            walls,
            self.cuts,
            np.append(0, slices_m2.cumsum()),
            max(float(depths[own] @ strips.width[own] / (walls[1] - walls[0])), SPARE_M),
            (max(standard.least_m2 + SPARE_M2, LEAST_SHARE * standard.area_m2), required.most_m2),
            lines,
        )
        shortest, longest = self._widths(span, depths[own], strips.width[own], columns)
        quadratic.steps[span.left] = float(shortest), float(longest)  # NumPy's own are slow, one at a time
        self.spans.append(span)

    def end(self) -> None:
        self._extend(self.cuts[-1], self.cuts[-1], self.cuts[-1])
        self.let_gaps_yield(DESKS_YIELD_M)

    def _extend(self, x: float, least: float, most: float) -> None:
        self.last = self.quadratic.add(float(x), float(least), float(most))

    def gaps(self) -> Iterator[tuple[int, float]]:
        """The position at the left of each, and its length at the start."""
        start = self.quadratic.start
        return ((gap, start[gap + 1] - start[gap]) for gap in range(self.first, self.last, 2))

    def let_gaps_yield(self, by_m: float) -> None:
        whole = float(np.ptp(self.cuts))
        for gap, length in self.gaps():
            self.quadratic.steps[gap] = (0, 0) if length < TOUCHING_M else (max(length - by_m, 0), whole)

    def _breaks(self, placement: Placement) -> list[float]:
        """Where the subplan changes shape or loses its frontage."""
        strips, slices = self.strips, self.slices
        rise = np.diff(np.minimum(strips.high[slices], placement.far_m + BEHIND_M))
        padded = np.concatenate([[0], rise, [0]])
        slant = 0 if placement.side else np.sort([padded[:-2], rise, padded[2:]], axis=0)[1]  # the median of three
        changes = (np.abs(rise - slant) > STEP_M) | (np.abs(rise) > STEEPEST * SLICE_M)
        changes |= np.abs(np.diff(strips.low[slices])) > FRONT_STEP_M
        if placement.form != Form.REAR:
            changes |= np.diff(strips.fronted[slices])
        if not placement.side:  # a room can take a ragged end, but a stack's aisle cannot
            changes[:2] = changes[-2:] = False
        return self.cuts[1:-1][changes].tolist()

    def _widths(self, span: Span, depths: Array, slices_m: Array, columns: Array) -> tuple[float, float]:
        """The least and greatest at which it is of a valid size and shape, and can still be furnished."""
        placement, standard, (left, right) = span.placement, span.required.standard, span.walls
        (short, long), width, aisle = span.required.furnishable_m, right - left, placement.aisle_m
        usable = depths >= min(short + 2 * FACE_M, depths.max())
        uneven = np.ptp(depths) > UNEVEN_M
        columns = columns[(columns[:, 2] > left) & (columns[:, 0] < right)]
        # A column behind the furniture takes none of its width.
        beside = columns[columns[:, 1] - placement.near_m < long + 2 * FACE_M + ODD_FIT_M]
        ragged = max(slices_m[~usable].sum(), self.square[0] - left, right - self.square[1])
        lost = ragged + ODD_FIT_M * (uneven or len(beside) > 0)
        lost += np.minimum(beside[:, 2] - left, right - beside[:, 0]).max(initial=0)
        for_furniture = (short if depths[usable].min() > long + 2 * FACE_M else long) + 2 * FACE_M + lost
        least = max(standard.least_width_m - TOUCHING_M + ragged, for_furniture)
        most = np.inf
        if standard.enclosed:
            aspect = MOST_ROOM_ASPECT - SPARE_ASPECT
            least, most = max(least, depths.max() / aspect), span.depth * aspect
        if placement.store_m:
            most = min(most, (SPACES[STORE].most_m2 - SPARE_M2) / placement.store_m)
        smallest, largest = map(span.width_for, span.allowed_m2)
        # Only an office, which must match its grade, is worth the risk of narrowing a room that is awkward already.
        tapers = isinstance(self.subplan, CurvedSubplan) and (placement.side or standard.area_m2 < TAPERING_M2)
        stays = placement.store_m or ((uneven or tapers or len(columns)) and span.required.grade is None)
        return width if stays else min(max(least + aisle, smallest), width), max(min(most + aisle, largest), width)

    def feasible(self) -> bool:
        return self.quadratic.feasible(self.first, self.last)

    def try_step(self, position: int, shortest: float, longest: float) -> bool:
        """Holds the step to the next position within new limits, if the whole chain then still fits."""
        steps = self.quadratic.steps
        before, steps[position] = steps[position], (shortest, longest)
        if not (fits := shortest <= longest and self.feasible()):
            steps[position] = before
        return fits

    def try_area(self, span: Span, least_m2: float, most_m2: float) -> bool:
        shortest, longest = self.quadratic.steps[span.left]
        narrowed = max(shortest, span.width_for(least_m2)), min(longest, span.width_for(most_m2))
        return narrowed == (shortest, longest) or self.try_step(span.left, *narrowed)

    def try_at(self, wall: int, x: float) -> bool:
        limits = self.quadratic.limits
        before, limits[wall] = limits[wall], (x, x)
        if not (fits := before[0] <= x <= before[1] and self.feasible()):
            limits[wall] = before
        return fits
