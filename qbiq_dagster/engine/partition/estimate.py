"""A first, cheap guess at how well a scheme will end, from its subplans' depths and daylight alone."""

from functools import lru_cache

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.geometry import Array, Frame
from qbiq_dagster.engine.partition.strips import Strips
from qbiq_dagster.engine.partition.walls import QUARTER, walls_of
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.segments import angles_of, lengths_of, rings_of, turn_between
from qbiq_dagster.engine.site import Site

LOPSIDED_FUSS = 16
FRONT_PER_SIDE = 0.92  # the frontage that a room takes, over the side of a square of its area


@lru_cache(maxsize=2)
def _mirrors(site: Site) -> list[Frame]:
    """The axes about which the floor is nearly symmetric."""
    centre, walls = site.free.centroid, walls_of(site)
    frames = [Frame(centre.x, centre.y, wall.angle + turn) for wall in walls[:1] for turn in (0, QUARTER)]
    plans = [frame.localised(site.free) for frame in frames]
    flipped = [shapely.transform(plan, lambda points: points * (1, -1)) for plan in plans]
    return [
        frame for frame, plan, other in zip(frames, plans, flipped) if plan.difference(other).area < 0.04 * plan.area
    ]


def _lopsidedness(site: Site, points: Array) -> float:
    """The share of the corridors with no mirror image, where the building has one."""
    shares = [
        np.mean(KDTree(local).query(local * (1, -1))[0] > 0.9)
        for local in (frame.to_local(points) for frame in _mirrors(site))
    ]
    return float(np.mean(shares) + min(shares)) / 2 if shares else 0.0


def corridor_loss(
    site: Site, programme: Programme, straights: Array, corridors: BaseGeometry, dead_end_m: float
) -> float:
    """What is wrong with the corridors themselves, whatever is put beside them."""
    lengths, share = lengths_of(straights), corridors.area / programme.area_m2
    sharp = short = 0
    for edges in rings_of(corridors.simplify(0.05)):
        angles, inland = angles_of(edges), ~site.on_edge(edges.mean(axis=1))
        turns = np.abs(turn_between(np.roll(angles, 1), angles))
        sharp += int(np.sum((turns > np.radians(104)) & inland & np.roll(inland, 1)))
        short += int(np.sum((lengths_of(edges) < 1.2) & inland))
    along = np.concatenate(
        [np.linspace(start, end, int(length) + 2) for (start, end), length in zip(straights, lengths)]
    )
    on_glass_m = max(site.on_glass(along, 3.0).sum() - 4 * len(site.floor.doors), 0)
    fuss = len(lengths) + 2 * np.sum(lengths < 3.2) + 8 * sharp + 2 * short + 0.7 * on_glass_m
    fuss /= max(programme.area_m2 / 1000, 0.35)
    fuss += LOPSIDED_FUSS * _lopsidedness(site, along)
    return float(0.6 * share + 12 * max(share - 0.195, 0) + 0.008 * fuss + 0.04 * max(dead_end_m - 14, 0))


def subplan_loss(programme: Programme, strips: Strips, corridor_m2: float) -> float:
    depth, area = strips.high - strips.low, strips.area
    floor = programme.area_m2
    out_of_reach = floor - corridor_m2 - area.sum()
    dark = area - strips.lit_m * strips.width
    awkward = area[depth < 2.8].sum() + (dark * np.clip((depth - 5.3) / 4, 0, 0.6)).sum()
    awkward += (
        2 * (np.maximum(depth - 11.5, 0) * strips.width).sum() + 0.5 * (area * (depth > 8.6))[~strips.fronted].sum()
    )
    offices_m2 = sum(need.count * need.standard.area_m2 for need in programme.needs if need.standard.wish == "window")
    office_band = area[strips.glazed & strips.fronted & (depth > 3.2) & (depth < 5.3)].sum()
    offices_astray = max(offices_m2 - 0.8 * office_band, 0)
    lit = (strips.lit_m * strips.width)[depth > 2.8].sum() - offices_m2 - 0.6 * offices_astray
    rooms_in_light = max(programme.spaces_m2 - offices_m2 - dark.sum(), 0)
    desks_in_dark = max(programme.desks_sought * programme.desk_m2 - lit + rooms_in_light, 0)
    room_band = area[strips.fronted & (depth > 2.9) & (depth < 5.3)].sum()
    rooms_astray = max(programme.spaces_m2 - 0.85 * room_band, 0)
    frontage_m = strips.width[strips.fronted & (depth > 2.9)].sum()
    fronts_m = sum(need.count * FRONT_PER_SIDE * need.standard.area_m2**0.5 for need in programme.needs)
    no_frontage = 25 * max(fronts_m - 0.8 * frontage_m, 0)
    return (
        float(no_frontage + 1.5 * out_of_reach + awkward + offices_astray + desks_in_dark + 0.5 * rooms_astray) / floor
    )
