import re
from dataclasses import replace
from math import nan

import pytest
from shapely import LineString, MultiPolygon, Point, Polygon, box

from qbiq_dagster.assess import check_plannable, evaluate, faults
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Door, Layout, Piece, Space
from tests.support.office import BRIEF, FLOOR, LAYOUT, bench, chair, turned, with_pieces, with_space


def cabinet(x, y, width=0.8, depth=0.4):
    return Piece("cabinet", x, y, width, depth)


def without(*types):
    return replace(LAYOUT, pieces=tuple(piece for piece in LAYOUT.pieces if piece.type not in types))


def pen(gap):
    """A chair in the north-east corner, behind cabinets that leave one gap."""
    return with_pieces(cabinet(17.5 - gap / 2, 7, 5 - gap), cabinet(15.2, 8.6, 0.4, 2.8), chair(18, 9))


def corridor(south):
    return replace(LAYOUT, corridors=(box(0, south, 20, 6),))


def benches_apart(gap):
    return replace(LAYOUT, pieces=(*bench(6.5 - 1.4 - gap, 0), *LAYOUT.pieces[8:]))


INVALID = {
    "the pantry .* leaves the free floor": with_space(3, polygon=box(9.5, 6, 15, 10.1)),
    "the corridor .* leaves the free floor": replace(LAYOUT, corridors=(box(0, 4.5, 20.5, 6),)),
    "the storage .* overlaps the pantry": with_space(3, polygon=box(9.4, 6, 15, 10)),
    "the pantry .* overlaps a corridor": with_space(3, polygon=box(9.5, 5.9, 15, 10)),
    "the space pantry has an invalid shape": with_space(3, polygon=Polygon([(10, 6), (15, 10), (15, 6), (10, 10)])),
    "unknown type spa": with_space(3, type="spa"),
    "answers no line of the brief": with_space(3, request=0),
    "two spaces share an id": with_space(3, id="office"),
    "the office .* has no walls": with_space(0, enclosed=False),
    "the meeting .* has 12.0 m2, outside 14 to 28": with_space(0, type="meeting", request=None),
    "the pantry .* is narrower than 2.4": with_space(3, polygon=box(9.5, 7.7, 15, 10)),
    "the storage .* times as long as wide": with_space(2, polygon=box(7.5, 6, 9.05, 10)),
    "fills under 70%": with_space(2, polygon=Polygon([(7.5, 6), (9.5, 6), (8, 10), (7.5, 10)])),
    "the meeting .* has 0 chairs, fewer than 6": without("meeting_chair"),
    "the meeting .* has no table": without("table"),
    "the storage .* is unfurnished": without("shelving"),
    "the cabinet .* has an invalid shape": with_pieces(cabinet(nan, 2)),
    "too small to sit on": with_pieces(Piece("stool", 16, 2, 0.35, 0.35)),
    "the cabinet .* is in a column": with_pieces(cabinet(17.7, 1.2)),
    "the cabinet .* is in a partition": with_pieces(cabinet(9.92, 8)),
    "the cabinet .* stands in a corridor": with_pieces(cabinet(16, 4.35)),
    "the cabinet .* overlaps the cabinet": with_pieces(cabinet(16, 2), cabinet(16.75, 2)),
    "the meeting chair .* overlaps the meeting chair": with_pieces(chair(16, 2), chair(16.45, 2)),
    "the meeting chair .* overlaps the cabinet": with_pieces(cabinet(16, 2), chair(16, 2.23)),
    "the desk .* has no chair": with_pieces(Piece("desk", 16, 2, 1.4, 0.7, desk=20)),
    "a desk has no number, or that of another": with_pieces(Piece("desk", 16, 2, 1.4, 0.7, desk=3)),
    "shares its desk with another chair": with_pieces(chair(16, 2, 3)),
    "the desk .* is under 1.4 x 0.7": with_pieces(Piece("desk", 16, 2, 1.3, 0.7, desk=20), chair(16, 1.3, 20)),
    "is not at its desk": with_pieces(Piece("desk", 16, 3, 1.4, 0.7, desk=20), chair(16, 1.3, 20)),
    "has under 0.9 m clear behind it": with_pieces(Piece("desk", 16, 1.2, 1.4, 0.7, desk=20), chair(16, 0.5, 20)),
    "shares the room for its chair": benches_apart(1.75),
    "reaches into a corridor": with_pieces(Piece("desk", 16, 3.35, 1.4, 0.7, desk=20), chair(16, 4.05, 20)),
    "the office .* has no door": with_space(0, doors=()),
    "is under 0.9 m wide": with_space(0, doors=(Door(LineString([(0.2, 6), (1.05, 6)])),)),
    "is off its wall": with_space(0, doors=(Door(LineString([(0.2, 6.05), (1.1, 6.05)])),)),
    "the door of the storage .* is blocked inside": with_pieces(cabinet(8.2, 6.9)),
    "is blocked outside": with_space(
        2, doors=(Door(LineString([(9.5, 8), (9.5, 8.9)])),), layout=with_pieces(chair(10.3, 8.4))
    ),
    "opens into another room": with_space(2, doors=(Door(LineString([(7.5, 6.2), (7.5, 7.1)])),)),
    r"the door at .* is blocked by furniture": with_pieces(cabinet(19.5, 5.25)),
    r"the exit at \(.*\) is joined to the entrance by no corridor of 1.12 m clear": corridor(4.87),
    "the corridor .* is cut off": replace(LAYOUT, corridors=(*LAYOUT.corridors, box(14, 0, 16, 3))),
    "the meeting chair at .* is reached by no path of 0.8 m": pen(0.77),
    "the lounge .* cannot be reached": replace(
        pen(0.5), spaces=(*LAYOUT.spaces, Space("lounge", "lounge", box(15.5, 7.3, 20, 10), False, "Lounge"))
    ),
}
JUST_VALID = {
    "as drawn": LAYOUT,
    "a gap of 0.8 m": pen(0.8),
    "a corridor of 1.12 m beside a partition": corridor(4.83),
    "1.8 m back to back": benches_apart(1.8),
    "a chair tucked 38%": with_pieces(cabinet(16, 2), chair(16, 2.26)),
    "cabinets that touch": with_pieces(cabinet(16, 2), cabinet(16.8, 2)),
}


