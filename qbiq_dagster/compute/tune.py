"""Times a sample task on each function at several memory sizes.

Sizes are tried on $LATEST, which no run invokes: the live alias names a published version, whose memory is fixed.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qbiq_dagster.compute.aws.backend import LambdaBackend
from qbiq_dagster.compute.aws.stack import ALIAS, find_stack
from qbiq_dagster.compute.aws_clients import client, explained
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.manifests import Job, Usage
from qbiq_dagster.compute.messages import STAGES, Task, stage_task
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings, Patience
from qbiq_dagster.compute.topic import Node
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor

MEMORY_MB = (512, 1024, 1769, 3008)
LEAST_MB, MOST_MB = 128, 10_240


@dataclass(frozen=True)
class Trial:
    function: str
    memory_mb: int
    seconds: float | None = None  # of a warm call; None if it failed
    dollars: float | None = None
    error: str | None = None


def tune(stack_name: str, floor: Floor, brief: Brief, memory_mb: Sequence[int] = MEMORY_MB) -> list[Trial]:
    if not memory_mb or not all(LEAST_MB <= size <= MOST_MB for size in memory_mb):
        raise InputError(f"Memory sizes must be from {LEAST_MB} to {MOST_MB} MB.")
    stack, settings = find_stack(stack_name), ComputeSettings(Path(), backend="lambda", stack=stack_name)
    with (
        Session(settings) as session,
        closing(Manager(LambdaBackend(stack, qualifier="$LATEST"), Patience(attempts=2))) as manager,
    ):
        job = session.submit("_tune", Search(floor, brief, alternatives=3))
        batches = {stage: session.fleet.batch(stage, floor) for stage in STAGES}
        try:
            return list(_trials(manager, stack.functions, job, batches, memory_mb))
        finally:
            session.remove([job.folder])


def _trials(
    manager: Manager, functions: dict[str, str], job: Job, batches: dict[str, int], memory_mb: Sequence[int]
) -> Iterator[Trial]:
    schemes = list(range(batches["partition"]))
    for stage in STAGES:
        task = stage_task(stage, job.folder, schemes[: batches[stage]], job.model)
        with explained(f"change the memory of {functions[stage]}"):
            nodes = _at_each_size(manager, functions[stage], task, memory_mb)
        done = [node for node in nodes if node.state == "done"]
        if not done:
            raise ComputeError(f"The sample task failed on {functions[stage]} at every size: {nodes[-1].error}.")
        schemes = [each["scheme"] for each in sorted(done[0].result["summaries"], key=lambda each: each["loss"])]
        for size, node in zip(memory_mb, nodes):
            if node.seconds is None:
                yield Trial(stage, size, error=node.error)
            else:
                cost = Usage(invocations=1, gb_seconds=node.seconds * size / 1024).priced()
                yield Trial(stage, size, node.seconds, cost.dollars)


def _at_each_size(manager: Manager, function: str, task: Task, memory_mb: Sequence[int]) -> list[Node]:
    lambdas = client("lambda")
    deployed_mb = lambdas.get_function_configuration(FunctionName=function, Qualifier=ALIAS)["MemorySize"]
    nodes = []
    try:
        for size in memory_mb:
            _resize(lambdas, function, size)
            for call in ("cold", "warm"):
                node = Node(call, task["kind"], task, direct=True)
                manager.run([node])
                node.raise_if_final()
            nodes.append(node)
    finally:
        _resize(lambdas, function, deployed_mb)
    return nodes


def _resize(lambdas: Any, function: str, memory_mb: int) -> None:
    updated = lambdas.get_waiter("function_updated")
    updated.wait(FunctionName=function, WaiterConfig={"Delay": 1, "MaxAttempts": 300})  # one update at a time
    lambdas.update_function_configuration(FunctionName=function, MemorySize=memory_mb)
    updated.wait(FunctionName=function, WaiterConfig={"Delay": 1, "MaxAttempts": 300})
