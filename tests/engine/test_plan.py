import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree
from shapely import Point, box

from qbiq_dagster import readers
from qbiq_dagster.assess import faults
from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.furnish import furnish
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.jobs.finished import load
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.readers.layouts import read_plan
from qbiq_dagster.writers.geojson import layout_geojson
from tests.support.solve import Brisk, solve

VERSION_1 = Path(__file__).parents[1] / "jobs" / "version1"


@pytest.fixture(scope="module")
def search():
    return Brisk(*readers.read_inputs(readers.EXAMPLE_FLOOR, readers.EXAMPLE_BRIEF), 1)


@pytest.fixture(scope="module")
def layout(search):
    return solve(search).entries[0].alternative.layout


def rebuilt(search, plan):
    return furnish(site_of(search.floor), programme_of(search), plan)


def same(ours, theirs):
    """To a tenth of a millimetre, with the pieces in any order."""
    nearest = KDTree([piece[1:3] for piece in theirs.pieces]).query([piece[1:3] for piece in ours.pieces])[1]
    corners = shapely.get_coordinates(ours.footprints), shapely.get_coordinates(theirs.footprints[nearest])
    return (
        (ours.corridors, Plan.of(ours).spaces, ours.pins) == (theirs.corridors, Plan.of(theirs).spaces, theirs.pins)
        and len(set(nearest)) == len(theirs.pieces)
        and [(each.type, each.desk) for each in ours.pieces] == [theirs.pieces[each][::6] for each in nearest]
        and np.allclose(*corners, atol=1e-4)
    )


def test_a_layout_that_is_recovered_from_its_file_and_rebuilt_is_the_same_layout(search, layout, tmp_path):
    layout = replace(layout, pins=frozenset({"S2", "desk-7"}))
    (path := tmp_path / "01.geojson").write_text(layout_geojson(search.floor, layout))
    floor, plan = read_plan(path)
    assert floor.free.equals(search.floor.free)
    assert sum(len(bench.desks) for bench in plan.benches) >= search.brief.desks
    assert same(rebuilt(search, plan), layout)
    assert not same(rebuilt(search, replace(plan, benches=plan.benches[1:])), layout)


def test_a_plan_is_recovered_from_a_layout_file_of_version_1():
    job = load(VERSION_1)
    _, plan = read_plan(VERSION_1 / "layouts/01.geojson", job.brief)
    assert same(rebuilt(Brisk(job.floor, job.brief), plan), job.layouts[0].entry.alternative.layout)


def test_another_programs_desks_face_away_from_their_chairs(tmp_path):
    shapes = [
        (box(0, 0, 9, 9), {"kind": "outline"}),
        (box(2, 2, 3.4, 2.7), {"kind": "desk", "id": "a"}),
        (Point(2.7, 3.1).buffer(0.25), {"kind": "chair", "desk": "a"}),
        (box(6, 6, 7, 7), {"kind": "furniture", "type": "piano"}),
    ]
    features = [{"geometry": shape.__geo_interface__, "properties": about} for shape, about in shapes]
    (path := tmp_path / "theirs.geojson").write_text(json.dumps({"features": features}))
    floor, plan = read_plan(path)
    desk, chair = plan.benches[0].pieces
    assert (desk.width, desk.depth, abs(desk.angle), chair.desk) == pytest.approx((1.4, 0.7, np.pi, desk.desk))
    assert "piano" in floor.findings[-1].sentence


def test_a_bare_plan_is_furnished_and_keeps_its_ids_tags_and_benches(search, layout):
    asked = [space for space in Plan.of(layout).spaces if space.request is not None]
    bare = Plan(layout.corridors, tuple(asked), Plan.of(layout).benches)
    again = rebuilt(search, bare)
    assert faults(search.floor, search.brief, again) == []
    assert [(each.id, each.tag) for each in again.spaces[: len(asked)]] == [(each.id, each.tag) for each in asked]
    assert Plan.of(again).benches == bare.benches


def test_only_what_changed_is_furnished_again_or_the_cause_is_named(search, layout):
    plan = Plan.of(layout)
    room = next(space for space in plan.spaces if space.type == "office")

    def retyped(name):
        spaces = tuple(replace(room, type=name, request=None) if each is room else each for each in plan.spaces)
        return replace(plan, spaces=spaces, furniture={k: v for k, v in plan.furniture.items() if k != room.id})

    again = Plan.of(rebuilt(search, retyped("storage")))
    assert [name for name in plan.furniture if plan.furniture[name] != again.furniture[name]] == [room.id]
    with pytest.raises(InputError) as refused:
        rebuilt(search, retyped("boardroom"))
    assert (refused.value.finding.code, refused.value.finding.ids) == ("cannot_furnish", (room.id,))
