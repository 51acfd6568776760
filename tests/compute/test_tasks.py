import errno
import json
from unittest.mock import Mock

import pytest

from qbiq_dagster.compute import tasks, worker
from qbiq_dagster.compute.messages import JobFolders
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.topic import Node
from qbiq_dagster.engine import partition as engine
from qbiq_dagster.model.errors import InputError, question
from tests.support.small_job import submit


@pytest.fixture
def job(tmp_path):
    with Session(ComputeSettings(tmp_path)) as session:
        return JobFolders(str(tmp_path / "work"), str(tmp_path / "work")), submit(session).folder


def test_a_question_keeps_its_code_on_the_way_from_a_worker(job, monkeypatch):
    asked = question("no_exit", "Where is the exit?", setting="exits")
    monkeypatch.setattr(engine, "partition", Mock(side_effect=asked))
    outcome = worker.perform(job[0], {"kind": "partition", "job": job[1], "schemes": [0]})
    node = Node(
        "a", "partition", {}, state="failed", fault=outcome.fault, result=json.loads(json.dumps(outcome.result))
    )
    with pytest.raises(InputError) as raised:
        node.raise_if_final()
    assert raised.value.finding == asked.finding


def test_a_scheme_that_breaks_the_engine_is_lost_alone(job, monkeypatch):
    summaries = tasks.run_stage("partition", *job, list(range(6)))["summaries"]
    broken, real = summaries[0]["scheme"], engine.partition
    monkeypatch.setattr(engine, "partition", lambda search, number: 1 / 0 if number == broken else real(search, number))
    result = tasks.run_stage("partition", *job, list(range(6)))
    assert result["summaries"] == summaries[1:] != []
    assert result["errors"][broken].startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    ("error", "fault", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "refused", "work: No space left on device"),
        (OSError(errno.ESTALE, "Stale file handle"), "error", "Stale file handle"),
        (InputError("Add an exit."), "input", "Add an exit."),
    ],
)
def test_a_failure_says_whether_to_try_again(job, monkeypatch, error, fault, message):
    def fail(*_):
        raise error

    monkeypatch.setattr(engine, "partition", fail)
    outcome = worker.perform(job[0], {"kind": "partition", "job": job[1], "schemes": [0]})
    assert outcome.fault == fault
    assert message in outcome.error
