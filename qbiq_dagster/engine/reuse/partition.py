"""Stage 1 on a fit-out: its corridors, and how freely a scheme may demolish."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

import shapely
from shapely import Polygon
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.check import find_faults
from qbiq_dagster.assess.work import built_scene
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.reuse.built import THICK_M, built_on, cut_by
from qbiq_dagster.engine.reuse.corridors import Bias, between, lay_corridors
from qbiq_dagster.model.errors import question
from qbiq_dagster.model.fitout import along_rooms, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Space, Wall
from qbiq_dagster.model.standards import LEAST_CORRIDOR_M

STAGE = 1
# What a scheme gives up to make room for desks. Each takes in those before it.
NOTHING, SPARE_ROOMS, SCREENS, LARGE_ROOMS = range(4)
CLEARINGS = (NOTHING, SPARE_ROOMS, SCREENS, SPARE_ROOMS, LARGE_ROOMS, NOTHING, SCREENS)  # by scheme, round and round
REACH_M = (9.0, 12.0)
MOST_DEAD_END_M = 14.0  # a little under the escape rule's, for the corridor's end
LONG_SPURS = 3  # one scheme in so many may pass that, to reach rooms that are otherwise too far
USUAL_WIDTH_M = 1.5


@dataclass(frozen=True)
class ReuseScheme:
    summary: SchemeSummary
    corridors: BaseGeometry
    spaces: tuple[Space, ...]  # those of the built ones that the corridors leave
    walls: tuple[Wall, ...]  # the same
    clearing: int
    subplans: tuple[()] = ()


@lru_cache(maxsize=2)
def _has_sound_corridors(floor: Floor) -> bool:
    scene = built_scene(floor)
    return len(scene.corridors) > 0 and not any(
        fault.code in ("corridor_broken", "malformed") for fault in find_faults(scene)
    )


def _scheme(search: Search, number: int) -> ReuseScheme | None:
    built, random, clearing = built_on(search.floor), search.random(STAGE, number), CLEARINGS[number % len(CLEARINGS)]
    corridors, spaces, walls = built.plan.corridors, built.plan.spaces, built.walls
    if not _has_sound_corridors(search.floor):
        bias = Bias(random.uniform(*REACH_M), random.uniform(0.4, 1.5), 1 / (1 + clearing), min(0.15 * number, 0.6))
        bias = bias if number % LONG_SPURS == LONG_SPURS - 1 else bias._replace(dead_end_m=MOST_DEAD_END_M)
        if not (laid := lay_corridors(search.floor, bias, random)):
            if built.fixed:  # no price is then high enough to matter, so no other scheme would do better
                sentence = (
                    f"{search.floor.name}: with every wall kept, no corridor of {LEAST_CORRIDOR_M} m can join its "
                    "entrance to all its exits and core doors. Reuse the fit-out instead, which may take down a wall."
                )
                raise question("walls_in_the_way", sentence, "reuse")
            return None
        spaces = tuple(space for space in spaces if not space.enclosed or not laid.clear.intersects(space.polygon))
        walls = tuple(cut_by(walls, laid.clear, 0.51))
        rooms = [space.polygon for space in spaces if space.enclosed]
        standing = [*along_rooms(walls, rooms)[1], *(wall for wall in walls if wall.thickness > THICK_M)]
        corridors = between(laid, shapely.union_all([*rooms, *solids(standing)]))
    shape = shapely.MultiPolygon(corridors) if corridors else Polygon()
    name = hashlib.sha256(shape.wkb + bytes([clearing])).hexdigest()[:12]
    summary = SchemeSummary(number, shape.area / search.floor.free.area, name, 0, shape.area / USUAL_WIDTH_M)
    return ReuseScheme(summary, shape, spaces, walls, clearing)


def partition(search: Search, number: int) -> ReuseScheme | None:
    """None if the doors cannot be joined, or rounding defeats an overlay."""
    try:
        return _scheme(search, number)
    except GEOSException:
        return None
