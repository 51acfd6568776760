"""The Lambda back end on loopback: a wide fan-out, and what a small job and a large one would cost."""

import os
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock
from unittest.mock import patch

from qbiq_dagster.compute.aws.backend import LambdaBackend
from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.manifests import Usage
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings, Patience
from qbiq_dagster.compute.topic import Node
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.readers import read_inputs
from tests.support.cloud import local_cloud

TASKS, LIMIT = 5000, 500
JOBS = (("suite", 3), ("tower", 50))


class CountingBackend(LambdaBackend):
    """Counts unanswered requests itself, so that the manager's word is not taken for its limit."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.out, self.peak, self._lock = set(), 0, Lock()

    def send(self, request):
        with self._lock:
            self.out.add((request.node, request.attempt))
            self.peak = max(self.peak, len(self.out))
        return super().send(request)

    def receive(self):
        replies = super().receive()
        with self._lock:
            self.out -= {(reply.node, reply.attempt) for reply in replies}
        return replies


def fan_out(cloud):
    nodes = [Node(str(number), "partition", {"kind": "warm"}) for number in range(TASKS)]
    started = time.monotonic()
    backend = CountingBackend(cloud.stack, LIMIT)
    with closing(Manager(backend, Patience())) as manager:
        manager.run(nodes)
    seconds = time.monotonic() - started
    done = sum(node.state == "done" for node in nodes)
    print(
        f"{done:,} of {TASKS:,} empty tasks finish in {seconds:.1f} s, with {len(cloud.lambdas.invocations):,} "
        f"invocations. With a limit of {LIMIT}, at most {backend.peak} are active at once.\n"
    )


def job(cloud, floor_file, count):
    floor, brief = read_inputs(floor_file, floor_file.with_suffix(".usual.yaml"))
    started = time.monotonic()
    with Session(ComputeSettings(cloud.shared.parent, backend="lambda", stack=cloud.name)) as session:
        opened = session.open(session.submit("job", Search(floor, brief, count)))
        optimised = opened.optimise(opened.score(opened.partition()))
    seconds, usage, invocations = time.monotonic() - started, session.usage, cloud.lambdas.invocations

    # Here each function has one environment. On AWS each task that overlaps another starts one of its own.
    gb_seconds = 0.0
    for name, function in cloud.lambdas.functions.items():
        billed_s = [invocation.billed_s for invocation in invocations if invocation.function == name]
        gb_seconds += (sum(billed_s) + (len(billed_s) - 1) * billed_s[0]) * function.memory_mb / 1024
    worst = Usage(invocations=len(invocations), gb_seconds=gb_seconds).priced()
    costs = " | ".join(f"${each.dollars:.4f} ({each.gb_seconds:.0f} GB-s)" for each in (usage, worst))
    counts = f"{len(optimised.summaries)} | {seconds:.1f} | {usage.invocations} | {usage.peak_concurrency}"
    print(f"| {floor_file.stem} | {count} | {counts} | {costs} |")


@contextmanager
def fresh_cloud(environments):
    with (
        tempfile.TemporaryDirectory() as scratch,
        local_cloud(Path(scratch), environments, relayed=False) as cloud,
        patch.dict(os.environ, cloud.variables),
    ):
        yield cloud


def main(shared: Path) -> None:
    with fresh_cloud(2) as cloud:
        fan_out(cloud)
    print("| Floor | Asked | Built | Three stages, s | Invocations | Most at once | Cost | If every start were cold |")
    print("|---|" + "--:|" * 7)
    for name, count in JOBS:
        with fresh_cloud(1) as cloud:
            job(cloud, shared / f"floors/{name}.geojson", count)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
