"""Shares the open floor out among the baselines, and finds where on each a row of desks could stand.

A row is a bit mask: bit k is set if the k-th desk from the baseline fits.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.baselines import STEP_M, Baseline
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import crossings, edges_of, near, nearest_beyond
from qbiq_dagster.geometry.shapes import Array, runs_of
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M, MOST_BENCH_SLOTS

SETBACKS_M = (0.05, 0.3, 0.72)  # of the first desk from its baseline; the larger clear curves and piers
PROBE_M = 0.9
TO_WALL_M = 0.2  # a single row this near a wall stands against it
CORNER_STEPS = 95


@dataclass(frozen=True)
class Spacing:
    desk_width_m: float
    desk_depth_m: float
    behind_m: float  # from a desk to a wall or column
    end_aisle_m: float
    only_daylit: bool  # whether benches on the glass stop where daylight does

    @property
    def row_steps(self) -> int:
        return math.ceil((self.desk_depth_m + self.behind_m) / STEP_M - 1e-6)


@dataclass(frozen=True)
class Field:
    """An unbroken stretch of a baseline. The masks are by setback and step, for a bench with its spine there."""

    baseline: Baseline
    first: int
    before: Array  # desks on the side toward the baseline's start
    after: Array
    lit: Array  # by setback and step: the slots that have daylight
    wall_before: Array  # the slots whose spine is on a wall
    wall_after: Array

    def among(self, grid: Grid, spacing: Spacing, built: Array, barred: Array | None) -> "Field":
        """With its walls, and without the desks that would stand on barred cells."""
        span = slice(self.first, self.first + self.before.shape[1])
        normals = self.baseline.normals[span, None]
        out_m = np.array(SETBACKS_M)[:, None, None] + spacing.desk_width_m * (np.arange(MOST_BENCH_SLOTS) + 0.5)
        spine, along = self.baseline.points[span, None] + out_m[..., None] * normals, normals[..., ::-1] * (1, -1)

        def on(cells: Array, along_m: float) -> Array:
            return _bits(cells[grid.cells((spine + along_m * along).reshape(-1, 2))].reshape(spine.shape[:-1]))

        walled = replace(self, wall_before=on(built, -TO_WALL_M), wall_after=on(built, TO_WALL_M))
        if barred is None:
            return walled
        before, after = (on(barred, side * spacing.desk_depth_m / 2) for side in (-1, 1))
        return replace(walled, before=self.before & ~before, after=self.after & ~after)


def _view(baseline: Baseline, open_floor: BaseGeometry, edges: Array) -> tuple[Array, Array]:
    """Where the open floor starts and ends, square from each step of a baseline."""
    normals = baseline.normals
    probes = baseline.points + PROBE_M * normals
    inside = shapely.contains_xy(open_floor, *probes.T)
    start, end = np.zeros(len(probes)), np.zeros(len(probes))
    for first, stop in runs_of(inside):
        span = slice(first, stop)
        distances = crossings(probes[span], normals[span], edges[near(edges, probes[span], 11)])
        start[span] = PROBE_M - nearest_beyond(-distances)
        end[span] = np.minimum(PROBE_M + nearest_beyond(distances), 11.9)
    return start, end


def _window(values: Array, steps: int, reduce: np.ufunc) -> tuple[Array, Array]:
    """Each step's value combined with the `steps` before it, and with the `steps` after it."""
    combined = reduce.reduce(sliding_window_view(np.pad(values, steps), steps + 1), axis=-1)
    return combined[:-steps], combined[steps:]


def _rows(clear: Array, points: Array, normals: Array, spacing: Spacing) -> tuple[Array, Array]:
    """The masks of the rows before and after each step, given which slots are clear on each step's own line."""
    blocked = np.pad(np.cumsum(~clear, axis=1), ((0, 0), (1, 0), (0, 0)))
    before, after = np.zeros_like(clear), np.zeros_like(clear)
    steps, reach = np.arange(len(points)), spacing.desk_depth_m + spacing.behind_m - 1e-4
    for slot in range(MOST_BENCH_SLOTS):
        # On a curve, the lines are closer together at one slot than at another.
        moves = np.diff(points + normals * (slot + 1) * spacing.desk_width_m, axis=0)
        forward = moves[:, 0] * normals[1:, 1] - moves[:, 1] * normals[1:, 0]
        along = np.concatenate([[0], np.cumsum(np.maximum(forward, 1e-3))])
        first, last = np.searchsorted(along, along - reach, side="right") - 1, np.searchsorted(along, along + reach)
        count = blocked[..., slot]
        before[..., slot] = (first >= 0) & (count[:, steps + 1] == count[:, first])
        after[..., slot] = (last < len(steps)) & (count[:, steps] == count[:, np.minimum(last + 1, len(steps))])
    return _bits(before), _bits(after)


