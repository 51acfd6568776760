"""Seats the open plan: the widest spacing that holds the brief's desks, with the surplus turned into breaks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import ARM_M, OpenFloor
from qbiq_dagster.engine.optimise.baselines import Baseline
from qbiq_dagster.engine.optimise.benches import Choices, TrialBench, spread
from qbiq_dagster.engine.optimise.fields import Spacing, share_out
from qbiq_dagster.engine.optimise.pieces import SEATED_M
from qbiq_dagster.engine.programme import DESK_AISLE_M, Programme
from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.layout import Piece, footprints
from qbiq_dagster.model.plan import Bench
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M, TEAM_DESKS

AISLES_M = (1.5, 1.3, 1.1, DESK_AISLE_M)  # each row's half of the gap between two benches
MOST_EXTRA_DESKS = 4
HALO_M = 1.6  # behind a desk, the floor that reads as part of it


@dataclass(frozen=True)
class Seating:
    spacing: Spacing
    benches: list[TrialBench]


def outlines(benches: Sequence[Bench], behind: float = 0.0, ends: float = 0.0, before: float = 0.0) -> list[Polygon]:
    """Each unbroken row of desks, grown behind its users, at its ends, and before them."""
    corners = [
        frame.corners(Box(row.x0 - ends, row.y0 - behind, row.x1 + ends, row.y1 + before))
        for bench in benches
        for frame, row in bench.rows
    ]
    return list(shapely.polygons(np.reshape(corners, (-1, 4, 2))))


def _desks(rows: Sequence[Sequence[TrialBench]]) -> int:
    return sum(bench.desks for row in rows for bench in row)


def _usable(site: Site, floor: OpenFloor, rows: list[list[TrialBench]], spacing: Spacing) -> list[list[TrialBench]]:
    """Less any desk that turns out not to fit, or whose chair cannot be walked to."""
    benches = [bench for row in rows for bench in row]
    width, depth, zone = spacing.desk_width_m, spacing.desk_depth_m, spacing.desk_depth_m + LEAST_CHAIR_ZONE_M
    seats = [(bench, side, slot) for bench in benches for side, slot in bench.seats()]
    if not seats:
        return []
    stations = footprints(
        [
            Piece(
                "desk",
                *bench.frame.point(side * zone / 2, (slot + 0.5) * width),
                zone - 0.01,
                width - 0.01,
                bench.frame.angle,
            )
            for bench, side, slot in seats
        ]
    )
    chairs = np.array(
        [bench.frame.point(side * (depth + SEATED_M), (slot + 0.5) * width) for bench, side, slot in seats]
    )
    shapely.prepare(floor.for_furniture)
    good = shapely.contains(floor.for_furniture, stations) & shapely.contains(site.roomy, stations)
    first, second = shapely.STRtree(stations).query(stations, predicate="intersects")
    good[first[first > second]] = False
    reached, cut_off = floor.walkable(outlines([bench.built(spacing) for bench in benches]))
    good &= floor.within_walk(reached, chairs)
    for pocket in cut_off.geoms:
        if shapely.dwithin(pocket, shapely.points(floor.doorsteps), ARM_M).any():
            good &= ~shapely.dwithin(pocket, stations, 1.0)
    lost: dict[int, list[tuple[int, int]]] = {}
    for index in np.flatnonzero(~good):
        lost.setdefault(id(seats[index][0]), []).append(seats[index][1:])
    kept = [[bench.without(lost[id(bench)]) if id(bench) in lost else bench for bench in row] for row in rows]
    return [[bench for bench in row if bench.desks] for row in kept]


def _thinned(rows: list[list[TrialBench]], wanted: int) -> list[TrialBench]:
    """Squares off ragged benches, then takes out the dark, the small, and those that split the longest team."""
    teams = [row for row in rows if row]
    surplus = _desks(teams) - wanted
    dark = sum(bench.desks - bench.lit for team in teams for bench in team)
    for team in teams:
        for order, bench in enumerate(team):
            paired = bench.before & bench.after
            odd = bench.desks - 2 * paired.bit_count()
            if 0 < odd <= min(surplus - dark, 2) and paired & (paired >> 1):
                team[order] = bench.without([seat for seat in bench.seats() if not paired >> seat[1] & 1])
                surplus -= odd
    while surplus > 0:
        options = []
        for number, team in enumerate(teams):
            size, before = sum(bench.desks for bench in team), 0
            for order, bench in enumerate(team):
                if bench.desks <= surplus:
                    split = min(before, size - before - bench.desks, TEAM_DESKS) + size / 4
                    merit = (
                        4 * (1 - bench.lit / bench.desks)
                        + 2 * (bench.desks < 4)
                        + 1.5 * (not bench.before or not bench.after)
                        + split / 14
                    )
                    options.append((merit, number, order))
                before += bench.desks
        if not options:
            break
        _, number, order = max(options)
        surplus -= teams[number][order].desks
        teams[number : number + 1] = [teams[number][:order], teams[number][order + 1 :]]
    benches = [bench for team in teams for bench in team]
    while sum(bench.desks for bench in benches) - wanted > MOST_EXTRA_DESKS:
        longest = max(
            range(len(benches)), key=lambda index: (benches[index].desks - benches[index].lit, benches[index].desks)
        )
        last = max(slot for _, slot in benches[longest].seats())
        benches[longest] = benches[longest].without([(-1, last), (1, last)])
    return [bench for bench in benches if bench.desks]


def _by_preference(programme: Programme, open_m2: float, plans: dict[float, list[list[TrialBench]]]) -> list[float]:
    """Wide spacing uses up spare floor, but pushes desks into the dark and leaves no breaks. Closest comes last."""
    wanted, (width, depth) = programme.desks_sought, programme.desk_size_m

    def loss(aisle: float) -> float:
        lit = sum(bench.lit for row in plans[aisle] for bench in row)
        dark = max(wanted - lit, 0) / max(wanted, 1)
        spare = (open_m2 - 1.2 * wanted * width * (depth + min(aisle + 0.15, HALO_M))) / programme.area_m2
        no_breaks = max(1.08 - _desks(plans[aisle]) / max(wanted, 1), 0)
        return dark + 3 * max(dark - 0.08, 0) + 0.8 * spare + 2 * max(spare - 0.09, 0) + 0.5 * no_breaks

    enough = [aisle for aisle in plans if _desks(plans[aisle]) >= wanted]
    best = min(enough, key=loss, default=min(plans))
    return [aisle for aisle in plans if aisle <= best]


def _spacings(programme: Programme) -> Iterator[tuple[Spacing, Sequence[float]]]:
    if programme.desks is not None:
        yield Spacing(*programme.desk_size_m, behind_m=1.0, end_aisle_m=1.0, only_daylit=True), AISLES_M
    yield (
        Spacing(*programme.desk_size_m, behind_m=LEAST_CHAIR_ZONE_M, end_aisle_m=0.86, only_daylit=False),
        [LEAST_CHAIR_ZONE_M],
    )


def seat(
    site: Site, programme: Programme, floor: OpenFloor, orders: Sequence[Sequence[Baseline]], refine: bool
) -> Seating:
    """Tries each spacing with each order of the baselines until the desks fit, or else returns the fullest."""
    wanted, fullest = programme.desks, []
    for (spacing, aisles), baselines in product(_spacings(programme), orders):
        choices = [
            Choices(field) for field in share_out(site, baselines, floor.for_furniture, floor.corridors, spacing)
        ]
        rows_m = {aisle: spacing.desk_depth_m + aisle for aisle in aisles}
        plans = {aisle: [each.best(row_m) for each in choices] for aisle, row_m in rows_m.items()}
        for aisle in _by_preference(programme, floor.for_furniture.area, plans):
            if spacing.only_daylit and _desks(plans[aisle]) < programme.desks_sought:
                continue
            rows = _usable(site, floor, spread(plans[aisle], rows_m[aisle]) if refine else plans[aisle], spacing)
            if wanted is not None and _desks(rows) >= wanted:
                return Seating(spacing, _thinned(rows, wanted))
            fullest.append(Seating(spacing, [bench for row in rows for bench in row]))
    return max(fullest, key=lambda seating: _desks([seating.benches]))


def capacity(site: Site, programme: Programme, floor: OpenFloor, baselines: Sequence[Baseline]) -> Seating:
    """All that the open floor would hold at the closest spacing that this brief should use."""
    spacing, aisles = next(_spacings(programme))
    fields = share_out(site, baselines, floor.for_furniture, floor.corridors, spacing)
    rows = [Choices(field).best(spacing.desk_depth_m + min(aisles)) for field in fields]
    return Seating(spacing, [bench for row in _usable(site, floor, rows, spacing) for bench in row])
