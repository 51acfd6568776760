"""Cores and voids with no symbol, label or layer of their own, known by what surrounds them."""

from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.glazing import bare_glass
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS, label_role
from qbiq_dagster.readers.cad.rooms import Rooms, samples
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import closed, filled, inked, rings, sides, thickened, wide_parts
from qbiq_dagster.readers.cad.survey import MOST_LIFT_M2, MOST_ROOM_M2, Survey

HEAVY_WALL_M = 0.17
BEARING_WALL_M = (0.27, 0.65)  # thicker than a partition, and thinner than a row of desks
LEAST_BEARING_M = 5.0
MOST_SERVICE_ROOM_M2 = 20.0
MOST_STRUCTURAL_ROOM_M2 = 80.0
MOST_FACADE_CORE_M2 = 150.0
LEAST_COURTYARD_M2 = 30.0
LEAST_ISLAND_M2 = 10.0
MOST_WELL_SHARE = 0.3  # of the plan; a larger space is the floor itself
LEAST_WELL_M = 3.0  # wide; a narrower space between railings is a bridge or a gallery


def slab_holes(survey: Survey) -> list[Polygon]:
    """Empty rings inside the ring of a slab or an outline."""
    found = rings(survey.sketch.of("slab", "outline"))
    whole = survey.rooms.envelope
    if not any(ring.area > 0.8 * whole.area for ring in found):
        return []
    inner = [ring for ring in found if 0.3 < ring.area < 0.5 * whole.area and thickened(whole, 0.1).contains(ring)]
    return [ring for ring in inner if not survey.holds(ring, "furniture")]


def islands(survey: Survey) -> list[Polygon]:
    """Large bare rings that stand in the open floor of a shell: cores drawn with a single line."""
    if not survey.is_shell:
        return []
    return [
        ring
        for ring in rings(survey.sketch.of(UNKNOWN))
        if LEAST_ISLAND_M2 < ring.area < 0.3 * survey.largest.area
        and sides(ring)[0] > 2.2
        and ring.intersection(survey.largest).area > 0.95 * ring.area
        and not (survey.holds(ring, "furniture") or survey.holds(ring, UNKNOWN) or survey.names(ring))
    ]


def wells(survey: Survey) -> list[Polygon]:
    """Wide, empty spaces behind a railing, with no way in: atria that are open to a gallery."""
    rooms, railings = survey.rooms, survey.sketch.of("railing")
    railings = railings[shapely.length(railings) > 1]
    if not len(railings):
        return []
    edges, beside = inked(survey.sketch.of("railing", "slab")), thickened(inked(railings), 0.4)
    behind = replace(survey, rooms=Rooms(rooms.envelope, rooms.ink.union(edges)))
    return [
        space
        for room in rooms.shapes
        if room.intersects(beside)
        for space in Rooms(room, edges).shapes
        if space.area < MOST_WELL_SHARE * rooms.envelope.area
        and space.exterior.intersection(beside).length > max(LEAST_WELL_M, 0.1 * space.exterior.length)
        and wide_parts(space, LEAST_WELL_M).area > 0.5 * space.area
        and not (behind.holds(space, "furniture") or behind.names(space))
        and behind.is_sealed(space)
    ]


def is_courtyard(survey: Survey, room: Polygon) -> bool:
    """Whether it is a wide inner space with the building's outer wall round it. It may have doors and planting."""
    whole = filled(room)
    if room.area < max(LEAST_COURTYARD_M2, 0.7 * whole.area) or not survey.is_inner(room) or survey.has_columns(room):
        return False
    names = [name for name in survey.names(room) if label_role(name) != "void"]
    points, thick = survey.rooms.wall_samples(whole, inside=False)
    # A curtain wall is as thin as a glass partition, but a room has a door.
    least_m = 0.0 if room.area > MOST_ROOM_M2 and survey.is_sealed(room) else HEAVY_WALL_M
    is_like_facade = thick > max(least_m, 0.75 * survey.rooms.outer_wall_m)
    if names or is_like_facade.mean() < 0.7 or wide_parts(whole, LEAST_WELL_M).area < 0.7 * whole.area:
        return False
    glass = survey.sketch.of("window")
    if not len(glass):
        glass = bare_glass(survey.sketch, survey.rooms, whole, inside=False)
    glazed = len(set(shapely.STRtree(glass).query(points, predicate="dwithin", distance=0.4)[0])) / len(points)
    is_furnished = survey.holds(room, "furniture")
    return glazed > 0.25 and (not is_furnished or room.area > 2 * MOST_ROOM_M2)


