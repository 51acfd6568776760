"""The leasing jobs in Dagster, and their commands."""

import json

import dagster as dg
import pytest
from click.testing import CliRunner

from qbiq_dagster.cli import qbiq
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.builder import build_definitions
from qbiq_dagster.model.geojson import floor_to_geojson
from tests.support.small_job import FLOOR


@pytest.fixture
def files(tmp_path):
    (tmp_path / "small.geojson").write_text(json.dumps(floor_to_geojson(FLOOR)))
    (tmp_path / "brief.yaml").write_text("desks: 8")
    (tmp_path / "rents.yaml").write_text("small: {rentable: 320, rent: 400, term: 5}")
    return [str(tmp_path / name) for name in ("small.geojson", "brief.yaml", "rents.yaml", "out")]


def run(home, job, op, **config):
    return (
        build_definitions(ComputeSettings(home))
        .resolve_job_def(job)
        .execute_in_process({"ops": {op: {"config": config}}})
    )


def test_a_comparison_runs_from_the_launchpad(home, files, tmp_path):
    floor, brief, rents, out = files
    config = {"floor_files": [floor], "brief_file": brief, "rents_file": rents, "out": out}
    assert run(home, "compare_floors", "comparison", **config, alternatives=1, backend="in-process").success
    assert json.loads((tmp_path / "out/summary.json").read_text())["plans"][0]["lease"]["rent"] == 640_000


def test_a_stack_and_a_split_run_from_the_launchpad(home, files, tmp_path):
    floor, brief, _, _ = files
    stack, split = (
        {"alternatives": 1, "backend": "in-process", "out": str(tmp_path / name)} for name in ("stack", "split")
    )
    run(home, "stack_floors", "stacking", floor_files=[floor], brief_file=brief, **stack)
    run(home, "split_floor", "suites", floor_file=floor, suites=[1, 1], **split)
    plans = [json.loads((tmp_path / name / "summary.json").read_text())["plans"] for name in ("stack", "split")]
    assert list(map(len, plans)) == [1, 2]


def test_a_refusal_fails_the_run_with_its_sentence(home, files):
    floor, brief, _, out = files
    with pytest.raises(dg.Failure, match="numbered from 1 to 2"):
        run(home, "split_floor", "suites", floor_file=floor, suites=[1, 1], brief_files=["", "", brief], out=out)
    with pytest.raises(dg.Failure, match="1 to 12 floors"):
        run(home, "stack_floors", "stacking", floor_files=[], brief_file=brief, out=out)


def test_the_command_splits_a_floor_with_a_tenants_brief(files, tmp_path):
    floor, brief, _, out = files
    arguments = ["split", floor, "--suites", "1,1", "--out", out, "--alternatives", "1", "--workers", "1"]
    assert CliRunner().invoke(qbiq, [*arguments, "--brief", brief]).exit_code == 2
    assert "2 suites" in CliRunner().invoke(qbiq, [*arguments, "--brief", f"2={brief}"]).output
    assert 8 <= json.loads((tmp_path / "out/summary.json").read_text())["plans"][1]["desks"] < 12
