"""Shares the open floor out among the baselines, and finds where on each a row of desks could stand.

A row is a bit mask: bit k is set if the k-th desk from the baseline fits. Until they are packed into masks, flags
are by setback, slot and step.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.baselines import STEP_M, Baseline
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import cross, edges_of, hits, near
from qbiq_dagster.geometry.shapes import Array, runs_of
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M, MOST_BENCH_SLOTS

SETBACKS_M = (0.05, 0.3, 0.72)  # of the first desk from its baseline; the larger clear curves and piers
PROBE_M = 0.9
TO_WALL_M = 0.2  # a single row this near a wall stands against it
CORNER_STEPS = 95
FURTHEST_M = 11.9  # that is looked from a baseline: past the longest bench and its aisle
_SLOTS = np.arange(MOST_BENCH_SLOTS)[:, None]
_BITS = (1 << _SLOTS).astype(np.uint8)
LIT_M = DAYLIGHT_REACH_M - 0.1  # to the middle of a desk, with a margin for the glass lying behind the baseline
FAR_GLASS_M = 1.0  # a row that ends this near a window is lit from that end
LEAST_CLAIM_M = 0.3  # round a field, so that the next baseline's benches do not touch its own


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

    @property
    def near_edges_m(self) -> Array:
        """From a baseline to each desk, by setback and slot."""
        return np.array(SETBACKS_M)[:, None, None] + self.desk_width_m * _SLOTS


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
        (x, y), (dx, dy) = self.baseline.points[span].T, self.baseline.normals[span].T
        out_m = spacing.near_edges_m + spacing.desk_width_m / 2
        x, y = x + out_m * dx, y + out_m * dy

        def on(cells: Array, along_m: float) -> Array:
            return _bits(cells[grid.cells_at(x + along_m * dy, y - along_m * dx)])

        walled = replace(self, wall_before=on(built, -TO_WALL_M), wall_after=on(built, TO_WALL_M))
        if barred is None:
            return walled
        before, after = (on(barred, side * spacing.desk_depth_m / 2) for side in (-1, 1))
        return replace(walled, before=self.before & ~before, after=self.after & ~after)


def _view(baseline: Baseline, open_floor: BaseGeometry, edges: Array) -> tuple[Array, Array]:
    """Where the open floor starts and ends, square from each step of a baseline."""
    normals = baseline.normals
    probes = baseline.points + PROBE_M * normals
    inside = np.flatnonzero(shapely.contains_xy(open_floor, *probes.T))
    start, end = np.zeros(len(probes)), np.zeros(len(probes))
    if len(inside):
        probes = probes[inside]
        ray, distance = hits(probes, normals[inside], edges[near(edges, probes, FURTHEST_M - PROBE_M)])
        start[inside], end[inside] = -np.inf, FURTHEST_M
        np.maximum.at(start, inside[ray], np.where(distance < 0, PROBE_M + distance, -np.inf))
        np.minimum.at(end, inside[ray], np.where(distance > 0, PROBE_M + distance, np.inf))
    return start, end


def _window(values: Array, steps: int, reduce: np.ufunc) -> tuple[Array, Array]:
    """Each step's value combined with the `steps` before it, and with the `steps` after it. Past the ends is zero."""
    margin = np.zeros((*values.shape[:-1], steps), dtype=values.dtype)
    combined, covered = np.concatenate([margin, values, margin], axis=-1), 0
    while more := min(covered + 1, steps - covered):
        combined, covered = reduce(combined[..., :-more], combined[..., more:]), covered + more
    return combined[..., :-steps], combined[..., steps:]


def _rows(clear: Array, baseline: Baseline, span: slice, spacing: Spacing) -> tuple[Array, Array]:
    """The masks of the rows before and after each step, given which slots are clear on each step's own line."""
    if not baseline.curved:
        return _window(_bits(clear), spacing.row_steps, np.bitwise_and)
    # On a curve, the lines are closer together at one slot than at another.
    points, normals = baseline.points[span], baseline.normals[span]
    moves, turns = (cross(np.diff(each, axis=0), normals[1:]) for each in (points, normals))
    forward = np.maximum(moves + turns * (_SLOTS + 1) * spacing.desk_width_m, 1e-3)
    along = np.hstack([np.zeros((MOST_BENCH_SLOTS, 1)), forward.cumsum(axis=1)])
    reach = spacing.desk_depth_m + spacing.behind_m - 1e-4
    # A row fits if the nearest blocked line on its side is out of its reach. The lines past the ends count as blocked.
    behind = np.maximum.accumulate(np.where(clear, 0, np.hstack([along[:, 1:], along[:, -1:]])), axis=-1)
    ahead = np.where(clear, along[:, -1:], np.hstack([along[:, :1], along[:, :-1]]))
    ahead = np.minimum.accumulate(ahead[..., ::-1], axis=-1)[..., ::-1]
    return _bits(behind <= along - reach), _bits(ahead >= along + reach)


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
    return np.bitwise_or.reduce(flags.view(np.uint8) * _BITS, axis=-2)


def _plainer(ring: Array) -> Array:
    return shapely.get_coordinates(shapely.linestrings(ring).simplify(0.02, preserve_topology=False))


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
    near_edges, steps, normals = spacing.near_edges_m, spacing.row_steps, baseline.normals
    lit = baseline.glazed & (near_edges + desk / 2 < LIT_M)
    fits = (near_edges >= start - 0.005) & (near_edges + desk <= limit)
    fits[0] &= not baseline.curved
    if spacing.only_daylit:
        fits &= np.where(baseline.glazed, lit, _SLOTS < 5)
    for first, stop in runs_of(np.bitwise_count(_bits(fits)).max(axis=0) >= 2):
        if stop - first <= steps:
            continue
        span = slice(first, stop)
        points, clear = baseline.points[span], fits[..., span].copy()
        step, out_m = hits(points, normals[span], site.column_segments[near(site.column_segments, points, 10)])
        setback, slot, hit = np.nonzero((out_m > near_edges + 0.03) & (out_m < near_edges + desk))
        clear[setback, slot, step[hit]] = False
        before, after = _rows(clear, baseline, span, spacing)
        if not ((before | after) & ((before | after) >> 1)).any():
            continue
        ends_on_glass = site.on_glass(points + normals[span] * end[span, None], FAR_GLASS_M)
        lit_from_end = ends_on_glass & (end[span] - near_edges - desk / 2 < LIT_M)
        reach = (fits[..., span] * (near_edges + desk)).max(axis=(0, 1)) + np.maximum(aisle[span], LEAST_CLAIM_M)
        # A narrow glimpse further in holds no desks, so it is left for another baseline.
        widest = _window(_window(reach, steps, np.minimum)[1], steps, np.maximum)[0]
        taken = np.concatenate(
            [points - LEAST_CLAIM_M * normals[span], (points + normals[span] * widest[:, None])[::-1]]
        )
        claim = shapely.make_valid(shapely.polygons(_plainer(taken)), method="structure")
        no_walls = np.zeros_like(before)
        yield Field(baseline, first, before, after, _bits(lit[..., span] | lit_from_end), no_walls, no_walls), claim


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
