"""Single tasks through the real handlers: channels, timeouts and outages."""

import json
import os
import time
from contextlib import ExitStack, closing
from threading import Timer

import boto3
import psutil
import pytest

from qbiq_dagster.compute.aws.backend import LambdaBackend
from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.messages import Request
from qbiq_dagster.compute.settings import Patience
from qbiq_dagster.compute.topic import Node

pytestmark = pytest.mark.aws
NOTHING = {"kind": "warm"}


@pytest.fixture
def run(cloud):
    """Runs one task on the partition function, which is warm, and gives its node."""

    def run(task=NOTHING, direct=False, **patience):
        node = Node("task", "partition", task, direct=direct)
        with closing(Manager(LambdaBackend(cloud.stack), Patience(backoff_s=0.02, **patience))) as manager:
            manager.run([node])
        return node

    assert run().state == "done"
    cloud.lambdas.invocations.clear()
    return run


@pytest.fixture
def environment(cloud):
    (environment,) = cloud.lambdas.environments[cloud.stack.functions["partition"]]
    return environment


def first_attempt(fate):
    return lambda request: fate if request["attempt"] == 1 else None


@pytest.mark.parametrize(("direct", "megabytes"), [(False, 1.1), (True, 6.4)])
def test_payloads_too_large_for_their_channel_go_by_reference(cloud, run, direct, megabytes):
    # The error quotes the task's kind, so the reply is as large as the request.
    kind = "x" * int(megabytes * 1e6)
    node = run({"kind": kind}, direct, attempts=1)
    assert kind in node.error
    assert list(json.loads(cloud.lambdas.invocations[0].payload)) == ["by_reference"]


def test_the_watchdog_ends_a_task_stuck_in_native_code(cloud, run, environment):
    stuck = cloud.shared / "stuck/job/partition/0.pickle"
    stuck.parent.mkdir(parents=True)
    os.mkfifo(stuck)  # to open it blocks for ever, as on a hung mount
    handler = psutil.Process(environment.process.pid)
    node = run({"kind": "preview", "job": "stuck/job", "schemes": [0]}, task_s=0.3, attempts=1)
    assert (node.state, node.fault) == ("failed", "timeout")
    assert (handler.children(), handler.num_threads()) == ([], 1)
    assert run().state == "done"
    assert environment.process.pid == handler.pid


def test_the_watchdog_acts_before_lambdas_own_timeout(cloud, run, monkeypatch):
    monkeypatch.setattr(cloud.lambdas.functions[cloud.stack.functions["partition"]], "timeout_s", 2)
    node = run({"kind": "warm", "hold_s": 60}, direct=True, attempts=1)
    assert node.fault == "timeout"


def test_lambdas_own_timeout_ends_a_frozen_handler(cloud, run, monkeypatch):
    monkeypatch.setattr(cloud.lambdas.functions[cloud.stack.functions["partition"]], "timeout_s", 0.8)
    monkeypatch.setattr(cloud.lambdas, "fate", first_attempt("freeze"))
    node = run({"kind": "warm", "hold_s": 0.5}, direct=True, attempts=1)
    assert node.state == "failed"
    assert "Task timed out" in node.error


def test_an_environment_that_died_is_found_among_the_dead_letters(cloud, run, monkeypatch):
    monkeypatch.setattr(cloud.lambdas, "fate", first_attempt("kill environment"))
    node = run({"kind": "warm", "hold_s": 0.5})
    assert (node.state, node.setbacks) == ("done", {"failed": 1})
    assert "Runtime exited" in node.error


@pytest.mark.parametrize(("direct", "attempts"), [(True, 3), (False, 1)])
def test_a_throttled_call_is_refused_and_a_throttled_event_requeued(cloud, run, monkeypatch, direct, attempts):
    fates = iter(["throttle", "throttle", None])
    monkeypatch.setattr(cloud.lambdas, "fate", lambda request: next(fates))
    node = run(direct=direct)
    assert (node.state, node.attempts) == ("done", attempts)


def test_an_event_that_expires_is_sent_again_and_other_dead_letters_stay(cloud, run, monkeypatch):
    sqs, url = boto3.client("sqs"), cloud.stack.dead_letters_url
    sqs.purge_queue(QueueUrl=url)
    for other in ["unreadable", {"requestPayload": {"reply_to": "another run"}}] * 8:
        cloud.lambdas.on_failure(other)
    monkeypatch.setattr(cloud.lambdas, "event_age_s", 0.2)
    monkeypatch.setattr(cloud.lambdas, "fate", first_attempt("throttle"))
    node = run(attempts=1)
    assert (node.state, node.setbacks) == ("done", {"throttled": 1})
    counts = sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    assert int(counts["ApproximateNumberOfMessages"]) + int(counts["ApproximateNumberOfMessagesNotVisible"]) == 16


@pytest.mark.parametrize(
    ("error", "state"),
    [("CodeArtifactUserPending", "done"), ("ENINotReady", "done"), ("CodeArtifactUserFailed", "failed")],
)
def test_a_function_that_is_waking_is_waited_for(cloud, run, monkeypatch, error, state):
    monkeypatch.setattr(cloud.lambdas, "fate", lambda request: request["attempt"] < 4 and f"{error}Exception")
    node = run(attempts=2, throttled_attempts=2)
    assert (node.state, node.attempts) == (state, 4 if state == "done" else 1)


@pytest.mark.parametrize(("concurrency", "workers", "limit"), [(1000, None, 500), (10, None, 10), (10, 40, 40)])
def test_the_usual_limit_is_within_the_accounts(cloud, monkeypatch, concurrency, workers, limit):
    monkeypatch.setattr(cloud.lambdas, "concurrency", concurrency)
    with closing(LambdaBackend(cloud.stack, workers)) as backend:
        assert backend.limit == limit


def test_a_task_waits_out_an_sqs_outage(cloud, run, monkeypatch):
    def cut_off(request):
        if request["attempt"] == 1:
            cloud.relay.down = True
            Timer(1, setattr, (cloud.relay, "down", False)).start()

    monkeypatch.setattr(cloud.lambdas, "fate", cut_off)
    assert run(topic_s=20).state == "done"
    assert not cloud.relay.down


def test_an_event_that_comes_after_its_deadline_is_not_run(cloud, run):
    with closing(LambdaBackend(cloud.stack)) as backend:
        backend.send(Request("topic", "node", 1, "partition", {"kind": "warm", "hold_s": 60}, 100, time.time() - 1))
        while not (replies := backend.receive()):
            pass
    assert (replies[0].outcome.fault, replies[0].outcome.seconds) == ("lost", 0)


def test_a_function_of_another_release_does_nothing(run, monkeypatch):
    monkeypatch.setattr("qbiq_dagster.compute.aws.backend.code_version", lambda: "next")
    node = run()
    assert (node.fault, node.attempts) == ("outdated", 1)


def test_each_run_has_its_own_queue_and_removes_those_long_abandoned(cloud):
    before = cloud.reply_queues()
    boto3.client("sqs").create_queue(QueueName=f"{cloud.stack.reply_prefix}1700000000-0123abcd")
    with ExitStack() as runs:
        for _ in range(2):
            runs.enter_context(closing(LambdaBackend(cloud.stack)))
        assert len(cloud.reply_queues()) == len(before) + 2
    assert cloud.reply_queues() == before
