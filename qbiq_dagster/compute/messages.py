"""What passes between the manager and whatever runs a task. All of it travels as JSON."""

from dataclasses import dataclass
from typing import Any, Literal

STAGES = ("partition", "score", "optimise")
STAGE_BEFORE = {"score": "partition", "optimise": "score"}

Task = dict[str, Any]  # "kind" names a function in `tasks`, and the rest are its arguments

Fault = Literal["input", "stale", "refused", "outdated", "error", "timeout", "killed", "throttled", "waking", "lost"]
FINAL_FAULTS = ("input", "stale", "refused", "outdated")  # these would only come again, so they end the job


def stage_task(stage: str, job_folder: str, schemes: list[int], model: str) -> Task:
    return {"kind": stage, "job": job_folder, "schemes": schemes, "model": model if stage == "score" else None}


@dataclass(frozen=True)
class JobFolders:
    """Where a worker finds its files: a folder's path or an s3:// address."""

    shared: str  # what one stage hands to the next
    jobs: str  # inputs and final results, which the Dagster host can reach
    models: str | None = None  # None for the model in the package


@dataclass(frozen=True)
class Request:
    topic: str
    node: str
    attempt: int
    function: str  # the stage whose dependencies the task needs
    task: Task
    limit_s: float  # for the watchdog
    deadline: float  # Unix time after which nobody waits for it
    direct: bool = False  # a single call, which is answered in its own response


@dataclass(frozen=True)
class Outcome:
    result: Any = None  # for the fault "input", its finding
    fault: Fault | None = None
    error: str | None = None
    seconds: float = 0.0
    gb_seconds: float = 0.0


@dataclass(frozen=True)
class Reply:
    topic: str
    node: str
    attempt: int
    outcome: Outcome
    invocation: str = ""  # tells a task that ran twice from a reply that came twice

    @classmethod
    def to(cls, request: Request, outcome: Outcome, invocation: str = "") -> "Reply":
        return cls(request.topic, request.node, request.attempt, outcome, invocation)

    @classmethod
    def from_json(cls, message: dict[str, Any]) -> "Reply":
        outcome = Outcome(**message["outcome"])
        return cls(message["topic"], message["node"], message["attempt"], outcome, message["invocation"])
