"""The doors that the engine gives its rooms, and its corridors where a floor's doors are no way out."""

from dataclasses import replace
from math import copysign, hypot

import numpy as np
import pytest
import shapely
from shapely import Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.rooms import furnish_room
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import BOOTH, MEETING_TYPES, OPEN_OFFICE, SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import footprints
from qbiq_dagster.writers.drawing.plan import draw_plan
from qbiq_dagster.writers.units import Units
from tests.support.solve import Brisk, solve

SLAB = Floor(box(0, 0, 40, 18), entrances=(Point(0, 9),), exits=(Point(40, 9),))


def furnished(request, width, depth, frontage=20):
    site = site_of(Floor(box(-5, -5, 20, 20), entrances=(Point(-5, 0),)))
    required = Requirement(request.type, 1, request.standard, 0)
    return furnish_room(site, required, Frame(0, 0, 0), box(0, 0, width, depth), (0, frontage))


@pytest.mark.parametrize(("width", "depth"), [(1.2, 1.5), (1.5, 1.2), (1.3, 1.3), (1.5, 1.5), (1.2, 2.4)])
def test_a_booths_door_opens_inward_and_misses_its_furniture(width, depth):
    (door,), pieces = furnished(SpaceRequest("phone_booth", 1), width, depth)
    assert door.swing == "in"
    assert shapely.distance(Point(door.opening.coords[0]), footprints(pieces)).min() > 0.9
    assert shapely.contains(box(0.05, 0.05, width - 0.05, depth - 0.05), footprints(pieces)).all()


@pytest.mark.parametrize("room", ["training", "boardroom"])
@pytest.mark.parametrize(("width", "depth"), [(10, 8), (8, 10), (13, 6)])
def test_a_large_room_gets_two_outward_doors_a_third_of_its_diagonal_apart(room, width, depth):
    (one, other), _ = furnished(SpaceRequest(room, 1, area_m2=80), width, depth)
    assert one.swing == other.swing == "out"
    assert one.opening.distance(other.opening) >= hypot(width, depth) / 3


def test_a_door_opens_on_the_floor_wherever_that_lies():
    floor = Floor(box(100, 0, 110, 4) | box(101.5, -2, 110, 0), entrances=(Point(110, -1),))
    required = Requirement("office", 1, SpaceRequest("office", 1).standard, 0)
    (door,), _ = furnish_room(site_of(floor), required, Frame(100, 0, 0), box(0, 0, 3, 4), (0, 20))
    assert door.opening.bounds[0] > 101.5


def test_a_large_room_is_not_built_where_its_doors_would_be_close_together():
    assert furnished(SpaceRequest("training", 1, area_m2=80), 10, 8, frontage=4) is None


def test_a_large_room_and_booths_pass_escape_in_a_plan():
    brief = Brief(40, (SpaceRequest("training", 1, area_m2=80), SpaceRequest("phone_booth", 4)))
    entry = solve(Brisk(SLAB, brief, 1)).entries[0]
    checks = {check.rule: check for check in entry.escape.checks}
    assert entry.brief_met and entry.escape.passed
    assert checks["room_doors"].value == 2 and checks["open_doors"].value >= 0.559


def test_a_floor_with_only_a_lift_is_planned_and_drawn_with_no_route():
    floor = replace(SLAB, exits=(), lift_doors=SLAB.entrances)
    entry = solve(Brisk(floor, Brief(30), 1)).entries[0]
    assert [(check.rule, check.fault) for check in entry.escape.checks if check.fault] == [("exits", "building")]
    assert not draw_plan(floor, entry.alternative, Units()).overlays["escape"]


def test_corridors_reach_a_lift_and_join_the_exits():
    lift = Point(20, 0)
    floor = replace(SLAB, entrances=(lift,), lift_doors=(lift,), exits=(Point(0, 9), Point(40, 9)))
    entry = solve(Brisk(floor, Brief(40), 1)).entries[0]
    assert shapely.dwithin(shapely.union_all(entry.alternative.layout.corridors), floor.doors, 0.3).all()
    assert entry.escape.passed and entry.alternative.escape.suites[0].exits == 2


def clear_floor(width, depth, pieces):
    return box(0.05, 0.05, width - 0.05, depth - 0.05).difference(shapely.union_all(footprints(pieces)))


def pull_side(door):
    """1.525 m deep, from the hinge to 0.455 m past the latch, less the thickness of the walls."""
    (hinge, _), (latch, _) = door.opening.coords
    ends = sorted((hinge, latch + copysign(0.455, latch - hinge)))
    return box(ends[0], 0, ends[1], 1.525).buffer(-0.06, join_style="mitre")


def sizes_of(request):
    """Every proportion, from the least area that the engine makes to a fifth over the usual."""
    standard = request.standard
    short, long = Requirement(request.type, 1, standard, 0).furnishable_m
    for area in (1.02 * standard.least_m2, standard.area_m2, 1.2 * standard.area_m2):
        least = max(standard.least_width_m, short + 0.1, (area / 2.5) ** 0.5)
        for width in np.linspace(least, area / least, 9):
            if max(width, area / width) >= long + 0.1:
                yield width, area / width


@pytest.mark.parametrize(
    "line",
    [
        *(SpaceRequest(name, 1) for name, its in SPACES.items() if its.enclosed and name not in (BOOTH, OPEN_OFFICE)),
        *(SpaceRequest("office", 1, seats=seats) for seats in (2, 3, 4)),
        *(SpaceRequest("meeting", 1, seats=seats) for seats in (5, 8, 10)),
    ],
    ids=lambda line: f"{line.type}-{line.seats}",
)
def test_a_wheelchair_clears_the_door_of_a_room_of_any_size_and_turns_in_a_shared_one(line):
    sizes = list(sizes_of(line))
    assert len(sizes) > 15
    for width, depth in sizes:
        (door,), pieces = furnished(line, width, depth)
        floor = clear_floor(width, depth, pieces)
        assert door.swing == "in" and floor.contains(pull_side(door)), (width, depth)
        assert line.type not in MEETING_TYPES or not floor.buffer(-1.524 / 2).is_empty, (width, depth)


def test_a_room_too_shallow_for_a_wheelchair_is_still_furnished():
    (door,), pieces = furnished(SpaceRequest("storage", 1), 3.0, 1.5)
    assert pieces and door.swing == "in"


@pytest.mark.parametrize("name", [name for name, its in SPACES.items() if its.enclosed and name != OPEN_OFFICE])
def test_furniture_clears_the_end_of_a_slanting_partition_behind_any_wall(name):
    """Its corner reaches 0.0707 m past the middle of the wall, and the checker forgives 0.008 m."""
    line = SpaceRequest(name, 1)
    for width, depth in list(sizes_of(line))[::3]:
        room = box(0, 0, width, depth).buffer(-0.063)
        assert shapely.contains(room, footprints(furnished(line, width, depth)[1])).all(), (width, depth)
