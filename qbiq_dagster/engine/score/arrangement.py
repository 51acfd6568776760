"""A scheme with spaces placed in it: where the next one goes best, and how well they sit together."""

from bisect import insort
from collections.abc import Sequence

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.frontage import Frontage, running
from qbiq_dagster.engine.score.losses import SPARE_STORE_LOSS
from qbiq_dagster.engine.score.options import Options, rear_depth
from qbiq_dagster.engine.score.outcomes import UNBROKEN_LOSS
from qbiq_dagster.engine.score.placement import Candidate, Form, Placement
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import TEAM_DESKS

# Loss for leaving a gap of so many slices: the smallest close up, and the largest hold desks.
GAP_LOSS = np.array([0, 0.8, 3, 8, 9, 9, 7, 7, 7, 7, 6, 5, 4.5])
LONGEST_SPARE_STORE = 11  # slices
LIKE_NEIGHBOUR_LOSS = -2.0
STEP_LOSS = 4.0
SAME_ROW_LOSS = -14.0


class Arrangement:
    def __init__(self, frontage: Frontage, programme: Programme) -> None:
        self.frontage, self.programme = frontage, programme
        slices = len(frontage.begin)
        self.rows: list[list[Placement]] = [[] for _ in frontage.strips.first[1:]]
        self.placed = [0] * len(programme.requirements)
        self.loss = 0.0  # of the placements, alone and in pairs
        self._gap_start, self._gap_stop = frontage.begin.copy(), frontage.end.copy()
        self._gap_loss = GAP_LOSS[np.minimum(np.arange(slices + 1), len(GAP_LOSS) - 1)]
        # The kind of placement that stops at each slice's left side, and that starts at its right side.
        self._before, self._after = np.zeros(slices, dtype=int), np.zeros(slices, dtype=int)
        required, form = np.divmod(np.arange(len(programme.requirements) * len(Form)), len(Form))
        in_runs = np.array([each.standard.window == "window" for each in programme.requirements])[required]
        row = np.where(
            form == Form.REAR, 10 * np.array([rear_depth(each) for each in programme.requirements])[required], form
        )
        pairs = np.where(row[:, None] != row, STEP_LOSS, np.where(form == Form.THROUGH, -1.0, SAME_ROW_LOSS))
        pairs += LIKE_NEIGHBOUR_LOSS * np.diag(in_runs)
        self._pair_loss = np.pad(pairs, ((0, 0), (1, 0)))
        self._first = frontage.strips.first.tolist()
        self._crowding = np.zeros((len(programme.requirements), slices))
        self._points = frontage.strips.front @ (1, 1j)
        self._desks = running(
            frontage.strips.lit_slots(programme.desk_size_m[0]) * frontage.strips.width / programme.row_m
        )

    def candidate(self, subplan: int) -> Candidate:
        return tuple(self.rows[subplan])

    def wanting(self, required: int) -> int:
        return self.programme.requirements[required].count - self.placed[required]

    @property
    def missing(self) -> int:
        return sum(max(self.wanting(required), 0) for required in range(len(self.placed)))

    def _unbroken(self, start: Array, stop: Array) -> Array:
        return np.maximum(self._desks[stop] - self._desks[start] - TEAM_DESKS, 0)

    def unbroken_desks(self, subplan: int) -> float:
        """About how many of a subplan's desks would come after a break was due."""
        breaks = (edge for each in self.rows[subplan] if each.form != Form.FRONT for edge in each[1:3])
        edges = np.array([self._first[subplan], *breaks, self._first[subplan + 1]])
        return float(self._unbroken(edges[::2], edges[1::2]).sum())

    def _account(self, placement: Placement, sign: int) -> None:
        required, start, stop = placement[:3]
        kind = required * len(Form) + placement.form
        middle = (start + stop) // 2
        self.placed[required] += sign * placement.rooms
        self.placed[self.programme.store] += sign * (placement.store_m > 0)
        crowding = self._crowding[required, middle]
        wanted = self.programme.requirements[required]
        if wanted.count > 1 and (weight := wanted.standard.siting.spread_loss):
            reach = 1.6 * (self.programme.area_m2 / wanted.count) ** 0.5
            weight *= placement.rooms
            self._crowding[required] += (
                sign * weight * np.maximum(1 - np.abs(self._points - self._points[middle]) / reach, 0)
            )
            crowding = min(crowding, self._crowding[required, middle])
        beside = self._pair_loss[kind, self._before[start]] + self._pair_loss[kind, self._after[stop - 1]]
        self.loss += sign * (placement.loss + placement.rooms * crowding + beside)
        if stop < self.frontage.end[start]:
            self._before[stop] = (kind + 1) * (sign > 0)
        if start > self.frontage.begin[start]:
            self._after[start - 1] = (kind + 1) * (sign > 0)

    def add(self, placement: Placement) -> None:
        start, stop = placement.start, placement.stop
        left, right = self._gap_start[start], self._gap_stop[start]
        self._gap_stop[left:start], self._gap_start[stop:right] = start, stop
        self._gap_stop[start:stop] = -1
        insort(self.rows[self.frontage.strips.subplan[start]], placement, key=lambda each: each.start)
        self._account(placement, 1)

    def remove(self, placement: Placement) -> None:
        start = placement.start
        row = self.rows[self.frontage.strips.subplan[start]]
        index = row.index(placement)
        del row[index]
        left = row[index - 1].stop if index else self.frontage.begin[start]
        right = row[index].start if index < len(row) else self.frontage.end[start]
        self._gap_start[left:right], self._gap_stop[left:right] = left, right
        self._account(placement, -1)

    def within_gaps(self, options: Options, subplans: Sequence[int]) -> Array:
        """The options that start on free floor in these subplans; for a spare store, in a small gap."""
        first, longest = self._first, np.inf if self.wanting(options.required) > 0 else LONGEST_SPARE_STORE
        found = [np.empty(0, dtype=int)]
        for subplan in subplans:
            row = self.rows[subplan]
            gaps = zip(
                [first[subplan], *[each.stop for each in row]], [*[each.start for each in row], first[subplan + 1]]
            )
            found += [
                np.arange(options.first[start], options.first[stop])
                for start, stop in gaps
                if options.shortest <= stop - start <= longest
            ]
        return np.concatenate(found)

    def best(self, options: Options, among: Array, lit_price: float, noise: Array) -> Placement | None:
        """The least bad option that fits. One past the brief's count must pay its way by closing a gap."""
        wanting = self.wanting(options.required)
        among = among[self._gap_stop[options.start[among]] >= options.stop[among]]
        if wanting < 5:
            among = among[options.rooms[among] <= max(wanting, 1)]
        if not len(among):
            return None
        start, stop = options.start[among], options.stop[among]
        left, right = self._gap_start[start], self._gap_stop[start]
        kind = options.required * len(Form) + options.form[among]
        loss = options.loss[among] + lit_price * options.lit[among]
        loss += self._gap_loss[start - left] + self._gap_loss[right - stop] - self._gap_loss[right - left]
        loss += self._pair_loss[kind, self._before[start]] + self._pair_loss[kind, self._after[stop - 1]]
        if self.programme.requirements[options.required].standard.siting.breaks_desks:
            saved = self._unbroken(left, right) - self._unbroken(left, start) - self._unbroken(stop, right)
            loss -= UNBROKEN_LOSS * saved * (options.form[among] != Form.FRONT)
        crowding = self._crowding[options.required, (start + stop) >> 1]
        best = (loss / options.rooms[among] + crowding + noise[start] * (wanting > 0)).argmin()
        if wanting <= 0 and loss[best] + SPARE_STORE_LOSS / 2 > 0:
            return None
        return options.placement(among[best])
