"""One stage of one job: its schemes batched into nodes, run, recorded, and summed up."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.manager import TICK_S, Manager
from qbiq_dagster.compute.manifests import Job, Progress
from qbiq_dagster.compute.messages import FINAL_FAULTS, STAGES, Task
from qbiq_dagster.compute.store import Store
from qbiq_dagster.compute.topic import Node, Topic
from qbiq_dagster.compute.versions import fingerprint
from qbiq_dagster.engine.problem import SchemeSummary
from qbiq_dagster.model.errors import InputError

BEARABLE_LOSS = 0.25  # of a stage's tasks; past it, a run that can be resumed is worth more than a poor result

OnProgress = Callable[[Progress], None]


def record_key(job_folder: str) -> str:
    return f"{job_folder}/tasks.json"


def read_topic(store: Store, job: Job) -> Topic:
    try:
        return Topic.from_json(store.get(record_key(job.folder)))
    except (FileNotFoundError, ValueError):  # a record that a power cut left empty only costs the chance to resume
        return Topic(job.folder)


def stage_task(stage: str, job: Job, schemes: list[int]) -> Task:
    return {"kind": stage, "job": job.folder, "schemes": schemes} | ({"model": job.model} if stage == "score" else {})


def raise_final_fault(nodes: Iterable[Node]) -> None:
    for node in nodes:
        if node.state == "failed" and node.fault in FINAL_FAULTS:
            raise {"input": InputError, "stale": StaleError}.get(node.fault, ComputeError)(node.error)


class Stage:
    def __init__(
        self, name: str, job: Job, topic: Topic, manager: Manager, store: Store, batch: int, on_progress: OnProgress
    ) -> None:
        self.name, self.job, self.topic = name, job, topic
        self.tried: list[int] = []
        self._manager, self._store, self._batch, self._on_progress = manager, store, batch, on_progress
        self._nodes: list[Node] = []
        if topic.finished:
            earlier = STAGES[: STAGES.index(name)]
            topic.nodes = {node.id: node for node in topic.nodes.values() if node.function in earlier}
            topic.finished = False

    def run(
        self, schemes: Sequence[int], made_by: Mapping[int, str], meanwhile: Callable[[], Any] = lambda: None
    ) -> None:
        """Put schemes through this stage. `made_by` names the node that made the input of each."""
        self.tried += schemes
        batches = [list(schemes[start : start + self._batch]) for start in range(0, len(schemes), self._batch)]
        try:
            self._nodes += self._manager.start(self.topic, (self._node(each, made_by) for each in batches))
            self._follow(meanwhile)
        except StaleError:
            self._manager.cancel(self.topic)
            self._store.remove(record_key(self.job.folder))  # or the next run would resume from files that are gone
            raise
        except BaseException:
            self._manager.cancel(self.topic)
            with suppress(OSError):
                self.save_record()
            raise

    def save_record(self) -> None:
        self._store.put(record_key(self.job.folder), self._manager.record(self.topic))

    @property
    def notes(self) -> list[SchemeSummary]:
        """In an order that does not depend on batches or timing."""
        notes = (SchemeSummary(**note) for node in self._done for note in node.result["notes"])
        return sorted(notes, key=lambda note: (note.loss, note.scheme))

    @property
    def made_by(self) -> dict[int, str]:
        return {note["scheme"]: node.id for node in self._done for note in node.result["notes"]}

    @property
    def lost(self) -> tuple[str, ...]:
        errors = {int(scheme): error for node in self._done for scheme, error in node.result["errors"].items()}
        errors |= {scheme: node.error for node in self._failed for scheme in node.task["schemes"]}
        if not errors:
            return ()
        cause = errors[min(errors)]
        return (f"The {self.name} stage lost {len(errors)} of {len(self.tried)} corridor schemes: {cause}.",)

    @property
    def _done(self) -> list[Node]:
        return [node for node in self._nodes if node.state == "done"]

    @property
    def _failed(self) -> list[Node]:
        return [node for node in self._nodes if node.state == "failed"]

    def _node(self, schemes: list[int], made_by: Mapping[int, str]) -> Node:
        task = stage_task(self.name, self.job, schemes)
        inputs = sorted({made_by[scheme] for scheme in schemes if scheme in made_by})
        return Node(f"{self.name}-{schemes[0]}-{fingerprint(schemes)[:8]}", self.name, task, inputs)

    def _follow(self, meanwhile: Callable[[], Any]) -> None:
        recorded, settled = 0, False
        while not settled:
            settled = self._manager.wait(self.topic, TICK_S)
            states = Counter(node.state for node in self._nodes)
            if states["done"] > recorded:
                with suppress(OSError):  # the stage's last record reports a store that stays out of reach
                    self.save_record()
                recorded = states["done"]
            counts = {state: states[state] for state in ("done", "running", "failed")}
            self._on_progress(Progress(stage=self.name, total=len(self._nodes), **counts))
            failed = self._failed
            raise_final_fault(failed)
            if len(failed) > max(1, BEARABLE_LOSS * len(self._nodes)):
                raise ComputeError(
                    f"{len(failed)} of the {len(self._nodes)} tasks of the {self.name} stage failed: "
                    f"{failed[0].error}. Another run will go on from the tasks that finished."
                )
            meanwhile()
