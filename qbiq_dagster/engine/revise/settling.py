"""Finishes a change once its spaces stand: desks and clutter get out of the way, and the desks are seated again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import nan

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.optimise.furnish import approaches
from qbiq_dagster.engine.revise.draft import Draft, desk_id
from qbiq_dagster.engine.revise.paths import Paths
from qbiq_dagster.engine.revise.seating import seated
from qbiq_dagster.geometry.arrays import clashes, prepared, shapes
from qbiq_dagster.geometry.shapes import grown, opened, polygons_of
from qbiq_dagster.model.layout import Piece, Spare, footprints
from qbiq_dagster.model.plan import BENCH_GAP_M, Plan, stations_of
from qbiq_dagster.model.standards import PARTITION_M

NEARBY_M = 12.0  # further from a change than this, a desk is left alone
LEAST_SPARE_M = 3.0
ELBOW_M = 0.3  # between what is new and any loose furniture or spare floor


def _new_ground(before: Plan, plan: Plan) -> list[Polygon]:
    """What the spaces that have changed take, with their walls and the way to their doors."""
    stood = {(space.polygon, space.doors) for space in before.spaces}
    new = tuple(space for space in plan.spaces if (space.polygon, space.doors) not in stood)
    outlines = [grown(space.polygon, PARTITION_M / 2 * space.enclosed - 0.005) for space in new]
    return [*outlines, *approaches(replace(plan, spaces=new))]


def _alone(desks: Sequence[Piece]) -> set[Piece]:
    near = grown(footprints(desks), BENCH_GAP_M / 2)
    return set(desks) - {desks[index] for index in np.concatenate(clashes(near, near))}


def _spare_left(spare: Sequence[Spare], taken: BaseGeometry) -> Iterator[Spare]:
    for each in spare:
        if not taken.intersects(each.polygon):
            yield each
            continue
        left = each.polygon.difference(grown(taken, ELBOW_M))
        for part in polygons_of(opened(left, LEAST_SPARE_M).intersection(left), LEAST_SPARE_M**2):
            yield Spare(part, int(each.desks * part.area / each.polygon.area))


def _spare_made(draft: Draft, paths: Paths, vacated: Sequence[Polygon], taken: BaseGeometry) -> Iterator[Spare]:
    """Where a space stood, if a good piece is left empty and desks could be put in it."""
    held = [space.polygon for space in draft.plan.spaces]
    left = shapely.union_all([Polygon(), *grown(shapes(vacated), 0.001)])
    left = left.difference(shapely.union_all([taken, *(each for each in held if each.intersects(left))]))
    for part in polygons_of(opened(left, LEAST_SPARE_M).intersection(left), LEAST_SPARE_M**2):
        waiting = (Piece("desk", nan, nan, *draft.brief.desk_size_m),) * int(part.area)
        full = seated(replace(draft, unseated=waiting, within=grown(part, PARTITION_M)), paths)
        desks = len(waiting) - len(full.unseated)
        if (
            desks > 1
            and not shapely.intersects(
                part, np.r_[footprints(draft.plan.loose or ()), grown(draft.stations, -0.02)]
            ).any()
        ):
            yield Spare(grown(part, -0.002), desks)


def settled(before: Draft, draft: Draft) -> Draft | None:
    """None if a pinned desk is in the way. Desks that find no place stay among the unseated."""
    ground = _new_ground(before.plan, draft.plan)
    standing_spaces = {space.polygon for space in draft.plan.spaces}
    vacated = [space.polygon for space in before.plan.spaces if space.polygon not in standing_spaces]
    if not ground and not draft.unseated and not vacated:
        return draft
    new = prepared(shapely.union_all([Polygon(), *ground]))
    in_the_open = ~shapely.contains(draft.team_rooms, shapely.centroid(draft.stations))
    is_near = shapely.dwithin(new, draft.stations, NEARBY_M) & in_the_open
    hit = shapely.intersects(new, draft.stations) & in_the_open
    nearby = [desk for desk, near in zip(draft.desks, is_near & ~hit) if near]
    draft = draft.unseating([desk for desk, is_hit in zip(draft.desks, hit) if is_hit])
    paths = Paths(draft)
    lost = [desk for desk in nearby if desk.desk in paths.cut_off]
    if lost or hit.any():
        strays = _alone([desk for desk in draft.desks if desk not in lost]) - _alone(before.desks)
        lost += [desk for desk in nearby if desk in strays and desk_id(desk) not in draft.plan.pins]
    if lost:
        draft = draft.unseating(lost)
        paths = Paths(draft)
    if any(desk_id(desk) in draft.plan.pins for desk in draft.unseated):
        return None
    if draft.unseated:
        standing, waiting = set(draft.desks), draft
        draft = seated(waiting, paths)
        if not paths.walks_are_short:
            draft = seated(waiting, paths := Paths(waiting, careful=True))
        ground += list(stations_of([desk for desk in draft.desks if desk not in standing]))
    taken = prepared(shapely.union_all([Polygon(), *ground]))
    draft = paths.uncluttered(draft, taken)
    spare = (*_spare_left(draft.plan.spare, taken), *_spare_made(draft, paths, vacated, taken))
    return replace(draft, plan=replace(draft.plan, spare=spare))
