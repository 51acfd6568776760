"""The entrance, the exits and the WC doors of a drawing, each at a place that a corridor can start from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.cues import MAIN_DOOR_RANK, REACH_M, Cue
from qbiq_dagster.readers.doors import (
    ON_EDGE_M,
    PASSAGE_M,
    door_sites,
    finding_at,
    likely_entrance,
    parts_worth_planning,
    with_assumed_entrance,
    with_door,
)

APART_M = 5.0  # nearer doors than this are served by the same stretch of corridor
CRAMPED_M = 2.0  # how much farther off a site with open floor in front of it, or in the main part, may be
MOST_SHELL_DOORS = 10
CLEAR_OF_NEIGHBOUR_M = 0.24
SHARED_WALL_M = 0.7
OPEN_STAIR_APART_M = 20.0  # an open stair is an exit only where there is no other
FAR_FROM_EXIT_M = 30.0
LEAST_STAIR_CORE_M2 = 15.0
AT_DOOR_M = 0.7
AT_LIFT_M = 1.0


class SitedCue(NamedTuple):
    cue: Cue
    site: Point

    @property
    def assumed(self) -> bool:
        """Whether the drawing shows no door, or does not show that it is reached from here."""
        return not self.cue.is_drawn or self.site.distance(self.cue.target) > REACH_M


def with_ways_out(
    floor: Floor, cues: list[Cue], doors: NDArray[Any], voids: BaseGeometry, stair_cores: Sequence[Polygon]
) -> Floor:
    """Add the doors that the cues call for, in each part of the floor, where the user gave none.

    If no stair is drawn, exits are assumed in `stair_cores`.
    """
    if floor.level:  # away from the ground, a door in the facade may lead only to a balcony
        cues = [cue._replace(is_drawn=False) if cue.what == "outside door" else cue for cue in cues]
    dead_ends = shapely.union_all([voids, *(cue.room for cue in cues if not cue.is_way_out)])
    parts = parts_worth_planning(floor)
    sites = [door_sites(floor, part) for part in parts]
    open_sites = [door_sites(floor, part, in_the_open=True) for part in parts]
    placed: list[list[SitedCue]] = [[] for _ in parts]
    exits_given, floor = bool(floor.exits), _with_lifts_marked(floor, cues)
    for cue in cues:
        # A way out may face a wall or a column if it must. Other doors are better left out than guessed badly.
        choices = [(index, own, CRAMPED_M * (index > 0)) for index, own in enumerate(open_sites)]
        choices += [(index, own, CRAMPED_M * (1 + (index > 0))) for index, own in enumerate(sites) if cue.is_way_out]
        near = [
            (cue.is_way_out and SitedCue(cue, site).assumed, site.distance(cue.target) + extra, index, site)
            for index, own, extra in choices
            if (site := _nearest(_leading_to(cue, own, floor, dead_ends), cue))
        ]
        if cue.is_way_out and cue.is_drawn and all(is_guess for is_guess, *_ in near):
            # A drawn way out is never lost for want of room in front of it.
            near += [
                (
                    False,
                    cue.target.distance(part),
                    index,
                    Point(shapely.shortest_line(part.boundary, cue.target).coords[0]),
                )
                for index, part in enumerate(parts)
                if cue.target.distance(part.boundary) < AT_DOOR_M
            ]
        if near:
            *_, index, site = min(near, key=lambda each: each[:3])
            placed[index].append(SitedCue(cue, site))
        elif cue.is_way_out and not exits_given:
            sentence = f"The {cue.what} at {{}} is not reached from the floor that is planned, and is no exit."
            floor = floor.noting(finding_at(cue.target.centroid, "way_out_unreached", sentence, "exits", "unused"))
    for part, any_sites, best_sites, own in zip(parts, sites, open_sites, placed):
        own_sites = best_sites if len(best_sites) else any_sites
        if not len(own_sites):
            continue
        # No door is guessed into a WC, a lift shaft or a void.
        barred = shapely.dwithin(dead_ends, own_sites, 1.0)
        guesses = own_sites[~barred]
        if not shapely.dwithin(part, floor.entrances, ON_EDGE_M).any():
            floor = _with_entrance(floor, part, own, own_sites if barred.all() else guesses, doors)
        if not exits_given:
            floor = _with_exits(floor, part, own)
            if not any("stair" in cue.what for cue in cues):
                floor = _with_exits_in_cores(floor, part, guesses, doors, stair_cores)
        for door in own:
            if not door.cue.is_way_out and _is_apart(door.site, floor.doors):
                floor = with_door(floor, "core_doors", door.site, assumed=door.assumed)
        if len(doors) <= MOST_SHELL_DOORS:
            floor = _with_other_doors(floor, own_sites, doors)
    return floor


def with_ground_level(floor: Floor, cues: list[Cue]) -> Floor:
    """A floor whose front door is in its facade is on the ground. Stairs and lifts say nothing of how high one is."""
    for cue in cues:
        is_front = cue.what in ("outside door", "marked entrance") and (cue.as_entrance or 0) <= MAIN_DOOR_RANK
        if floor.level is None and is_front and cue.target.distance(floor.outline.boundary) < AT_DOOR_M:
            sentence = "This is taken to be the ground floor, for it has a front door near {}."
            return replace(floor, level=0).noting(finding_at(cue.target.centroid, "level_assumed", sentence, "level"))
    return floor


def _leading_to(cue: Cue, sites: NDArray[Any], floor: Floor, dead_ends: BaseGeometry) -> NDArray[Any]:
    """The sites from which the cue is not reached through a neighbour's floor, nor a way out through a WC or a lift."""
    sites = sites[shapely.dwithin(cue.target, sites, cue.reach_m)]
    in_the_way = shapely.union_all([*floor.neighbours, *[dead_ends.difference(cue.room)] * cue.is_way_out])
    crossed = shapely.length(shapely.intersection(shapely.shortest_line(sites, cue.target), in_the_way))
    return sites[crossed <= ON_EDGE_M]


