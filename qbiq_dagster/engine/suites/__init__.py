"""Cuts a floor into a common corridor and suites, on geometry alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.assess.storey import dead_end_m
from qbiq_dagster.engine.suites import dividing
from qbiq_dagster.engine.suites.corridors import USABLE_M, Corridor, corridors
from qbiq_dagster.engine.suites.dividing import Dividing, Division, SuiteAsked
from qbiq_dagster.engine.suites.doors import doors_of
from qbiq_dagster.engine.suites.lines import HALF_M, lines_of
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.shapes import grown, largest_part, narrow_parts, opened, polygons_of
from qbiq_dagster.model.escape import RuleSet
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import SHARE_TOLERANCE, Demise, SuiteCut

MOST_SUITES = 8
LATITUDES = (0.95 * SHARE_TOLERANCE, 0.12, 1.0)  # each is tried only if the one before gave no cut
NOOK_M2 = 6.0  # a piece that is smaller joins the corridor
CRAMPED_M, CRAMPED_LOSS = 4.5, 1.0  # floor of a suite that is narrower is worth little
MOST_PIECES, DEALS = 4, 3  # the largest pieces that may be let, and the ways that are tried to deal the suites to them
CORRIDOR_LOSS, POCKET_LOSS = 2.0, 8.0  # for each m² that earns no rent
GLASS_LOSS = 2.0  # for each metre of window on the corridor
DEAD_END_LOSS = 0.25  # of the floor, where the corridor would fail escape
PATIENCE = 10  # corridors that are tried after one that gives a cut


@dataclass(frozen=True, eq=False)
class _Scheme:
    corridor: Polygon
    length_m: float
    pieces: list[Polygon]  # the rest of the floor, largest first
    loss: float  # with nothing let


def cut(floor: Floor, wanted: Sequence[SuiteAsked], rules: RuleSet) -> SuiteCut | None:
    """None if the floor will not take so many suites. Raises InputError if it will take no common corridor."""
    site = site_of(floor)
    part, lifts = max(site.suites, key=lambda each: each[0].area)
    doors = shapely.points(site.doors_of(part, shapely.get_coordinates(shapes(floor.doors))))
    schemes = [_scheme(floor, part, each, rules) for each in corridors(lines_of(floor, part, doors), part)]
    glass, outside = prepared(floor.glass), [each for each in polygons_of(floor.free) if not each.equals(part)]
    for latitude in LATITUDES:
        deals = [(loss, scheme, deal) for scheme in schemes for loss, deal in _deals(scheme, wanted, latitude)]
        best, least, tried = None, np.inf, 0
        for loss, scheme, deal in sorted(deals, key=lambda each: each[0]):
            if loss >= least or (tried := tried + (best is not None)) > PATIENCE:
                break
            let_m2 = sum(scheme.pieces[piece].area for piece in set(deal))
            setting = Dividing(scheme.corridor, glass, site.all_columns, let_m2, rules.exits_apart or 0, latitude)
            division = _divided(scheme, deal, wanted, setting)
            loss = scheme.loss - POCKET_LOSS * let_m2 + division.loss
            if loss >= least:
                continue
            entries = [doors_of(suite, each.two_doors, lifts, setting) for suite, each in zip(division.suites, wanted)]
            loss += dividing.CLOSE_DOORS_LOSS * let_m2 * sum(not enough for _, enough in entries)
            loss += CRAMPED_LOSS * sum(narrow_parts(suite, CRAMPED_M, 0.05).area for suite in division.suites)
            if loss < least and all(its for its, _ in entries):
                suites = tuple(Demise(suite, its) for suite, (its, _) in zip(division.suites, entries))
                pockets = [piece for number, piece in enumerate(scheme.pieces) if number not in deal]
                best, least = SuiteCut(scheme.corridor, scheme.length_m, suites, (*pockets, *outside)), loss
        if best:
            return best
    return None


def _scheme(floor: Floor, part: Polygon, corridor: Corridor, rules: RuleSet) -> _Scheme:
    rest = part.difference(grown(corridor.polygon, 1e-6))
    wide = shapely.make_valid(opened(rest, USABLE_M), method="structure")
    odd = [
        *polygons_of(rest.difference(grown(wide, 1e-4)), 0.01),
        *(each for each in polygons_of(wide) if each.area < NOOK_M2),
    ]
    joined = [corridor.polygon, *(each for each in odd if each.dwithin(corridor.polygon, 0.01))]
    band = grown(shapely.union_all(grown(joined, 1e-3)), -0.9e-3).simplify(1e-4)
    polygon = prepared(largest_part(band.intersection(part)))
    pieces = sorted(polygons_of(part.difference(band), 0.05), key=lambda piece: -piece.area)
    on_glass_m = polygon.boundary.intersection(floor.glass.buffer(HALF_M / 2, cap_style="flat")).length
    is_dead_end = rules.dead_end_m is not None and (dead_end_m(floor, polygon) or 0) > rules.dead_end_m
    loss = CORRIDOR_LOSS * polygon.area + POCKET_LOSS * (part.area - polygon.area) + GLASS_LOSS * on_glass_m
    loss += DEAD_END_LOSS * part.area * is_dead_end
    return _Scheme(polygon, corridor.middle.length, pieces, loss)


def _deals(scheme: _Scheme, wanted: Sequence[SuiteAsked], latitude: float) -> Iterator[tuple[float, tuple[int, ...]]]:
    """The best ways to give each suite a piece, each with the least loss that it could lead to."""
    areas = shapely.area([piece for piece in scheme.pieces[:MOST_PIECES] if piece.area >= dividing.LEAST_SUITE_M2])
    if not len(areas):
        return
    deals = np.array(list(product(range(len(areas)), repeat=len(wanted))))
    holds = deals[:, :, None] == np.arange(len(areas))
    counts, asked = holds.sum(axis=1), np.einsum("dsp,s->dp", holds, [each.share for each in wanted])
    let_m2 = (counts > 0) @ areas
    errors = np.where(counts > 0, np.abs(areas / let_m2[:, None] - asked) / counts.clip(1), 0)
    losses = scheme.loss - POCKET_LOSS * let_m2
    losses += let_m2 * dividing.SHARE_LOSS * (counts * errors**2).sum(axis=1)
    possible = np.flatnonzero(
        (errors <= latitude).all(axis=1) & (counts * dividing.LEAST_SUITE_M2 <= areas).all(axis=1)
    )
    _, distinct = np.unique(np.c_[asked.round(6), counts][possible], axis=0, return_index=True)
    for deal in sorted(possible[distinct], key=lambda deal: losses[deal])[:DEALS]:
        yield float(losses[deal]), tuple(deals[deal].tolist())


def _divided(scheme: _Scheme, deal: Sequence[int], wanted: Sequence[SuiteAsked], setting: Dividing) -> Division:
    loss, suites = 0.0, dict[int, Polygon]()
    for piece in sorted(set(deal), key=deal.count):
        numbers = [number for number, its in enumerate(deal) if its == piece]
        division = dividing.divided(scheme.pieces[piece], [wanted[number] for number in numbers], setting)
        if not np.isfinite(division.loss):
            return dividing.NONE
        loss, suites = loss + division.loss, suites | dict(zip(numbers, division.suites))
    return Division(loss, [suites[number] for number in sorted(suites)])
