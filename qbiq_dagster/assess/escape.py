"""Escape: what is measured on a layout, and how a rule set judges it."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Literal

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.corridors import Network
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.site import DOOR_REACH_M
from qbiq_dagster.assess.walks import CELL_M, route
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.escape import (
    GROSS_M2_PER_PERSON,
    MEETING_M2_PER_PERSON,
    Escape,
    EscapeCheck,
    RuleSet,
    Suite,
    Verdict,
)
from qbiq_dagster.model.standards import MEETING_TYPES

Fault = Literal["layout", "building"]


def measure_escape(scene: Scene, network: Network) -> Escape:
    site, ways = scene.site, scene.walkways
    starts = scene.occupied if len(scene.occupied.node) else scene.exits
    to_exit, onward = scene.to_exit
    walks = starts.walks(to_exit)
    worst = int(walks.argmax())
    steps = ways.points(route(onward, starts.node[worst]))
    way_out = site.ways_out[norm(site.ways_out - steps[-1]).argmin()]
    bare = site.bare.snap(starts.points)
    parts = [part for part, _ in site.suites]
    suites = tuple(_suite(scene, network, part) for part in parts)
    return Escape(
        longest_walk_m=float(walks[worst]),
        worst_route=LineString([starts.points[worst], *steps, way_out]).simplify(CELL_M / 2),
        common_path_m=_longest(np.minimum(walks, starts.walks(ways.before_choice(to_exit, scene.exits)))),
        dead_end_m=max(network.dead_end_m(part) if suite.exits > 1 else 0.0 for part, suite in zip(parts, suites)),
        suites=suites,
        bare_longest_walk_m=_longest(bare.walks(site.bare_to_exit_m)),
        bare_common_path_m=_longest(bare.walks(site.bare_before_choice_m)),
    )


def _longest(walks: Array) -> float:
    return float(walks[np.isfinite(walks)].max(initial=0))


def _span(points: Array) -> float:
    return float(norm(points[:, None] - points).max(initial=0))


def _people(other_m2: float, seats: int, meeting_m2: Array, meeting_seats: Array) -> int:
    """Each meeting room, and the rest of the floor, at its own density, or by its seats where they are more."""
    in_meetings = np.maximum(meeting_m2 / MEETING_M2_PER_PERSON, meeting_seats).sum()
    return ceil(max(other_m2 / GROSS_M2_PER_PERSON, seats) + in_meetings)


def _suite(scene: Scene, network: Network, part: BaseGeometry) -> Suite:
    meetings = scene.spaces_of(*MEETING_TYPES) & shapely.intersects(part, shapely.centroid(scene.spaces))
    meeting_m2 = shapely.area(scene.spaces[meetings])
    least_m2, least_seats = np.reshape([(each.least_m2, each.seats) for each in scene.standards], (-1, 2))[meetings].T
    here = shapely.contains_xy(part, scene.pieces.centre)
    seats, desks = int(np.sum(scene.is_seat & here)), int(np.sum(scene.is_open_desk & here))
    unasked_desks = max(0, desks - (scene.brief.desks or 0))
    exits = scene.site.ways_out[shapely.dwithin(part, shapely.points(scene.site.ways_out), 2 * DOOR_REACH_M)]
    return Suite(
        people=_people(part.area - meeting_m2.sum(), seats, meeting_m2, scene.count_by_space(scene.is_chair)[meetings]),
        least_people=_people(part.area - least_m2.sum(), seats - unasked_desks, least_m2, least_seats),
        exits=len(np.unique(exits.round(), axis=0)),  # an entrance is often marked as an exit as well
        exits_apart_m=_span(exits),
        diagonal_m=_span(shapely.get_coordinates(part.convex_hull.simplify(0.02))),
        corridor_m=network.least_width_m(part),
    )


def judge(escape: Escape, rules: RuleSet) -> Verdict:
    """On a floor in parts, each check shows the part that fares worst."""
    worst: dict[str, EscapeCheck] = {}
    for check in (*_walk_checks(escape, rules), *(c for suite in escape.suites for c in _suite_checks(suite, rules))):
        worst[check.rule] = min(worst.get(check.rule, check), check, key=_margin)
    checks = tuple(check if _margin(check) < 0 else replace(check, fault=None) for check in worst.values())
    return Verdict(rules, sum(suite.people for suite in escape.suites), checks)


def _margin(check: EscapeCheck) -> float:
    return (check.limit - check.value) * (1 if check.bound == "most" else -1)


def _exits_needed(people: int, rules: RuleSet) -> int:
    return 1 + sum(people >= threshold for threshold in rules.more_exits_from)


def _blame(building: bool) -> Fault:
    return "building" if building else "layout"


def _walk_checks(escape: Escape, rules: RuleSet) -> Iterator[EscapeCheck]:
    """Each check here and below names whose fault it would be; `judge` clears that where it passes."""
    limit = rules.longest_walk_m
    fault = _blame(escape.bare_longest_walk_m > limit)
    yield EscapeCheck("longest_walk", "Longest walk to an exit", escape.longest_walk_m, limit, "m", "most", fault)
    limit = rules.common_path_m
    fault = _blame(escape.bare_common_path_m > limit)
    yield EscapeCheck("common_path", "Walk before a choice of ways", escape.common_path_m, limit, "m", "most", fault)
    if rules.dead_end_m is not None and any(_exits_needed(suite.people, rules) > 1 for suite in escape.suites):
        yield EscapeCheck("dead_end", "Longest dead end", escape.dead_end_m, rules.dead_end_m, "m", "most", "layout")


def _suite_checks(suite: Suite, rules: RuleSet) -> Iterator[EscapeCheck]:
    needed, needed_anyway = _exits_needed(suite.people, rules), _exits_needed(suite.least_people, rules)
    least_m = rules.corridor_m if needed > 1 else rules.small_corridor_m
    if least_m is not None and suite.corridor_m is not None:
        limit = max(least_m, rules.corridor_m_per_person * suite.people / suite.exits)
        yield EscapeCheck("corridor", "Corridor width", suite.corridor_m, limit, "m", "least", "layout")
    yield EscapeCheck("exits", "Exits", suite.exits, needed, "count", "least", _blame(suite.exits < needed_anyway))
    if rules.exits_apart is not None and needed > 1 and suite.exits > 1:
        limit = rules.exits_apart * suite.diagonal_m
        yield EscapeCheck("exits_apart", "Distance between exits", suite.exits_apart_m, limit, "m", "least", "building")
