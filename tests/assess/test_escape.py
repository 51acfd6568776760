"""Small cases worked out on paper. Walks come from a grid, so they hold to a few per cent; choices to a metre."""

from dataclasses import replace
from math import hypot

import pytest
import shapely
from pytest import approx
from shapely import LineString, MultiPolygon, Point, box

from qbiq_dagster.assess import evaluate, faults
from qbiq_dagster.assess.verdict import judge
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.escape import APPROVED_DOCUMENT_B, IBC_SPRINKLERED, IBC_UNSPRINKLERED, Suite, Use
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Door, Layout, Piece, Space
from tests.support.office import BRIEF, FLOOR, LAYOUT, chair, turned, with_pieces, with_space


def escape(floor, corridors, *pieces, degrees=0):
    floor, layout = turned(floor, Layout(tuple(corridors), (), pieces), degrees)
    return evaluate(floor, Brief(0), layout, 0).escape


def faults_under(rules, measured):
    return {check.rule: check.fault for check in judge(measured, rules).checks if check.fault}


def checked(measured, rule, rules=IBC_SPRINKLERED):
    return next(check for check in judge(measured, rules).checks if check.rule == rule)


def people(count):
    return (Use(False, 0, count),)


def office(floor=FLOOR, layout=LAYOUT, brief=BRIEF, **changes):
    return evaluate(replace(floor, **changes), brief, layout, 0).escape


@pytest.mark.parametrize("degrees", [0, 13, 45])
def test_a_walk_over_open_floor_is_a_straight_line_from_the_most_remote_point(degrees):
    found = escape(Floor(box(0, 0, 50, 40), entrances=(Point(0, 2),)), [], chair(40, 32), degrees=degrees)
    assert found.longest_walk_m == approx(hypot(50, 38), rel=0.03)
    assert found.worst_route.length == approx(found.longest_walk_m, rel=0.02)
    assert found.common_path_m == approx(found.longest_walk_m)  # one exit never gives a choice


def test_a_walk_goes_round_a_wall_however_thin():
    wall = box(10, 0, 10.02, 16)
    found = escape(Floor(box(0, 0, 20, 20), walls=(wall,), entrances=(Point(0, 1),)), [], chair(18, 1))
    round_the_tip = 0.3 * 2.07  # 0.3 m clear, through 2.07 radians
    assert found.longest_walk_m == approx(hypot(10, 15) + round_the_tip + hypot(9.6, 15.6), rel=0.03)
    assert not found.worst_route.intersects(wall)
    assert found.worst_route.coords[0] == approx((19.6, 0.4), abs=0.4) and found.worst_route.coords[-1] == (0, 1)


# A hall 40 m long with a way out at each end, and a wing 3 m wide that runs 25 m north from its middle.
HALL = box(0, 0, 40, 2)
TEE = Floor(HALL | box(19, 2, 22, 27), entrances=(Point(0, 1),), exits=(Point(40, 1),), level=0)


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_wing_is_a_dead_end_with_no_choice_until_the_hall(degrees):
    found = escape(TEE, [HALL, box(19, 2, 20.5, 27)], chair(21.2, 26), degrees=degrees)
    assert found.longest_walk_m == approx(24 + 18.4, rel=0.04)
    assert found.common_path_m == approx(24, abs=1.5)
    assert found.suites[0].dead_end_m == approx(25, abs=1.5)
    assert faults_under(IBC_SPRINKLERED, found) == {}  # 12 people need one exit, so the dead end does not count
    crowded = replace(found, suites=(replace(found.suites[0], uses=people(50)),))
    assert faults_under(IBC_SPRINKLERED, crowded) == {"dead_end": "layout"}
    assert faults_under(APPROVED_DOCUMENT_B, found) == {"common_path": "building"}


def test_a_loop_gives_a_choice_although_both_exits_are_nearer_one_way():
    ring = box(0, 0, 40, 30) - box(3, 3, 37, 27)
    floor = Floor(ring, entrances=(Point(0, 5),), exits=(Point(5, 0),))
    found = escape(floor, [box(0, 0, 40, 30) - box(1.5, 1.5, 38.5, 28.5)], chair(37.7, 10))
    assert found.common_path_m < 3  # out of a corner of the ring
    assert found.suites[0].dead_end_m < 1.5


def test_a_loop_on_a_stalk_gives_no_choice():
    plan = shapely.union_all([HALL, box(19, 2, 21, 12), box(10, 12, 30, 24) - box(12, 14, 28, 22)])
    floor = Floor(plan | box(19, 24, 21, 25), entrances=(Point(0, 1),), exits=(Point(40, 1),))
    found = escape(floor, [plan], chair(20, 24.5))
    assert found.common_path_m == approx(hypot(8.3, 2.2) + 8.6 + hypot(7.6, 2) + 9.7, abs=2)


