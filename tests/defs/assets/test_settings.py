"""The second run of a plan, whichever way it is started."""

import base64
import json
import re
from dataclasses import replace

import pytest

from qbiq_dagster import readers
from qbiq_dagster.compute.session import OpenJob
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.prices import ITEMS
from tests.support.pipeline import BRIEF, Pipeline, failure_of, floor_text, shown, write_inputs

INLINE = {"desks": 9, "spaces": {"meeting": 1, "office": 1}}


@pytest.fixture
def pipeline(instance, searches):
    instance.add_dynamic_partitions("plan", ["small"])
    return Pipeline(instance)


@pytest.fixture
def floor(tmp_path):
    return write_inputs(tmp_path)[0]


@pytest.fixture
def inbox(home):
    (home / "inbox").mkdir()
    write_inputs(home / "inbox")
    return home / "inbox"


def summary(home):
    return json.loads((home / "results/small/summary.json").read_text())


def read(pipeline, **config):
    """What `uploaded_plan` shows: the floor's file, the desks asked for, and the plan's settings."""
    seen = shown(pipeline.run("small", "uploaded_plan", uploaded_plan=config), "uploaded_plan")
    return seen["file"], seen["brief"].records[0].data["Count"], seen["settings"]


def checks(result):
    return {check.check_name: check for check in result.get_asset_check_evaluations()}


def test_materialise_all_repeats_the_launchpad_and_one_value_changes_alone(
    pipeline, floor, home, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "prices.yaml").write_text("currency: USD\nmarkups: {fees: 0.5}")
    plan = {"floor_file": "~/small.geojson", "brief": INLINE, "alternatives": 2, "seed": 7}
    terms = {"weights": {"cost": 3}, "escape_rules": "adb", "units": "imperial", "prices_file": "~/prices.yaml"}
    first = pipeline.run("small", uploaded_plan=plan, deliverables=terms | {"out": "~/once"})
    assert first.success and (tmp_path / "once/summary.json").exists()

    again = pipeline.run("small")
    assert again.output_for_node("uploaded_plan").job == first.output_for_node("uploaded_plan").job
    assert summary(home)["layouts"] == json.loads((tmp_path / "once/summary.json").read_text())["layouts"]
    for asset, name in [
        ("uploaded_plan", "floor"),
        ("subplans", "best_schemes"),
        ("optimised_results", "most_promising"),
        ("deliverables", "best_layouts"),
    ]:
        picture = base64.b64decode(re.search(r"base64,([^)]+)", shown(again, asset)[name])[1]).decode()
        assert ">ft<" in picture and not re.search(r"[> ]m²?[< ]", picture)

    one = pipeline.run("small", "deliverables", deliverables={"weights": {"daylight": 2, "cost": None}, "units": None})
    assert [summary(home)["weights"][name] for name in ("cost", "daylight")] == [3, 2]
    assert summary(home)["escape_rules"] == RULE_SETS["adb"].name
    assert checks(one)["escape_distances_hold"].metadata["first_layout"].records[0].data["Measured"].endswith(" ft")

    back = {"escape_rules": "ibc", "reset": ["weights.cost", "prices_file"]}
    cost = summary(home)["layouts"][0]["cost"]
    assert pipeline.run("small", "deliverables", deliverables=back).success
    assert [summary(home)["weights"][name] for name in ("cost", "daylight")] == [1, 2]
    assert summary(home)["escape_rules"] == RULE_SETS["ibc"].name
    assert summary(home)["layouts"][0]["cost"] != cost


def test_each_setting_can_be_changed_back_and_a_slip_is_not_kept(pipeline, floor, tmp_path):
    read(pipeline, floor_file=floor, brief=INLINE, seed=7, drawing={"exits": ["11,0"]})
    for slip in ({"seed": -1}, {"brief_file": "absent.yaml"}, {"drawing": {"units": "cubits"}}, {"reset": ["sed"]}):
        assert "Failure" in failure_of(pipeline.run("small", "uploaded_plan", uploaded_plan=slip))
    _, desks, settings = read(pipeline, seed=0, drawing={"level": 0})
    assert (desks, settings["seed"], settings["drawing"]) == ("9", 0, {"exits": ["11,0"], "level": 0})
    assert read(pipeline, brief_file=str(tmp_path / "small.brief.yaml"))[1] == "12"
    assert read(pipeline, reset=["brief_file", "drawing", "seed"])[2] == {"floor_file": floor}


