from dataclasses import replace

import numpy as np
import pytest
import shapely
from shapely import LineString, Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.extras import named_extras
from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.engine.optimise.rooms import furnish_room
from qbiq_dagster.engine.programme import Requirement, programme_of
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Space, footprints
from tests.support.solve import Brisk, solve

SLAB = Floor(box(0, 0, 44, 15), entrances=(Point(0, 7.5),), exits=(Point(44, 7.5),))
ON_REQUEST = [name for name in SPACES if name != OPEN_OFFICE]
ROOMS = (
    SpaceRequest("office", 4),
    SpaceRequest("meeting", 2),
    SpaceRequest("phone_booth", 3),
    SpaceRequest("reception", 1),
)


def best(floor, brief):
    return solve(Brisk(floor, brief, 1)).entries[0]


def test_the_programme_shares_slack_evenly_within_its_limits():
    quadratic = QuadraticProgramme()
    for at, least, most in ((0, 0, 0), (2, 0, 12), (4, 0, 7), (12, 12, 12)):
        quadratic.add(at, least, most)
    for step in range(3):
        quadratic.steps[step] = (1, 20)
        quadratic.pull_apart(step, step + 1, 3, 100)
    assert quadratic.solve() == pytest.approx([0, 3.5, 7, 12], abs=0.01)
    quadratic.steps[2] = (1, 4)
    assert not quadratic.feasible(0, 3)


@pytest.mark.parametrize("name", [name for name in ON_REQUEST if SPACES[name].enclosed])
def test_each_room_is_furnished_at_its_usual_size_round_a_pier(name):
    standard = SPACES[name]
    width = max(standard.least_width_m + 0.1, 0.9 * standard.area_m2**0.5)
    outline = box(0, 0, width, standard.area_m2 / width)
    pier = box(-0.3, outline.bounds[3] - 0.1, 0.1, outline.bounds[3] + 0.3)
    floor = Floor(box(-5, -5, 20, 20), columns=(pier,), entrances=(Point(-5, 0),))
    (door,), pieces = furnish_room(site_of(floor), Requirement(name, 1, standard, 0), Frame(0, 0, 0), outline, (0, 20))
    assert door.opening.length >= 0.9 and door.opening.bounds[1] == door.opening.bounds[3] == 0
    assert sum(piece.kind == "chair" for piece in pieces) >= standard.seats
    assert pieces and shapely.contains(outline.difference(pier), footprints(pieces)).all()


def test_every_type_of_space_is_placed():
    floor = Floor(box(0, 0, 60, 24), entrances=(Point(0, 12),), exits=(Point(60, 12),))
    entry = best(floor, Brief(80, tuple(SpaceRequest(name, 1) for name in ON_REQUEST)))
    assert entry.brief_met
    assert {space.type for space in entry.alternative.layout.spaces} == set(ON_REQUEST)


def test_a_plain_slab_is_planned_without_flaws():
    entry = best(SLAB, Brief(60, ROOMS))
    design = entry.alternative.design
    assert entry.brief_met and design.extra_desks <= 5 and design.extra_rooms == 0
    assert (design.rooms_on_size, design.offices_on_glass, design.stray_desks) == (1, 1, 0)
    assert design.reception_m < 3 and design.daylit_share > 0.9


def test_a_cellular_brief_is_met():
    entry = best(SLAB, Brief(16, (SpaceRequest("office", 22), *ROOMS[1:])))
    assert entry.brief_met and entry.alternative.design.rooms_on_size > 0.85


def test_a_floor_turned_and_far_from_the_origin_meets_the_same_brief():
    frame = Frame(512_345.6, 5_412_345.6, 0.61)
    floor = Floor(
        frame.placed(SLAB.outline), entrances=(frame.placed(SLAB.entrances[0]),), exits=(frame.placed(SLAB.exits[0]),)
    )
    assert best(floor, Brief(60, ROOMS)).brief_met


def test_stated_sizes_and_seats_override_the_standard():
    lines = (
        SpaceRequest("meeting", 1, area_m2=33, seats=10),
        SpaceRequest("office", 2, area_m2=20, seats=3),
        SpaceRequest("huddle", 1, seats=2),
    )
    alternative = best(SLAB, Brief(30, lines, desk_size_m=(1.6, 0.8))).alternative
    assert [line.spaces for line in alternative.placed] == [1, 2, 1]
    for space, seats in zip(alternative.layout.spaces, alternative.space_seats):
        if space.request is not None:
            assert seats == lines[space.request].seats
            assert space.polygon.area == pytest.approx(lines[space.request].area_m2 or 9, rel=0.1 + 0.15 * (seats == 2))
    assert alternative.figures.offices == 6
    assert alternative.quantities["office_set"] + alternative.quantities["workstation"] == alternative.figures.seats
    assert {
        piece.width
        for piece in alternative.layout.pieces
        if piece.desk in alternative.open_desks and piece.kind == "desk"
    } == {1.6}


def test_rooms_that_ask_for_a_window_get_the_glass_first():
    floor = replace(SLAB, windows=(LineString([(0, 15), (44, 15)]),))
    lines = (SpaceRequest("office", 8, window="window", label="Partner"), SpaceRequest("executive", 5), *ROOMS[1:])
    layout = best(floor, Brief(20, lines)).alternative.layout
    assert [space.polygon.bounds[3] for space in layout.spaces if space.label == "Partner"] == [pytest.approx(15)] * 8


def test_added_spaces_answer_a_line_that_is_short_and_otherwise_borrow_no_name():
    programme = programme_of(Brisk(SLAB, Brief(0, (SpaceRequest("lounge", 1, label="Library"),))))
    added = [Space(str(n), "lounge", box(0, 0, 4, 4), False, label) for n, label in enumerate(("Lounge", "Library"))]
    named = [(space.label, space.request) for space in named_extras(programme, added)]
    assert named == [("Library", 0), ("Extra library", None)]


def test_as_many_desks_as_fit_and_a_brief_that_cannot_fit():
    most = best(SLAB, Brief(None, ROOMS))
    too_many = best(SLAB, Brief(1000, (*ROOMS, SpaceRequest("boardroom", 40))))
    assert most.brief_met and most.alternative.figures.desks > 110
    assert not too_many.brief_met


def test_each_part_with_an_entrance_is_planned_and_the_rest_left_alone():
    walls = (box(20, 0, 20.2, 15), box(36, 0, 36.2, 15))
    floor = replace(SLAB, walls=walls, entrances=(Point(0, 7.5), Point(28, 0)), exits=())
    pieces = best(floor, Brief(None)).alternative.layout.pieces
    assert set(np.digitize([piece.x for piece in pieces], [20, 36])) == {0, 1}
