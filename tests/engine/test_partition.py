import numpy as np
import pytest
import shapely
from shapely import Point, box

from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.geometry.segments import angles_of, edges_of
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

RING = Floor(
    box(0, 0, 48, 36), cores=(box(14, 13, 34, 23),), entrances=(Point(24, 13),), exits=(Point(14, 18), Point(34, 18))
)
# Two walls that each leave a gap of 1.5 m, where no line parallel to a wall would run.
CHICANE = Floor(
    box(0, 0, 36, 14),
    walls=(box(12, 1.5, 12.2, 14), box(24, 0, 24.2, 12.5)),
    entrances=(Point(0, 7),),
    exits=(Point(36, 7),),
)


def schemes(floor, count=6):
    search = Search(floor, Brief(60))
    return [partition(search, number) for number in range(count)]


@pytest.mark.parametrize("floor", [RING, CHICANE], ids=["ring", "chicane"])
def test_one_corridor_joins_every_door(floor):
    for scheme in schemes(floor):
        assert len(shapely.get_parts(scheme.corridors)) == 1
        assert shapely.dwithin(scheme.corridors, floor.doors, 0.05).all()
        assert floor.free.buffer(0.01).contains(scheme.corridors)


def test_the_best_scheme_loops_round_a_central_core_and_its_subplans_tile_the_rest():
    best = min(schemes(RING, 12), key=lambda scheme: scheme.summary.loss)
    parts = np.array([best.corridors, *(subplan.polygon for subplan in best.subplans)])
    assert shapely.Polygon(best.corridors.geoms[0].exterior).contains(RING.cores[0].centroid)
    assert shapely.area(parts).sum() == pytest.approx(shapely.union_all(parts).area, rel=1e-3)
    assert shapely.area(parts).sum() > 0.95 * RING.free.area


def test_corridors_are_square_to_a_square_floor():
    for scheme in schemes(RING):
        assert np.abs(np.sin(2 * angles_of(edges_of(scheme.corridors)))).max() < 0.01


def test_a_corridor_takes_in_a_useless_strip_beside_a_wall():
    neck = Floor(
        box(0, 0, 12, 10) | box(12, 4, 22, 6) | box(22, 0, 34, 10), entrances=(Point(0, 5),), exits=(Point(34, 5),)
    )
    for scheme in schemes(neck, 3):
        assert scheme.corridors.buffer(0.01).contains(box(13, 4, 21, 6))


def test_schemes_differ_and_a_number_repeats():
    first, again = schemes(RING), schemes(RING)
    assert [scheme.summary for scheme in first] == [scheme.summary for scheme in again]
    assert len({scheme.summary.shape for scheme in first}) > 3
