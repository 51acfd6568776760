import numpy as np
import pytest
import shapely
from shapely import Point, affinity, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.wedges import straightened, thresholds, wedge_of
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.partition.arcs import follows_curves
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.engine.search import to_score
from qbiq_dagster.geometry.curves import CurvedFrame
from qbiq_dagster.geometry.segments import cross, edges_of, lengths_of, norm, segments_of
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

DOORS = {"cores": (box(-6, -5, 6, 5),), "entrances": (Point(0, -5),), "exits": (Point(-6, 0), Point(6, 0))}
DISC = Point(0, 0).buffer(21, quad_segs=18)
ROUND = Floor(DISC, windows=(shapely.LineString(DISC.exterior),), **DOORS)


@pytest.fixture(scope="module")
def schemes():
    search = Search(ROUND, Brief(120))
    return [partition(search, number) for number in range(8) if follows_curves(site_of(ROUND), number)]


@pytest.mark.parametrize("way", [1, -1], ids=["inside", "outside"])
def test_a_curved_frame_maps_points_back_and_keeps_areas(way):
    oval = affinity.scale(DISC, 1.4, 1)
    frame = CurvedFrame.along(segments_of(shapely.LineString(oval.exterior.coords[:30][::-way]))).measured_at(2, 0)
    points = np.random.default_rng(0).uniform((-3, 0), (frame.length + 3, 4), (200, 2))
    assert frame.to_local(frame.to_floor(points)) == pytest.approx(points, abs=0.005)
    assert frame.placed(box(5, 0, 25, 4)).area == pytest.approx(80, rel=0.01)


def test_only_a_curved_floor_has_arcs_and_it_keeps_its_tangents_too():
    straight = site_of(Floor(box(-21, -21, 21, 21), **DOORS))
    assert not any(follows_curves(straight, number) for number in range(16))
    assert sum(follows_curves(site_of(ROUND), number) for number in range(16)) == 8


def test_the_band_on_a_curve_has_one_depth(schemes):
    for scheme in schemes:
        band = max(scheme.subplans, key=lambda subplan: subplan.frontage_m)
        assert scheme.summary.on_arcs
        assert band.frontage_m > 20
        assert np.ptp(np.percentile(band.slices.high, [20, 80])) < 0.05


def test_subplans_overlap_neither_each_other_nor_the_corridors(schemes):
    for scheme in schemes:
        parts = [scheme.corridors, *(subplan.polygon for subplan in scheme.subplans)]
        assert shapely.area(parts).sum() == pytest.approx(shapely.union_all(parts).area, abs=0.5)


def test_rooms_on_a_curve_are_alike_and_square_to_the_facade(schemes):
    band = max(schemes[0].subplans, key=lambda subplan: subplan.frontage_m)
    through = Placement._make([0] * len(Placement._fields))._replace(form=Form.THROUGH, far_m=99)
    areas = []
    for left in (5, 8, 11, 14):
        room = straightened(band, through, left, left + 3).polygon
        edges = edges_of(room.simplify(0.01))
        sides = edges[np.abs(norm(edges[:, 0]) - norm(edges[:, 1])) > 3]
        assert len(sides) == 2
        assert np.abs(cross(sides[:, 0], sides[:, 1]) / lengths_of(sides)).max() < 0.2  # they aim at the centre
        before = sum(part.area for part in thresholds(band, through, left, left + 3))
        assert room.area + before == pytest.approx(wedge_of(band, left, left + 3).area, abs=0.02)
        areas.append(room.area)
    assert np.ptp(areas) < 0.02 * min(areas)


def test_neither_kind_of_scheme_crowds_the_other_out():
    summaries = [SchemeSummary(number, number, str(number), 1, 1, on_arcs=number < 30) for number in range(60)]
    first = to_score(Search(ROUND, Brief(120)), summaries)[:8]
    assert sorted(first) == [0, 1, 2, 3, 30, 31, 32, 33]
