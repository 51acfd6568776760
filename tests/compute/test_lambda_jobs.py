"""Whole jobs on Lambda while things go wrong: the layouts are unchanged, or the loss is stated."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import chain, cycle

import pytest

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.fleet import LAMBDA_BATCHES
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.store import open_store
from tests.support import small_job
from tests.support.images import REPOSITORY

pytestmark = pytest.mark.aws


def in_turn(fates, dealt):
    """Deals fates to the first attempts of the stages' tasks."""

    def fate(message):
        if message["attempt"] == 1 and message["node"].startswith(tuple(LAMBDA_BATCHES)):
            dealt[chosen := next(fates)] += 1
            return chosen

    return fate


def test_a_bad_day_changes_no_layout(cloud, on_lambda, reference, monkeypatch):
    events, replies = Counter(), Counter()
    event_fates = chain(["kill worker", "drop"], cycle(["late", "twice", "throttle", None]))
    monkeypatch.setattr(cloud.lambdas, "fate", in_turn(event_fates, events))
    monkeypatch.setattr(cloud.relay, "fate", in_turn(chain([None, "drop"], cycle(["late", "twice"])), replies))
    monkeypatch.setitem(LAMBDA_BATCHES, "partition", 12)
    with Session(on_lambda(topic_s=2, attempts=30)) as session:
        optimised = small_job.run(session, "bad-day")[-1]
        assert small_job.exactly(small_job.alternatives(session, optimised)) == reference
    assert set(events) >= {"kill worker", "drop", "late", "twice", "throttle"}
    assert set(replies) >= {"drop", "late", "twice"}
    assert (optimised.lost, session.usage.retries >= 2) == ((), True)  # Lambda itself retries what it throttles


def test_a_task_that_never_succeeds_is_stated_and_the_rest_delivered(cloud, on_lambda, monkeypatch):
    monkeypatch.setattr(
        cloud.lambdas, "fate", lambda request: request["node"].startswith("partition-0-") and "throttle"
    )
    monkeypatch.setattr(cloud.lambdas, "event_age_s", 0)
    with Session(on_lambda(throttled_attempts=1)) as session:
        partitioned, _, optimised = small_job.run(session, "loss")
        assert small_job.alternatives(session, optimised)
        (loss,) = optimised.lost
        assert f"partition stage lost 32 of {partitioned.tried} corridor schemes" in loss
        assert "EventAgeExceeded" in loss

        kinds = [(request["function"], request["task"]["kind"]) for request in cloud.requests()]
        assert kinds.index(("score", "warm")) < kinds.index(("score", "score"))

        assert (cloud.shared / optimised.job.folder).exists()
        session.remove_superseded(small_job.submit(session, "loss", seed=1))
        assert not (cloud.shared / optimised.job.folder).exists()


def test_a_corrupt_model_is_refused_and_the_job_goes_on_once_it_is_mended(cloud, on_lambda, reference):
    cloud.publish_model(b"corrupt")
    for environment in cloud.lambdas.environments[cloud.stack.functions["score"]]:
        environment.end()  # it has the good model in memory
    try:
        with Session(on_lambda(attempts=2)) as session, pytest.raises(ComputeError, match="does not match its hash"):
            small_job.run(session, "corrupt")
    finally:
        cloud.publish_model()
    with Session(on_lambda()) as session:
        partitioned, _, optimised = small_job.run(session, "corrupt")
        assert small_job.exactly(small_job.alternatives(session, optimised)) == reference
    assert partitioned.usage.resumed > 0


def test_a_killed_manager_resumes_without_repeating_what_finished(cloud, on_lambda, reference, tmp_path, monkeypatch):
    def stall_after_one(request):
        scoring = [each for each in cloud.requests() if each["task"]["kind"] == "score"]
        return "drop" if request["task"]["kind"] == "score" and scoring else None

    settings = json.dumps({"backend": "lambda", "stack": cloud.name, "workers": 1})
    command = [sys.executable, "-m", "tests.support.small_job", tmp_path, "killed", settings]
    with monkeypatch.context() as patched, subprocess.Popen(command, cwd=REPOSITORY, stdout=subprocess.PIPE) as run:
        patched.setattr(cloud.lambdas, "fate", stall_after_one)
        assert b"score 1\n" in run.stdout
        run.kill()
    with Session(on_lambda()) as session:
        optimised = small_job.run(session, "killed")[-1]
        assert small_job.exactly(small_job.alternatives(session, optimised)) == reference
    sent = Counter(request["node"] for request in cloud.requests() if request["topic"] == optimised.job.folder)
    assert set(sent.values()) == {1}


def test_cancelling_stops_the_sending_and_removes_the_queue(cloud, on_lambda, monkeypatch):
    def interrupt(progress):
        if asked:
            raise KeyboardInterrupt

    before, asked = cloud.reply_queues(), []
    monkeypatch.setattr(cloud.lambdas, "fate", lambda request: asked.append(request) or "drop")
    with pytest.raises(KeyboardInterrupt), Session(on_lambda(workers=1)) as session:
        small_job.run(session, "cancelled", interrupt)
    assert (len(asked), cloud.reply_queues()) == (1, before)


def test_files_gone_from_efs_are_named_and_not_resumed_from(cloud, on_lambda):
    with Session(on_lambda()) as session:
        partitioned = session.open(small_job.submit(session, "gone")).partition()
        open_store(str(cloud.shared)).remove("gone")
        with pytest.raises(StaleError, match="is gone"):
            session.open(partitioned.job).score(partitioned)
    assert f"{partitioned.job.folder}/tasks.json" not in open_store(cloud.stack.folders.jobs).list("gone")


def test_a_missing_stack_is_named(on_lambda):
    with Session(replace(on_lambda(), stack="absent")) as session, pytest.raises(ComputeError, match="'absent'"):
        small_job.submit(session)
