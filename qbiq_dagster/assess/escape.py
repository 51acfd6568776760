"""What is measured on a layout for escape, whatever the rule set."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.corridors import ONE_DOORWAY_M, Circulation
from qbiq_dagster.assess.extras import extra_furniture, extra_spaces
from qbiq_dagster.assess.figures import seats_on
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.site import AISLE_RADIUS_M
from qbiq_dagster.geometry.arrays import groups
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, diagonal_m, largest_part, span_m
from qbiq_dagster.geometry.walks import CELL_M, route
from qbiq_dagster.model.catalogue import MEETING_TYPES
from qbiq_dagster.model.escape import RULE_SETS, TABLE_TYPES, Escape, LargeRoom, Suite, Use
from qbiq_dagster.model.floor import Floor

MOST_CORE_PER_M2 = 1 / 3  # of free floor, so a quarter of the gross; a larger "core" holds other people's floor
BY_CORE_M = 0.6
THROUGH_WALL_M = 1.0  # from a door to the floor on the other side of its wall


def measure_escape(scene: Scene, circulation: Circulation) -> Escape:
    site = scene.site
    escape = _by_doors(scene, circulation, site.ways_out)
    if len(site.read_ways_out) == len(site.ways_out):
        return escape
    return replace(escape, by_read_doors=_by_doors(scene, Circulation(scene, site.read_ways_out), site.read_ways_out))


def _by_doors(scene: Scene, circulation: Circulation, ways_out: Array) -> Escape:
    site, ways = scene.site, scene.walkways
    suites = tuple(_suite(scene, circulation, part, site.doors_of(part, ways_out)) for part, _ in site.suites)
    rooms = tuple(_large_rooms(scene))
    if not all(suite.exits for suite in suites):
        return Escape(None, None, None, suites, None, None, rooms)
    starts, exits = scene.occupied + ways.everywhere, ways.snap(ways_out)
    is_usual = len(ways_out) == len(site.ways_out)
    to_exit, onward = scene.to_exit if is_usual else ways.towards(exits)
    starts = starts[np.isfinite(starts.walks(to_exit))]
    walks = starts.walks(to_exit)
    worst = int(walks.argmax())
    steps = ways.points(route(onward, starts.node[worst]))
    way_out = ways_out[norm(ways_out - steps[-1]).argmin()]
    bare = site.bare.snap(ways.points(starts.node), cells=0)
    return Escape(
        longest_walk_m=float(walks[worst]),
        worst_route=LineString([starts.points[worst], *steps, way_out]).simplify(CELL_M / 2),
        common_path_m=_longest(np.minimum(walks, starts.walks(ways.before_choice(to_exit, exits)))),
        suites=suites,
        bare_longest_walk_m=_longest(bare.walks(site.bare_to_exit_m)),
        bare_common_path_m=_longest(bare.walks(site.bare_before_choice_m)),
        large_rooms=rooms,
    )


def _longest(walks: Array) -> float:
    return float(walks[np.isfinite(walks)].max(initial=0))


def _suite(scene: Scene, circulation: Circulation, part: BaseGeometry, exits: Array) -> Suite:
    floor = scene.site.floor
    core_per_m2 = _core_per_m2(floor)
    core_m2 = part.area * min(core_per_m2, MOST_CORE_PER_M2)
    at_tables = scene.spaces_of(*TABLE_TYPES) & shapely.intersects(part, shapely.point_on_surface(scene.spaces))
    here = shapely.contains_xy(part, scene.pieces.centre)
    seats = seats_on(scene) * here
    asked_seats = seats * ~extra_furniture(scene)
    desks = int(np.sum(scene.is_open_desk & here))
    extra_desks = 0 if scene.brief.desks is None else max(0, desks - scene.brief.desks)

    def uses(spaces: Array, in_spaces: Array, elsewhere: int) -> tuple[Use, ...]:
        areas = shapely.area(scene.spaces[spaces]).tolist()
        tables = (Use(True, m2, count) for m2, count in zip(areas, in_spaces[spaces].tolist()))
        return Use(False, part.area - sum(areas), elsewhere, core_m2), *tables

    in_spaces, elsewhere = scene.count_by_space(seats), ~np.r_[at_tables, False][scene.home]
    needed = np.array([standard.seats for standard in scene.standards], dtype=int)
    asked_in_spaces = np.where(scene.spaces_of(*MEETING_TYPES), needed, in_spaces)
    doorway = groups(len(exits), *np.nonzero(norm(exits[:, None] - exits) < ONE_DOORWAY_M))
    return Suite(
        exits=len(np.unique(doorway)),
        exits_apart_m=span_m(exits),
        diagonal_m=diagonal_m(part),
        corridor_m=circulation.least_width_m(part),
        past_doors_m=circulation.width_past_doors_m(part),
        dead_end_m=circulation.dead_end_m(part),
        uses=uses(at_tables, in_spaces, int(seats[elsewhere].sum())),
        asked_uses=uses(
            at_tables & ~extra_spaces(scene), asked_in_spaces, int(asked_seats[elsewhere].sum()) - extra_desks
        ),
        core_left_out=core_per_m2 > MOST_CORE_PER_M2,
        on_common_corridor=_on_common_corridor(floor, exits),
        level=floor.level,
        inner_exits=len(np.unique(doorway[_lead_within(floor, part, exits)])),
    )


def _core_per_m2(floor: Floor) -> float:
    """Cores and walls are shared by area among all the parts, and with the neighbours."""
    let_m2 = floor.free.area + shapely.union_all(floor.neighbours).intersection(floor.outline).area
    return max(floor.outline.area - let_m2, 0) / let_m2


def _on_common_corridor(floor: Floor, exits: Array) -> bool | None:
    """Not where a way out leads straight into the floor's own stair or lift core. None where nothing tells."""
    doors = shapely.points(exits)
    by_core, by_neighbour = (
        shapely.dwithin(shapely.GeometryCollection(cores), doors, BY_CORE_M)
        for cores in (floor.cores, floor.neighbours)
    )
    if np.any(by_core & ~by_neighbour):
        return False
    return True if floor.neighbours else False if floor.lift_doors else None


def _lead_within(floor: Floor, part: BaseGeometry, exits: Array) -> Array:
    """Which doors have another part of the floor behind them, and not the outer wall or a core."""
    doors = shapely.points(exits)
    to_other_part = shapely.distance(floor.free.difference(part), doors)
    to_outside = shapely.distance(shapely.GeometryCollection([floor.outline.boundary, *floor.cores]), doors)
    return to_other_part < np.minimum(to_outside, THROUGH_WALL_M)


def _large_rooms(scene: Scene) -> Iterator[LargeRoom]:
    seats, at_tables = scene.count_by_space(seats_on(scene)).tolist(), scene.spaces_of(*TABLE_TYPES).tolist()
    for space, m2 in enumerate(shapely.area(scene.spaces).tolist()):
        use, room = Use(at_tables[space], m2, seats[space]), scene.spaces[space]
        if scene.enclosed[space] and any(rules.exits_for(use) > 1 for rules in RULE_SETS.values()):
            doors = scene.doors[(scene.door_space == space) & scene.opens_outward].mean(axis=1)
            inside = largest_part(scene.reach.intersection(room))
            doors = doors[shapely.dwithin(inside, shapely.points(doors), AISLE_RADIUS_M)]
            yield LargeRoom(use, len(doors), span_m(doors), diagonal_m(room))
