import pickle
from dataclasses import asdict, replace
from math import dist, hypot

import numpy as np
import pytest
from pytest import approx
from shapely import LineString, Point, Polygon, box, union_all

from qbiq_dagster.assess import evaluate, rank
from qbiq_dagster.assess.composition import idle_points, jogs, slivers
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.arrays import DISSOLVE_BATCH, dissolve
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Door, Layout, Piece, Space
from qbiq_dagster.model.prices import DEFAULT_RATES
from tests.support.office import BRIEF, FLOOR, LAYOUT, bench, chair, turned, with_pieces, with_space


def measured(layout=LAYOUT, floor=FLOOR, brief=BRIEF, degrees=0):
    floor, layout = turned(floor, layout, degrees)
    return evaluate(floor, brief, layout, 0)


@pytest.mark.parametrize("degrees", [0, 37, 90])
def test_quantities_count_a_shared_wall_once(degrees):
    alternative = measured(degrees=degrees)
    assert list(alternative.quantities) == list(DEFAULT_RATES)
    assert alternative.quantities == approx(
        {
            "solid_partition": 3 * 4 + 2 - 0.9,  # three cross walls, and the store's front less its door
            "glazed_partition": 7.5 - 2 * 0.9,
            "solid_door": 1,
            "glass_door": 2,
            "finishes": 200,
            "services": 200,
            "room_services": 3,
            "pantry_joinery": 3,
            "reception_desk": 0,
            "workstation": 12,
            "office_set": 1,
            "meeting_seat": 6,
            "av": 1,
            "loose_seat": 2,
            "storage": 1.6,
        },
        abs=0.11,
    )
    assert sum(dist(wall.start, wall.end) for wall in alternative.partitions) == approx(18.8, abs=0.1)


def test_a_wall_shared_in_part_is_counted_once():
    shallow = with_space(2, polygon=box(7.5, 6, 9.5, 9))
    moved = replace(shallow, pieces=tuple(p._replace(y=8.7) if p.type == "shelving" else p for p in shallow.pieces))
    assert measured(moved, degrees=20).quantities["solid_partition"] == approx(4 + 4 + 3 + 2 + 1.1, abs=0.11)


def test_figures():
    alternative = measured()
    figures = alternative.figures
    assert (figures.desks, figures.offices, figures.seats) == (12, 1, 13)
    assert (figures.meeting_rooms, figures.meeting_seats, figures.other_seats) == (1, 6, 2)
    assert figures.m2_per_seat == approx(200 / 13)
    assert figures.efficiency == approx(1 - 30 / 200)
    assert figures.privacy == approx(1 / 13)
    assert figures.meeting_seats_per_desk == approx(6 / 13)
    assert alternative.space_seats == (1, 6, 0, 2)
    assert alternative.placed == ((1, 1, 1, 1),) * 4
    assert pickle.loads(pickle.dumps(alternative)).figures == figures


def test_walks_go_to_a_rooms_door_and_a_zones_edge():
    desk = (Piece("desk", 12, 1.8, 1.4, 0.7, desk=0), chair(12, 2.5, 0))
    figures = measured(Layout(LAYOUT.corridors, LAYOUT.spaces[1:], desk + LAYOUT.pieces[26:])).figures
    assert figures.pantry_walk_m == approx(3.5, abs=0.4)
    assert figures.meeting_walk_m == approx(hypot(12 - 3.65, 3.5), abs=0.4)


def test_idle_floor_is_over_a_metre_from_furniture():
    floor = Floor(box(0, 0, 20, 10), entrances=(Point(0, 9),))
    alternative = measured(Layout((box(0, 8, 20, 10),), (), (Piece("sofa", 10, 4, 2, 1),)), floor, Brief(0))
    assert alternative.design.idle_share == approx((160 - 4 * 3) / 200, abs=0.01)
    assert alternative.design.lounge_share == approx(4 * 3 / 200, abs=0.005)
    assert alternative.figures.utilisation == approx(0, abs=0.012)  # nobody asked for the sofa
    assert alternative.figures.other_seats == 3
    assert alternative.figures.m2_per_seat is alternative.figures.pantry_walk_m is None


