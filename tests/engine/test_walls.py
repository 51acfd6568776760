"""The programme that moves walls, on one band of rooms between a corridor and the facade."""

from itertools import pairwise

import numpy as np
import pytest
from shapely import LineString, Point, Polygon, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.spaces import cut_spaces
from qbiq_dagster.engine.optimise.walls import refined, unrefined
from qbiq_dagster.engine.partition.strips import slice_subplans
from qbiq_dagster.engine.partition.subplans import StraightSubplan
from qbiq_dagster.engine.programme import Programme, Requirement
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.floor import Floor

TYPES = ("office", "meeting", "storage")
OFFICE, MEETING, STORE = range(3)


def built(band, rooms, windows=(), module_m=None, refine=True):
    """The outline of each room, given as its type and its first and last slice."""
    length = band.bounds[2]
    corridor = box(0, -1.6, length, 0)
    site = site_of(Floor(band | corridor, windows=tuple(windows), entrances=(Point(0, -0.8),)))
    requirements = tuple(Requirement(name, 9, SPACES[name], line) for line, name in enumerate(TYPES))
    programme = Programme(requirements, 0, (1.4, 0.7), band.area, module_m=module_m)
    subplans = [StraightSubplan(Frame(0, 0, 0), length, band)]
    strips = slice_subplans(site, subplans)
    candidate = tuple(Placement(*room, Form.THROUGH, 0, 99, 1, 0, 0, 0, 0) for room in rooms)
    walls = refined(site, programme, strips, subplans, [candidate])[0] if refine else unrefined(strips, candidate)
    cut = cut_spaces(site, programme, corridor, subplans, [candidate], [[walls]])
    assert not cut.failures
    return [space.polygon for space in cut.spaces]


def spread(rooms):
    areas = [room.area for room in rooms]
    return np.ptp(areas) / np.median(areas)


def walls_of(rooms):
    return sorted({round(x, 3) for room in rooms for x in room.bounds[::2]})


def test_offices_become_one_size_and_other_rooms_take_the_slack():
    band = box(0, 0, 18.5, 4)
    rooms = [(OFFICE, 0, 9), (OFFICE, 9, 21), (MEETING, 21, 35), (OFFICE, 37, 47), (STORE, 50, 58)]
    before, after = (built(band, rooms, refine=refine) for refine in (False, True))
    assert spread([before[0], before[1], before[3]]) > 0.2
    assert spread([after[0], after[1], after[3]]) <= 0.1
    assert sum(room.area for room in after) == pytest.approx(band.area)


def test_offices_under_a_slanting_facade_are_one_size_too():
    band, rooms = Polygon([(0, 0), (30, 0), (30, 2.2), (0, 4.6)]), [(OFFICE, n, n + 10) for n in (0, 10, 20, 30)]
    assert spread(built(band, rooms, refine=False)) > 0.15
    assert spread(built(band, rooms)) <= 0.1


def test_an_office_takes_in_no_sliver_that_would_set_it_apart_from_its_grade():
    rooms = built(box(0, 0, 20, 4), [(OFFICE, 0, 10), (OFFICE, 13, 23), (OFFICE, 40, 50)], refine=False)
    assert spread(rooms) <= 0.1


@pytest.mark.parametrize("module_m", [1.2, 1.35, 1.5])
def test_walls_stand_on_the_briefs_module(module_m):
    rooms = [(OFFICE, 9, 19), (OFFICE, 19, 29), (MEETING, 29, 44), (OFFICE, 60, 70)]
    modules = np.array(walls_of(built(box(0, 0, 30, 4), rooms, module_m=module_m))) / module_m
    assert modules == pytest.approx(modules.round(), abs=0.001)


def test_walls_meet_the_ends_of_windows():
    ends = [0, 2.85, 5.9, 8.8, 12.9, 18, 30]
    windows = [LineString([(start, 4), (end, 4)]) for start, end in pairwise(ends)]
    rooms = [(OFFICE, 9, 19), (OFFICE, 19, 29), (MEETING, 29, 43)]
    assert walls_of(built(box(0, 0, 30, 4), rooms, windows)) == ends[1:5]


def test_a_mullion_that_would_put_a_room_off_size_is_passed_over():
    (office,) = built(box(0, 0, 30, 4), [(OFFICE, 0, 10)], module_m=4.2)
    assert office.area == pytest.approx(12, abs=0.3)
