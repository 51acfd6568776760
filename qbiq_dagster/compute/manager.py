"""The workflow manager: sends the nodes of topics to a back end, and sees each through to a result or a failure."""

import heapq
import random
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from threading import Condition, RLock, Thread
from typing import Any, Protocol
from uuid import uuid4

from qbiq_dagster.compute.manifests import Usage
from qbiq_dagster.compute.messages import FINAL_FAULTS, Outcome, Reply, Request
from qbiq_dagster.compute.settings import Patience
from qbiq_dagster.compute.topic import Node, Topic

TICK_S = 0.2
LONGEST_BACKOFF_S = 20.0


class Backend(Protocol):
    limit: int  # on tasks that are active at once
    transmitters: int  # threads that may be inside `send` at once

    def send(self, request: Request) -> Reply | None:
        """The reply, or None if it will come through `receive`."""

    def receive(self) -> list[Reply]:
        """Wait a while for replies. They may be repeated, late or out of order."""

    def close(self) -> None: ...


@dataclass(eq=False)
class _Traffic:
    """A topic's unfinished business in this run."""

    topic: Topic
    unsettled: set[Node] = field(default_factory=set)
    out: set[tuple[str, int]] = field(default_factory=set)  # unanswered attempts, each of which holds a place
    last_send: float = 0.0


