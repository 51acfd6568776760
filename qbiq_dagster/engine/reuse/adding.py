"""Builds the spaces that the fit-out does not give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.engine.optimise.access import ARM_M, open_floor
from qbiq_dagster.engine.optimise.furnish import approaches
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.revise.draft import SPACE_IDS, Draft
from qbiq_dagster.engine.revise.placing import belonging, placings, size_range
from qbiq_dagster.engine.revise.plots import Wanted
from qbiq_dagster.geometry.shapes import grown
from qbiq_dagster.model.catalogue import PANTRY, RECEPTION
from qbiq_dagster.model.layout import Space

MOST_TRIES = 8
MOST_SEALED_M2 = 1.5  # of floor that one could stand in the middle of
AS_BEFORE_LOSS_M = 0.6  # for each metre from the built space of its type
WANDER_LOSS_M = 0.12  # and from a point drawn at random, which is how schemes come to differ


def _missing(draft: Draft) -> Iterator[Requirement]:
    """The hardest to place first."""
    placed = Counter(space.request for space in draft.plan.spaces)
    wanted = []
    for required in draft.programme.requirements:
        had = min(placed[required.request], required.count)
        placed[required.request] -= had
        wanted += [required] * (required.count - had)
    yield from sorted(
        wanted,
        key=lambda each: (each.type != RECEPTION, each.type != PANTRY and not each.standard.enclosed, -each.aim_m2),
    )


def _access(draft: Draft) -> tuple[int, float]:
    """How many doors cannot be walked to, and the floor that cannot."""
    floor = open_floor(draft.site, draft.plan, approaches(draft.plan))
    reached, cut_off = floor.walkable([])
    return int(np.sum(~shapely.dwithin(reached, shapely.points(floor.doorsteps), ARM_M))), cut_off.area


def landings_of(spaces: Sequence[Polygon], name: str) -> list[Space]:
    """Floor to keep clear, as open spaces with nothing in them, which nothing is placed on."""
    return [Space(f"{name}-{number}", "open_office", each, False, "") for number, each in enumerate(spaces)]


def with_missing_spaces(
    draft: Draft, built: Sequence[Space], desk_loss: float, ease: float, random: np.random.Generator | None
) -> Draft:
    """As many as there is a place for. Desks in their way are taken out."""
    kept = {space.polygon for space in draft.plan.spaces}
    vacated = [space for space in built if space.polygon not in kept]
    guides = [space.polygon for space in vacated if space.enclosed]
    hopeless, access = set(), _access(draft)
    for required in _missing(draft):
        if required in hopeless:
            continue
        draft, number = draft.issuing(SPACE_IDS)
        its = required.standard
        space = Space(f"S{number}", required.type, Polygon(), its.enclosed, its.label, required.request)
        space = replace(space, team=required.team, visitors=its.visitors)
        least, most = size_range(draft, space)
        areas = tuple(min(max(share * ease * required.aim_m2, least + 0.1), most - 0.1) for share in (1.0, 0.85))
        wanted = Wanted(tuple(dict.fromkeys(areas)), (least, most), evicts=False, desk_loss=desk_loss)
        if before := next((each for each in vacated if each.type == space.type and not each.enclosed), None):
            wanted = replace(wanted, near=before.polygon.centroid, distance_loss=AS_BEFORE_LOSS_M)
        elif random:
            spot = shapely.Point(random.choice(draft.site.samples))
            wanted = replace(wanted, near=spot, distance_loss=WANDER_LOSS_M)
        for way in islice(placings(draft, space, belonging(draft, space, wanted), guides), MOST_TRIES):
            doors, sealed_m2 = _access(way)
            if doors <= access[0] and sealed_m2 < access[1] + MOST_SEALED_M2:
                draft, access = _settled(way, space.id), (doors, sealed_m2)
                break
        else:
            hopeless.add(required)
    return draft


def _settled(draft: Draft, name: str) -> Draft:
    new = next(space for space in draft.plan.spaces if space.id == name)
    steps = approaches(replace(draft.plan, spaces=(new,)))
    for landing in landings_of(steps, name):
        draft = draft.with_space(landing, ())
    hit = shapely.intersects(shapely.union_all([grown(new.polygon, -0.01), *steps]), draft.stations)
    return draft.without_desks([desk for desk, is_hit in zip(draft.desks, hit) if is_hit])