def _with_lifts_marked(floor: Floor, cues: list[Cue]) -> Floor:
    """An entrance that the user puts at the lifts is no way out either."""
    lifts = [cue.room for cue in cues if cue.what == "lift"]
    ways_out = [cue.target for cue in cues if cue.is_way_out]
    for door in floor.entrances:
        if shapely.dwithin(door, lifts, AT_LIFT_M).any() and not shapely.dwithin(door, ways_out, PASSAGE_M).any():
            finding = finding_at(
                door, "entrance_at_lift", "The entrance at {} is at a lift, so is no way out.", "exits"
            )
            floor = replace(floor, lift_doors=(*floor.lift_doors, door)).noting(finding)
    return floor


def _nearest(sites: NDArray[Any], cue: Cue) -> Point | None:
    # Of the sites along one face, the one opposite the middle.
    cost = shapely.distance(cue.target, sites)
    near = cost <= cue.reach_m
    return (
        sites[near][np.argmin((cost + 0.2 * shapely.distance(cue.target.centroid, sites))[near])]
        if near.any()
        else None
    )


def _with_other_doors(floor: Floor, sites: NDArray[Any], doors: NDArray[Any]) -> Floor:
    """Each of a shell's few doors into a core leads to something that is needed."""
    on_cores = sites[shapely.dwithin(shapely.union_all(floor.cores), sites, 0.1)]
    for door in doors:
        site = _nearest(on_cores, Cue("door", door.centroid, AT_DOOR_M, None))
        if site and _is_apart(site, floor.doors):
            floor = with_door(floor, "core_doors", site, assumed=False)
    return floor


def _at_doors(sites: NDArray[Any], doors: NDArray[Any]) -> NDArray[Any]:
    """The sites that are at a drawn door; all of them if none is."""
    at_door = shapely.dwithin(shapely.union_all(shapely.centroid(doors)), sites, AT_DOOR_M)
    return sites[at_door] if at_door.any() else sites


def _is_apart(site: Point, doors: Sequence[Point]) -> bool:
    return not shapely.dwithin(site, doors, APART_M).any()