def _limits(baseline: Baseline, end: Array, corridors: BaseGeometry, spacing: Spacing) -> tuple[Array, Array]:
    """How far desks may reach from each step, and the aisle that they need beyond that."""
    on_corridor = shapely.intersects_xy(corridors, *(baseline.points + baseline.normals * (end[:, None] + 0.08)).T)
    aisle = np.where(on_corridor | baseline.on_corridor, 0.02, spacing.end_aisle_m)
    limit = end - aisle
    served = np.flatnonzero(on_corridor & (end > 4))
    if len(served) and not baseline.on_corridor:
        # In a corner, benches keep the length of those beside them.
        if served[0] < CORNER_STEPS:
            limit[: served[0]] = np.minimum(limit[: served[0]], limit[served[0]])
        if len(end) - served[-1] < CORNER_STEPS:
            limit[served[-1] :] = np.minimum(limit[served[-1] :], limit[served[-1]])
    return limit, aisle


def _bits(flags: Array) -> Array:
    return (flags * (1 << np.arange(MOST_BENCH_SLOTS))).sum(axis=-1).astype(np.uint8)


def _fields_on(
    site: Site, baseline: Baseline, open_floor: BaseGeometry, edges: Array, corridors: BaseGeometry, spacing: Spacing
) -> Iterator[tuple[Field, BaseGeometry]]:
    """Each field of a baseline, with the floor that it takes."""
    start, end = _view(baseline, open_floor, edges)
    desk = spacing.desk_width_m
    if end.max(initial=0) < 2 * desk:
        return
    if baseline.curved:
        length = np.minimum((end - SETBACKS_M[1]) // desk, DAYLIGHT_REACH_M // desk) * desk + SETBACKS_M[1]
        baseline = baseline.tightened(np.maximum(*_window(length, 8, np.maximum)))
        start, end = _view(baseline, open_floor, edges)
    limit, aisle = _limits(baseline, end, corridors, spacing)
    near_edges = np.array(SETBACKS_M)[:, None, None] + desk * np.arange(MOST_BENCH_SLOTS)
    lit = baseline.glazed[:, None] & (near_edges + desk / 2 < DAYLIGHT_REACH_M - 0.1)
    fits = (near_edges >= start[:, None] - 0.005) & (near_edges + desk <= limit[:, None])
    fits[0] &= not baseline.curved
    if spacing.only_daylit:
        fits &= np.where(baseline.glazed[:, None], lit, np.arange(MOST_BENCH_SLOTS) < 5)
    ends_on_glass = np.zeros(len(end), dtype=bool)
    ends_on_glass[end > 0] = site.on_glass((baseline.points + baseline.normals * end[:, None])[end > 0], 1.0)
    lit |= ends_on_glass[:, None] & (end[:, None] - near_edges - desk / 2 < DAYLIGHT_REACH_M - 0.1)
    steps, normals = spacing.row_steps, baseline.normals
    for first, stop in runs_of((fits.sum(axis=2) >= 2).any(axis=0)):
        if stop - first <= steps:
            continue
        span = slice(first, stop)
        points = baseline.points[span]
        columns = site.column_segments[near(site.column_segments, points, 10)]
        hits = crossings(points, normals[span], columns)
        hits = np.sort(hits, axis=1)[:, None, : np.isfinite(hits).sum(axis=1).max(initial=0)]
        blocked = ((hits > near_edges[..., None] + 0.03) & (hits < near_edges[..., None] + desk)).any(axis=-1)
        before, after = _rows(fits[:, span] & ~blocked, points, normals[span], spacing)
        if not ((before | after) & ((before | after) >> 1)).any():
            continue
        reach = np.where(fits[:, span], near_edges + desk, 0).max(axis=(0, 2)) + np.maximum(aisle[span], 0.3)
        # A narrow glimpse further in holds no desks, so it is left for another baseline.
        widest = _window(_window(reach, steps, np.minimum)[1], steps, np.maximum)[0]
        taken = np.concatenate([points - 0.3 * normals[span], (points + normals[span] * widest[:, None])[::-1]])
        claim = shapely.make_valid(shapely.Polygon(taken).simplify(0.02), method="structure")
        yield Field(baseline, first, before, after, _bits(lit[:, span]), *[np.zeros_like(before)] * 2), claim


def share_out(
    site: Site, baselines: Sequence[Baseline], open_floor: BaseGeometry, corridors: BaseGeometry, spacing: Spacing
) -> list[Field]:
    fields: list[Field] = []
    edges = edges_of(open_floor)
    for baseline in baselines:
        shapely.prepare(open_floor)
        if found := list(_fields_on(site, baseline, open_floor, edges, corridors, spacing)):
            fields += [field for field, _ in found]
            open_floor = open_floor.difference(shapely.union_all([claim for _, claim in found]))
            edges = edges_of(open_floor)
    return fields
