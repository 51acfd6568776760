"""Turns one choice of candidates into a plan: its walls, doors and benches."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import OpenFloor, open_floor
from qbiq_dagster.engine.optimise.baselines import Baseline, baselines_of
from qbiq_dagster.engine.optimise.neighbourhoods import seat
from qbiq_dagster.engine.optimise.spaces import Cut, Fitted, cut_spaces
from qbiq_dagster.engine.optimise.walls import refined, unrefined
from qbiq_dagster.engine.partition.strips import slice_subplans
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score import Scored
from qbiq_dagster.engine.score.placement import Placement
from qbiq_dagster.engine.score.repair import repaired
from qbiq_dagster.geometry.shapes import grown, polygons_of, welded
from qbiq_dagster.model.layout import Piece, Space, footprints
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.standards import DOOR_M

MOST_REPAIRS = 2
WELD_M = 0.0005  # corners this near differ only by rounding
JOINT_M = 0.004  # closes the hairline between a corridor and a side aisle


class Built(NamedTuple):
    plan: Plan
    open_floor: OpenFloor
    baselines: list[Baseline]


def _clear_of_doors(doors: BaseGeometry, space: Fitted) -> tuple[Piece, ...]:
    """Less any cabinet or the like that stands at one of the floor's doors, as where a corridor meets it off centre."""
    if not doors.dwithin(space.polygon, DOOR_M):
        return tuple(space.pieces)
    blocking = shapely.dwithin(doors, footprints(space.pieces), DOOR_M / 2 + 0.01)
    return tuple(piece for piece, blocks in zip(space.pieces, blocking) if not blocks or piece.desk is not None)


def _spaces(cut: Cut) -> Iterator[Space]:
    placed: Counter[int | None] = Counter()
    polygons = welded([space.polygon for space in cut.spaces], WELD_M)
    for number, (space, polygon) in enumerate(zip(cut.spaces, polygons), 1):
        required = space.plot.required
        placed[required.request] += 1
        request = None if required.is_filler and placed[required.request] > required.count else required.request
        yield Space(
            f"S{number}",
            required.type,
            polygon,
            required.standard.enclosed,
            required.standard.label,
            request,
            space.doors,
            team=required.team,
            visitors=required.standard.visitors,
        )


def _cut(site: Site, programme: Programme, scored: Scored, random: np.random.Generator, refine: bool) -> Cut:
    scheme, assembly = scored.scheme, scored.assembly
    strips = slice_subplans(site, scheme.subplans)
    failed: set[Placement] = set()
    for repairs_left in range(MOST_REPAIRS, -1, -1):
        candidates = assembly.candidates
        walls = [[unrefined(strips, candidate)] for candidate in candidates]
        if refine:
            best = refined(site, programme, strips, scheme.subplans, candidates)
            walls = [[first, *other] for first, other in zip(best, walls)]
        cut = cut_spaces(site, programme, scheme.corridors, scheme.subplans, candidates, walls)
        if not cut.failures or not repairs_left:
            break
        failed.update(cut.failures)
        assembly = repaired(site, programme, scheme, assembly, failed, random)
    return cut


def build(site: Site, programme: Programme, scored: Scored, random: np.random.Generator, refine: bool = True) -> Built:
    """A space is kept only if it can be furnished, so the plan comes with that furniture.

    With `refine` off the quadratic programmes are left out, to measure what they add.
    """
    cut = _cut(site, programme, scored, random, refine)
    joined = grown(shapely.union_all(grown([scored.scheme.corridors, *cut.aisles], JOINT_M)), -JOINT_M)
    corridors, spaces = tuple(polygons_of(joined.simplify(0.001))), tuple(_spaces(cut))
    doors = shapely.multipoints(site.floor.doors)
    furniture = {space.id: _clear_of_doors(doors, its) for space, its in zip(spaces, cut.spaces)}
    plan = Plan(corridors, spaces, (), furniture)
    floor, baselines = open_floor(site, plan, cut.approaches), baselines_of(site, scored.scheme.subplans, random)
    return Built(
        seat(site, programme, plan, floor, baselines, random, scored.assembly.anchors, refine), floor, baselines[0]
    )
