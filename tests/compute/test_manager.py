"""The manager against a back end that the test drives by hand."""

import time
from contextlib import closing
from queue import Empty, SimpleQueue

import pytest

from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.messages import Outcome, Reply
from qbiq_dagster.compute.settings import Patience
from qbiq_dagster.compute.topic import Node, Topic
from tests.support.pipeline import wait_for


class Puppet:
    limit, transmitters = 3, 2

    def __init__(self):
        self.requests, self.replies = SimpleQueue(), SimpleQueue()

    def send(self, request):
        self.requests.put(request)

    def receive(self):
        return self.replies.get()

    def close(self):
        self.replies.put([])

    def next(self):
        return self.requests.get(timeout=10)

    def is_quiet(self):
        try:
            return not self.requests.get(timeout=0.1)
        except Empty:
            return True

    def answer(self, request, invocation="", **outcome):
        self.replies.put([Reply.to(request, Outcome(**outcome), invocation)])


@pytest.fixture
def backend():
    return Puppet()


@pytest.fixture
def manager(backend):
    with closing(Manager(backend, Patience(topic_s=0.3, attempts=3, throttled_attempts=5, backoff_s=0.01))) as manager:
        yield manager


def start(manager, *names, topic="job"):
    topic = Topic(topic)
    manager.start(topic, [Node(name, "partition", {}) for name in names])
    return topic


def test_the_limit_is_reached_and_a_repeated_reply_frees_one_place(manager, backend):
    start(manager, *"abcdef")
    first, *_ = (backend.next() for _ in range(3))
    assert backend.is_quiet()
    backend.answer(first, "one", gb_seconds=2)
    backend.answer(first, "one", gb_seconds=2)
    backend.answer(first, "ran twice", gb_seconds=3)
    backend.next()
    assert backend.is_quiet()
    usage = manager.take_usage()
    assert (usage.invocations, usage.peak_concurrency, usage.gb_seconds) == (4, 3, 5)


def test_replies_go_to_their_own_topic(manager, backend):
    topics = [start(manager, "a", topic=name) for name in ("first", "second")]
    for request in reversed([backend.next(), backend.next()]):
        backend.answer(request, result=request.topic)
    assert all(manager.wait(topic, 10) for topic in topics)
    assert [topic.nodes["a"].result for topic in topics] == ["first", "second"]


@pytest.mark.parametrize(("fault", "attempts"), [("error", 3), ("timeout", 3), ("throttled", 5), ("input", 1)])
def test_retries_back_off_and_are_bounded(manager, backend, fault, attempts):
    topic = start(manager, "a")
    answered = 0.0
    for attempt in range(attempts):
        request = backend.next()
        assert time.monotonic() - answered >= 0.01 * 2 ** (attempt - 2)
        answered = time.monotonic()
        backend.answer(request, fault=fault, error="why")
    assert manager.wait(topic, 10)
    node = topic.nodes["a"]
    assert (node.state, node.attempts, node.error) == ("failed", attempts, "why")


def test_silence_after_the_last_send_is_a_loss_and_a_late_result_still_counts(manager, backend):
    topic = start(manager, "a")
    first = backend.next()
    assert not manager.wait(topic, 0.35)
    assert backend.next().attempt == 2
    backend.answer(first, fault="error", error="of an attempt that was given up")
    assert backend.is_quiet()
    backend.answer(first, result="late")
    assert manager.wait(topic, 10)
    assert (topic.nodes["a"].result, topic.nodes["a"].fault) == ("late", "lost")


def test_cancelling_stops_the_sending(manager, backend):
    topic = start(manager, *"abcdef")
    sent = [backend.next() for _ in range(3)]
    manager.cancel(topic)
    for request in sent:
        backend.answer(request)
    assert backend.is_quiet()


def test_a_record_resumes_with_what_was_not_done(manager, backend):
    topic = start(manager, "a", "b")
    sent = {request.node: request for request in (backend.next(), backend.next())}
    backend.answer(sent["a"], result=1)
    wait_for(lambda: topic.nodes["a"].state == "done")
    manager.cancel(topic)
    resumed = Topic.from_json(manager.record(topic))
    a, _ = manager.start(resumed, [Node("a", "partition", {}), Node("b", "partition", {})])
    assert (a.result, backend.next().node) == (1, "b")
    assert backend.is_quiet()
