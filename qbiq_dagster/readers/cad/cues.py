"""What a drawing shows of its entrance, its exits and the doors of its cores."""

from dataclasses import replace
from typing import Any, NamedTuple

import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.cores import Core
from qbiq_dagster.readers.cad.doorways import LEAF_M
from qbiq_dagster.readers.cad.shapes import clusters, hull, sides, thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.words import matcher, plain, vocabulary

REACH_M = 2.5  # from a drawn door to the place that stands for it
THROUGH_CORE_M = 9.0  # from a stair or a lift, through its lobby
MOST_LOBBY_M = 3.0  # wide
MOST_LOBBY_M2 = 80.0
LOBBY_DOOR_M = 3.0  # from a lift
LOBBY_DOOR_RANK = 4.0
MAIN_DOOR_RANK = 3  # an outside door of this rank or better is a front door: it is marked, signed or wide


class Cue(NamedTuple):
    """Something in the drawing that calls for a door."""

    what: str
    target: BaseGeometry
    reach_m: float
    as_entrance: float | None  # how likely it is to be the main door; lower is likelier
    is_way_out: bool = True
    is_drawn: bool = True  # whether the target is the door itself, and not just the room that must have one
    room: Polygon = Polygon()


def find_cues(sketch: Sketch, envelope: Polygon, doors: NDArray[Any], cores: list[Core], is_model: bool) -> list[Cue]:
    named_entrance = matcher(vocabulary("drawings")["entrance_labels"])
    signs = sketch.text_points[[bool(named_entrance.search(plain(text))) for text in sketch.texts]]
    sign = shapely.union_all(signs)
    stairs = shapely.union_all([core.shape for core in cores if core.use == "stair" and core.enclosed])
    ways_down = shapely.union_all([core.shape for core in cores if core.use in ("stair", "lift", "core")])
    cues = []
    for role in ("entrance", "exit"):
        for mark in map(hull, clusters(sketch.of(role), 0.3)):
            is_inside = mark.distance(envelope.exterior) > 1
            if not is_inside or shapely.dwithin(ways_down, mark, 1):
                rank = (role == "exit") * 4 + is_inside - sides(mark)[1] / 100
                cues.append(Cue(f"marked {role}", mark, REACH_M, rank))
    hinges = shapely.multipoints(sketch.swings.where(sketch.swings.widths > LEAF_M[0]).hinges)
    for door in doors[shapely.dwithin(envelope.exterior, shapely.centroid(doors), 0.7)]:
        width = sides(door)[1]
        # In a drawing, a door in the facade with no swing is more often a window or leads to a balcony.
        if (is_model or shapely.dwithin(hinges, door, 0.1)) and not shapely.dwithin(stairs, door, 0.3):
            rank = 2 if shapely.dwithin(sign, door, 8) else MAIN_DOOR_RANK if width > 1.4 else 5
            cues.append(Cue("outside door", door, THROUGH_CORE_M, rank - width / 100))
    # A pair of doors beside the lifts is their lobby's, whatever else the lifts seem to open on.
    lifts = shapely.union_all([core.shape for core in cores if core.use == "lift"])
    for door in doors[
        shapely.dwithin(lifts, doors, LOBBY_DOOR_M) & ~shapely.dwithin(stairs, shapely.centroid(doors), 0.3)
    ]:
        rooms = [
            core.shape for core in cores if core.use in ("lift", "core") and core.doors.dwithin(door.centroid, 0.01)
        ]
        if shapely.dwithin(door, shapely.get_parts(hinges), 0.15).sum() == 2 and sides(door)[1] > 1.4 and rooms:
            cues.append(Cue("lift", door.centroid, REACH_M, LOBBY_DOOR_RANK, False, True, rooms[0]))
    return cues + core_cues(cores, doors_are_drawn=len(doors) > 0)


def core_cues(cores: list[Core], *, doors_are_drawn: bool) -> list[Cue]:
    cues = []
    for core in sorted(cores, key=lambda core: -core.shape.area):
        has_door = not core.doors.is_empty
        target = core.doors if has_door else core.shape
        if core.use == "stair":
            what, rank = ("stair", 6.0) if core.enclosed else ("open stair", 7.0)
            # Of an open stair, or one with no room round it, only the sides that could be its way in are known.
            is_drawn = has_door and not core.doors.length
            cues.append(Cue(what, target, THROUGH_CORE_M, rank, True, is_drawn, core.shape))
        elif core.use == "lift":
            bank = sum(other.use == "lift" and other.shape.distance(core.shape) < 3 for other in cores)
            # Which way a lift faces is a guess unless its door is drawn, and a stair's drawn door is no guess.
            rank = (4.5 if has_door or not doors_are_drawn else 6.5) - min(bank, 9) / 20
            cues.append(Cue("lift", target, THROUGH_CORE_M, rank, False, has_door, core.shape))
        elif core.use == "wc":
            cues.append(Cue("WC", target, THROUGH_CORE_M / 2, None, False, has_door, core.shape))
    return cues


def with_lobbies(floor: Floor, cues: list[Cue]) -> tuple[Floor, list[Cue]]:
    """A narrow dead end that leads to a way out is its lobby: it stays as it is, and the door is at its mouth."""
    wide = wide_parts(floor.free, MOST_LOBBY_M)
    cues, lobbies = list(cues), []
    for pocket in polygons_of(wide_parts(floor.free.difference(thickened(wide, 0.01)), 0.5)):
        mouths = polygons_of(thickened(pocket, 0.05).intersection(wide))
        if len(mouths) != 1 or not sides(mouths[0])[1] ** 2 / 2 < pocket.area < MOST_LOBBY_M2:
            continue
        for index, cue in enumerate(cues):
            inside = cue.target.intersection(thickened(pocket, 0.5))
            if cue.is_way_out and not inside.is_empty and cue.target.distance(wide) > inside.distance(pocket) + 0.2:
                cues[index] = cue._replace(target=mouths[0].centroid)
                lobbies.append(thickened(pocket, 0.02))
    return replace(floor, cores=(*floor.cores, *lobbies)), cues