def test_the_sensor_leaves_a_launchpad_run_until_the_upload_changes(pipeline, inbox, floor, home):
    assert pipeline.run(
        "small", uploaded_plan={"floor_file": floor, "brief": INLINE}, deliverables={"escape_rules": "adb"}
    ).success
    assert summary(home)["source"]["upload"] is None
    assert pipeline.tick("inbox") == {}
    assert read(pipeline)[:2] == (floor, "9")

    (inbox / "small.geojson").write_text(floor_text() + "\n")
    assert pipeline.serve("inbox")["small"].success
    assert summary(home)["escape_rules"] == RULE_SETS["adb"].name
    assert read(pipeline)[:2] == ("small.geojson", "9")

    (inbox / "small.brief.yaml").write_text(BRIEF.replace("12", "11"))
    assert read(pipeline)[:2] == ("small.geojson", "11")


def test_a_file_that_is_not_taken_as_the_brief_is_named_however_late_it_comes(pipeline, inbox, home):
    (inbox / "small.brief.yaml").unlink()
    assert pipeline.serve("inbox")["small"].success
    meant = ["small.yaml", "Small brief.xlsx", "small.geojson.brief.csv", "small.brief.docx", "SMALL.brief.yaml"]
    for name in (*meant, "smaller.yaml"):
        (inbox / name).write_text(BRIEF)
    seen = shown(pipeline.serve("inbox")["small"], "deliverables")
    assert all(f"{name} is not taken as the brief" in seen["not_used"] for name in meant)
    assert "smaller" not in seen["not_used"] and seen["assumptions"] != "None."
    assert [each["code"] for each in summary(home)["findings"]].count("brief_not_taken") == len(meant)
    assert pipeline.tick("inbox") == {}


def test_a_budget_in_another_currency_is_a_question(pipeline, inbox, home, searches, monkeypatch):
    floor, brief = readers.read_inputs(inbox / "small.geojson", inbox / "small.brief.yaml")
    in_euros = replace(brief, max_cost=9e5, currency="EUR")
    monkeypatch.setattr("qbiq_dagster.jobs.inputs.read_inputs", lambda *_: (floor, in_euros))
    assert not pipeline.serve("inbox")["small"].success
    error = json.loads((home / "results/small/error.json").read_text())
    assert (error["code"], error["setting"], searches) == ("budget_currency", "prices", [])

    (home / "euros.json").write_text(json.dumps({"currency": "EUR", "rates": dict.fromkeys(ITEMS, 100)}))
    assert pipeline.run("small", deliverables={"prices_file": str(home / "euros.json")}).success
    result = pipeline.run("small", "deliverables", deliverables={"reset": ["prices_file"]})
    assert "The budget is in EUR" in failure_of(result)


def test_too_few_exits_and_no_second_check_are_not_green(pipeline, floor, one_search, monkeypatch):
    good = one_search[1][0]
    crowded = tuple(replace(suite, exits=1, level=9) for suite in good.escape.suites)
    monkeypatch.setattr(
        OpenJob, "alternatives", lambda *_: [replace(good, escape=replace(good.escape, suites=crowded))]
    )
    result = pipeline.run(
        "small", uploaded_plan={"floor_file": floor, "brief": INLINE}, deliverables={"check_again": 0}
    )
    assert not checks(result)["layouts_are_valid"].passed
    escape = checks(result)["escape_distances_hold"]
    assert (escape.passed, escape.metadata["verdict"].value) == (False, "fails")


def test_an_unverified_verdict_is_not_green(pipeline, floor, monkeypatch):
    monkeypatch.setattr("qbiq_dagster.model.escape.EscapeCheck.outcome", "unverified")
    result = pipeline.run("small", uploaded_plan={"floor_file": floor, "brief": INLINE})
    escape = checks(result)["escape_distances_hold"]
    assert (escape.passed, escape.metadata["verdict"].value) == (False, "unverified")
    assert "daylight" not in shown(result, "deliverables")  # the floor has no windows
