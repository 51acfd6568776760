"""Finds places for a few desks among furniture that stays: at the ends of benches, and in new ones on open floor."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.optimise.pieces import placed, workstation
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.engine.revise.paths import Paths
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import angles_of, edges_of, lengths_of, norm, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, Frame, grown, opened
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.model.plan import Bench, stations_of
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M

SLOTS = 5  # the most desks in a new row
STEP_M = 0.3  # between the spines that are tried along an edge
CLEAR_M = 0.012
LARGEST_BENCH = 12
MOST_BLOCKED = 60  # groups that turn out to cut something off, before the search gives up
SIDES = np.array([-1, 1])
ROWS = np.array([[True, True], [True, False], [False, True]])  # the sides that a group may use

# For a group as a whole, and so shared among its desks.
NEW_BENCH_LOSS, LONGER_BENCH_LOSS, TOO_LARGE_LOSS, ALONE_LOSS = 3.0, 1.2, 4.0, 12.0
CLUTTER_LOSS = 3.0  # for each lounge or loose setting that has to go
# For each desk.
DARK_LOSS, SINGLE_ROW_LOSS, ASKEW_LOSS, ADRIFT_LOSS = 1.2, 1.0, 0.4, 0.3
DISTANCE_LOSS_M, TEAM_DISTANCE_LOSS_M = 0.025, 0.3


def _spines(draft: Draft, vacant: BaseGeometry) -> Array:
    """Rows of x, y, direction, the desks of the bench that it adds to, and whether it leaves floor beside it."""
    width, depth = draft.brief.desk_size_m
    row_m, found = depth + LEAST_CHAIR_ZONE_M + CLEAR_M, [np.empty((0, 5))]
    edges = edges_of(opened(vacant, width - CLEAR_M).simplify(0.02))
    for start, length, angle in zip(edges[:, 0], lengths_of(edges).tolist(), angles_of(edges).tolist()):
        if length > width - CLEAR_M:
            flush = [CLEAR_M, row_m, length - row_m, length - CLEAR_M]
            along = np.r_[flush, np.arange(STEP_M, length, STEP_M)]
            origins = Frame(start[0], start[1], angle).to_floor(np.c_[along, np.full(len(along), 3 * CLEAR_M)])
            found.append(np.c_[origins, np.full(len(along), angle + math.pi / 2), 0 * along, np.arange(len(along)) > 3])
    if draft.desks:
        x, y, widths, depths, angle = np.array([desk[1:6] for desk in draft.desks]).T
        sizes = [len(bench.desks) for bench in draft.plan.benches for _ in bench.desks]
        spine = np.c_[x, y] + unit(angle + math.pi / 2) * depths[:, None] / 2
        for end, turn in ((1, 0), (-1, math.pi), (-1, 0), (1, math.pi)):  # the last two run opposite a single row
            found.append(np.c_[spine + end * unit(angle) * widths[:, None] / 2, angle + turn, sizes, 0 * x])
    return np.concatenate(found)


class _Places:
    """Every place for a desk, by spine, side and slot."""

    def __init__(self, draft: Draft, paths: Paths) -> None:
        self.width, self.depth = draft.brief.desk_size_m
        zone_m = self.depth + LEAST_CHAIR_ZONE_M
        taken = shapely.union_all([draft.site.all_columns, draft.team_rooms, *grown(draft.stations, 0.001)])
        vacant = paths.floor.for_furniture.difference(taken)
        vacant = prepared(vacant.intersection(draft.within) if draft.within else vacant)
        spines = _spines(draft, vacant)
        along = unit(spines[:, 2]).reshape(-1, 2)
        across = along[:, ::-1] * (-1, 1)
        slots = (np.arange(SLOTS) + 0.5) * self.width
        spots = spines[:, None, None, :2] + along[:, None, None] * slots[:, None]
        centres = spots + across[:, None, None] * SIDES[:, None, None] * zone_m / 2
        core = prepared(vacant.buffer(0.05 - min(self.width, zone_m) / 2, quad_segs=2))
        fits = np.logical_and.accumulate(shapely.contains_xy(core, centres[..., 0], centres[..., 1]), axis=2)
        some = fits.any(axis=(1, 2))
        self.spines, self.centres, fits, along = spines[some], centres[some], fits[some], along[some]
        half = np.tile([self.width / 2 - 0.004, zone_m / 2 - 0.004], (int(fits.sum()), 1))
        self.cells = np.nonzero(fits)
        stations = Boxes(self.centres[fits], half, along[self.cells[0]]).polygons
        fits[self.cells] = shapely.contains(vacant, stations) & paths.floor.within_walk(
            paths.reached, self.centres[fits]
        )
        self.fits, self.tree = fits, shapely.STRtree(stations)
        self.dark = ~draft.site.lit(self.centres)
        self.clutter = np.zeros((*fits.shape, len(paths.clutter)), dtype=bool)
        which, station = self.tree.query(shapes(each.outline for each in paths.clutter), predicate="intersects")
        self.clutter[(*(index[station] for index in self.cells), which)] = True
        self.askew = np.zeros(len(self.spines))
        if draft.desks and len(self.spines):
            others = np.array([desk[1:6] for desk in draft.desks])
            nearest = norm(self.spines[:, None, :2] - others[:, :2]).argmin(axis=1)
            self.askew = np.abs(np.sin(2 * turn_between(self.spines[:, 2], others[nearest, 4], math.pi) / 2)) ** 0.5
        self.refused = np.zeros((len(self.spines), len(ROWS), SLOTS), dtype=bool)

    def losses(self, wanted: int, distance_loss: Array) -> Array:
        """For each desk of a group, by spine, choice of sides, and length."""
        fits = np.logical_and.accumulate(self.fits, axis=2)
        rows, length = ROWS.sum(axis=1)[:, None], np.arange(1, SLOTS + 1)
        desks = np.minimum(rows * length, wanted)
        usable = (fits[:, None] | ~ROWS[:, :, None]).all(axis=2) & (rows * length < wanted + rows) & ~self.refused
        used = self.fits[:, None] & ROWS[:, :, None]
        dark = (used & self.dark[:, None]).sum(axis=2).cumsum(axis=2) / (rows * length)
        cluttered = np.logical_or.accumulate((self.clutter[:, None] & ROWS[:, :, None, None]).any(axis=2), axis=2)
        bench = self.spines[:, 3, None, None]
        whole = np.where(bench > 0, LONGER_BENCH_LOSS, NEW_BENCH_LOSS + ALONE_LOSS * (desks == 1))
        whole = whole + TOO_LARGE_LOSS * (bench + desks > LARGEST_BENCH) + CLUTTER_LOSS * cluttered.sum(axis=3)
        whole = whole + ALONE_LOSS / 4 * (wanted - desks == 1)
        each = ASKEW_LOSS * self.askew + ADRIFT_LOSS * self.spines[:, 4] + distance_loss
        loss = whole / desks + DARK_LOSS * dark + SINGLE_ROW_LOSS * (rows == 1) + each[:, None, None]
        return np.where(usable, loss, np.inf)

    def group(self, spine: int, rows: int, length: int) -> list[list[Piece]]:
        """Each desk with its chair."""
        frame, station = Frame(*self.spines[spine, :3].tolist()), workstation(self.width, self.depth)
        return [
            placed(station, frame.nested((slot + 0.5) * self.width, side * self.depth / 2, math.pi * (side > 0)))
            for slot in range(length + 1)
            for side in SIDES[ROWS[rows]].tolist()
        ]

    def take(self, stations: Array) -> None:
        hit = self.tree.query(stations, predicate="intersects")[1]
        gone = self.clutter[
            tuple(index[self.tree.query(grown(stations, -0.3), "intersects")[1]] for index in self.cells)
        ]
        self.clutter[..., gone.all(axis=0)] = False
        self.fits[tuple(index[hit] for index in self.cells)] = False


def _distance_loss(draft: Draft, desks: Sequence[Piece], spots: Array) -> Array:
    """A team's desks stay with the team, and others near where they were."""
    team = [desk for desk in draft.desks if desk.team and desk.team == desks[0].team]
    homes = np.array([desk[1:3] for desk in team or desks if math.isfinite(desk.x)]).reshape(-1, 2)
    if not len(homes):
        return np.zeros(len(spots))
    return (TEAM_DISTANCE_LOSS_M if team else DISTANCE_LOSS_M) * norm(spots[:, None] - homes).min(axis=1)


