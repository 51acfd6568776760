"""A QBIQ_HOME that 0924e65 wrote, less its working files, reports and drawings.

Its sensor answered `small`, `broken`, and `beside`, which has a beside.yaml. `level-3` and `inline` were launched with
files under plans/.
"""

import json
import tarfile
from pathlib import Path

import dagster as dg
import pytest

from qbiq_dagster.defs.instance.opening import open_instance
from tests.support.pipeline import Pipeline, failure_of, shown


@pytest.fixture
def pipeline(home, searches, monkeypatch):
    with tarfile.open(Path(__file__).with_name("home-version-1.tar.xz")) as archive:
        archive.extractall(home, filter="data")
    monkeypatch.chdir(home)
    with open_instance(home) as instance:
        yield Pipeline(instance)


def test_its_history_shows_and_no_upload_is_planned_again(pipeline, home):
    records = pipeline.instance.fetch_materializations(dg.AssetKey("deliverables"), limit=9).records
    assert {record.partition_key for record in records} == {"small", "beside", "level-3", "inline"}
    assert sum(record.dagster_run.is_success for record in pipeline.instance.get_run_records()) == 4
    assert pipeline.tick("inbox") == {}
    assert "another release" in failure_of(pipeline.run("small", "deliverables"))

    (home / "inbox/small.brief.yaml").write_text("desks: 5\nspaces: {meeting: 1, office: 1}")
    assert {plan: result.success for plan, result in pipeline.serve("inbox").items()} == {"small": True}


def test_its_plans_keep_their_settings(pipeline, home):
    seen = shown(pipeline.run("level-3", "uploaded_plan"), "uploaded_plan")
    assert (seen["brief"].records[0].data["Count"], seen["ways_out"]) == ("9", 2)
    assert seen["settings"]["drawing"]["exits"] == ["11,0"]

    seen = shown(pipeline.run("inline", "uploaded_plan"), "uploaded_plan")
    assert (seen["brief"].records[0].data["Count"], seen["seed"]) == ("7", "7")
    assert "free_floor_ft2" in seen
    assert json.loads((home / "state/inline/deliverables.settings.json").read_text())["values"]["escape_rules"] == "adb"
