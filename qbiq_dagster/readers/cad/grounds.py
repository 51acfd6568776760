"""Indoors or out: lines enclose yards and car parks as well as rooms, and may fail to enclose a wing.

Two things tell them apart. The outer wall is heavier than a kerb, a fence or a frame, and columns, doors and furniture
stand indoors.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.columns import find_columns
from qbiq_dagster.readers.cad.doorways import hinges
from qbiq_dagster.readers.cad.footprint import Footprint
from qbiq_dagster.readers.cad.rooms import DOORWAY_M, MOST_WALL_M, SAMPLE_M, Rooms
from qbiq_dagster.readers.cad.shapes import INK_M, closed, clusters, filled, inked, largest, thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.cad.tidy import tidied

OUTER_WALL_M = 0.175  # anything thinner may be a kerb
SINGLE_LINE_M = 0.04
HEAVIER_M = 0.05  # the least difference between two walls that means anything
MOST_CORE_M2 = 400.0
LEAST_BUILDING_M2 = 100.0
LEAST_GROUND_M2 = 15.0
LEAST_OPENING_M = 4.5  # wider than any door
LEAST_COLUMNS = 4
MOST_M2_A_SIGN = 120.0  # indoors has a column or a door in every so much floor
MOST_FENCES = 5  # between the open country and the building


def columns_in(area: BaseGeometry, sketch: Sketch) -> int:
    near = sketch.within(thickened(area, 0.3))
    return int(shapely.dwithin(area, find_columns(near, near.wall_ink), 0.05).sum()) if len(near.lines) else 0


def is_frame(outer: Footprint, inner: list[Footprint], sketch: Sketch) -> bool:
    """Whether the outer ring is only a title frame or a site's boundary, and not the wall round a core or a court."""
    building = shapely.union_all([each.envelope for each in inner])
    around = columns_in(thickened(outer.envelope, -0.1).difference(thickened(building, 1.5)), sketch)
    rim = outer.rooms.outer_wall_m
    if around < LEAST_COLUMNS and rim < (OUTER_WALL_M if building.area > MOST_CORE_M2 else SINGLE_LINE_M):
        return True
    if (within := columns_in(thickened(building, -0.6), sketch)) >= LEAST_COLUMNS or around >= LEAST_COLUMNS:
        return within > around or (within >= LEAST_COLUMNS and rim < OUTER_WALL_M and building.area > MOST_CORE_M2)
    return building.area > MOST_CORE_M2 and rim < inner[0].rooms.outer_wall_m - HEAVIER_M


def without_grounds(plan: Footprint, sketch: Sketch) -> list[Footprint]:
    """Less the empty ground that only something slighter than the building's own wall encloses."""
    rooms = plan.rooms
    wall_m = float(np.percentile(rooms.wall_samples(plan.envelope, inside=True)[1], 75))
    fenced, fence_m = _fenced(plan, sketch, max(OUTER_WALL_M, wall_m - 2 * HEAVIER_M))
    if not fenced:
        return [plan]
    rest = wide_parts(plan.envelope.difference(thickened(shapely.union_all(fenced), 0.02)), MOST_WALL_M + 0.1)
    parts = [part for part in polygons_of(filled(rest)) if part.area >= LEAST_BUILDING_M2]
    building = shapely.union_all(parts)
    grounds = []
    for piece in polygons_of(wide_parts(plan.envelope.difference(building), DOORWAY_M), LEAST_GROUND_M2):
        points, thick = map(np.concatenate, zip(*(rooms.wall_samples(each, inside=True) for each in parts or [piece])))
        facade = thick[shapely.dwithin(piece, points, 0.1)]
        least_m = max(OUTER_WALL_M, fence_m + HEAVIER_M, wall_m - HEAVIER_M)
        is_beside_facade = parts and len(facade) and np.mean(facade >= least_m) > 0.6
        if is_beside_facade and not _is_lived_in(piece, building, sketch, _walled_rooms(piece, rooms)):
            grounds.append(piece)
    kept = wide_parts(plan.envelope.difference(thickened(shapely.union_all(grounds), 0.001)), MOST_WALL_M + 0.1)
    could_be_core = kept.area < min(MOST_CORE_M2, plan.envelope.area / 2)
    if not grounds or (could_be_core and columns_in(kept, sketch) < LEAST_COLUMNS):
        return [plan]
    beside = tuple(each for each in grounds if not each.interiors)  # nobody takes a whole site for a room
    return [
        replace(plan, envelope=tidied(largest(part)), grounds=beside) for part in polygons_of(kept, LEAST_BUILDING_M2)
    ]