def seated(draft: Draft, paths: Paths) -> Draft:
    """With as many of its unseated desks as there are places for. `paths` is kept up to date."""
    places, blocked, left = _Places(draft, paths), 0, []
    for team in dict.fromkeys(desk.team for desk in draft.unseated):
        waiting = [desk for desk in draft.unseated if desk.team == team]
        while waiting and blocked < MOST_BLOCKED and len(places.spines):
            losses = places.losses(len(waiting), _distance_loss(draft, waiting, places.spines[:, :2]))
            spine, rows, length = map(int, np.unravel_index(losses.argmin(), losses.shape))
            if not np.isfinite(losses[spine, rows, length]):
                break
            group = zip(places.group(spine, rows, length), waiting)
            bench = Bench(
                tuple(
                    piece._replace(desk=was.desk, team=was.team if piece.kind == "desk" else None)
                    for station, was in group
                    for piece in station
                )
            )
            if paths.admit(bench):
                places.take(stations_of(bench.desks))
                draft = replace(draft, plan=replace(draft.plan, benches=(*draft.plan.benches, bench)))
                waiting = waiting[len(bench.desks) :]
            else:
                alike = norm(places.spines[:, :2] - places.spines[spine, :2]) < 2 * STEP_M
                places.refused[alike & (np.cos(places.spines[:, 2] - places.spines[spine, 2]) > 0.9), rows, length] = (
                    True
                )
                blocked += 1
        left += waiting
    return replace(draft, unseated=tuple(left))
