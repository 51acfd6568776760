from dataclasses import replace
from math import pi

import pytest
from pytest import approx
from shapely import LineString, Point, box

from qbiq_dagster.assess import evaluate, faults, rank
from qbiq_dagster.assess.design import design_loss, missed_targets
from qbiq_dagster.assess.extras import without_extras
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.model.brief import SpaceRequest, Team, Wish
from qbiq_dagster.model.layout import Door, Piece, Space, Spare
from tests.support.office import BRIEF, FLOOR, LAYOUT, bench, chair, turned, with_pieces, with_space

# Sales has the bench in the west, and Legal the two east of it.
TEAMS = replace(BRIEF, teams=(Team("Sales", 4), Team("Legal", 8)))
SEATED = replace(
    LAYOUT,
    pieces=tuple(
        piece._replace(team="Sales" if piece.desk < 4 else "Legal")
        if piece.type == "desk" and piece.desk < 12
        else piece
        for piece in LAYOUT.pieces
    ),
)


def organised(layout=LAYOUT, brief=BRIEF, floor=FLOOR):
    assert not faults(floor, brief, layout)
    return evaluate(floor, brief, layout, 0).organisation


def lines(brief, layout=SEATED):
    entry = rank(FLOOR, brief, [evaluate(FLOOR, brief, layout, 0)], count=1).entries[0]
    return {line.label: line for line in entry.brief_lines}


def without_desks(*numbers):
    return replace(LAYOUT, pieces=tuple(piece for piece in LAYOUT.pieces if piece.desk not in numbers))


@pytest.mark.parametrize("degrees", [0, 37])
def test_the_small_office(degrees):
    floor, layout = turned(FLOOR, with_space(1, visitors=True), degrees)
    its = organised(layout, floor=floor)
    assert its.visitor_walk_m == approx(3.8, abs=0.4)
    assert its.visitor_desks == 2
    assert its.meeting_walk_m == approx(10.5, abs=1.5)
    assert (its.pantry_at_door, its.sealed_m2, its.ragged_desks, its.single_row_desks) == (0, 0, 0, 0)
    assert (its.greeted, its.teams_met, its.wishes_met) == (None, None, None)


@pytest.mark.parametrize(("chair_x", "door_x", "greeted"), [(17.2, 14, 1), (18.8, 14, 0), (17.2, 2, 0)])
def test_a_receptionist_must_face_the_door_and_be_near_it(chair_x, door_x, greeted):
    """The desk stands at x = 18, and the door is at the east end, or far off at the west."""
    lobby = Space("R", "reception", box(15, 6, 20, 10), False, "Reception")
    layout = with_pieces(Piece("reception_desk", 18, 7.5, 2, 0.7, pi / 2), chair(chair_x, 7.5))
    doors = (Point(20, 5.25), Point(0, 5.25))[:: 1 if door_x > 10 else -1]
    floor = replace(FLOOR, entrances=doors[:1], exits=doors[1:])
    assert organised(replace(layout, spaces=(*layout.spaces, lobby)), floor=floor).greeted == greeted


def test_a_pantry_at_the_door_and_by_the_desks():
    assert organised(floor=replace(FLOOR, entrances=FLOOR.exits, exits=FLOOR.entrances)).pantry_at_door == 1
    nearer = replace(LAYOUT, pieces=(*LAYOUT.pieces, *bench(14.5, 20, south=1.6)))
    assert (organised().noisy_desks, organised(nearer).noisy_desks) == (0, 2 / 16)


def test_ragged_benches_and_rows_against_nothing():
    assert organised(without_desks(0)).ragged_desks == approx(3 / 11)
    assert organised(without_desks(0, 1)).single_row_desks == approx(2 / 10)
    row = [
        each
        for n in (0, 1)
        for each in (Piece("desk", 14 + 1.4 * n, 0.4, 1.4, 0.7, pi, 20 + n), chair(14 + 1.4 * n, 1.1, 20 + n))
    ]
    assert organised(with_pieces(*row)).single_row_desks == 0


def test_a_corner_that_is_shut_off():
    fence = [Piece("cabinet", 17, 8.5, 3, 0.4, pi / 2), Piece("cabinet", 18.6, 7.2, 2.8, 0.4)]
    assert organised(with_pieces(*fence)).sealed_m2 == approx(2.8 * 2.6, abs=0.2)


def test_room_for_a_wheelchair():
    """Only the store has the depth inside its door, and the meeting room has no room to turn."""
    assert organised().turning_circles == 0
    clear = organised().clear_doors
    assert organised(with_pieces(Piece("cabinet", 8.5, 7.3, 0.6, 0.4))).clear_doors == approx(clear - 1 / 3)
    moved = [piece._replace(x=piece.x + 0.9) if 3 < piece.x < 7.5 and piece.y > 6 else piece for piece in LAYOUT.pieces]
    assert organised(replace(LAYOUT, pieces=tuple(moved))).turning_circles == 1