@pytest.mark.parametrize("degrees", [0, 37])
@pytest.mark.parametrize("fault", INVALID)
def test_each_broken_rule_is_named(fault, degrees):
    floor, layout = turned(FLOOR, INVALID[fault], degrees)
    assert re.search(fault, "\n".join(each.sentence for each in faults(floor, BRIEF, layout)))
    assert evaluate(floor, BRIEF, layout, 0) is None


@pytest.mark.parametrize("degrees", [0, 37, 225])
@pytest.mark.parametrize("case", JUST_VALID)
def test_the_least_clearances_pass(case, degrees):
    floor, layout = turned(FLOOR, JUST_VALID[case], degrees)
    assert faults(floor, BRIEF, layout) == []


def test_a_fault_says_where():
    said = Finding("fault", "in_corridor", "the cabinet at (16.0, 4.4) stands in a corridor", place=(16, 4.4))
    assert faults(FLOOR, BRIEF, with_pieces(cabinet(16, 4.4))) == [said]


def test_sizes_come_from_the_briefs_line():
    brief = replace(BRIEF, spaces=(SpaceRequest("office", 1, area_m2=18), *BRIEF.spaces[1:]))
    (fault,) = faults(FLOOR, brief, LAYOUT)
    assert fault.sentence == "the office at (1.5, 8.0) has 12.0 m2, outside 13.5 to 22.5"
    assert (fault.code, fault.ids) == ("size", (LAYOUT.spaces[0].id,))
    small = faults(FLOOR, replace(BRIEF, desk_size_m=(1.6, 0.8)), LAYOUT)
    assert len(small) == len({each.ids for each in small}) == 12


@pytest.mark.parametrize(("x", "valid"), [(14, True), (16.5, False)])
def test_a_desk_is_within_reach_of_a_corridor(x, valid):
    floor = Floor(box(0, 0, 30, 5), entrances=(Point(0, 4),))
    layout = Layout((box(0, 0, 1.5, 5),), (), tuple(bench(x, 0)))
    found = faults(floor, Brief(4), layout)
    assert [fault.code for fault in found] == ([] if valid else ["far_from_corridor"] * 2)


@pytest.mark.parametrize(("x", "valid"), [(90, True), (93, False)])
def test_a_seat_is_within_reach_of_a_way_out(x, valid):
    floor = Floor(box(0, 0, 100, 3), entrances=(Point(0, 1),))
    found = faults(floor, Brief(0), Layout((box(0, 0, 100, 1.5),), (), (chair(x, 2),)))
    assert [fault.sentence for fault in found] == (
        [] if valid else ["the seat or door at (93.0, 2.0) is a 93 m walk from a way out"]
    )


def test_a_floor_too_large_for_its_ways_out_asks_for_exits():
    hall = Floor(box(0, 0, 120, 12), entrances=(Point(0, 6),), name="hall")
    with pytest.raises(InputError, match=r"hall: the floor is too large .* 12\d m .* Add the exits"):
        check_plannable(hall)
    check_plannable(replace(hall, exits=(Point(120, 6),)))


def test_a_door_that_no_corridor_can_reach_is_refused():
    parts = Floor(
        MultiPolygon([box(0, 0, 10, 10), box(12, 0, 22, 10)]), entrances=(Point(0, 5),), exits=(Point(22, 5),)
    )
    with pytest.raises(InputError, match=r"to the exit at \(22.0, 5.0\)"):
        check_plannable(parts)
    check_plannable(replace(parts, entrances=(Point(0, 5), Point(12, 5))))
    with pytest.raises(InputError, match="no entrance"):
        check_plannable(replace(parts, entrances=()))