class Manager:
    def __init__(self, backend: Backend, patience: Patience) -> None:
        self.limit = backend.limit
        self._backend = backend
        self._patience = patience
        self._lock = RLock()
        self._can_send = Condition(self._lock)
        self._settled = Condition(self._lock)
        self._traffic: dict[str, _Traffic] = {}
        self._ready: deque[tuple[_Traffic, Node]] = deque()
        self._backing_off: list[tuple[float, int, _Traffic, Node]] = []  # a heap, by when each may be sent again
        self._order = count()
        self._heard: set[str] = set()
        self._meter: defaultdict[str, Any] = defaultdict(int)  # the fields of Usage
        self._deafness: str | None = None
        self._closed = False
        for target in [self._transmit] * backend.transmitters + [self._consume]:
            Thread(target=target, name=f"qbiq{target.__name__}", daemon=True).start()

    def start(self, topic: Topic, nodes: Iterable[Node]) -> list[Node]:
        """Add nodes to a topic and begin to send them. Where the topic has one done already, that is returned."""
        with self._lock:
            traffic = self._traffic.setdefault(topic.name, _Traffic(topic))
            added = []
            for node in nodes:
                earlier = topic.nodes.get(node.id)
                self._meter["tasks"] += 1
                if earlier and earlier.state == "done":
                    self._meter["resumed"] += 1
                else:
                    topic.nodes[node.id] = node
                    traffic.unsettled.add(node)
                    self._ready.append((traffic, node))
                    self._can_send.notify()
                added.append(topic.nodes[node.id])
            return added

    def wait(self, topic: Topic, seconds: float) -> bool:
        """Whether all of a topic's nodes are done or failed, waiting no longer than given. Call it until they are."""
        with self._lock:
            traffic = self._traffic[topic.name]
            if self._settled.wait_for(lambda: not traffic.unsettled, seconds):
                return True
            if time.monotonic() - traffic.last_send > self._patience.topic_s:
                error = f"no reply came within {self._patience.topic_s:g} s of the last send"
                error += f" ({self._deafness})" if self._deafness else ""
                for node, attempt in sorted(traffic.out):
                    self._take(Reply(topic.name, node, attempt, Outcome(fault="lost", error=error)))
            return not traffic.unsettled

    def run(self, nodes: Sequence[Node]) -> None:
        """See nodes through as a topic of their own, which is not recorded."""
        topic = Topic(uuid4().hex)
        try:
            self.start(topic, nodes)
            while not self.wait(topic, TICK_S):
                pass
        finally:
            self.cancel(topic)

    def cancel(self, topic: Topic) -> None:
        """Send no more of a topic, and wait for none of it."""
        with self._lock:
            if traffic := self._traffic.pop(topic.name, None):
                traffic.unsettled.clear()
            self._can_send.notify()

    def record(self, topic: Topic) -> bytes:
        with self._lock:
            return topic.to_json()

    def take_usage(self) -> Usage:
        """What was used since this was last called."""
        with self._lock:
            meter, self._meter = self._meter, defaultdict(int)
        return Usage(**meter)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._can_send.notify_all()
        self._backend.close()

    def _transmit(self) -> None:
        while request := self._next_request():
            try:
                reply = self._backend.send(request)
            except Exception as error:
                reply = Reply.to(request, Outcome(fault="error", error=f"it could not be sent: {error}"))
            if reply:
                self._take(reply)

    def _consume(self) -> None:
        while not self._closed:
            try:
                replies = self._backend.receive()
            except Exception as error:  # the queue may come back; if not, the topic's timeout reports this
                self._deafness = str(error)
                time.sleep(self._patience.backoff_s)
                continue
            self._deafness = None
            for reply in replies:
                self._take(reply)

    def _next_request(self) -> Request | None:
        with self._lock:
            while not self._closed:
                active = sum(len(traffic.out) for traffic in self._traffic.values())
                early_s = self._backing_off[0][0] - time.monotonic() if self._backing_off else None
                if early_s is not None and early_s <= 0:  # a retry goes first, so that a hopeless job fails soon
                    self._ready.appendleft(heapq.heappop(self._backing_off)[2:])
                elif not self._ready or active >= self.limit:
                    self._can_send.wait(early_s)
                else:
                    traffic, node = self._ready.popleft()
                    if node in traffic.unsettled:  # not cancelled, nor finished by a late reply
                        self._meter["peak_concurrency"] = max(self._meter["peak_concurrency"], active + 1)
                        self._can_send.notify()
                        return self._dispatch(traffic, node)
            return None

    def _dispatch(self, traffic: _Traffic, node: Node) -> Request:
        self._meter["invocations"] += 1
        self._meter["retries"] += node.attempts > 0
        node.state, node.sent_at = "running", time.time()
        node.attempts += 1
        traffic.out.add((node.id, node.attempts))
        traffic.last_send = time.monotonic()
        limit_s, deadline = self._patience.task_s, node.sent_at + self._patience.topic_s
        return Request(
            traffic.topic.name, node.id, node.attempts, node.function, node.task, limit_s, deadline, node.direct
        )

    def _take(self, reply: Reply) -> None:
        outcome = reply.outcome
        with self._lock:
            if reply.invocation and reply.invocation in self._heard:
                return
            self._heard.add(reply.invocation)
            self._meter["busy_s"] += outcome.seconds
            self._meter["gb_seconds"] += outcome.gb_seconds
            traffic = self._traffic.get(reply.topic)
            if not traffic:
                return
            awaited = (reply.node, reply.attempt) in traffic.out
            traffic.out.discard((reply.node, reply.attempt))
            self._can_send.notify()
            node = traffic.topic.nodes.get(reply.node)
            if node is None or node not in traffic.unsettled:
                return
            if not outcome.fault:  # any attempt's result will do
                node.result, node.seconds = outcome.result, outcome.seconds
                self._settle(traffic, node, failed=False)
            elif awaited:
                self._retry(traffic, node, outcome)

    def _retry(self, traffic: _Traffic, node: Node, outcome: Outcome) -> None:
        node.fault, node.error, node.result = outcome.fault, outcome.error, outcome.result
        waits = {"throttled": self._patience.throttled_attempts, "waking": self._patience.waking_attempts}
        kind = str(outcome.fault) if outcome.fault in waits else "failed"
        node.setbacks[kind] = node.setbacks.get(kind, 0) + 1
        if outcome.fault in FINAL_FAULTS or node.setbacks[kind] >= waits.get(kind, self._patience.attempts):
            self._settle(traffic, node, failed=True)
        else:
            backoff_s = min(self._patience.backoff_s * 2 ** (node.attempts - 1), LONGEST_BACKOFF_S)
            due = time.monotonic() + backoff_s * random.uniform(0.5, 1)
            node.state = "waiting"
            heapq.heappush(self._backing_off, (due, next(self._order), traffic, node))

    def _settle(self, traffic: _Traffic, node: Node, *, failed: bool) -> None:
        node.state, node.finished_at = "failed" if failed else "done", time.time()
        self._meter["failed"] += failed
        traffic.unsettled.remove(node)
        if not traffic.unsettled:
            self._settled.notify_all()