def test_furniture_that_lengthens_a_walk_is_the_layouts_fault():
    floor = Floor(box(0, 0, 14, 10), entrances=(Point(0, 1),))
    barrier = Piece("cabinet", 6, 5, 12, 0.5)
    assert faults_under(APPROVED_DOCUMENT_B, escape(floor, [], chair(1, 8))) == {}
    found = escape(floor, [], barrier, chair(1, 8))
    assert faults_under(APPROVED_DOCUMENT_B, found) == {"common_path": "layout"}


def test_corridor_width_is_the_narrowest_neck_between_exits():
    assert evaluate(FLOOR, BRIEF, LAYOUT, 0).escape.suites[0].corridor_m == approx(1.45, abs=0.01)
    pinched = replace(FLOOR, columns=(box(16, 4.3, 16.5, 4.8),))
    assert evaluate(pinched, BRIEF, LAYOUT, 0).escape.suites[0].corridor_m == approx(1.2, abs=0.01)


def test_occupant_load_is_net_at_tables_and_by_each_rule_sets_own_factors():
    found = office()
    (suite,) = found.suites
    assert judge(found, IBC_SPRINKLERED).people == 42  # 13 seats, which is over 160 / 13.9, and (18 + 22) / 1.4
    assert judge(found, APPROVED_DOCUMENT_B).people == 67  # 160 / 6 + 40 / 1
    assert (suite.exits, suite.exits_apart_m, suite.diagonal_m) == (2, 20, approx(hypot(20, 10)))


def test_occupant_load_is_never_under_the_seats_drawn():
    sofas = [Piece("sofa", 17.5, y, 2.6, 0.8) for y in (7, 9.4)]
    found = office(layout=with_pieces(*sofas, chair(16, 3)))
    assert judge(found, IBC_SPRINKLERED).people == 51  # 13 at desks, 9 more, and 40 / 1.4
    assert IBC_SPRINKLERED.people(*found.suites[0].asked_uses) == 42


@pytest.mark.parametrize(
    ("east", "is_neighbour", "expected"),
    [(24, False, 15), (24, True, 12), (60, False, 17), (60, True, 12)],  # 160 m2, plus 40, 0, 200 / 3 and 0, over 13.9
)
def test_cores_count_but_a_neighbours_floor_does_not(east, is_neighbour, expected):
    core = box(20, 0, east, 10)
    found = office(outline=box(0, 0, east, 10), cores=(core,), neighbours=(core,) * is_neighbour)
    assert IBC_SPRINKLERED.people(replace(found.suites[0].uses[0], seats=0)) == expected
    is_said = any("other tenants" in each for each in judge(found, IBC_SPRINKLERED).not_checked)
    assert is_said == (expected == 17)
    assert judge(found, APPROVED_DOCUMENT_B).people == 67


def test_a_lounge_that_nobody_asked_for_makes_too_few_exits_the_layouts_fault():
    lounge = Space("lounge", "lounge", box(15.5, 6, 20, 10), False, "Lounge")
    layout = replace(with_pieces(Piece("sofa", 17.5, 9.4, 2, 0.8)), spaces=(*LAYOUT.spaces, lounge))
    assert checked(office(layout=layout, exits=(), level=0), "exits").fault == "layout"
    assert checked(office(exits=(), level=0), "exits").passed


def test_a_lift_is_no_way_out():
    found = office(lift_doors=FLOOR.entrances)
    assert found.suites[0].exits == 1
    assert found.worst_route.coords[-1] == (20, 5.25)


def test_a_floor_with_no_way_out_is_valid_and_fails_with_nothing_measured():
    alternative = evaluate(replace(FLOOR, exits=(), lift_doors=FLOOR.entrances), BRIEF, LAYOUT, 0)
    found = alternative.escape
    assert faults_under(IBC_SPRINKLERED, found) == {"exits": "building"}
    assert [checked(found, rule).value for rule in ("longest_walk", "common_path", "corridor")] == [None] * 3
    assert found.worst_route is None and alternative.design.dead_end_m is None


NEXT_DOOR = box(-5, 0, 0, 10)  # at the entrance
BESIDE = {"outline": box(-5, 0, 20, 10), "cores": (NEXT_DOOR,)}
STAIR = {"outline": box(-5, 0, 25, 10), "cores": (NEXT_DOOR, box(20, 0, 25, 10)), "neighbours": (box(20, 0, 25, 10),)}


