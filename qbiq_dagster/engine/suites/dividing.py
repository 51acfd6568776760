"""Divides one piece of floor into a row of suites, by dynamic programming over its possible walls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.suites.rim import Parts, Rim
from qbiq_dagster.engine.suites.walls import Walls, walls_across
from qbiq_dagster.geometry.segments import lengths_of, norm
from qbiq_dagster.geometry.shapes import Array, largest_part
from qbiq_dagster.model.leasing import SHARE_TOLERANCE

LEAST_SUITE_M2 = 50.0  # a reception, a pantry and a bench
LEAST_FRONTAGE_M = 2.4
LEAST_GLASS_M = 3.0
DOOR_INSET_M = 1.0  # from the end of a wall to the middle of a door
OPENINGS, OPENINGS_APART_M = 8, 2.5  # first walls that are tried across a ring of floor
SLIT_M = 1e-4

# A loss is in m² of a suite's floor made useless, or in shares of all that is let.
SHARE_LOSS = 12.0  # times the square of the error in a share
MISSED_SHARE_LOSS = 1.0
SPRAWL_LOSS = 0.12  # of a suite, for each time that its edge squared is that of a square
GLASS_M_PER_M2, DARK_LOSS = 0.06, 4.0  # what a suite wants, and the loss for each metre that it lacks
CLOSE_DOORS_LOSS = 0.2  # where a suite needs two doors, and they cannot be far enough apart


@dataclass(frozen=True)
class SuiteAsked:
    share: float  # of all that is let
    two_doors: bool


@dataclass(frozen=True, eq=False)
class Dividing:
    corridor: BaseGeometry
    glass: BaseGeometry
    columns: BaseGeometry
    let_m2: float
    doors_apart: float  # as a share of a suite's diagonal
    latitude: float  # the furthest from its share that a suite may be

    def loss(self, parts: Parts, wanted: SuiteAsked) -> Array:
        error = np.abs(parts.m2 / self.let_m2 - wanted.share)
        lacking = self.doors_apart * parts.diagonal_m + 2 * DOOR_INSET_M - 0.97 * parts.frontage_span_m
        too_close = wanted.two_doors * (lacking > 0) * (1 + lacking / parts.diagonal_m.clip(1))
        shares = (
            SHARE_LOSS * error**2 + MISSED_SHARE_LOSS * (error > 0.95 * SHARE_TOLERANCE) + CLOSE_DOORS_LOSS * too_close
        )
        loss = self.let_m2 * shares + SPRAWL_LOSS * (parts.edge_m**2 / 16 - parts.m2)
        loss += DARK_LOSS * (GLASS_M_PER_M2 * parts.m2 - parts.glass_m).clip(0)
        is_suite = (
            (parts.m2 >= LEAST_SUITE_M2) & (parts.frontage_m >= LEAST_FRONTAGE_M) & (parts.glass_m >= LEAST_GLASS_M)
        )
        return np.where(is_suite & (error <= self.latitude), loss, np.inf)


class Division(NamedTuple):
    loss: float
    suites: Sequence[Polygon]  # in the order in which they were wanted


NONE = Division(np.inf, ())


def divided(piece: Polygon, wanted: Sequence[SuiteAsked], setting: Dividing) -> Division:
    if len(wanted) == 1:
        return _whole(piece, wanted[0], setting)
    walls = walls_across(piece, setting.columns)
    ways = [_in_a_row(piece, walls.those(walls.rings.max(axis=1) == 0), wanted, setting)]
    for ends, loss, ring in _openings(piece, walls):
        line = shapely.LineString(ends)
        slit = largest_part(piece.difference(line.buffer(SLIT_M, cap_style="square")))
        usable = np.isin(walls.rings, (0, ring)).all(axis=1) & ~shapely.dwithin(
            line, shapely.linestrings(walls.ends), 0.5
        )
        rest = _in_a_row(slit, walls.those(usable), wanted, setting)
        ways.append(rest._replace(loss=rest.loss + loss))
    return min(ways, key=lambda way: way.loss)


def _openings(piece: Polygon, walls: Walls) -> Iterator[tuple[Array, float, int]]:
    """The best walls from the outer edge to the largest hole, which make a ring of floor into a row."""
    if not piece.interiors:
        return
    ring = 1 + int(np.argmax([Polygon(hole).area for hole in piece.interiors]))
    across = walls.those((np.sort(walls.rings, axis=1) == (0, ring)).all(axis=1))
    for _ in range(OPENINGS):
        if len(across.loss):
            best = across.loss.argmin()
            yield across.ends[best], float(across.loss[best]), ring
            middles = across.ends.mean(axis=1)
            across = across.those(norm(middles - middles[best]) > max(OPENINGS_APART_M, piece.length / 8 / OPENINGS))


def _whole(piece: Polygon, wanted: SuiteAsked, setting: Dividing) -> Division:
    frontage = piece.boundary.intersection(setting.corridor.buffer(0.01))
    glass = piece.boundary.intersection(setting.glass.buffer(0.5, cap_style="flat"))
    spans = (2 * shapely.minimum_bounding_radius(each) for each in (piece, frontage))
    parts = Parts(*np.array([[piece.area, frontage.length, glass.length, piece.length, *spans]]).T)
    return Division(float(setting.loss(parts, wanted)[0]), [piece])


def _in_a_row(piece: Polygon, walls: Walls, wanted: Sequence[SuiteAsked], setting: Dividing) -> Division:
    """Each wall is taken both ways round, as the arc that lies behind it. The next wall's arc holds that one."""
    if not len(walls.loss):
        return NONE
    rim = Rim(piece, walls.ends, setting.corridor, setting.glass)
    first, last = np.r_[rim.walls, rim.walls[:, ::-1]].T
    last = first + (last - first) % rim.count
    wall_m, wall_loss = np.tile(lengths_of(walls.ends), 2), np.tile(walls.loss, 2)
    totals = rim.behind(first, last)
    reverse = np.roll(np.arange(len(first)), len(walls.loss))
    alone = rim.parts(totals, wall_m, (first, last))
    is_live = (alone.frontage_m >= LEAST_FRONTAGE_M) & (alone.m2 >= LEAST_SUITE_M2)
    live = np.flatnonzero(is_live & is_live[reverse])
    losses = {each: setting.loss(alone, each) for each in set(wanted)}
    steps = {}
    if len(wanted) > 2:
        lead = (first[live, None] - first[live]) % rim.count
        nested = lead + (last - first)[live, None] <= (last - first)[live]
        between = (totals[live, 0] - totals[live, 0, None]) / setting.let_m2
        for each in losses:
            rows, columns = np.nonzero(nested & (np.abs(between - each.share) <= setting.latitude) & (between > 0))
            inner, outer = live[rows], live[columns]
            start = first[outer] + lead[rows, columns]
            arcs = (first[outer], start), (start + (last - first)[inner], last[outer])
            loss = setting.loss(rim.parts(totals[outer] - totals[inner], wall_m[inner] + wall_m[outer], *arcs), each)
            steps[each] = tuple(column[np.isfinite(loss)] for column in (inner, outer, loss))

    # For each set of suites, and each wall, the least loss with just those suites behind that wall.
    everyone = frozenset(range(len(wanted)))
    best = {frozenset([number]): losses[each] + wall_loss for number, each in enumerate(wanted)}

    def behind(group: frozenset[int]) -> Array:
        if group not in best:
            best[group] = np.full(len(first), np.inf)
            for number in _distinct(group, wanted):
                inner, outer, loss = steps[wanted[number]]
                np.minimum.at(best[group], outer, behind(group - {number})[inner] + loss + wall_loss[outer])
        return best[group]

    endings = {
        number: behind(everyone - {number}) + losses[wanted[number]][reverse] for number in _distinct(everyone, wanted)
    }
    number = min(endings, key=lambda number: endings[number].min())
    wall = int(endings[number].argmin())
    if not np.isfinite(total := endings[number][wall]):
        return NONE
    suites, group = {number: rim.polygon((first[reverse[wall]], last[reverse[wall]]))}, everyone - {number}
    while len(group) > 1:
        _, number, before = min(
            (behind(group - {number})[inner] + loss, number, inner)
            for number in _distinct(group, wanted)
            for inner, loss in zip(*(column[steps[wanted[number]][1] == wall] for column in steps[wanted[number]][::2]))
        )
        start = first[wall] + (first[before] - first[wall]) % rim.count
        suites[number] = rim.polygon((first[wall], start), (start + last[before] - first[before], last[wall]))
        wall, group = before, group - {number}
    suites[min(group)] = rim.polygon((first[wall], last[wall]))
    return Division(float(total), [suites[number] for number in sorted(suites)])


def _distinct(group: frozenset[int], wanted: Sequence[SuiteAsked]) -> list[int]:
    """One of each kind, since suites that are alike can change places."""
    return list({wanted[number]: number for number in sorted(group)}.values())