def _fenced(plan: Footprint, sketch: Sketch, wall_m: float) -> tuple[list[Polygon], float]:
    """The spaces that are reached from outside over nothing as thick as a wall, and how thick that is."""
    outside = thickened(plan.envelope, 3).difference(plan.envelope)
    named, furniture = (shapely.STRtree(sketch.of(*each)) for each in (("window", "slab", "outline"), ("furniture",)))
    waiting, fenced, fences = list(plan.rooms.shapes), [], []
    for _ in range(MOST_FENCES):
        shapely.prepare(outside)
        reached = []
        for room in (each for each in waiting if shapely.dwithin(outside, each, wall_m + 0.1)):
            points, thick = plan.rooms.wall_samples(room, inside=False)
            facing = shapely.dwithin(outside, points, thick + 0.1)
            is_facade = len(set(named.query(points[facing], predicate="dwithin", distance=0.4)[0])) > facing.sum() / 4
            is_slight = facing.any() and np.mean(thick[facing] < wall_m) > 0.7
            if is_slight and not is_facade and not len(furniture.query(room, predicate="contains")):
                reached.append(room)
                fences.append(thick[facing])
        if not reached:
            break
        fenced += reached
        waiting = [each for each in waiting if each not in reached]
        outside = shapely.union_all([outside, *reached])
    return fenced, float(np.median(np.concatenate(fences))) if fences else 0.0


def _walled_rooms(piece: Polygon, rooms: Rooms) -> int:
    """Not the bays of a car park, which have single lines between them."""
    own = [room for room in rooms.shapes if piece.contains(room.representative_point())]
    return len([room for room in own if np.percentile(rooms.wall_samples(room, inside=False)[1], 25) > SINGLE_LINE_M])


def _is_lived_in(piece: Polygon, building: BaseGeometry, sketch: Sketch, rooms: int = 0) -> bool:
    """Whether it has rooms, doors or columns of its own, as thickly as a floor has."""
    own = piece.difference(thickened(building, 1.0))
    signs = max(rooms - 1, 0) + int(shapely.dwithin(own, hinges(sketch), 0.4).sum())
    signs += columns_in(own, sketch) if not own.is_empty else 0
    return signs >= max(2, piece.area / MOST_M2_A_SIGN)


def with_wings(plan: Footprint, others: BaseGeometry, lines: NDArray[Any], sketch: Sketch) -> Footprint:
    """With the rooms beside it that these lines close, where a wall was too thick or too thin to be known as one."""
    near = thickened(plan.envelope, plan.envelope.area**0.5).difference(thickened(others, 1.0))
    inside = thickened(plan.envelope, 0.1)
    shapely.prepare([near, inside, plan.ink])
    if not len(lines := lines[shapely.intersects(near, lines) & ~shapely.covers(inside, lines)]):
        return plan
    ink = inked(lines).difference(thickened(plan.envelope, -MOST_WALL_M))
    whole = filled(closed(shapely.union_all([plan.envelope, *polygons_of(ink)]), DOORWAY_M))
    whole = max(
        polygons_of(thickened(wide_parts(whole, MOST_WALL_M), -INK_M)), key=lambda each: each.intersection(inside).area
    )
    rooms, doors = Rooms(whole, ink.union(plan.envelope)), hinges(sketch)
    furniture, wings, walled = shapely.STRtree(sketch.of("furniture")), [], []
    for room in rooms.shapes:
        if room.interiors or room.area > 2 * plan.envelope.area or room.intersects(others):
            continue
        points, thick = rooms.wall_samples(room, inside=False)
        is_shared = shapely.dwithin(inside, points, 0.2)
        thick, open_m = thick[~is_shared], SAMPLE_M * np.sum(~shapely.dwithin(plan.ink, points[is_shared], 0.3))
        if open_m > LEAST_OPENING_M and room.area < open_m**2:  # the outline was a guess there, and these lines are not
            wings.append(room)
        elif np.sum(thick >= OUTER_WALL_M) >= 0.8 * len(thick):
            walled.append(room)
        elif room.area > LEAST_GROUND_M2 and _is_lived_in(room, inside, sketch):
            wings.append(room)
    for suite in clusters(walled, MOST_WALL_M):
        area = shapely.union_all(suite)
        is_furnished = len(furniture.query(area, predicate="contains")) > area.area / 2
        if is_furnished or shapely.dwithin(area, doors, 0.5).any() or _is_lived_in(area, inside, sketch):
            wings += list(suite)
    if not (wings := [rooms.with_walls(room) for room in wings]):
        return plan
    joined = polygons_of(closed(shapely.union_all([plan.envelope, *wings]), MOST_WALL_M))
    envelope = tidied(largest(max(joined, key=lambda each: each.intersection(inside).area)))
    return replace(
        plan, envelope=envelope, ink=plan.ink.union(ink.intersection(thickened(shapely.union_all(wings), 0.1)))
    )
