"""The workers of one run, local or on Lambda, and what differs between the two."""

from collections.abc import Callable
from functools import cached_property, partial
from math import ceil
from typing import Any
from uuid import uuid4

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.manager import Backend, Manager
from qbiq_dagster.compute.manifests import Usage
from qbiq_dagster.compute.messages import JobFolders, Task
from qbiq_dagster.compute.pool import LocalPool
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.topic import Node, Topic
from qbiq_dagster.model.floor import Floor

# Schemes to a task. Local tasks cost a millisecond, so they are small, and the workers finish together.
# On Lambda a task does a second or two of work, beside which an invocation and its reply are small.
LOCAL_BATCHES = {"partition": 2, "score": 1, "optimise": 1}
LAMBDA_BATCHES = {"partition": 32, "score": 10, "optimise": 4}
ORDINARY_FLOOR_M2 = 2000  # batches shrink on a larger one, to stay far inside the watchdog's limit
WARM_UP_HOLD_S = 0.25
WARM_UP_WAIT_S = 5.0


class Fleet:
    """No worker starts until `manager` is used."""

    def __init__(self, settings: ComputeSettings) -> None:
        self.remote = settings.backend == "lambda"  # its workers start cold, cost money, and have a folder of their own
        self.usage = Usage()
        self._patience = settings.patience
        self._warm_up: Topic | None = None
        self._backend: Callable[[], Backend]
        if self.remote:
            from qbiq_dagster.compute.aws.backend import LambdaBackend
            from qbiq_dagster.compute.aws.stack import find_stack

            stack = find_stack(settings.stack)
            self.jobs, self._backend = stack.folders.jobs, partial(LambdaBackend, stack, settings.workers)
        else:
            self.jobs = f"s3://{settings.bucket}/work" if settings.bucket else str(settings.home.absolute() / "work")
            self._backend = partial(LocalPool, settings.workers, JobFolders(self.jobs, self.jobs), settings.keep_warm)

    @cached_property
    def manager(self) -> Manager:
        return Manager(self._backend(), self._patience)

    def close(self) -> None:
        if "manager" in vars(self):
            self.manager.close()

    def batch(self, stage: str, floor: Floor) -> int:
        batches = LAMBDA_BATCHES if self.remote else LOCAL_BATCHES
        return ceil(batches[stage] * min(1, ORDINARY_FLOOR_M2 / floor.free.area))

    def call(self, task: Task) -> Any:
        """The result of a single task, on the lightest function."""
        node = Node(task["kind"], "partition", task, direct=True)
        self.manager.run([node])
        node.raise_if_final()
        if node.state == "failed":
            raise ComputeError(f"The {node.id} task failed: {node.error}.")
        return node.result

    def warm(self, function: str, tasks: int, model: str | None = None) -> None:
        """Start the environments for a later stage's tasks, using at most half of the limit."""
        if self.remote:
            task = {"kind": "warm", "hold_s": WARM_UP_HOLD_S, "model": model}
            calls = range(min(tasks, self.manager.limit // 2))
            self._warm_up = Topic(f"warm-{uuid4().hex}")
            self.manager.start(self._warm_up, [Node(f"warm-{n}", function, task) for n in calls])

    def await_warmth(self) -> None:
        """A fan-out that overlapped the warm-up calls would start more cold environments."""
        if self._warm_up:
            self.manager.wait(self._warm_up, WARM_UP_WAIT_S)
            self.manager.cancel(self._warm_up)
            self._warm_up = None

    def take_usage(self) -> Usage:
        """What was used since this was last called. `usage` is the sum of all that was taken."""
        usage = self.manager.take_usage().priced() if self.remote else self.manager.take_usage()
        self.usage += usage
        return usage
