"""The job `revise_layout`."""

from pathlib import Path

import dagster as dg
import pytest

import qbiq_dagster as qbiq
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.builder import build_definitions

OLD = Path(__file__).parents[1] / "jobs" / "version1"


def run(home, **config):
    job = build_definitions(ComputeSettings(home)).resolve_job_def("revise_layout")
    return job.execute_in_process({"ops": {"revision": {"config": {"folder": str(OLD), **config}}}})


def test_changes_typed_in_the_launchpad_are_made(home, tmp_path):
    assert run(home, out=str(tmp_path), layout=2, changes=[{"add": {"desks": 2}}, {"pin": ["P1"]}]).success
    assert qbiq.load(tmp_path).layouts[0].desks == qbiq.load(OLD).layouts[1].desks + 2


def test_a_refusal_fails_the_run_with_its_sentence(home, tmp_path):
    (tmp_path / "changes.yaml").write_text("- resize: {H1: 90}")
    with pytest.raises(dg.Failure, match="from 8 to 15 m²"):
        run(home, out=str(tmp_path / "new"), changes_file=str(tmp_path / "changes.yaml"))
    assert not (tmp_path / "new").exists()
