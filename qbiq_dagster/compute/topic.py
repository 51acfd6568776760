"""A job as a graph of tasks, and the record of what became of each."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import TypeAdapter

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.messages import FINAL_FAULTS, STAGES, Fault, Task
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding

FORMAT = 2


@dataclass(eq=False)
class Node:
    id: str
    function: str
    task: Task
    inputs: list[str] = field(default_factory=list)  # for the record: the nodes whose files it reads, all done
    direct: bool = False
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    attempts: int = 0
    setbacks: dict[str, int] = field(default_factory=dict)  # of those: "throttled", "waking" or "failed"
    sent_at: float | None = None  # Unix time, of the last attempt
    finished_at: float | None = None
    seconds: float | None = None  # that the task itself took
    fault: Fault | None = None  # of the last attempt that failed
    error: str | None = None
    result: Any = None

    def raise_if_final(self) -> None:
        if self.state == "failed" and self.fault == "input":
            raise InputError(TypeAdapter(Finding).validate_python(self.result))
        if self.state == "failed" and self.fault in FINAL_FAULTS:
            raise (StaleError if self.fault == "stale" else ComputeError)(self.error)


@dataclass(eq=False)
class Topic:
    name: str
    nodes: dict[str, Node] = field(default_factory=dict)
    finished: bool = False  # the job ran to its end, so another run of it starts afresh

    def reopen(self, stage: str) -> None:
        """If the job had finished, forget this stage and those after it."""
        if self.finished:
            earlier = STAGES[: STAGES.index(stage)]
            self.nodes = {name: node for name, node in self.nodes.items() if node.function in earlier}
            self.finished = False

    def to_json(self) -> bytes:
        nodes = [vars(node) for node in self.nodes.values()]
        return json.dumps({"format": FORMAT, "topic": self.name, "finished": self.finished, "nodes": nodes}).encode()

    @classmethod
    def from_json(cls, data: bytes) -> "Topic":
        """The record of an earlier run, less the nodes that it did not finish."""
        record = json.loads(data)
        done = {node["id"]: Node(**node) for node in record["nodes"] if node["state"] == "done"}
        return cls(record["topic"], done, record["finished"])