def is_rest_of_core(survey: Survey, room: Polygon, shafts: BaseGeometry) -> bool:
    """Whether it is blank space round the stairs and lifts, which no door leads into, or in a shell their lobby."""
    if room is survey.largest or room.distance(shafts) > 0.1 or survey.names(room) or survey.has_columns(room):
        return False
    if survey.holds(room, "furniture") or not len(survey.doors):
        return False
    return not len(survey.trees[UNKNOWN].query(thickened(room.difference(shafts), -0.5), predicate="contains")) and (
        survey.is_sealed(room) or (survey.is_shell and survey.is_inner(room))
    )


def use_by_walls(survey: Survey, room: Polygon) -> str | None:
    """The use of a room with no sign in it, if its walls show that it is not office space."""
    if is_courtyard(survey, room):
        return "courtyard"
    if room is survey.largest or survey.names(room) or survey.holds(room, "furniture"):
        return None
    edges = Segments.of(shapely.orient_polygons(room, exterior_cw=True).exterior)
    starts, edge = samples(edges)
    points = shapely.points(starts)

    def beside(role: str, within_m: float) -> NDArray[np.bool_]:
        near = survey.trees[role].query(points, predicate="dwithin", distance=within_m)[0]
        return np.isin(np.arange(len(points)), near)

    thick = np.nan_to_num(survey.rooms.thicknesses(starts, edges.left[edge]), nan=1.0) >= HEAVY_WALL_M
    outer = shapely.dwithin(survey.rooms.envelope.exterior, points, 1.0)
    structure, glass = beside("structure", 0.3), beside("window", 0.4)
    heavy = structure | (thick & ~beside("partition", 0.1) & ~glass)
    is_lit = (outer & glass).sum() >= 2 or (outer.any() and not len(survey.trees["window"]))
    # In a shell, whatever is walled off is the landlord's, unless it is a light room with a way in.
    is_sealed = survey.is_sealed(room)
    is_landlords = survey.is_shell and (is_sealed or heavy[~outer].sum() > 0.6 * np.sum(~outer))
    if not outer.any() and room.area > 30 and (glass & (thick | is_sealed)).mean() > 0.4:
        return "courtyard"
    is_bare_or_glazed = glass.mean() > 0.45 or not (survey.is_shell or survey.holds(room, UNKNOWN))
    if room.area > MOST_ROOM_M2 and is_sealed and is_bare_or_glazed and survey.ways_in_are_drawn:
        return "void"
    is_core_sized = not outer.any() or room.area < min(MOST_FACADE_CORE_M2, 0.15 * survey.largest.area)
    if is_landlords and is_core_sized and beside("partition", 0.1).mean() < 0.2 and np.mean(glass & ~outer) < 0.1:
        return "core"
    if not len(survey.sketch.of(*WALLS)):
        return None  # with no layer for walls, the gaps between furniture look like small rooms
    if survey.doors_are_drawn and not survey.has_door(room) and not is_lit and room.area < MOST_LIFT_M2:
        return "core"
    if is_lit or sides(room)[1] > 15:
        return None
    if structure.mean() > 0.6 and room.area < MOST_STRUCTURAL_ROOM_M2:
        return "core"
    return "core" if heavy.mean() > 0.75 and room.area < MOST_SERVICE_ROOM_M2 else None


def heavy_walls(survey: Survey) -> list[Polygon]:
    """Where no layer names walls: long, thick strips that run from the edge of a shell's open floor into it."""
    if len(survey.sketch.of(*WALLS)) or not survey.rooms.shapes or not survey.is_shell:
        return []
    floor = survey.largest
    strips = polygons_of(wide_parts(closed(floor, BEARING_WALL_M[1]).difference(floor), BEARING_WALL_M[0]))
    return [
        thickened(strip, 0.02)
        for strip in strips
        if (size := sides(strip))[1] > LEAST_BEARING_M
        and size[0] < BEARING_WALL_M[1]
        and strip.intersects(floor.exterior)
    ]
