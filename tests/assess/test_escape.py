"""Small cases worked out on paper. Walks come from a grid, so they hold to a few per cent; choices to a metre."""

from dataclasses import replace
from math import hypot

import pytest
import shapely
from pytest import approx
from shapely import MultiPolygon, Point, box

from qbiq_dagster.assess import evaluate
from qbiq_dagster.assess.escape import judge
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.escape import APPROVED_DOCUMENT_B, IBC_SPRINKLERED, IBC_UNSPRINKLERED, Suite
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Piece
from tests.support.office import BRIEF, FLOOR, LAYOUT, chair, turned


def escape(floor, corridors, *pieces, degrees=0):
    floor, layout = turned(floor, Layout(tuple(corridors), (), pieces), degrees)
    return evaluate(floor, Brief(0), layout, 0).escape


def faults_under(rules, measured):
    return {check.rule: check.fault for check in judge(measured, rules).checks if not check.passed}


@pytest.mark.parametrize("degrees", [0, 13, 45])
def test_a_walk_over_open_floor_is_a_straight_line(degrees):
    found = escape(Floor(box(0, 0, 50, 40), entrances=(Point(0, 2),)), [], chair(40, 32), degrees=degrees)
    assert 50 <= found.longest_walk_m <= 50 * 1.03
    assert found.worst_route.length == approx(found.longest_walk_m, rel=0.02)
    assert found.common_path_m == approx(found.longest_walk_m)  # one exit never gives a choice


def test_a_walk_goes_round_a_wall_however_thin():
    wall = box(10, 0, 10.02, 16)
    found = escape(Floor(box(0, 0, 20, 20), walls=(wall,), entrances=(Point(0, 1),)), [], chair(18, 1))
    round_the_tip = 0.3 * 2.07  # 0.3 m clear, through 2.07 radians
    assert found.longest_walk_m == approx(hypot(10, 15) + round_the_tip + hypot(8, 15), rel=0.03)
    assert not found.worst_route.intersects(wall)
    assert (found.worst_route.coords[0], found.worst_route.coords[-1]) == ((18, 1), (0, 1))


# A hall 40 m long with a way out at each end, and a wing 3 m wide that runs 25 m north from its middle.
HALL = box(0, 0, 40, 2)
TEE = Floor(HALL | box(19, 2, 22, 27), entrances=(Point(0, 1),), exits=(Point(40, 1),))


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_wing_is_a_dead_end_with_no_choice_until_the_hall(degrees):
    found = escape(TEE, [HALL, box(19, 2, 20.5, 27)], chair(21.2, 26), degrees=degrees)
    assert found.longest_walk_m == approx(24 + 18.4, rel=0.04)
    assert found.common_path_m == approx(24, abs=1.5)
    assert found.dead_end_m == approx(25, abs=1.5)
    assert faults_under(IBC_SPRINKLERED, found) == {}  # 12 people need one exit, so the dead end does not count
    crowded = replace(found, suites=(replace(found.suites[0], people=50),))
    assert faults_under(IBC_SPRINKLERED, crowded) == {"dead_end": "layout"}
    assert faults_under(APPROVED_DOCUMENT_B, found) == {"common_path": "building"}


def test_a_loop_gives_a_choice_although_both_exits_are_nearer_one_way():
    ring = box(0, 0, 40, 30) - box(3, 3, 37, 27)
    floor = Floor(ring, entrances=(Point(0, 5),), exits=(Point(5, 0),))
    found = escape(floor, [box(0, 0, 40, 30) - box(1.5, 1.5, 38.5, 28.5)], chair(37.7, 10))
    assert found.common_path_m < 1.5
    assert found.dead_end_m < 1.5


