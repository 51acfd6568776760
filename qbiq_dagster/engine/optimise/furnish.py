"""Turns a plan into a layout. What is furnished already stays as it is."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import OpenFloor, open_floor
from qbiq_dagster.engine.optimise.extras import named_extras
from qbiq_dagster.engine.optimise.infill import use_spare_floor
from qbiq_dagster.engine.optimise.rooms import JAMB_M, furnish_room, well_shaped
from qbiq_dagster.engine.optimise.spaces import APPROACH_M
from qbiq_dagster.engine.optimise.zones import Surroundings, furnish_zone
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.segments import edges_of, lengths_of, rectangles_along
from qbiq_dagster.geometry.shapes import Array, Frame, grown
from qbiq_dagster.model.catalogue import LOUNGE
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.layout import UNNUMBERED, Layout, Piece, Space
from qbiq_dagster.model.plan import Bench, Plan
from qbiq_dagster.model.standards import DOOR_M

ON_WALL_M = 0.02  # a door or a corridor this near a space's edge is on it


def furnish(site: Site, programme: Programme, plan: Plan, floor: OpenFloor | None = None) -> Layout:
    """`floor` is the plan's open floor, if that is at hand. Raises InputError for a space that cannot be furnished."""
    if any(space.id not in plan.furniture for space in plan.spaces):
        plan = _with_spaces_furnished(site, programme, plan)
    if plan.loose is None:
        plan = _with_spare_floor_used(site, programme, plan, floor or open_floor(site, plan, approaches(plan)))
    return _numbered(plan).layout


def approaches(plan: Plan) -> list[Polygon]:
    """The floor to keep clear before each door that does not open on a corridor."""
    corridors, found = grown(shapely.union_all(plan.corridors), ON_WALL_M), []
    for space in plan.spaces:
        for door in (door for door in space.doors if not corridors.contains(door.opening)):
            both_sides = rectangles_along(shapely.get_coordinates(door.opening)[None], APPROACH_M, APPROACH_M)[0]
            found.append(both_sides.difference(space.polygon).convex_hull)
    return found


def _fronts(space: Space, corridors: BaseGeometry) -> Iterator[tuple[Frame, tuple[float, float]]]:
    """Each side that the space could be entered from, best first, with the stretch of it where a door may go."""
    sides = edges_of(space.polygon.simplify(ON_WALL_M / 10))
    sides = sides[lengths_of(sides) > DOOR_M]
    lines = shapely.linestrings(sides)
    if len(space.doors) == 1:
        frame = Frame.along(*sides[shapely.distance(lines, space.doors[0].opening.centroid).argmin()])
        start, _, end, _ = frame.localised(space.doors[0].opening).bounds
        yield frame, (start - JAMB_M, end + JAMB_M + ON_WALL_M)
    frontages: Array = shapely.intersection(lines, grown(corridors, ON_WALL_M))
    on_corridor = shapely.length(frontages) > DOOR_M
    for side in np.lexsort((shapely.distance(shapely.centroid(lines), corridors), ~on_corridor)):
        frame = Frame.along(*sides[side])
        if on_corridor[side]:
            yield frame, frame.localised(frontages[side]).bounds[::2]
        elif not on_corridor.any():
            yield frame, (-np.inf, np.inf)


def _furnished(around: Surroundings, programme: Programme, space: Space) -> tuple[Space, list[Piece]]:
    required = programme.requirement_for(space)
    for frame, reach in _fronts(space, around.corridors):
        outline = frame.localised(space.polygon)
        if not well_shaped(required, outline):
            continue
        if not space.enclosed:
            if pieces := furnish_zone(around, required, frame, outline, []):
                return space, pieces
        elif room := furnish_room(around.site, required, frame, outline, reach):
            doors, pieces = room
            if not any(shapely.contains_properly(around.rooms, door.opening.centroid) for door in doors):
                return replace(space, doors=doors), pieces
    sentence = (
        f"{space.label}: its {space.polygon.area:.1f} m² are not of a size and shape for its furniture and a way in."
    )
    raise InputError(Finding("fault", "cannot_furnish", sentence, (space.id,), space.polygon.centroid.coords[0]))


def _with_spaces_furnished(site: Site, programme: Programme, plan: Plan) -> Plan:
    rooms = shapely.union_all(
        [Polygon(), *(grown(space.polygon, ON_WALL_M / 10) for space in plan.spaces if space.enclosed)]
    )
    # Shrunk, so that only a wall between two rooms lies inside.
    around = Surroundings(site, shapely.union_all(plan.corridors), grown(rooms, -ON_WALL_M))
    spaces, furniture = [], dict(plan.furniture)
    for space in plan.spaces:
        if space.id not in furniture:
            space, pieces = _furnished(around, programme, space)
            furniture[space.id] = tuple(pieces)
        spaces.append(space)
    return replace(plan, spaces=tuple(spaces), furniture=furniture)


def _with_spare_floor_used(site: Site, programme: Programme, plan: Plan, floor: OpenFloor) -> Plan:
    spaces, furniture, loose = list(plan.spaces), dict(plan.furniture), []
    ids = (name for number in count(len(spaces) + 1) if (name := f"S{number}") not in plan.furniture)
    infills, spare = use_spare_floor(site, programme, floor, plan)
    for infill in infills:
        if infill.zone:
            spaces.append(Space(next(ids), LOUNGE, infill.zone, False, infill.label))
            furniture[spaces[-1].id] = tuple(infill.pieces)
        else:
            loose += infill.pieces
    named = tuple(named_extras(programme, spaces))
    return replace(plan, spaces=named, furniture=furniture, loose=tuple(loose), spare=tuple(spare))


def _numbered(plan: Plan) -> Plan:
    """Each new desk takes the next number, and so does the chair that follows it."""
    last = max([0, *(piece.desk or 0 for piece in plan.layout.pieces)])

    def numbered(pieces: Iterable[Piece]) -> Iterator[Piece]:
        nonlocal last
        for piece in pieces:
            last += piece.desk == UNNUMBERED and piece.kind == "desk"
            yield piece._replace(desk=last) if piece.desk == UNNUMBERED else piece

    benches = tuple(Bench(tuple(numbered(bench.pieces))) for bench in plan.benches)
    return replace(
        plan, benches=benches, furniture={name: tuple(numbered(its)) for name, its in plan.furniture.items()}
    )