def test_a_team_has_lines_of_its_own():
    assert all(line.met for line in lines(TEAMS).values())
    brief = replace(TEAMS, teams=(Team("Sales", 5), Team("Legal", 7, enclosed=True)))
    missed = {label: (line.placed, line.asked) for label, line in lines(brief).items() if not line.met}
    assert missed == {"Sales: Desks": (4, 5), "Legal: Desks in a room of their own": (0, 7)}
    assert organised(SEATED, brief).teams_met == 4 / 5


def test_a_teams_room_must_be_its_own():
    brief = replace(TEAMS, spaces=(SpaceRequest("office", 1, team="Legal"), *BRIEF.spaces[1:]))
    assert not lines(brief)["Legal: Office"].met
    layout = with_space(0, SEATED, team="Legal")
    assert lines(brief, layout)["Legal: Office"].met
    assert organised(layout, brief).team_rooms_m == approx(5.5, abs=0.6)


def test_a_scattered_team():
    pieces = [p._replace(team="Legal" if 4 <= p.desk < 8 else "Sales") if p.team else p for p in SEATED.pieces]
    assert organised(SEATED, TEAMS).team_together == 1
    assert organised(replace(SEATED, pieces=tuple(pieces)), TEAMS).team_together == 0.5


def test_each_wish_is_given_with_its_walk():
    wishes = (Wish("near", "Sales", "entrance"), Wish("apart", "Sales", "pantry"), Wish("near", "Sales", "lounge"))
    brief = replace(TEAMS, wishes=wishes)
    near, apart, unplaced = list(lines(brief).values())[-3:]
    assert (near.label, near.placed, near.met) == ("Sales near the entrance", approx(2.4, abs=0.5), True)
    assert (apart.asked, apart.placed, apart.met) == (15, approx(6.5, abs=1), False)
    assert (unplaced.label, unplaced.met) == ("Sales near Lounge (not placed)", False)
    assert organised(SEATED, brief).wishes_met == approx(1 / 3)


def test_an_enclosed_team_still_sits_in_the_open_plan():
    room = Space("T", "open_office", box(12.6, 0, 17.8, 4.5), True, "Team room", team="Audit")
    room = replace(room, doors=(Door(LineString([(16.7, 4.5), (17.6, 4.5)])),))
    desks = [piece._replace(team="Audit") if piece.type == "desk" else piece for piece in bench(14.9, 20, south=0.4)]
    layout = replace(with_pieces(*desks), spaces=(*LAYOUT.spaces, room))
    brief = replace(BRIEF, desks=16, teams=(Team("Audit", 4, enclosed=True),))
    its = evaluate(FLOOR, brief, layout, 0)
    assert (its.figures.desks, its.design.extra_rooms, its.design.daylit_share) == (16, 0, 1)
    assert all(line.met for line in lines(brief, layout).values())
    assert room in without_extras(Scene(FLOOR, brief, layout)).spaces


def test_extra_desks_are_not_taken_from_a_team_that_needs_them():
    brief = replace(BRIEF, desks=10, teams=(Team("Sales", 4), Team("Legal", 6)))
    teams = [piece.team for piece in without_extras(Scene(FLOOR, brief, SEATED)).pieces]
    assert (teams.count("Sales"), teams.count("Legal")) == (4, 6)


def test_spare_floor_is_empty_and_is_not_idle_unless_it_is_narrow():
    def with_spare(*bounds):
        return replace(LAYOUT, spare=(Spare(box(*bounds), 4),))

    plain, wide, narrow = (
        evaluate(FLOOR, BRIEF, each, 0) for each in (LAYOUT, with_spare(16, 6, 20, 10), with_spare(18, 6, 20, 10))
    )
    assert (wide.organisation.spare_share, wide.organisation.spare_desks) == (approx(0.08), 4)
    assert plain.design.idle_share - wide.design.idle_share == approx(0.08, abs=0.005)
    assert narrow.design.idle_share == plain.design.idle_share
    for bounds in ((9, 0, 13, 4), (16, 5, 20, 10), (14, 6, 20, 10), (16, 6, 21, 10)):
        assert evaluate(FLOOR, BRIEF, with_spare(*bounds), 0) is None


def test_a_layout_that_misses_no_target_beats_a_tidier_one_that_misses_any():
    base = evaluate(FLOOR, BRIEF, LAYOUT, 0)
    sound = replace(
        base, design=replace(base.design, idle_share=0.05), organisation=replace(base.organisation, clear_doors=1)
    )
    untidy = replace(sound, design=replace(sound.design, jogs=3, daylit_share=0.8))
    near, far = (replace(sound, organisation=replace(sound.organisation, visitor_walk_m=walk)) for walk in (15.1, 40))
    assert (missed_targets(untidy), list(missed_targets(near))) == ({}, ["visitor_walk_m"])
    assert design_loss(untidy) < design_loss(near) < design_loss(far)
