import numpy as np
import pytest
import shapely

from qbiq_dagster.engine.optimise.rectangles import largest_rectangles


@pytest.mark.parametrize("seed", range(5))
def test_rectangles_are_inside_and_miss_the_obstacles_and_each_other(seed):
    random = np.random.default_rng(seed)
    region = shapely.multipoints(random.uniform(0, 15, (12, 2))).convex_hull.difference(shapely.box(7, -1, 7.03, 8))
    region = max(shapely.get_parts(region), key=shapely.area)
    corners = random.uniform(0, 15, (4, 2))
    obstacles = np.c_[corners, corners + 0.6]
    boxes = shapely.box(*np.array(list(largest_rectangles(region, obstacles, 0.2, 0.9))).T)
    assert shapely.covers(region, boxes).all()
    assert (np.diff(shapely.area(boxes)) < 1e-9).all()
    taken = shapely.union_all(boxes)
    assert taken.area == pytest.approx(shapely.area(boxes).sum())
    assert not shapely.area(shapely.intersection(taken, shapely.box(*obstacles.T))).any()
