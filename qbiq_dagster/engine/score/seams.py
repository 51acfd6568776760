"""Features of the places where a candidate's spaces meet, or nearly do: that is where jogs and slivers come from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.frontage import Frontage, running
from qbiq_dagster.engine.score.placement import DESK_GAP_M, Candidate, Form, Placement

SEAMS = (
    "closing_gaps",
    "sliver_gaps",
    "nook_gaps",
    "hemmed_gaps",
    "unfillable_gaps",
    "unfilled_m",
    "pinned_gaps",
    "column_gaps",
    "uneven_gaps",
    "end_gaps",
    "stack_gaps",
    "steps",
    "small_steps",
    "ragged_ends",
    "abutting_ends",
    "unbacked_ends",
    "uneven_backs_m",
    "room_columns",
    "runs",
    "unbacked_runs",
    "lone_rooms",
    "lone_unbacked_rooms",
)
SLIVER_M = 1.2


class _Body(NamedTuple):
    """What matters of one placement."""

    enclosed: bool
    rooms: int
    give_m: float  # how much wider it could be
    pinned: bool  # a column or a step by one of its walls stops it sliding
    columns: float
    uneven_m: float
    depths: tuple[float, float, float]  # of its front, and of its back at its left and right
    walled: bool  # it touches something already built
    backed: bool  # or else it reaches the subplan behind


class Seams:
    def __init__(self, frontage: Frontage, programme: Programme) -> None:
        self.frontage, self.programme = frontage, programme
        strips = frontage.strips
        inside = frontage.end > np.arange(len(strips.x)) + 1
        bend = np.minimum(np.abs(np.diff(strips.high - strips.low, append=0)), 1) * inside
        breaks = (bend > 0.12) | (np.diff(strips.fronted, append=False) & inside)
        at = np.searchsorted(frontage.along, frontage.columns[:, ::2].mean(axis=1), side="right") - 1
        self._bend, self._breaks, self._columns = (
            running(each).tolist() for each in (bend, breaks, np.bincount(at, minlength=len(bend)))
        )
        self._along, self._first = frontage.along.tolist(), strips.first.tolist()
        self._ragged = (
            np.c_[frontage.inner(strips.first[:-1], strips.first[1:])] != np.c_[strips.first[:-1], strips.first[1:]]
        ).tolist()
        self._abuts = (~frontage.on_cross_corridor & ~frontage.ends_at_wall).tolist()
        self._bodies: dict[Placement, _Body] = {}

    def _body(self, placement: Placement) -> _Body:
        if placement not in self._bodies:
            strips, (required, start, stop) = self.frontage.strips, placement[:3]
            standard, width = self.programme.requirements[required].standard, self._along[stop] - self._along[start]
            left, right = (min(strips.high[at], placement.far_m) for at in (start, stop - 1))
            depth = max(((left + right) / 2 - placement.near_m - placement.store_m) / placement.rooms, 1)
            first, last = max(start - 2, 0), min(stop + 2, len(strips.x))
            columns = self._columns[stop] - self._columns[start]
            by_wall = (
                self._columns[last]
                - self._columns[first]
                - self._columns[max(stop - 2, start + 2)]
                + self._columns[start + 2]
            )
            reaches_back = placement.form != Form.FRONT
            walled = reaches_back and bool(strips.walled[start] or strips.walled[stop - 1])
            self._bodies[placement] = _Body(
                enclosed=standard.enclosed,
                rooms=placement.rooms + (placement.store_m > 0),
                give_m=max(self.programme.requirements[required].most_m2 / depth + placement.aisle_m - width, 0),
                pinned=bool(by_wall) or self._breaks[last - 1] > self._breaks[first],
                columns=columns,
                uneven_m=(self._bend[stop - 1] - self._bend[start]) * (reaches_back and not walled),
                depths=(placement.near_m, left, right),
                walled=walled,
                backed=reaches_back and not walled,
            )
        return self._bodies[placement]

    def _clusters(self, subplan: int, candidate: Candidate) -> Iterator[tuple[int, list[Placement], int]]:
        """Placements with no room for desks between them, and the slices where the floor that they share ends."""
        first, end = self._first[subplan : subplan + 2]
        cluster: list[Placement] = []
        for placement, following in zip(candidate, [*(each.start for each in candidate[1:]), end]):
            if not cluster:
                narrow = placement is candidate[0] and self._along[placement.start] - self._along[first] < DESK_GAP_M
                start = first if narrow else placement.start
            cluster.append(placement)
            wide = self._along[following] - self._along[placement.stop] >= DESK_GAP_M
            if wide or following == end:
                yield start, cluster, placement.stop if wide else end
                cluster = []

    def _count_gaps(
        self, counts: dict[str, float], subplan: int, start: int, cluster: list[Placement], stop: int
    ) -> None:
        first, end = self._first[subplan : subplan + 2]
        bodies = [self._body(each) for each in cluster]
        hemmed = start == first and stop == end
        unfilled_m = self._along[stop] - self._along[start]
        unfilled_m -= sum(
            self._along[each.stop] - self._along[each.start] + body.give_m for each, body in zip(cluster, bodies)
        )
        edges = [start, *(edge for each in cluster for edge in each[1:3]), stop]
        for order, (left, right) in enumerate(zip(edges[::2], edges[1::2])):
            beside = slice(max(order - 1, 0), order + 1)
            if left == right or not any(body.enclosed for body in bodies[beside]):
                continue
            length = self._along[right] - self._along[left]
            counts["closing_gaps" if length < 0.5 else "sliver_gaps" if length < SLIVER_M else "nook_gaps"] += 1
            if length >= SLIVER_M:
                continue
            give_m = sum(body.give_m for body in bodies[beside])
            slides_left = start > first and not any(body.pinned for body in bodies[:order])
            slides_right = stop < end and not any(body.pinned for body in bodies[order:])
            counts["hemmed_gaps"] += hemmed
            counts["unfillable_gaps"] += hemmed and unfilled_m > 0
            counts["pinned_gaps"] += all(body.pinned for body in bodies[beside])
            counts["unfilled_m"] += max(length - give_m, 0) * (not slides_left and not slides_right)
            counts["column_gaps"] += self._columns[min(right + 1, end)] > self._columns[max(left - 1, first)]
            counts["uneven_gaps"] += self._bend[min(right, end - 1)] - self._bend[max(left - 1, first)] > 0.12
            counts["end_gaps"] += left == first or right == end
            counts["stack_gaps"] += any(each.side for each in cluster[beside])

    def _count_runs(self, counts: dict[str, float], cluster: list[Placement]) -> None:
        runs: list[list[_Body]] = []
        edge = -np.inf
        for placement in cluster:
            body = self._body(placement)
            if not body.enclosed:
                continue
            if self._along[placement.start] - edge < SLIVER_M:
                (near, _, far), (next_near, next_far, _) = runs[-1][-1].depths, body.depths
                steps = abs(near - next_near), abs(far - next_far)
                counts["steps"] += max(steps) > 0.05
                counts["small_steps"] += any(0.05 < step < 1 for step in steps)
                runs[-1].append(body)
            else:
                runs.append([body])
            edge = self._along[placement.stop]
            counts["uneven_backs_m"] += body.uneven_m
            counts["room_columns"] += body.columns
        for run in runs:
            backed = any(body.backed for body in run)
            counts["runs"] += 1
            counts["unbacked_runs"] += backed
            counts["unbacked_ends"] += run[0].backed + run[-1].backed
            if len(run) == 1 and run[0].rooms == 1 and not run[0].walled:
                counts["lone_unbacked_rooms" if backed else "lone_rooms"] += 1

    def of(self, subplan: int, candidate: Candidate) -> list[float]:
        counts = dict.fromkeys(SEAMS, 0.0)
        for start, cluster, stop in self._clusters(subplan, candidate):
            self._count_gaps(counts, subplan, start, cluster, stop)
            self._count_runs(counts, cluster)
            for side, edge in enumerate((start, stop)):
                if edge == self._first[subplan + side] and self._body(cluster[-side]).enclosed:
                    counts["ragged_ends"] += self._ragged[subplan][side]
                    counts["abutting_ends"] += self._abuts[subplan][side]
        return list(counts.values())
