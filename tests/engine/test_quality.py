"""Bounds on the plans of three floors. Each part of the engine is then switched off, to show that a bound needs it."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
import shapely

from qbiq_dagster.assess import is_whole
from qbiq_dagster.engine.optimise import desks, optimise
from qbiq_dagster.engine.optimise.chains import unrefined
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.score import score
from qbiq_dagster.engine.score.model import packaged_model
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.readers import read_inputs

HERE = Path(__file__).with_name("floors")
FLOORS = (Path(files("qbiq_dagster") / "examples/tower.geojson"), HERE / "slab.geojson", HERE / "ell.geojson")
SAMPLED, BUILT = 12, 3
# The most that each may be, as a mean over the plans.
BOUNDS = {
    "flaws": 1.0,
    "office_spread": 0.033,
    "short_of_elbow_room_m": 0.4,
    "idle_share": 0.06,
    "print_points_close_m": 6.0,
    "pantry_to_core_m": 5.0,
    "dark_share": 0.05,
    "ragged_desks": 0.03,
    "visitor_desks": 0.5,
    "lounge_share": 0.11,
    "brief_missed": 0.15,
}


@cache
def schemes_of(path):
    search = Search(*read_inputs(path, path.with_suffix(".brief.yaml")))
    sampled = filter(None, (partition(search, number) for number in range(SAMPLED)))
    return search, sorted(sampled, key=lambda scheme: scheme.summary.loss)[:BUILT]


@cache
def scored_schemes():
    return [(search, score(search, each, packaged_model())) for search, its in map(schemes_of, FLOORS) for each in its]


def nearest_m(shapes):
    gaps = shapely.distance(np.array(shapes)[:, None], shapes)
    return np.where(np.eye(len(shapes), dtype=bool), np.inf, gaps).min(axis=1)


def figures(search, plan):
    design, layout = plan.design, plan.layout
    benches = [shapely.union_all(desks.outlines([bench])) for bench in Plan.of(layout).benches]
    pantries, prints = ([each.polygon for each in layout.spaces if each.type == name] for name in ("pantry", "print"))
    return {
        "flaws": design.jogs + design.slivers,
        "office_spread": plan.organisation.office_spread,
        "short_of_elbow_room_m": np.maximum(3 - nearest_m(benches), 0).mean(),
        "idle_share": design.idle_share,
        "print_points_close_m": max(30 - nearest_m(prints).min(), 0) if len(prints) > 1 else np.nan,
        "pantry_to_core_m": shapely.distance(
            shapely.centroid(pantries), shapely.MultiPolygon(search.floor.cores)
        ).max(),
        "dark_share": 1 - design.daylit_share,
        "ragged_desks": plan.organisation.ragged_desks,
        "visitor_desks": plan.organisation.visitor_desks,
        "lounge_share": design.lounge_share,
        "brief_missed": not is_whole(plan, search.brief),
    }


def means(scored):
    rows = [figures(search, plan) for search, each in scored if (plan := optimise(search, each))]
    assert len(rows) >= len(scored) - 1
    found = {name: round(float(np.nanmean([row[name] for row in rows])), 3) for name in rows[0]}
    print(found)
    return found


def test_the_plans_are_within_bounds():
    assert {name: value for name, value in means(scored_schemes()).items() if value > BOUNDS[name]} == {}


@pytest.mark.parametrize(
    ("module", "name", "instead", "figure"),
    [
        (
            "build",
            "refined",
            lambda _, __, strips, ___, rows: [unrefined(strips, row) for row in rows],
            "office_spread",
        ),
        ("desks", "spread", lambda rows, _: rows, "short_of_elbow_room_m"),
        ("furnish", "use_spare_floor", lambda *_: ([], []), "idle_share"),
    ],
    ids=["walls", "benches", "spare floor"],
)
def test_a_bound_needs_each_part_of_stage_3(monkeypatch, module, name, instead, figure):
    monkeypatch.setattr(import_module(f"qbiq_dagster.engine.optimise.{module}"), name, instead)
    assert means(scored_schemes())[figure] > BOUNDS[figure]


@pytest.mark.parametrize(
    ("pull", "figure"), [("spread_loss", "print_points_close_m"), ("core_loss", "pantry_to_core_m")]
)
def test_a_bound_needs_each_pull_of_stage_2(monkeypatch, pull, figure):
    for name, each in SPACES.items():
        monkeypatch.setitem(SPACES, name, replace(each, siting=replace(each.siting, **{pull: 0.0})))
    searches = [(replace(search), its) for search, its in map(schemes_of, FLOORS)]
    scored = [(search, score(search, each, packaged_model())) for search, its in searches for each in its]
    assert means(scored)[figure] > BOUNDS[figure]
