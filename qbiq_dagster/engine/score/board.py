"""A scheme with spaces placed in it: where the next one goes best, and how well they sit together."""

from bisect import insort
from collections.abc import Sequence

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.losses import SPARE_STORE_LOSS
from qbiq_dagster.engine.score.options import Options, rear_depth
from qbiq_dagster.engine.score.placement import Candidate, Form, Placement
from qbiq_dagster.engine.score.survey import Survey, running
from qbiq_dagster.engine.score.worth import UNBROKEN_LOSS
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import TEAM_DESKS

# Loss for leaving a gap of so many slices: the smallest close up, and the largest hold desks.
GAP_LOSS = np.array([0, 0.8, 3, 8, 9, 9, 7, 7, 7, 7, 6, 5, 4.5])
LONGEST_SPARE_STORE = 11  # slices
# Loss for two rooms of one type side by side; it fades with distance.
SPREAD_LOSS = {"phone_booth": 2.2, "focus": 2.5, "huddle": 2, "meeting": 1.5, "print": 22, "lounge": 10, "pantry": 60}
LIKE_NEIGHBOUR_LOSS = -2.0
STEP_LOSS = 4.0
SAME_ROW_LOSS = -14.0


class Board:
    def __init__(self, survey: Survey, programme: Programme) -> None:
        self.survey, self.programme = survey, programme
        slices = len(survey.begin)
        self.rows: list[list[Placement]] = [[] for _ in survey.strips.first[1:]]
        self.placed = [0] * len(programme.needs)
        self.loss = 0.0  # of the placements, alone and in pairs
        self._gap_start, self._gap_stop = survey.begin.copy(), survey.end.copy()
        self._gap_loss = GAP_LOSS[np.minimum(np.arange(slices + 1), len(GAP_LOSS) - 1)]
        # The kind of placement that stops at each slice's left side, and that starts at its right side.
        self._before, self._after = np.zeros(slices, dtype=int), np.zeros(slices, dtype=int)
        need, form = np.divmod(np.arange(len(programme.needs) * len(Form)), len(Form))
        in_runs = np.array([each.standard.wish == "window" for each in programme.needs])[need]
        row = np.where(form == Form.REAR, 10 * np.array([rear_depth(each) for each in programme.needs])[need], form)
        pairs = np.where(row[:, None] != row, STEP_LOSS, np.where(form == Form.THROUGH, -1.0, SAME_ROW_LOSS))
        pairs += LIKE_NEIGHBOUR_LOSS * np.diag(in_runs)
        self._pair_loss = np.pad(pairs, ((0, 0), (1, 0)))
        self._first = survey.strips.first.tolist()
        self._crowding = np.zeros((len(programme.needs), slices))
        self._points = survey.strips.front @ (1, 1j)
        self._desks = running(survey.strips.lit_slots(programme.desk_size_m[0]) * survey.strips.width / programme.row_m)

    def candidate(self, subplan: int) -> Candidate:
        return tuple(self.rows[subplan])

    def wanting(self, need: int) -> int:
        return self.programme.needs[need].count - self.placed[need]

    @property
    def missing(self) -> int:
        return sum(max(self.wanting(need), 0) for need in range(len(self.placed)))

    def _unbroken(self, start: Array, stop: Array) -> Array:
        return np.maximum(self._desks[stop] - self._desks[start] - TEAM_DESKS, 0)

    def unbroken_desks(self, subplan: int) -> float:
        """About how many of a subplan's desks would come after a break was due."""
        breaks = (edge for each in self.rows[subplan] if each.form != Form.FRONT for edge in each[1:3])
        edges = np.array([self._first[subplan], *breaks, self._first[subplan + 1]])
        return float(self._unbroken(edges[::2], edges[1::2]).sum())

    def _account(self, placement: Placement, sign: int) -> None:
        need, start, stop = placement[:3]
        kind = need * len(Form) + placement.form
        middle = (start + stop) // 2
        self.placed[need] += sign * placement.rooms
        self.placed[self.programme.store] += sign * (placement.store_m > 0)
        crowding = self._crowding[need, middle]
        wanted = self.programme.needs[need]
        if wanted.count > 1 and (weight := SPREAD_LOSS.get(wanted.type)):
            reach = 1.6 * (self.programme.area_m2 / wanted.count) ** 0.5
            weight *= placement.rooms
            self._crowding[need] += (
                sign * weight * np.maximum(1 - np.abs(self._points - self._points[middle]) / reach, 0)
            )
            crowding = min(crowding, self._crowding[need, middle])
        beside = self._pair_loss[kind, self._before[start]] + self._pair_loss[kind, self._after[stop - 1]]
        self.loss += sign * (placement.loss + placement.rooms * crowding + beside)
        if stop < self.survey.end[start]:
            self._before[stop] = (kind + 1) * (sign > 0)
        if start > self.survey.begin[start]:
            self._after[start - 1] = (kind + 1) * (sign > 0)

    def add(self, placement: Placement) -> None:
        start, stop = placement.start, placement.stop
        left, right = self._gap_start[start], self._gap_stop[start]
        self._gap_stop[left:start], self._gap_start[stop:right] = start, stop
        self._gap_stop[start:stop] = -1
        insort(self.rows[self.survey.strips.subplan[start]], placement, key=lambda each: each.start)
        self._account(placement, 1)

    def remove(self, placement: Placement) -> None:
        start = placement.start
        row = self.rows[self.survey.strips.subplan[start]]
        index = row.index(placement)
        del row[index]
        left = row[index - 1].stop if index else self.survey.begin[start]
        right = row[index].start if index < len(row) else self.survey.end[start]
        self._gap_start[left:right], self._gap_stop[left:right] = left, right
        self._account(placement, -1)

    def within_gaps(self, options: Options, subplans: Sequence[int]) -> Array:
        """The options that start on free floor in these subplans; for a spare store, in a small gap."""
        first, longest = self._first, np.inf if self.wanting(options.need) > 0 else LONGEST_SPARE_STORE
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
        wanting = self.wanting(options.need)
        among = among[self._gap_stop[options.start[among]] >= options.stop[among]]
        if wanting < 5:
            among = among[options.rooms[among] <= max(wanting, 1)]
        if not len(among):
            return None
        start, stop = options.start[among], options.stop[among]
        left, right = self._gap_start[start], self._gap_stop[start]
        kind = options.need * len(Form) + options.form[among]
        loss = options.loss[among] + lit_price * options.lit[among]
        loss += self._gap_loss[start - left] + self._gap_loss[right - stop] - self._gap_loss[right - left]
        loss += self._pair_loss[kind, self._before[start]] + self._pair_loss[kind, self._after[stop - 1]]
        if self.programme.needs[options.need].type == "lounge":
            saved = self._unbroken(left, right) - self._unbroken(left, start) - self._unbroken(stop, right)
            loss -= UNBROKEN_LOSS * saved * (options.form[among] != Form.FRONT)
        crowding = self._crowding[options.need, (start + stop) >> 1]
        best = (loss / options.rooms[among] + crowding + noise[start] * (wanting > 0)).argmin()
        if wanting <= 0 and loss[best] + SPARE_STORE_LOSS / 2 > 0:
            return None
        return options.placement(among[best])
