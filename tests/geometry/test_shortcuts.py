"""Each quick way gives what the plain way does."""

import numpy as np
import pytest
import shapely

from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import crossings, hits, norm, unit
from qbiq_dagster.geometry.walks import CELL_M, Walkways

HALL = shapely.box(0, 0, 30, 20)


def cluttered(random):
    corners = random.uniform(0, 25, (12, 2))
    things = shapely.box(*corners.T, *(corners + random.uniform(1, 7, (12, 2))).T)
    return Walkways(Grid.over(HALL, CELL_M), HALL.difference(shapely.union_all(things)))


@pytest.mark.parametrize("seed", range(5))
def test_hits_are_the_crossings_that_do_not_miss(seed):
    random = np.random.default_rng(seed)
    segments, origins = random.integers(0, 9, (40, 2, 2)) * 1.0, random.integers(0, 9, (30, 2)) * 1.0
    directions = unit(random.integers(0, 8, 30) * np.pi / 4 + 0.3 * (seed % 2))
    every = crossings(origins, directions, segments)
    ray, distance = hits(origins, directions, segments)
    assert ray.tolist() == np.nonzero(np.isfinite(every))[0].tolist()
    assert distance == pytest.approx(every[np.isfinite(every)])


@pytest.mark.parametrize("seed", range(5))
def test_a_spot_is_within_a_limit_just_when_its_walk_is(seed):
    random = np.random.default_rng(seed)
    ways = cluttered(random)
    sources, spots = ways.grid.inside(shapely.box(0, 0, 2, 20)), ways.snap(random.uniform(0, 20, (15, 2)))
    walks = spots.walks(ways.distance(ways.nodes(sources)))
    for row in np.flatnonzero(np.isfinite(walks)):
        for margin_m in (-0.01, 0.01, 20):
            limit_m = max(walks[row] + margin_m, 0)
            assert ways.within(sources, spots[[row]], limit_m).tolist() == [margin_m > 0]
    assert ways.within(sources, spots, 100).tolist() == np.isfinite(walks).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_point_snaps_to_the_nearest_node(seed):
    random = np.random.default_rng(seed)
    ways, points = cluttered(random), random.uniform(0, 20, (200, 2))
    nearest_m = norm(points[:, None] - ways.everywhere.points).min(axis=1)
    assert ways.snap(points).gap_m[nearest_m < 1] == pytest.approx(nearest_m[nearest_m < 1])
