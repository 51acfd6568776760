"""Lays out every bench that the open floor would hold, at the widest spacing that seats the brief."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import ARM_M, OpenFloor
from qbiq_dagster.engine.optimise.baselines import Baseline
from qbiq_dagster.engine.optimise.benches import Choices, TrialBench, spread
from qbiq_dagster.engine.optimise.fields import Field, Spacing, share_out
from qbiq_dagster.engine.optimise.pieces import SEATED_M
from qbiq_dagster.engine.programme import DESK_AISLE_M, Programme
from qbiq_dagster.geometry.segments import rectangles_along
from qbiq_dagster.geometry.shapes import Array, Box
from qbiq_dagster.model.plan import Bench
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M

# Each row's half of the gap between two benches, and the desks to spare that it takes, as a share of those asked for.
AISLES_M = {1.3: 0.15, 1.1: 0.0, DESK_AISLE_M: 0.0}
TEAMS_SURPLUS = 0.25  # more, for any but the closest: teams need a choice of benches
USUAL_CLEAR_M = 1.0  # behind a desk, and past the end of a bench
LEAST_END_AISLE_M = 0.86
DARK_TOLERANCE = 0.04  # of the desks: what a wider spacing may put in the dark
HAIR_M = 0.005
CUTTING_OFF_M = 1.0  # desks this near a pocket that nobody can reach are what shuts it

Rows = list[list[TrialBench]]  # the benches of each field


@dataclass(frozen=True)
class Seating:
    spacing: Spacing
    rows: Rows

    @property
    def benches(self) -> list[TrialBench]:
        return [bench for row in self.rows for bench in row]

    @property
    def desks(self) -> int:
        return sum(bench.desks for bench in self.benches)

    @property
    def lit(self) -> int:
        return sum(bench.lit for bench in self.benches)


class _Manner(NamedTuple):
    close: bool  # with the least clearances
    order: int  # of the baselines
    even: bool  # no bench is ragged, and a single row stands against a wall
    quiet: bool  # no desk is beside the visitors' route, the pantry or the reception


# What is given up for the count of desks, in turn.
_MANNERS = (
    _Manner(close=False, order=0, even=True, quiet=True),
    _Manner(close=True, order=0, even=True, quiet=True),
    _Manner(close=True, order=1, even=True, quiet=True),
    _Manner(close=True, order=0, even=False, quiet=True),
    _Manner(close=True, order=0, even=False, quiet=False),
    _Manner(close=True, order=1, even=False, quiet=False),
)


def outlines(benches: Sequence[Bench], behind: float = 0.0, ends: float = 0.0, before: float = 0.0) -> list[Polygon]:
    """Each unbroken row of desks, grown behind its users, at its ends, and before them."""
    corners = [
        frame.corners(Box(row.x0 - ends, row.y0 - behind, row.x1 + ends, row.y1 + before))
        for bench in benches
        for frame, row in bench.rows
    ]
    return list(shapely.polygons(np.reshape(corners, (-1, 4, 2))))


def _usable(site: Site, floor: OpenFloor, seating: Seating, even: bool) -> Seating:
    """Less any desk that turns out not to fit, that shuts floor off, or whose chair cannot be walked to."""
    benches, spacing = seating.benches, seating.spacing
    width, depth = spacing.desk_width_m, spacing.desk_depth_m
    seats = [(number, side, slot) for number, bench in enumerate(benches) for side, slot in bench.seats()]
    if not seats:
        return seating
    owner, side, slot = np.array(seats).T
    x, y, angle = np.array([bench.frame for bench in benches])[owner].T
    out, along = np.exp(1j * angle) * side, np.exp(1j * angle) * 1j

    def at(out_m: float, along_m: Array) -> Array:
        return (x + 1j * y + out * out_m + along * along_m).view(float).reshape(-1, 2)

    def boxes(deep_m: float, margin_m: float) -> Array:
        middle_m = (slot + 0.5) * width
        across = np.stack([at(margin_m, middle_m), at(deep_m - margin_m, middle_m)], axis=1)
        return rectangles_along(across, width / 2 - margin_m, width / 2 - margin_m)

    stations = boxes(depth + LEAST_CHAIR_ZONE_M, HAIR_M)
    shapely.prepare(floor.for_furniture)
    good = shapely.contains(floor.for_furniture, stations) & shapely.contains(site.roomy, stations)
    first, second = shapely.STRtree(stations).query(stations, predicate="intersects")
    good[first[first > second]] = False
    reached, cut_off = floor.walkable([row for bench in benches for row in bench.outlines(spacing)])
    good &= floor.within_walk(reached, at(depth + SEATED_M, (slot + 0.5) * width))
    for pocket in cut_off.geoms:
        if shapely.dwithin(pocket, shapely.points(floor.doorsteps), ARM_M).any():
            good &= ~shapely.dwithin(pocket, stations, CUTTING_OFF_M)
    lost: dict[int, list[tuple[int, int]]] = {}
    for number, *seat in np.array(seats)[~good].tolist():
        lost.setdefault(id(benches[number]), []).extend([(-1, seat[1]), (1, seat[1])] if even else [(seat[0], seat[1])])
    kept = [[bench.without(lost[id(bench)]) if id(bench) in lost else bench for bench in row] for row in seating.rows]
    return Seating(spacing, [[bench for bench in row if bench.desks] for row in kept])


def _spacing(programme: Programme, close: bool) -> Spacing:
    clear_m = (LEAST_CHAIR_ZONE_M, LEAST_END_AISLE_M) if close else (USUAL_CLEAR_M, USUAL_CLEAR_M)
    return Spacing(*programme.desk_size_m, *clear_m, only_daylit=not close)


def _built_cells(site: Site, floor: OpenFloor) -> Array:
    return ~site.area_grid.inside(site.planned.difference(floor.rooms))


def _widest_first(options: dict[float, Seating], programme: Programme) -> list[float]:
    """The aisles that seat the brief, less any so wide that it pushes desks into the dark or leaves teams no choice."""
    wanted, closest = programme.desks or 0, min(options)
    lit = min(max(seating.lit for seating in options.values()), wanted) - DARK_TOLERANCE * wanted

    def needed(aisle: float) -> float:
        return wanted * (1 if aisle == closest else 1 + AISLES_M[aisle] + TEAMS_SURPLUS * bool(programme.teams))

    return [aisle for aisle, seating in options.items() if seating.desks >= needed(aisle) and seating.lit >= lit]


def capacity(site: Site, programme: Programme, floor: OpenFloor, baselines: Sequence[Baseline]) -> Seating:
    """All the even benches that the open floor would hold, at the closest usual spacing."""
    spacing, built = _spacing(programme, close=False), _built_cells(site, floor)
    fields = share_out(site, baselines, floor.for_furniture, floor.corridors, spacing)
    rows = [Choices(each.among(site.area_grid, spacing, built, None), True).best(programme.row_m) for each in fields]
    return _usable(site, floor, Seating(spacing, rows), True)


def seatings(
    site: Site, programme: Programme, floor: OpenFloor, orders: Sequence[Sequence[Baseline]], loud: Array, refine: bool
) -> Iterator[Seating]:
    """Those that hold the brief's desks, best first; or else the fullest. `loud` marks cells of the area grid."""
    wanted, built = programme.desks, _built_cells(site, floor)

    @cache
    def fields(close: bool, order: int) -> tuple[Spacing, list[Field]]:
        spacing = _spacing(programme, close)
        return spacing, share_out(site, orders[order], floor.for_furniture, floor.corridors, spacing)

    def finished(seating: Seating, aisle: float, even: bool) -> Seating:
        rows = spread(seating.rows, seating.spacing.desk_depth_m + aisle) if refine else seating.rows
        return _usable(site, floor, Seating(seating.spacing, rows), even)

    found, short = False, []
    for manner in _MANNERS if wanted is not None else _MANNERS[-2:]:
        if found and not manner.even:
            return
        spacing, its_fields = fields(manner.close, min(manner.order, len(orders) - 1))
        choices = [
            Choices(field.among(site.area_grid, spacing, built, loud if manner.quiet else None), manner.even)
            for field in its_fields
        ]
        options = {
            aisle: Seating(spacing, [each.best(spacing.desk_depth_m + aisle) for each in choices])
            for aisle in ([LEAST_CHAIR_ZONE_M] if manner.close else AISLES_M)
        }
        for aisle in _widest_first(options, programme) if manner.quiet or wanted is None else options:
            seating = finished(options[aisle], aisle, manner.even)
            if wanted is None or seating.desks < wanted:
                short.append(seating)
            else:
                found = True
                yield seating
    if not found:
        yield max(short, key=lambda seating: seating.desks)
