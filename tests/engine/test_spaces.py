import numpy as np
import pytest
from shapely import Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.spaces import cut_spaces
from qbiq_dagster.engine.partition.subplans import StraightSubplan
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.floor import Floor

FLOOR = Floor(box(0, -1.5, 20, 4), entrances=(Point(0, -0.75),))
OFFICE = Placement(0, 0, 0, Form.THROUGH, 0, 99, 1, 0, 0, 0, 0)


def widths(*walls):
    """Of two offices cut along these walls."""
    programme = programme_of(Search(FLOOR, Brief(0, (SpaceRequest("office", 2),))))
    subplans, corridor = [StraightSubplan(Frame(0, 0, 0), 20, box(0, 0, 20, 4))], box(0, -1.5, 20, 0)
    cut = cut_spaces(site_of(FLOOR), programme, corridor, subplans, [(OFFICE, OFFICE)], [[np.array(walls)]])
    assert not cut.failures and all(space.doors and space.pieces for space in cut.spaces)
    return [space.polygon.area / 4 for space in cut.spaces]


def test_the_smaller_neighbour_takes_in_a_strip_too_narrow_to_use():
    assert widths((0, 3.4), (3.9, 6.7)) == pytest.approx([3.4, 3.3], abs=0.01)


def test_a_gap_stays_if_it_is_a_way_through_or_would_make_a_room_too_large():
    assert widths((0, 3), (4.2, 7.2)) == pytest.approx([3, 3])
    assert widths((0, 4), (4.8, 8.8)) == pytest.approx([4, 4])