@pytest.mark.parametrize(
    ("changes", "load", "expected"),
    [
        ({"level": 0}, 49, "passes"),
        ({"level": 0}, 50, "fails"),
        ({"level": 1}, 29, "passes"),
        ({"level": 1}, 30, "fails"),
        ({"level": 2}, 1, "fails"),
        ({}, 49, "unverified"),
        ({}, 50, "fails"),
        (BESIDE | {"neighbours": (NEXT_DOOR,), "level": 7}, 49, "passes"),
        (STAIR | {"level": 7}, 10, "fails"),
    ],
)
def test_one_exit_depends_on_the_level(changes, load, expected):
    found = office(exits=(), **changes)
    found = replace(found, suites=(replace(found.suites[0], uses=people(load)),))
    assert checked(found, "exits").outcome == judge(found, IBC_SPRINKLERED).outcome == expected
    assert ("level" in (checked(found, "exits").doubt or "")) == (expected == "unverified")


def test_a_dead_end_is_not_measured_with_one_exit():
    check = checked(office(exits=(), level=3), "dead_end")
    assert (check.value, check.outcome) == (None, "unverified")


def test_one_doorway_marked_twice_is_one_exit():
    assert office(exits=(Point(0, 5.6),)).suites[0].exits == 1


def test_an_exit_across_a_thin_wall_is_not_this_parts():
    floor = Floor(box(0, 0, 20, 10), walls=(box(10, 0, 10.1, 10),), entrances=(Point(0, 5), Point(10.1, 5)))
    found = escape(floor, [box(0, 4, 10, 6), box(10.1, 4, 20, 6)], chair(5, 8))
    assert [suite.exits for suite in found.suites] == [1, 1]


def test_parts_that_are_left_through_one_another_share_the_real_exits():
    doors = Point(0, 10), Point(20.1, 10)
    floor = Floor(box(0, 0, 40, 20), walls=(box(20, 0, 20.1, 20),), entrances=doors, level=0)
    corridors = [box(0, 9, 20, 11), box(20.1, 9, 40, 11)]
    check = checked(escape(floor, corridors, chair(5, 15)), "exits")  # 29 people in each
    assert (check.value, check.limit, check.fault) == (1, 2, "building")
    assert checked(escape(replace(floor, entrances=(doors[0], Point(40, 10))), corridors, chair(5, 15)), "exits").passed


def test_only_an_outcome_that_rests_on_a_guessed_door_is_in_doubt():
    assert judge(office(level=3), IBC_SPRINKLERED).passed
    guessed = office(level=3, assumed=FLOOR.exits)
    assert judge(guessed, IBC_SPRINKLERED).outcome == "unverified"
    assert "guessed" in checked(guessed, "exits").doubt and checked(guessed, "longest_walk").passed
    assert judge(office(level=0, assumed=FLOOR.exits), IBC_SPRINKLERED).passed  # the entrance alone would do
    alone = office(level=3, exits=(), assumed=FLOOR.entrances)
    assert checked(alone, "exits").fault == "building" and "guessed" in checked(alone, "exits").doubt
    assert checked(alone, "longest_walk").outcome == "unverified"


def door(x, swing, y=6):
    return Door(LineString([(x, y), (x + 0.9, y)]), swing)


@pytest.mark.parametrize("degrees", [0, 25])
@pytest.mark.parametrize(("south", "left", "fault"), [(4.5, 0.6, None), (4.7, 0.4, "layout")])
def test_an_open_door_must_leave_half_of_the_required_width(south, left, fault, degrees):
    layout = replace(with_space(0, doors=(door(0.2, "out"),)), corridors=(box(0, south, 20, 6),))
    found = office(*turned(FLOOR, layout, degrees))
    found = replace(found, suites=(replace(found.suites[0], uses=people(50)),))
    check = checked(found, "open_doors")
    assert (check.value, check.limit, check.fault) == (approx(left, abs=0.011), 0.559, fault)


def test_a_door_that_opens_by_a_nook_at_a_blind_end_is_in_nobodys_way():
    booth = Space("booth", "phone_booth", box(0, 6, 1.2, 7.5), True, "", None, (door(0.15, "out"),))
    layout = Layout((box(0, 4.4, 20, 6) - box(0, 4, 0.3, 5.05),), (booth,), (Piece("stool", 0.6, 6.9, 0.42, 0.42),))
    assert checked(office(layout=layout, entrances=FLOOR.exits, exits=()), "open_doors").value > 0.7


