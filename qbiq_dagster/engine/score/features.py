"""What the model is told of one candidate layout of a subplan."""

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.frontage import Frontage, running
from qbiq_dagster.engine.score.placement import DESK_GAP_M, Candidate, Form
from qbiq_dagster.engine.score.seams import SEAMS, Seams
from qbiq_dagster.geometry.shapes import Array

# Summed over the gaps that are wide enough for desks.
_OF_SLICES = (
    "open_m",
    "open_m2",
    "open_lit_m2",
    "open_glass_m",
    "open_glass_slots",
    "open_dark_slots",
    "open_corner_m2",
    "open_shallow_m2",
    "open_deep_m2",
    "open_far_m2",
    "open_bend_m",
    "open_curve",
    "open_columns",
    "open_facade_columns",
    "open_past_desks_m2",
)
_OF_FLOOR = (
    *_OF_SLICES,
    "bench_lit_desks",
    "bench_dark_desks",
    "bench_gaps",
    "past_benches_m2",
    "nook_m2",
    "shut_m2",
    "narrow_forecourt_m2",
    "wide_forecourt_m2",
    "behind_m2",
    "behind_lit_m2",
    "rooms",
    "stacks",
    "desk_m",
    "spare_share",
    "cellular_share",
    "beyond_m2",
    "open_ends",
    "longest_screen_m",
    "length_m",
    "area_m2",
    "lit_m2",
    "glass_m",
)
FEATURES = (*_OF_FLOOR, *SEAMS)
_AT = {name: number for number, name in enumerate(FEATURES)}
NARROW_FORECOURT_M = 3.2


class Features:
    def __init__(self, frontage: Frontage, programme: Programme) -> None:
        strips, self.frontage, self._seams = frontage.strips, frontage, Seams(frontage, programme)
        self.cellular_share = programme.cellular_share
        self.desk_m, depth = programme.desk_size_m[0], strips.high - strips.low
        self.spare_share = min(max(programme.spare_share, -0.1), 0.35)
        self.row_m = programme.row_m
        lit_slots = strips.lit_slots(self.desk_m)
        dark_slots = np.maximum((depth - 0.1) // self.desk_m - lit_slots - strips.glazed, 0)
        bend = np.minimum(np.abs(np.diff(depth, append=0)), 1) * (frontage.end > np.arange(len(depth)) + 1)
        at = np.searchsorted(frontage.along, frontage.columns[:, 0], side="right") - 1
        on_back = strips.high[at] - frontage.columns[:, 3] < 0.3
        by_length = [np.ones(len(depth)), depth, strips.lit_m, strips.glazed, lit_slots, dark_slots]
        by_length += [
            depth * ~strips.fronted,
            depth * (depth < 2.9),
            np.maximum(depth - 7.5, 0),
            np.maximum(depth - 11, 0),
        ]
        slope = np.arctan2(np.diff(strips.high, append=0), strips.width) * strips.walled
        curve = np.abs(np.diff(slope, append=0)) * (frontage.end > np.arange(len(depth)) + 2)
        counts = [
            bend,
            curve * (curve < 0.4),
            *(np.bincount(at[rows], minlength=len(depth)) for rows in (~on_back, on_back)),
            (depth - 0.1) % self.desk_m * strips.width,
        ]
        self._sums = running(np.stack([each * strips.width for each in by_length] + counts, axis=1))

    def _add_gap(self, row: Array, start: int, stop: int) -> None:
        sums = self._sums[stop] - self._sums[start]
        length = sums[_AT["open_m"]]
        if self.frontage.fronted[stop] - self.frontage.fronted[start] < 1.0:
            row[_AT["shut_m2"]] += sums[_AT["open_m2"]]
        if length < DESK_GAP_M:
            row[_AT["nook_m2"]] += sums[_AT["open_m2"]]
        else:
            row[: len(sums)] += sums
            desk_rows = (length - 0.1) // self.row_m
            row[_AT["bench_lit_desks"]] += desk_rows * sums[_AT["open_glass_slots"]] / length
            row[_AT["bench_dark_desks"]] += desk_rows * sums[_AT["open_dark_slots"]] / length
            row[_AT["bench_gaps"]] += 1
            row[_AT["past_benches_m2"]] += (1 - desk_rows * self.row_m / length) * sums[_AT["open_m2"]]

    def of(self, subplan: int, candidate: Candidate) -> Array:
        strips, row = self.frontage.strips, np.zeros(len(FEATURES))
        edge, end = strips.first[subplan : subplan + 2].tolist()
        screen = 0.0
        for placement in candidate:
            start, stop = placement.start, placement.stop
            if start > edge:
                self._add_gap(row, edge, start)
                screen *= start - edge < 4
            edge = stop
            length, area, lit = (self._sums[stop, :3] - self._sums[start, :3]).tolist()
            if placement.form == Form.REAR:
                narrow = placement.near_m < NARROW_FORECOURT_M
                row[_AT["narrow_forecourt_m2" if narrow else "wide_forecourt_m2"]] += length * placement.near_m
            elif placement.form == Form.FRONT:
                screen += length
                row[_AT["longest_screen_m"]] = max(screen, row[_AT["longest_screen_m"]])
                behind = area - length * placement.far_m
                row[_AT["behind_m2"]] += behind
                row[_AT["behind_lit_m2"]] += min(behind - length, lit)
            row[_AT["rooms"]] += placement.rooms
            row[_AT["stacks"]] += placement.side != 0
        if end > edge:
            self._add_gap(row, edge, end)
        row[_AT["desk_m"]], row[_AT["cellular_share"]] = self.desk_m, self.cellular_share
        row[_AT["spare_share"]], row[_AT["beyond_m2"]] = self.spare_share, self.frontage.beyond_m2[subplan]
        first = strips.first[subplan]
        row[_AT["open_ends"]] = (not candidate or candidate[0].start > first) + (end > edge)
        row[_AT["length_m"] : len(_OF_FLOOR)] = (self._sums[end] - self._sums[first])[:4]
        row[len(_OF_FLOOR) :] = self._seams.of(subplan, candidate)
        return row


def column(features: Array, name: str) -> Array:
    return features[:, _AT[name]]
