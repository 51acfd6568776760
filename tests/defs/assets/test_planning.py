import json
from dataclasses import replace

import pytest

from qbiq_dagster.compute.session import OpenJob
from tests.support.pipeline import Pipeline, failure_of, floor_text, shown, write_inputs

STAGES = ["partition", "score", "optimise"]
SEARCH = ["subplans", "scored_layouts", "optimised_results"]


@pytest.fixture
def pipeline(instance, searches):
    instance.add_dynamic_partitions("plan", ["small"])
    return Pipeline(instance)


@pytest.fixture
def inputs(tmp_path):
    floor, _, brief = write_inputs(tmp_path)
    return {"floor_file": floor, "brief_file": brief, "alternatives": 1}


def verdicts(result):
    return {check.check_name: check.passed for check in result.get_asset_check_evaluations()}


def summary(home):
    return json.loads((home / "results/small/summary.json").read_text())


def test_a_run_shows_each_stage_and_new_weights_do_not_repeat_the_search(pipeline, inputs, searches, home):
    first = pipeline.run("small", uploaded_plan=inputs | {"alternatives": 3})
    assert first.success
    for asset, picture, count in [
        ("uploaded_plan", "floor", 1),
        ("subplans", "best_schemes", 4),
        ("deliverables", "best_layouts", len(summary(home)["layouts"])),
    ]:
        assert shown(first, asset)[picture].count("data:image/svg+xml") == count
    assert shown(first, "scored_layouts")["candidates_scored"] > 0
    assert shown(first, "deliverables")["desks"] == summary(home)["layouts"][0]["desks"]
    assert shown(first, "deliverables")["report"] == str(home / "results/small/report.html")
    names = ["floor_is_plannable", "layouts_are_valid", "brief_is_met", "escape_distances_hold"]
    assert verdicts(first) == dict.fromkeys(names, True)
    assert {check.partition for check in first.get_asset_check_evaluations()} == {"small"}

    pipeline.restart()
    only_cost = dict.fromkeys(["design", "utilisation", "build_time", "efficiency", "daylight"], 0.0)
    second = pipeline.run("small", "deliverables", deliverables={"weights": only_cost})
    assert second.success
    assert searches == STAGES
    costs = [layout["cost"] for layout in summary(home)["layouts"]]
    assert costs[0] == min(costs)
    versions = [
        run.asset_materializations_for_node("deliverables")[0].tags["dagster/data_version"] for run in (first, second)
    ]
    assert versions[0] != versions[1]


def test_results_of_an_earlier_brief_are_refused_and_removed(pipeline, inputs, home):
    assert pipeline.run("small", "uploaded_plan", *SEARCH, uploaded_plan=inputs).success
    (earlier,) = (home / "work/small").iterdir()

    # The floor is the one last planned, and the brief comes from the launchpad.
    again = pipeline.run("small", "uploaded_plan", uploaded_plan={"brief": {"desks": 8, "spaces": {"huddle": 2}}})
    assert [list(row.data.values())[:2] for row in shown(again, "uploaded_plan")["brief"].records] == [
        ["Open-plan desks", "8"],
        ["Huddle room", "2"],
    ]
    assert not earlier.exists()
    for asset in ("scored_layouts", "optimised_results", "deliverables"):
        assert "made for another floor, brief or seed" in failure_of(pipeline.run("small", asset))
    assert not (home / "results").exists()


def test_the_checks_fail_on_a_damaged_layout_and_a_brief_that_is_not_met(pipeline, inputs, one_search, monkeypatch):
    good = one_search[1][0]
    monkeypatch.setattr(
        OpenJob,
        "alternatives",
        lambda *_: [
            replace(
                good,
                layout=replace(
                    good.layout, pieces=(*good.layout.pieces, good.layout.pieces[0]._replace(type="cabinet", desk=None))
                ),
            )
        ],
    )
    brief = {"desks": 1000, "spaces": {"meeting": 1, "office": 1}}
    result = pipeline.run("small", uploaded_plan=inputs | {"brief": brief})
    assert result.success
    assert [name for name, passed in verdicts(result).items() if not passed] == ["layouts_are_valid", "brief_is_met"]


def test_a_floor_that_cannot_be_planned_is_shown_and_blocks_the_search(pipeline, searches, tmp_path):
    (tmp_path / "long.geojson").write_text(floor_text(width=400))
    result = pipeline.run("small", uploaded_plan={"floor_file": str(tmp_path / "long.geojson")})
    assert verdicts(result) == {"floor_is_plannable": False}
    assert "floor" in shown(result, "uploaded_plan")
    assert "exit" in failure_of(pipeline.run("small", "subplans"))
    assert searches == []


def test_a_missing_floor_or_upstream_says_what_to_do(pipeline):
    assert "set floor_file in the launchpad" in failure_of(pipeline.run("small"))
    assert "Materialise it first" in failure_of(pipeline.run("small", "deliverables"))
