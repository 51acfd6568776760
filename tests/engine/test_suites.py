"""Cutting a floor into suites, on geometry alone."""

from dataclasses import replace
from itertools import combinations

import pytest
import shapely
from shapely import LineString, Point, affinity, box

from qbiq_dagster.assess.storey import dead_end_m
from qbiq_dagster.engine.suites.floors import suite_floor, walled_floor
from qbiq_dagster.geometry.shapes import diagonal_m, polygons_of
from qbiq_dagster.jobs.leasing.splitting import cut_floor, shares_of
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import DEFAULT_RULES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.training.floors import generate_floor

TOWER = Floor(
    box(0, 0, 46, 34),
    cores=(box(14, 12, 32, 22),),
    entrances=(Point(23, 12),),
    lift_doors=(Point(23, 12),),
    exits=(Point(14, 20), Point(32, 14)),
    core_doors=(Point(29, 22),),
)
BAR = Floor(box(0, 0, 60, 18), entrances=(Point(0, 9),), exits=(Point(60, 9),))


def turned(floor):
    def moved(shape):
        return affinity.translate(affinity.rotate(shape, 23, origin=(0, 0)), 5000, -800)

    fields = ("cores", "entrances", "lift_doors", "exits", "core_doors")
    return replace(
        floor, outline=moved(floor.outline), **{each: tuple(map(moved, getattr(floor, each))) for each in fields}
    )


def cut(floor, shares):
    return cut_floor(floor, shares_of(shares), DEFAULT_RULES)


def check(floor, made, shares):
    shapes = [made.corridor, *(suite.polygon for suite in made.suites), *made.pockets]
    assert sum(shapely.area(shapes)) == pytest.approx(floor.free.area, abs=0.2)
    assert all(one.intersection(other).area < 0.02 for one, other in combinations(shapes, 2))
    assert made.shares == pytest.approx(shares_of(shares), abs=0.04)
    middle = made.corridor.difference(shapely.union_all(floor.columns)).buffer(-0.74, join_style="mitre")
    assert any(all(part.distance(door) < 1.2 for door in floor.doors) for part in polygons_of(middle))
    for number, suite in enumerate(made.suites):
        assert suite.polygon.boundary.intersection(floor.glass.buffer(0.5)).length >= 3
        assert all(door.distance(made.corridor) < 0.01 for door in suite.doors)
        own = suite_floor(floor, made, number, "Suite")
        (free,) = polygons_of(own.free, 0.01)
        assert free.area == pytest.approx(suite.polygon.area, rel=0.03)
        assert all(door.distance(free.boundary) < 0.01 for door in own.doors)
    assert len(polygons_of(walled_floor(floor, made).free, 0.5)) == 1  # every doorway is open


@pytest.mark.parametrize(("floor", "shares"), [(TOWER, "70,30"), (turned(TOWER), "40,30,30"), (TOWER, "1,1,1,1,1")])
def test_a_tower_is_nearly_all_let_with_straight_walls_and_safe_doors(floor, shares):
    made = cut(floor, shares)
    check(floor, made, shares)
    assert made.let_m2 >= 0.85 * floor.free.area
    assert dead_end_m(floor, made.corridor) <= DEFAULT_RULES.dead_end_m
    for suite in made.suites:
        assert suite.doors[0].distance(suite.doors[1]) >= diagonal_m(suite.polygon) / 3
    for one, other in combinations(made.suites, 2):
        for wall in polygons_of(one.polygon.buffer(0.01).intersection(other.polygon), 0.005):
            assert wall.convex_hull.area < 0.05 * wall.length


@pytest.mark.parametrize("seed", [20_001, 20_002, 20_003])
def test_generated_floors_are_cut(seed):
    check(floor := generate_floor(seed), cut(floor, "55,45"), "55,45")


def test_the_corridor_is_the_shortest_where_that_serves():
    assert cut(BAR, "50,50").corridor_m == pytest.approx(58.5, abs=0.1)


def test_a_part_that_no_corridor_reaches_is_a_pocket():
    floor = replace(BAR, walls=(LineString([(50, 0), (50, 5), (60, 5)]).buffer(0.1, join_style="mitre"),))
    assert [round(pocket.area) for pocket in cut(floor, "50,50").pockets] == [49]


def test_too_many_suites_are_refused_with_the_number_that_would_do():
    with pytest.raises(InputError, match="It would take 2 of equal size"):
        cut(Floor(box(0, 0, 15, 10), entrances=(Point(7, 0),)), "1,1,1,1")


def test_a_door_that_no_common_corridor_reaches_is_named():
    floor = replace(BAR, walls=(box(50, 0, 51, 8), box(50, 9.3, 51, 18)))
    with pytest.raises(InputError, match=r"1\.5 m wide can reach the door at"):
        cut(floor, "50,50")


@pytest.mark.parametrize("given", ["100", "40,,x", "50,0", "60,-40", "1,inf", "1,nan", ",".join("1" * 9), None])
def test_shares_that_make_no_sense_are_refused(given):
    with pytest.raises(InputError, match="2 to 8 numbers"):
        shares_of(given)


@pytest.mark.parametrize("given", ["50,25,25", "50%, 25%, 25%", "2:1:1", [0.5, 0.25, 0.25]])
def test_shares_are_proportions(given):
    assert shares_of(given) == (0.5, 0.25, 0.25)
