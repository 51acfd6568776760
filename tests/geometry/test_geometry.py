import math

import numpy as np
import pytest
from shapely import Polygon, box

from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.geometry.segments import crossings, edges_of, nearest_beyond
from qbiq_dagster.geometry.shapes import Box, Frame, runs_of, welded

NO_OBSTACLES = np.empty((0, 4))


def test_a_frame_maps_there_and_back():
    frame = Frame(10, 5, math.pi / 2)
    assert frame.point(2, 1) == pytest.approx((9, 7))
    assert frame.to_local(np.array([9.0, 7.0])) == pytest.approx([2, 1])


def test_a_ray_stops_at_the_first_edge_ahead():
    edges = edges_of(box(0, 0, 10, 10).difference(box(4, 4, 6, 6)))
    distances = crossings(np.array([[5.0, 1.0], [1.0, 1.0]]), np.array([0.0, 1.0]), edges)
    assert nearest_beyond(distances) == pytest.approx([3, 9])


def test_runs():
    assert runs_of(np.array([1, 1, 0, 0, 1], dtype=bool)) == [(0, 2), (4, 5)]


def test_an_ell_is_its_two_arms_largest_first():
    ell = box(0, 0, 10, 3).union(box(0, 0, 2, 8))
    first, second = largest_rectangles(ell, NO_OBSTACLES, 0.1, 1)
    assert first == pytest.approx(Box(0, 0, 10, 3), abs=0.11)
    assert second == pytest.approx(Box(0, 3, 2, 8), abs=0.11)


def test_rectangles_miss_obstacles_and_thin_spikes():
    spike = Polygon([(6.22, 4), (6.25, 1), (6.28, 4)])
    region, column = box(0, 0, 10, 4).difference(spike), (2, 1.5, 2.5, 2)
    tip = spike.intersection(box(0, 1, 10, 1.2))
    for found in largest_rectangles(region, np.array([column]), 0.5, 0.5):
        assert not found.overlaps(Box(*column))
        assert not box(*found).intersects(tip)


def test_corners_that_differ_by_rounding_are_welded():
    left, right = welded([box(0, 0, 1, 1), box(1 + 1e-7, 0, 2, 1)], 1e-3)
    assert left.intersection(right).length == 1
    assert len(welded([], 1e-3)) == 0
