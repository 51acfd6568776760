import numpy as np
import shapely
from shapely import box

from qbiq_dagster.engine.optimise.access import OpenFloor
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.walks import CELL_M

HALL, CORRIDOR = box(0, 0, 30, 8), box(0, 0, 30, 1.5)
FLOOR = OpenFloor(HALL, HALL, CORRIDOR, shapely.Polygon(), np.empty((0, 2)), Grid.over(HALL, CELL_M))
SCREEN = box(0, 3, 28, 3.2)  # with a gap at its east end


def test_a_chair_behind_a_long_screen_is_too_far_on_foot():
    reached, _ = FLOOR.walkable([SCREEN])
    assert FLOOR.within_walk(reached, np.array([[4, 5], [24, 5]])).tolist() == [False, True]


def test_a_route_goes_round_what_is_in_its_way():
    routes = FLOOR.routes(FLOOR.walkable([SCREEN])[0], np.array([[24, 5]]))
    assert routes.intersects(box(28, 2.5, 30, 3.7)) and not routes.intersects(SCREEN)
    assert routes.distance(CORRIDOR) < CELL_M
