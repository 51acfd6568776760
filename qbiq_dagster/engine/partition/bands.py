"""Chooses how far from each wall its corridor runs, so that what lies on both sides is of a useful depth."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.parameters import Parameters
from qbiq_dagster.engine.partition.walls import QUARTER, FloorWall
from qbiq_dagster.geometry.segments import crossings, nearest_beyond, turn_between, unit
from qbiq_dagster.geometry.shapes import Array

OFFICE_BAND_M = 4.4
CORE_BANDS_M = np.array([0.0, 3.35, 4.0, 4.4, 5.1])
CORE_ODDS = np.array([0.6, 0.7, 1.5, 1.0, 0.7])
BENCH_ODDS = np.array([0.15, 0.5, 1.0, 0.15])
CORNERS_M = 10  # of a wall's length, lost to the bands at its two ends
OFFICES_WANTED, OFFICES_SATED = 6, 0.03  # the odds of an office band while it is needed, and after
ROOM_FOR_OFFICE_M, DEEPEST_OFFICE_M = 4, 5.2  # the frontage that counts as a need, and the band that can meet it
# How useful each depth is, between a corridor and a blind wall, and between a corridor and the glass.
_TO_BLIND_WALL = (0, 0.2, 0.4, 2.9, 3.3, 5.2, 6.0, 7.8, 8.8, 14), (0.6, 0.6, 0.03, 0.05, 1, 1, 0.55, 0.45, 0.25, 0.4)
_TO_GLASS = (0, 2.9, 4.2, 7.7, 9.0, 10.6, 12.5, 14), (0.02, 0.05, 1, 1, 0.4, 0.7, 0.7, 0.6)


@lru_cache(maxsize=256)
def _across(site: Site, wall: FloorWall) -> tuple[Array, Array]:
    """At points along a wall: the width of the floor, and whether there is glass on the far side."""
    normal = unit(wall.angle + QUARTER)
    origins = np.linspace(wall.start, wall.end, 11)[1:-1, None] * unit(wall.angle) + (wall.innermost + 0.1) * normal
    width = np.minimum(nearest_beyond(crossings(origins, normal, site.segments)), 99)
    return width + wall.innermost + 0.1 - wall.offset, site.on_glass(origins + width[:, None] * normal, 0.8)


def _usefulness(site: Site, wall: FloorWall, bands: Array, parameters: Parameters) -> Array:
    width, glazed = _across(site, wall)
    beyond = width - bands[:, None] - parameters.corridor_m
    useful = np.where(glazed, np.interp(beyond, *_TO_GLASS), np.interp(beyond, *_TO_BLIND_WALL))
    if parameters.desks_only_m:
        spare = np.where(beyond > 2 * parameters.desks_only_m, (beyond - 0.1) % parameters.desks_only_m, np.abs(beyond))
        useful = np.exp(-2 * spare)
    return np.mean(useful * (beyond > -0.01), axis=1) + 1e-3


def _mirror_group(wall: FloorWall, number: int, grain: float, symmetry: int) -> int:
    """Walls that mirror each other share a band: about both axes, about one, or about neither."""
    turns = [turn_between(grain, wall.angle, math.pi), *(turn_between(grain + way, wall.angle) for way in (0, QUARTER))]
    return round(abs(turns[symmetry]) / math.radians(15)) if symmetry < len(turns) else number


def choose_bands(
    site: Site, walls: Sequence[FloorWall], grain: float, parameters: Parameters, random: np.random.Generator
) -> list[float]:
    groups: dict[tuple[bool, int], list[FloorWall]] = {}
    keys = [(wall.glazed, _mirror_group(wall, number, grain, parameters.symmetry)) for number, wall in enumerate(walls)]
    for key, wall in zip(keys, walls):
        groups.setdefault(key, []).append(wall)
    chosen, offices_m = {}, parameters.office_frontage_m
    for index in random.permutation(len(groups)):
        key, members = list(groups.items())[index]
        frontage = sum(max(wall.length - CORNERS_M, 0) for wall in members)
        bands, odds = CORE_BANDS_M, CORE_ODDS
        if parameters.desks_only_m:
            bands, odds = np.array([0, *parameters.bench_bands_m]), np.array([1, *BENCH_ODDS])
        if members[0].glazed:
            # Shallow bands are favoured until there is about enough of them for the offices.
            wanted = (
                OFFICES_SATED
                if offices_m < ROOM_FOR_OFFICE_M
                else OFFICES_WANTED * min(offices_m / max(frontage, 1), 1) ** 2
            )
            bands, odds = np.array([OFFICE_BAND_M, *parameters.bench_bands_m]), np.array([wanted, *BENCH_ODDS])
        odds = odds * sum(wall.length * _usefulness(site, wall, bands, parameters) for wall in members) ** 1.5
        chosen[key] = float(random.choice(bands, p=odds / odds.sum()))
        offices_m -= frontage * (members[0].glazed and chosen[key] < DEEPEST_OFFICE_M)
    return [chosen[key] for key in keys]
