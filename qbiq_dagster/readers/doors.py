"""Where a floor can have a door, and where its entrance is likely to be."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor

ON_EDGE_M = 0.3  # a door this near the edge of the free floor is on it
MOST_MOVE_M = 3.0
PASSAGE_M = 1.5  # a corridor, with a little to spare
ROOMY_M = 2.2
LANDING_M = 1.8  # clear in front of a door
OPEN_LANDING_M = 4.0  # in front of one that leaves a plan its freedom
LEAST_PART_M2 = 25.0
STEP_M = 0.25


def spoken(point: Point) -> str:
    return f"({point.x:.1f}, {point.y:.1f})"


def parts_worth_planning(floor: Floor) -> list[Polygon]:
    """The parts of the free floor that have room for more than a corridor, largest first."""
    parts = sorted(shapely.get_parts(floor.free), key=lambda part: -part.area)
    return [part for part in parts if part.area >= LEAST_PART_M2 and not part.buffer(-PASSAGE_M).is_empty] or parts[:1]


def door_sites(floor: Floor, part: Polygon, *, in_the_open: bool = False) -> NDArray[Any]:
    """Points on the part's edge from which a corridor can leave squarely and reach the bulk of the part.

    Those in the open have more clear floor in front, and no narrow passage between them and that bulk.
    """
    clear = part.difference(shapely.union_all(floor.columns))
    reach = max(shapely.get_parts(clear.buffer(-PASSAGE_M / 2)), key=lambda piece: piece.area)
    # A pocket behind a neck that a corridor only just passes is no place for any door.
    roomy = sorted(shapely.get_parts(part.buffer(-ROOMY_M / 2)), key=lambda piece: -piece.area)
    if roomy := [piece for piece in roomy[: 1 if in_the_open else None] if piece.area > LEAST_PART_M2]:
        reach = reach.intersection(shapely.union_all(roomy).buffer(ROOMY_M))
    landing_m = OPEN_LANDING_M if in_the_open else LANDING_M
    spots, inwards = [], []
    for ring in shapely.get_rings(shapely.orient_polygons(part)):
        corners = shapely.get_coordinates(ring)
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(corners, axis=0).T))])
        steps = np.arange(0, ring.length, STEP_M)
        before, here, after = (  # shapely would walk the ring afresh for each point
            np.column_stack([np.interp((steps + shift) % ring.length, along, axis) for axis in corners.T])
            for shift in (-PASSAGE_M / 2, 0, PASSAGE_M / 2)
        )
        chord = after - before
        straight = np.hypot(*chord.T) > 0.99 * PASSAGE_M
        spots.append(here[straight])
        inwards.append(chord[straight, ::-1] * [-1, 1] / PASSAGE_M)
    spot, inward = np.concatenate(spots), np.concatenate(inwards)
    paths = shapely.linestrings(np.stack([spot + 0.1 * inward, spot + landing_m * inward], axis=1))
    shapely.prepare([clear, reach])
    fits = shapely.contains(clear, shapely.buffer(paths, PASSAGE_M / 2 - 0.02, cap_style="flat"))
    return shapely.points(spot[fits & shapely.intersects(reach, paths)])


def best_sites(floor: Floor, part: Polygon) -> NDArray[Any]:
    sites = door_sites(floor, part, in_the_open=True)
    return sites if len(sites) else door_sites(floor, part)


def likely_entrance(floor: Floor, part: Polygon, sites: NDArray[Any]) -> Point:
    """The site nearest the middle of the part: on a core if there is one, else in a solid wall, else in the glass."""
    if not len(sites):
        raise InputError("it has no entrance, and no place on its edge has room for one. Give one with --entrance X,Y.")
    largest = max((core.area for core in floor.cores if core.distance(part) < ON_EDGE_M), default=0)
    main_cores = [core for core in floor.cores if core.area > largest / 2]
    cost = (
        shapely.distance(sites, part.centroid)
        + 30 * ~shapely.dwithin(sites, shapely.union_all(main_cores), ON_EDGE_M)
        + 15 * shapely.dwithin(sites, floor.glass, PASSAGE_M / 2)
        + 50 * shapely.dwithin(sites, shapely.union_all(floor.doors), 2 * PASSAGE_M)
    )
    return sites[np.argmin(cost)]


def with_doors_on_edge(floor: Floor) -> Floor:
    """Move doors that were placed by eye to the edge of the free floor, and say so."""
    notes, edge = [], floor.free.boundary

    def on_edge(door: Point, kind: str) -> Point:
        if (gap := door.distance(edge)) <= ON_EDGE_M:
            return door
        if gap > MOST_MOVE_M:
            raise InputError(f"the {kind} at {spoken(door)} is {gap:.1f} m from the edge of the free floor, not on it")
        sites = np.concatenate([door_sites(floor, part) for part in parts_worth_planning(floor)])
        sites = sites[shapely.dwithin(sites, door, MOST_MOVE_M)]
        moved = min(sites, key=door.distance, default=Point(shapely.shortest_line(edge, door).coords[0]))
        notes.append(f"The {kind} at {spoken(door)} was moved to the edge of the free floor, at {spoken(moved)}.")
        return moved

    return replace(
        floor,
        entrances=tuple(on_edge(door, "entrance") for door in floor.entrances),
        exits=tuple(on_edge(door, "exit") for door in floor.exits),
        core_doors=tuple(on_edge(door, "core door") for door in floor.core_doors),
    ).assuming(*notes)


def with_entrances(floor: Floor) -> Floor:
    """Give each part an entrance if the floor names none. One that names some is taken at its word."""
    parts = parts_worth_planning(floor)
    if not floor.entrances:
        guessed = tuple(likely_entrance(floor, part, best_sites(floor, part)) for part in parts)
        notes = [
            f"No entrance is marked. One is assumed at {spoken(door)}; move it with --entrance." for door in guessed
        ]
        return replace(floor, entrances=guessed).assuming(*notes)
    closed = [part for part in parts if not shapely.dwithin(np.array(floor.entrances), part, ON_EDGE_M).any()]
    return floor.assuming(
        *(
            f"The {part.area:,.0f} m² at {spoken(part.representative_point())} has no entrance, and is not planned."
            for part in closed
        )
    )
