"""The floor's doors that a fit-out's walls hide from any corridor, such as a WC's behind its screen."""

from dataclasses import replace

import numpy as np
import shapely
from shapely import Point

from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.walks import CELL_M, Walkways, route
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import FitOut, past_jambs, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import LEAST_CORRIDOR_M
from qbiq_dagster.readers.doors import without_doors

CLEAR_M = LEAST_CORRIDOR_M / 2 + 0.04
SERVED_M = 0.8  # from the middle of a corridor to a door that it serves
SQUEEZE_M = 0.3  # half the width of the narrowest way that anyone takes
LONGEST_LOBBY_M = 6.0
IN_ROOM_M = 0.3


def with_doors_in_reach(floor: Floor, fit_out: FitOut) -> Floor:
    """One that opens into a room is that room's own. One down a short, narrow way is met at the mouth of it."""
    rooms = shapely.union_all([room.polygon for room in fit_out.layout.rooms])
    for door in (door for door in floor.core_doors if rooms.dwithin(door, IN_ROOM_M)):
        sentence = f"The door at ({door.x:.1f}, {door.y:.1f}) opens into a built room, so no corridor is led to it."
        floor = without_doors(floor, [door]).noting(
            Finding("assumption", "door_in_room", sentence, place=door.coords[0])
        )
    bare = floor.free.difference(shapely.union_all(floor.columns))
    wide = bare.difference(shapely.union_all([rooms, *past_jambs(fit_out.walls, fit_out.doorways)]))
    parts = shapely.get_parts(wide.buffer(-CLEAR_M, quad_segs=4))
    suites = [parts[shapely.intersects(suite, parts)] for suite in shapely.get_parts(floor.free)]
    middle = shapely.MultiPolygon([max(its, key=shapely.area) for its in suites if len(its)])
    hidden = [door for door in floor.doors if not middle.dwithin(door, SERVED_M)]
    if not hidden or middle.is_empty:
        return floor
    standing = shapely.union_all(solids(fit_out.walls))
    passable = bare.difference(standing).buffer(-SQUEEZE_M)
    ways = Walkways(Grid.over(floor.free, CELL_M), passable)
    walk_m, onward = ways.towards(ways.snap(ways.points(ways.nodes(ways.grid.inside(middle)))))
    for door in hidden:
        spot = ways.snap(shapely.get_coordinates(door), 2)
        is_walled_off = shapely.LineString([door.coords[0], ways.points(spot.node[0])]).intersects(standing)
        if door not in floor.assumed and not is_walled_off and spot.walks(walk_m)[0] < LONGEST_LOBBY_M:
            met = shapely.points(ways.points(route(onward, spot.node[0])))
            floor = _moved(floor, door, met[np.argmax(shapely.dwithin(middle, met, SERVED_M - CELL_M))])
        elif door in floor.assumed or is_walled_off:  # it was put on the wrong side of its core
            core = min(floor.cores, key=door.distance, default=door)
            if (side := core.boundary.intersection(middle.buffer(CLEAR_M + 0.02))).length:
                floor = _moved(floor, door, shapely.get_point(shapely.shortest_line(side, door), 0))
    return floor


def _moved(floor: Floor, door: Point, to: Point) -> Floor:
    to = Point(round(to.x, 3), round(to.y, 3))
    fields = ("entrances", "exits", "core_doors", "assumed", "lift_doors")
    moved = {name: tuple(to if each == door else each for each in getattr(floor, name)) for name in fields}
    sentence = (
        f"Built walls leave no corridor's width at the door at ({door.x:.1f}, {door.y:.1f}), so the corridor ends at "
        f"({to.x:.1f}, {to.y:.1f}). Walks are measured to there."
    )
    return replace(floor, **moved).noting(Finding("assumption", "door_behind_walls", sentence, place=door.coords[0]))  # type: ignore[arg-type]