def test_doors_that_face_each_other_are_open_together():
    booths = [
        Space("north", "phone_booth", box(16, 6, 17.2, 7.5), True, "", None, (door(16.15, "out"),)),
        Space("south", "phone_booth", box(16, 2.5, 17.2, 4), True, "", None, (door(16.15, "out", 4),)),
    ]
    stools = [Piece("stool", 16.6, y, 0.42, 0.42) for y in (6.9, 3.1)]
    layout = Layout((box(0, 4, 20, 6),), tuple(booths), tuple(stools))
    assert checked(office(layout=layout), "open_doors").value == approx(0.2, abs=0.01)
    inward = with_space(0, layout, doors=(door(16.15, "in"),))
    (fault,) = faults(FLOOR, BRIEF, inward)
    assert fault.sentence.startswith("the door of the phone booth") and fault.sentence.endswith("is blocked inside")


def with_training_room(*doors):
    """Of 80 m2, so for 58 people, and with a diagonal of 12.8 m."""
    room = Space("room", "training", box(2, 6, 12, 14), True, "Training", 0, doors)
    pieces = Piece("table", 7, 10, 6, 1), *(chair(4.3 + 0.65 * x, y) for x in range(9) for y in (9.3, 10.7))
    floor, brief = replace(FLOOR, outline=box(0, 0, 20, 14)), Brief(0, (SpaceRequest("training", 1, area_m2=80),))
    return floor, Layout((box(0, 4.4, 20, 6),), (room,), pieces), brief


@pytest.mark.parametrize(
    ("doors", "expected"),
    [
        ([(2.2, "out"), (10.8, "out")], {}),
        ([(2.2, "out")], {"room_doors": "layout"}),
        ([(2.2, "out"), (10.8, "in")], {"room_doors": "layout"}),
        ([(2.2, "out"), (6.2, "out")], {"room_doors_apart": "layout"}),
    ],
)
def test_a_room_for_fifty_needs_two_outward_doors_well_apart(doors, expected):
    assert faults_under(IBC_SPRINKLERED, office(*with_training_room(*(door(*each) for each in doors)))) == expected


def test_a_second_door_needs_a_way_of_its_own():
    floor, layout, brief = with_training_room(door(2.2, "out"), Door(LineString([(2, 12), (2, 12.9)]), "out"))
    assert faults(floor, brief, layout) == []
    shut = with_pieces(Piece("cabinet", 0.97, 8, 1.9, 0.5), layout=layout)
    (fault,) = faults(floor, brief, shut)
    assert fault.sentence == "the door of the training at (7.0, 10.0) cannot be reached"


def test_each_verdict_says_what_was_not_checked():
    ibc, adb = (judge(office(), rules).not_checked for rules in (IBC_SPRINKLERED, APPROVED_DOCUMENT_B))
    assert "the widths of exit doors and stairs" in set(ibc) & set(adb)
    assert "the widths of corridors" in set(adb) - set(ibc)


def test_each_part_of_a_floor_needs_its_own_exits():
    floor = Floor(MultiPolygon([box(0, 0, 10, 10), box(12, 0, 42, 30)]), entrances=(Point(0, 5), Point(12, 5)))
    found = escape(floor, [box(0, 4, 10, 6), box(12, 4, 42, 6)], chair(5, 8), chair(20, 8))
    assert [IBC_SPRINKLERED.people(*suite.uses) for suite in found.suites] == [8, 65]
    assert faults_under(IBC_SPRINKLERED, found) == {"exits": "building", "common_path": "building"}


@pytest.mark.parametrize(
    ("changes", "rules", "expected"),
    [
        ({"people": 49, "exits": 1}, IBC_SPRINKLERED, {}),
        ({"people": 50, "exits": 1}, IBC_SPRINKLERED, {"exits": "layout"}),
        ({"people": 50, "least_people": 50, "exits": 1}, IBC_SPRINKLERED, {"exits": "building"}),
        ({"people": 60, "exits": 1}, APPROVED_DOCUMENT_B, {}),
        ({"people": 61, "exits": 1}, APPROVED_DOCUMENT_B, {"exits": "layout"}),
        ({"people": 600}, APPROVED_DOCUMENT_B, {}),
        ({"people": 601}, APPROVED_DOCUMENT_B, {"exits": "layout"}),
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
    changes = dict(changes)
    loads = {"uses": people(changes.pop("people", 100)), "asked_uses": people(changes.pop("least_people", 40))}
    suite = Suite(exits=2, exits_apart_m=40, diagonal_m=60, corridor_m=1.5, dead_end_m=0, level=0, **loads)
    measured = replace(office(), suites=(replace(suite, **changes),))
    assert faults_under(rules, measured) == expected
