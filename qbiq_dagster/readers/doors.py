"""Where a floor can have a door, and where its entrance is likely to be."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon

from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding, Kind
from qbiq_dagster.model.floor import Floor

ON_EDGE_M = 0.3  # a door this near the edge of the free floor is on it
MOST_MOVE_M = 3.0
PASSAGE_M = 1.5  # a corridor, with a little to spare
ROOMY_M = 2.2
LANDING_M = 1.8  # clear in front of a door
OPEN_LANDING_M = 4.0  # in front of one that leaves a plan its freedom
LEAST_PART_M2 = 25.0
STEP_M = 0.25
_DOOR_FIELDS = ("entrances", "exits", "core_doors", "assumed", "lift_doors")


def spoken(point: Point) -> str:
    return f"({point.x:.1f}, {point.y:.1f})"


def finding_at(point: Point, code: str, sentence: str, setting: str | None, kind: Kind = "assumption") -> Finding:
    """A finding about a place, which is spoken where the sentence has {}."""
    place = round(point.x, 3), round(point.y, 3)
    return Finding(kind, code, sentence.format(spoken(point)), place=place, setting=setting)


def with_door(floor: Floor, field: str, door: Point, *, assumed: bool, at_lift: bool = False) -> Floor:
    """The floor with one more of its entrances, exits or core doors."""
    return replace(
        floor,
        assumed=floor.assumed + (door,) * assumed,
        lift_doors=floor.lift_doors + (door,) * at_lift,
        **{field: (*getattr(floor, field), door)},  # type: ignore[arg-type]
    )


def without_doors(floor: Floor, doors: Collection[Point]) -> Floor:
    """The floor without these doors, or what was found about them."""
    fields: dict[str, Any] = {
        field: tuple(each for each in getattr(floor, field) if each not in doors) for field in _DOOR_FIELDS
    }
    findings = [
        each
        for each in floor.findings
        if not (each.place and shapely.dwithin(Point(each.place), list(doors), 0.01).any())
    ]
    return replace(floor, findings=tuple(findings), **fields)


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
        raise question("no_entrance", "it has no entrance, and no place on its edge has room for one.", "entrances")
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
    moves, findings, edge = {}, [], floor.free.boundary
    for kind, setting, doors in (
        ("entrance", "entrances", floor.entrances),
        ("exit", "exits", floor.exits),
        ("core door", "core_doors", floor.core_doors),
    ):
        for door in doors:
            if (gap := door.distance(edge)) <= ON_EDGE_M:
                continue
            if gap > MOST_MOVE_M:
                sentence = f"the {kind} at {{}} is {gap:.1f} m from the edge of the free floor, not on it."
                raise InputError(finding_at(door, "door_off_edge", sentence, setting, "question"))
            sites = np.concatenate([door_sites(floor, part) for part in parts_worth_planning(floor)])
            sites = sites[shapely.dwithin(sites, door, MOST_MOVE_M)]
            moves[door] = min(sites, key=door.distance, default=Point(shapely.shortest_line(edge, door).coords[0]))
            sentence = f"The {kind} at {spoken(door)} was moved to the edge of the free floor, at {{}}."
            findings.append(finding_at(moves[door], "door_moved", sentence, setting))
    fields: dict[str, Any] = {
        field: tuple(moves.get(each, each) for each in getattr(floor, field)) for field in _DOOR_FIELDS
    }
    return replace(floor, **fields).noting(*findings)


def with_assumed_entrance(floor: Floor, door: Point) -> Floor:
    finding = finding_at(door, "entrance_assumed", "No entrance is marked. One is assumed at {}.", "entrances")
    return with_door(floor, "entrances", door, assumed=True).noting(finding)


def with_entrances(floor: Floor) -> Floor:
    """Give each part an entrance if the floor names none. One that names some is taken at its word."""
    named = floor.entrances
    for part in parts_worth_planning(floor):
        if not named:
            floor = with_assumed_entrance(floor, likely_entrance(floor, part, best_sites(floor, part)))
        elif not shapely.dwithin(named, part, ON_EDGE_M).any():
            sentence = f"The {part.area:,.0f} m² at {{}} has no entrance, and is not planned."
            floor = floor.noting(
                finding_at(part.representative_point(), "part_closed", sentence, "entrances", "unused")
            )
    return floor
