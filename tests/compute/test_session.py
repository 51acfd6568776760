"""What a session refuses, and what it tidies. None of this needs a stage to run."""

import os
import time

import pytest

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.job_store import ABANDONED_AFTER_S
from qbiq_dagster.compute.manifests import Manifest
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.model.errors import InputError
from tests.support.small_job import submit


@pytest.fixture
def session(tmp_path):
    with Session(ComputeSettings(tmp_path)) as session:
        yield session


@pytest.mark.parametrize(
    ("field", "cause"), [("code", "another release"), ("model", "another release"), ("backend", "other back end")]
)
def test_a_job_made_otherwise_is_never_loaded(session, field, cause):
    with pytest.raises(StaleError, match=cause):
        session.open(submit(session).model_copy(update={field: "other"})).partition()


def test_another_release_stores_the_same_inputs_elsewhere(session, monkeypatch):
    before = submit(session)
    assert submit(session) == before
    monkeypatch.setattr("qbiq_dagster.compute.job_store.code_version", lambda: "next")
    assert submit(session).folder != before.folder


def test_tidying_spares_other_plans_and_jobs_in_use(session, tmp_path):
    with Session(session.settings) as earlier:
        finished, other_plan = submit(earlier, seed=1), submit(earlier, plan="other")
    with Session(session.settings) as live, Session(session.settings) as killed:
        in_use, abandoned, newest = submit(live, seed=2), submit(killed, seed=3), submit(session)
        (hold,) = (tmp_path / "work" / abandoned.folder / "held").iterdir()
        os.utime(hold, (0, time.time() - ABANDONED_AFTER_S - 1))
        session.remove_superseded(newest)
    left = {f"{path.parent.name}/{path.name}" for path in tmp_path.glob("work/*/*")}
    assert left == {in_use.folder, newest.folder, other_plan.folder}
    with pytest.raises(StaleError, match="is gone"):
        session.open(finished)


def test_a_job_is_read_once(session):
    job = submit(session)
    with Session(session.settings) as later:
        assert later.open(job).search is later.open(job).search


def test_a_manifest_of_the_first_release_still_opens(session):
    summary = {
        "scheme": 3,
        "loss": 0.5,
        "shape": "a",
        "subplans": 2,
        "corridor_m": 9.0,
        "candidates": 0,
        "features": [],
    }
    stored = {"job": submit(session).model_dump(), "stage": "partition", "tried": 4, "notes": [summary]}
    manifest = Manifest.model_validate(stored | {"made_by": {"3": "partition-2"}, "usage": {}, "record": "tasks.json"})
    assert [each.scheme for each in manifest.summaries] == [3]


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        Session(ComputeSettings(tmp_path / "file")) as session,
        pytest.raises(ComputeError, match=str(tmp_path / "file")),
    ):
        submit(session)


@pytest.mark.parametrize("workers", [0, 65])
def test_an_absurd_number_of_workers_is_refused(tmp_path, workers):
    with (
        Session(ComputeSettings(tmp_path, workers=workers)) as session,
        pytest.raises(InputError, match="from 1 to 64"),
    ):
        session.open(submit(session)).partition()
