"""The centre lines of corridors that keep one distance from a curved facade."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.bands import OFFICE_BAND_M
from qbiq_dagster.engine.partition.parameters import Parameters
from qbiq_dagster.engine.partition.walls import LEAST_GLAZED, curved_chords
from qbiq_dagster.engine.problem import STYLE_TURNS
from qbiq_dagster.geometry.curves import corners_of, smooth_chains, turns_of
from qbiq_dagster.geometry.segments import lengths_of, rings_of
from qbiq_dagster.geometry.shapes import grown

PIER_M = 0.7  # half the width of the widest pier that a curve passes behind
NOISE_M = 0.03  # a corner that stands out less is the survey's, and no facet
LEAST_RADIUS_M = 9.0  # a tighter curve is only a rounded corner: a corridor set in from it is hardly curved
LEAST_CURVE_M = 12.0  # four offices
BENCH_SETBACK_M = 0.2  # more than on a straight wall, for a square bench to clear the curve
BENCH_ODDS = (0.0, 0.35, 0.65, 0.0)  # by depth; the longest benches fan too far apart
OFFICE_ODDS = (0.1, 0.75)  # the least and greatest chance of an office band, so that both kinds are always tried
SHIFTS_M = (0, 0.15, -0.15, 0.3, 0.5, 0.8)  # tried in turn, to miss columns
LEAST_UNBROKEN, LEAST_ARC_M = 0.6, 3.0  # of an arc, in one piece; and the front of one room
INNER_REACH_M = (1.0, 7.0)  # how far an arc serves the floor inside it; the less, the more the core gets corridors too
MOSTLY_CURVED = 0.4  # of the glass; on less, arcs gain too little to be worth the schemes that they displace


class Arc(NamedTuple):
    facade: LineString
    centre: LineString  # with the facade on its right
    inner_reach_m: float


@lru_cache(maxsize=2)
def curved_facades(site: Site) -> tuple[LineString, ...]:
    """Each with the straight walls that it runs into smoothly, and with the floor on its left."""
    facades = []
    for ring in rings_of(grown(grown(site.planned, PIER_M), -PIER_M).simplify(NOISE_M)):
        chords = ring[curved_chords(ring)]
        for chain in smooth_chains(ring, np.ones(len(ring), dtype=bool)) if len(chords) else ():
            own = chain[(chain[:, None] == chords).all(axis=(2, 3)).any(axis=1)]
            least_m = max(LEAST_CURVE_M, LEAST_RADIUS_M * turns_of(own).sum())
            if lengths_of(own).sum() > least_m and site.on_glass(own.mean(axis=1)).mean() > LEAST_GLAZED:
                facades.append(LineString(corners_of(chain)))
    return tuple(facades)


def follows_curves(site: Site, number: int) -> bool:
    """Whether this scheme does. The rest run on tangents, and the two kinds compete in every style."""
    curved_m = sum(facade.length for facade in curved_facades(site))
    return curved_m > MOSTLY_CURVED * site.glass.length and number // len(STYLE_TURNS) % 2 == 1


def _offset(facade: LineString, by_m: float) -> LineString:
    if facade.is_closed:
        inward = shapely.is_ccw(facade)
        within = grown(shapely.Polygon(facade), -by_m if inward else by_m)
        parts = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(within, exterior_cw=not inward)))
    else:
        parts = shapely.get_parts(shapely.line_merge(facade.offset_curve(by_m, join_style="mitre")))
    return max(parts, key=lambda part: part.length, default=LineString())


@lru_cache(maxsize=64)
def _centre_line(site: Site, facade: LineString, band_m: float, width_m: float) -> LineString | None:
    """The first line near this band that columns and cores leave mostly unbroken, if there is one."""
    room = site.clear.buffer(-width_m / 2)
    for shift in SHIFTS_M:
        line = _offset(facade, band_m + width_m / 2 + shift)
        clear = shapely.get_parts(shapely.line_merge(line.intersection(room)))
        if shapely.length(clear).max(initial=0) > max(LEAST_UNBROKEN * line.length, LEAST_ARC_M):
            return line
    return None


def sample_arcs(site: Site, parameters: Parameters, random: np.random.Generator) -> list[Arc]:
    """A facade whose arc would be broken gets none, and keeps its tangents."""
    arcs = []
    for facade in curved_facades(site):
        band = BENCH_SETBACK_M + float(random.choice(parameters.bench_bands_m, p=BENCH_ODDS))
        if random.random() < np.clip(parameters.office_frontage_m / facade.length, *OFFICE_ODDS):
            band = OFFICE_BAND_M
        if centre := _centre_line(site, facade, band, parameters.corridor_m):
            arcs.append(Arc(facade, centre, random.uniform(*INNER_REACH_M)))
    return arcs