def test_daylight_needs_a_near_window_in_sight():
    def lit(window):
        return measured(floor=replace(FLOOR, windows=(LineString(window),)))

    west = lit([(0, 0), (0, 4)])
    assert west.daylit_desks == set(range(8))
    assert (west.design.daylit_share, west.design.offices_on_glass) == (approx(8 / 12), 0)
    behind_the_rooms = lit([(0, 10), (9, 10)])
    assert behind_the_rooms.daylit_desks == set()
    assert behind_the_rooms.figures.daylight == approx(1 / 13)


def test_a_tidy_plan_has_no_flaws():
    design = asdict(measured(degrees=37).design)
    expected = {"jogs": 0, "slivers": 0, "stray_desks": 0, "largest_bench": 4, "rooms_with_column": 0, "rooms": 3}
    assert design.items() >= (expected | {"rooms_on_size": 1, "extra_desks": 0, "extra_rooms": 0}).items()


def test_flaws_are_counted():
    short = with_space(2, polygon=box(7.5, 6, 9.5, 9.4))
    short = replace(short, pieces=tuple(p._replace(y=9.1) if p.type == "shelving" else p for p in short.pieces))
    stray = with_pieces(Piece("desk", 16, 2, 1.4, 0.7, desk=20), chair(16, 1.3, 20), layout=short)
    floor = replace(FLOOR, columns=(box(0.9, 7.2, 1.1, 7.4), box(8.4, 8, 8.6, 8.2)))
    brief = replace(BRIEF, spaces=(SpaceRequest("office", 0, area_m2=12), *BRIEF.spaces[1:]))
    design = measured(stray, floor, brief).design
    assert (design.jogs, design.slivers, design.stray_desks, design.rooms_with_column) == (1, 1, 1, 2)
    assert (design.extra_desks, design.extra_rooms) == (1, 1)
    scene = Scene(floor, brief, stray)
    assert jogs(scene) == approx(np.array([[7.5, 9.7]]), abs=0.1)
    assert slivers(scene) == approx(np.array([[8.5, 9.7]]), abs=0.1)
    points, cell_m2 = idle_points(scene)
    assert len(points) * cell_m2 == approx(200 * design.idle_share)


def test_lone_rooms_and_sharp_corners():
    tidy = measured().design
    assert (tidy.room_blocks, tidy.lone_rooms, tidy.sharp_corners) == (1, 0, 0)
    store = Space(
        "island", "storage", box(16, 6, 18.5, 8.5), True, "Storage", doors=(Door(LineString([(16.2, 6), (17.1, 6)])),)
    )
    slanted = Polygon([(14, 4.5), (15.5, 2.5), (17.5, 2.5), (16, 4.5)])
    layout = Layout((*LAYOUT.corridors, slanted), (*LAYOUT.spaces, store), LAYOUT.pieces)
    design = measured(with_pieces(Piece("shelving", 17.2, 8.2, 1.6, 0.4), layout=layout), degrees=20).design
    assert (design.room_blocks, design.lone_rooms, design.sharp_corners) == (2, 1, 2)


def lines_missed(line, request, floor=FLOOR):
    brief = replace(BRIEF, spaces=(*BRIEF.spaces[:line], request, *BRIEF.spaces[line + 1 :]))
    entry = rank(floor, brief, [measured(floor=floor, brief=brief)], count=1).entries[0]
    return entry.brief_outcome, [line.kind for line in entry.brief_lines if not line.met]


def test_a_stated_size_window_or_number_of_seats_is_part_of_the_brief():
    north, south = (replace(FLOOR, windows=(LineString([(0, y), (20, y)]),)) for y in (10, 0))
    assert lines_missed(0, SpaceRequest("office", 1, area_m2=12.5)) == ("met", [])
    assert lines_missed(0, SpaceRequest("office", 1, area_m2=14)) == ("missed", ["size"])
    assert lines_missed(0, SpaceRequest("office", 1, window="window"), north) == ("met", [])
    assert lines_missed(0, SpaceRequest("office", 1, window="window"), south) == ("missed", ["window"])
    assert lines_missed(0, SpaceRequest("office", 1, window="inside"), north) == ("missed", ["window"])
    assert lines_missed(0, SpaceRequest("office", 1, window="window")) == ("unverified", [])
    assert lines_missed(3, SpaceRequest("pantry", 1, area_m2=22, seats=3)) == ("missed", ["seats"])