def _with_entrance(
    floor: Floor, part: Polygon, placed: list[SitedCue], sites: NDArray[Any], doors: NDArray[Any]
) -> Floor:
    if ranked := [door for door in placed if door.cue.as_entrance is not None]:
        door = min(ranked, key=lambda each: (each.cue.as_entrance or 0) + each.site.distance(part.centroid) / 1000)
        return _with_entrance_at(floor, door, placed)
    # A part with no way out of its own is entered from the next: by a door if one is drawn.
    shared = sites[shapely.dwithin(floor.free.difference(part), sites, SHARED_WALL_M)]
    through = min(_at_doors(shared, doors), key=part.centroid.distance, default=None)
    if through is None or not floor.entrances:
        return with_assumed_entrance(floor, likely_entrance(floor, part, _at_doors(sites, doors)))
    # A little way in, or across a thin wall it would be as near the other part's edge as a door may be.
    site = Point(shapely.shortest_line(part.buffer(-CLEAR_OF_NEIGHBOUR_M), through).coords[0])
    sentence = "The part at {} is assumed to be entered, and left, through the part beside it."
    finding = finding_at(site, "entered_from_neighbour", sentence, "entrances")
    return with_door(floor, "entrances", site, assumed=True).noting(finding)


def _with_entrance_at(floor: Floor, door: SitedCue, placed: list[SitedCue]) -> Floor:
    what, code = door.cue.what, "entrance_chosen"
    if not door.cue.is_way_out:
        # Where the lifts share their lobby with a way out, its door serves for both.
        reach_m = APART_M if door.assumed else PASSAGE_M
        if shared := [each for each in placed if each.cue.is_way_out and each.site.distance(door.site) < reach_m]:
            door = min(shared, key=lambda each: each.assumed)
            what = f"{door.cue.what} beside the lifts"
    sentence = f"The entrance is taken to be at the {what} at {{}}."
    if door.assumed:
        code, sentence = "entrance_assumed", f"{sentence} No door to it is drawn there, so one is assumed."
    if not door.cue.is_way_out:
        code, sentence = "entrance_at_lift", f"{sentence} A lift is no way out."
    floor = with_door(floor, "entrances", door.site, assumed=door.assumed, at_lift=not door.cue.is_way_out)
    return floor.noting(finding_at(door.site, code, sentence, "entrances"))


def _ways_out(floor: Floor, part: Polygon) -> list[Point]:
    return [door for door in floor.ways_out if door.distance(part) < ON_EDGE_M]


def _is_needed(site: Point, ways_out: list[Point], apart_m: float) -> bool:
    return len(ways_out) < 2 or not shapely.dwithin(site, ways_out, apart_m).any()


def _with_exits(floor: Floor, part: Polygon, placed: list[SitedCue]) -> Floor:
    for door in sorted(placed, key=lambda each: (each.assumed, "open" in each.cue.what, "stair" not in each.cue.what)):
        cue, site = door
        ways_out = _ways_out(floor, part)
        # A guess does not stand in for a door that is drawn.
        rivals = [each for each in ways_out if door.assumed or each not in floor.assumed or each == site]
        if (
            cue.is_way_out
            and _is_apart(site, rivals)
            and (cue.what != "open stair" or _is_needed(site, ways_out, OPEN_STAIR_APART_M))
        ):
            floor = with_door(floor, "exits", site, assumed=door.assumed)
            if door.assumed:
                sentence = f"The drawing does not show a way out by the {cue.what}. An exit to it is assumed at {{}}."
                floor = floor.noting(finding_at(site, "exit_assumed", sentence, "exits"))
    return floor


def _with_exits_in_cores(
    floor: Floor, part: Polygon, sites: NDArray[Any], doors: NDArray[Any], cores: Sequence[Polygon]
) -> Floor:
    """A floor whose stairs are not drawn still has them, and they are in its larger cores."""
    large = shapely.union_all([core for core in cores if core.area >= LEAST_STAIR_CORE_M2])
    on_cores = sites[shapely.dwithin(large, sites, ON_EDGE_M)]
    for choices in (_at_doors(on_cores, doors), on_cores):
        while len(choices):
            gaps = shapely.distance(shapely.union_all(_ways_out(floor, part) or floor.entrances), choices)
            site = choices[np.argmax(gaps)]
            if gaps.max() < 2 * APART_M or not _is_needed(site, _ways_out(floor, part), FAR_FROM_EXIT_M):
                break
            sentence = "No stair is drawn. An exit is assumed in the core at {}."
            floor = with_door(floor, "exits", site, assumed=True)
            floor = floor.noting(finding_at(site, "exit_assumed", sentence, "exits"))
    return floor