def test_a_loop_on_a_stalk_gives_no_choice():
    plan = shapely.union_all([HALL, box(19, 2, 21, 12), box(10, 12, 30, 24) - box(12, 14, 28, 22)])
    floor = Floor(plan | box(19, 24, 21, 25), entrances=(Point(0, 1),), exits=(Point(40, 1),))
    found = escape(floor, [plan], chair(20, 24.5))
    assert found.common_path_m == approx(hypot(8.3, 2.2) + 8.6 + hypot(7.6, 2) + 9.7, abs=2)


def test_furniture_that_lengthens_a_walk_is_the_layouts_fault():
    floor = Floor(box(0, 0, 30, 10), entrances=(Point(0, 1),))
    barrier = Piece("cabinet", 14, 5, 28, 0.5)
    assert faults_under(APPROVED_DOCUMENT_B, escape(floor, [], chair(1, 8))) == {}
    found = escape(floor, [], barrier, chair(1, 8))
    assert faults_under(APPROVED_DOCUMENT_B, found) == {"longest_walk": "layout", "common_path": "layout"}


def test_corridor_width_is_the_narrowest_neck_between_exits():
    assert evaluate(FLOOR, BRIEF, LAYOUT, 0).escape.suites[0].corridor_m == approx(1.45, abs=0.01)
    pinched = replace(FLOOR, columns=(box(16, 4.3, 16.5, 4.8),))
    assert evaluate(pinched, BRIEF, LAYOUT, 0).escape.suites[0].corridor_m == approx(1.2, abs=0.01)


def test_occupant_load_counts_meeting_rooms_apart():
    (suite,) = evaluate(FLOOR, BRIEF, LAYOUT, 0).escape.suites
    assert suite.people == 26  # 182 / 13.9 + 18 / 1.4 = 25.95
    assert (suite.exits, suite.exits_apart_m, suite.diagonal_m) == (2, 20, approx(hypot(20, 10)))


def test_each_part_of_a_floor_needs_its_own_exits():
    floor = Floor(MultiPolygon([box(0, 0, 10, 10), box(12, 0, 42, 30)]), entrances=(Point(0, 5), Point(12, 5)))
    found = escape(floor, [box(0, 4, 10, 6), box(12, 4, 42, 6)], chair(5, 8), chair(20, 8))
    assert [suite.people for suite in found.suites] == [8, 65]
    assert faults_under(IBC_SPRINKLERED, found) == {"exits": "building"}


@pytest.mark.parametrize(
    ("changes", "rules", "expected"),
    [
        ({"people": 49, "exits": 1}, IBC_SPRINKLERED, {}),
        ({"people": 50, "exits": 1}, IBC_SPRINKLERED, {"exits": "layout"}),
        ({"people": 50, "least_people": 50, "exits": 1}, IBC_SPRINKLERED, {"exits": "building"}),
        ({"people": 60, "exits": 1}, APPROVED_DOCUMENT_B, {}),
        ({"people": 61, "exits": 1}, APPROVED_DOCUMENT_B, {"exits": "layout"}),
        ({"people": 500}, IBC_SPRINKLERED, {}),
        ({"people": 501}, IBC_SPRINKLERED, {"exits": "layout"}),
        ({"people": 1000, "exits": 3}, IBC_SPRINKLERED, {"corridor": "layout"}),  # 333 x 5.1 mm is over 1.5 m
        ({"exits_apart_m": 25}, IBC_SPRINKLERED, {}),
        ({"exits_apart_m": 25}, IBC_UNSPRINKLERED, {"exits_apart": "building"}),
        ({"exits_apart_m": 19}, IBC_SPRINKLERED, {"exits_apart": "building"}),
        ({"exits_apart_m": 19}, APPROVED_DOCUMENT_B, {}),
    ],
)
def test_rules_on_exits(changes, rules, expected):
    suite = Suite(people=100, least_people=40, exits=2, exits_apart_m=40, diagonal_m=60, corridor_m=1.5)
    measured = replace(evaluate(FLOOR, BRIEF, LAYOUT, 0).escape, suites=(replace(suite, **changes),))
    assert faults_under(rules, measured) == expected