def test_what_nobody_asked_for_is_not_utilisation_and_gives_way_to_a_budget():
    plain = measured()
    furnished = measured(with_pieces(Piece("sofa", 17.5, 8, 1.9, 0.8)))
    assert furnished.figures.utilisation == plain.figures.utilisation
    assert furnished.design.idle_share < plain.design.idle_share
    cost = rank(FLOOR, BRIEF, [plain], count=1).entries[0].cost.total.likely
    for budget, sofas in ((cost, 0), (2 * cost, 1)):
        entry = rank(FLOOR, replace(BRIEF, max_cost=budget), [furnished], count=1).entries[0]
        assert entry.brief_met
        assert sum(piece.type == "sofa" for piece in entry.alternative.layout.pieces) == sofas


def test_desks_that_complete_a_bench_give_way_to_a_budget():
    brief = replace(BRIEF, desks=10, max_cost=1)
    assert rank(FLOOR, brief, [measured(brief=brief)], count=1).entries[0].alternative.figures.desks == 10


def test_a_corridor_may_pass_through_an_open_reception():
    floor = Floor(box(0, 0, 20, 6), entrances=(Point(0, 3),), exits=(Point(20, 5),))
    lobby = Space("reception", "reception", box(0, 0, 4, 6), False, "Reception")
    pieces = (Piece("reception_desk", 2, 1.6, 2, 0.7), chair(2, 0.8), *bench(10, 0))
    assert measured(Layout((box(4, 4.5, 20, 6),), (lobby,), pieces), floor, Brief(4)).design.reception_m == 0


def test_an_empty_layout_can_be_measured():
    alternative = measured(Layout((), (), ()), Floor(box(0, 0, 5, 5), entrances=(Point(0, 2),)), Brief(None))
    assert (alternative.figures.seats, alternative.figures.utilisation) == (0, approx(0, abs=0.05))


def test_many_overlapping_shapes_dissolve_to_their_union():
    x, y = np.random.default_rng(0).uniform(0, 60, (2, 3 * DISSOLVE_BATCH))
    squares = box(x, y, x + 1, y + 1)
    assert dissolve(squares).symmetric_difference(union_all(squares)).area < 1e-6


def hall(corridor_y, xs=()):
    """The design of a hall 60 m long, with a corridor along it or past a light well, and a bench at each of `xs`."""
    outline = box(0, 0, 60, 12).difference(box(54, 5.5, 55, 6.5)) if corridor_y > 8 else box(0, 0, 60, 12)
    floor = Floor(outline, entrances=(Point(0, corridor_y),), exits=(Point(60, corridor_y),))
    pieces = [piece for number, x in enumerate(xs) for piece in bench(x, 4 * number)]
    layout = Layout((box(0, corridor_y - 0.75, 60, corridor_y + 0.75),), (), tuple(pieces))
    return evaluate(floor, Brief(len(pieces) // 2), layout, 0).design


def test_a_corridor_is_better_down_the_middle_than_by_the_glass():
    middle, aside = hall(6), hall(11)
    assert (middle.lopsidedness, middle.corridor_on_glass) == (0, 0)
    assert aside.lopsidedness > 0.2 and aside.corridor_on_glass > 0.05


def test_desks_count_as_unbroken_past_a_teams_size():
    xs = 2.5 + 3.5 * np.arange(12)
    assert hall(6, xs).unbroken_desks == approx(12 / 48)
    assert hall(6, xs + 3 * (xs > 20)).unbroken_desks == 0


def test_floor_shut_in_behind_rooms_counts_as_sealed():
    store = Space(
        "store", "storage", box(17, 6, 20, 8), True, "store", None, (Door(LineString([(17.2, 6), (18.1, 6)])),)
    )
    beside = Space(
        "more", "storage", box(15, 6, 17, 10), True, "store", None, (Door(LineString([(15.2, 6), (16.1, 6)])),)
    )
    shelves = Piece("shelving", 18.8, 7.7, 1.6, 0.4), Piece("shelving", 16, 9.7, 1.6, 0.4)
    shut = replace(with_pieces(*shelves), spaces=(*LAYOUT.spaces, store, beside))
    assert measured().design.sealed_share == 0
    assert measured(shut).design.sealed_share == approx(3 * 2 / 200, rel=0.6)
