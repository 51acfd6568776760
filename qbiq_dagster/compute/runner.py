"""The search loop's runner on a fleet: schemes batched into nodes, followed to their end, and recorded."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import Any

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.fleet import Fleet
from qbiq_dagster.compute.job_store import StoredJob, explaining_storage
from qbiq_dagster.compute.manager import TICK_S
from qbiq_dagster.compute.messages import STAGE_BEFORE, stage_task
from qbiq_dagster.compute.tasks import Tally
from qbiq_dagster.compute.topic import Node, Topic
from qbiq_dagster.compute.versions import fingerprint
from qbiq_dagster.engine.problem import SchemeSummary
from qbiq_dagster.engine.score.model import Predictor, packaged_model
from qbiq_dagster.engine.search import OnProgress, Progress

BEARABLE_LOSS = 0.25  # of a stage's tasks; past it, a failure that names its cause is worth more than a poor result


def _result(node: Node) -> dict[str, Any]:
    """A task that failed has lost all its schemes."""
    if node.state == "done":
        return node.result
    return {"summaries": [], "errors": dict.fromkeys(node.task["schemes"], node.error)}


class FleetRunner:
    """Goes on from the tasks that the job's record has as done, unless the job had finished."""

    @explaining_storage()
    def __init__(self, stored: StoredJob, fleet: Fleet) -> None:
        self.search, self.alternative, self.tally = stored.search, stored.alternative, Tally()
        self._stored, self._fleet = stored, fleet
        self._nodes: defaultdict[str, list[Node]] = defaultdict(list)  # by stage
        try:
            self._topic = Topic.from_json(stored.store.get(stored.record_key))
        except (FileNotFoundError, ValueError):  # a record that a power cut left empty only costs the chance to resume
            self._topic = Topic(stored.job.folder)

    @property
    def model(self) -> Predictor:
        return packaged_model()

    @explaining_storage()
    def run(self, stage: str, schemes: Sequence[int], on_progress: OnProgress | None) -> list[SchemeSummary]:
        self._topic.reopen(stage)
        self._warm_next(stage)
        try:
            nodes = self._fleet.manager.start(self._topic, self._batched(stage, schemes))
            self._nodes[stage] += nodes
            self._follow(stage, on_progress)
        except StaleError:
            self._stored.store.remove(self._stored.record_key)  # or the next run would resume from files that are gone
            raise
        except BaseException:
            with suppress(OSError):
                self.save_record()
            raise
        finally:
            self._fleet.manager.cancel(self._topic)
        return [each for node in nodes for each in self.tally.add(stage, node.task["schemes"], _result(node))]

    def save_record(self, finished: bool = False) -> None:
        self._topic.finished = finished
        self._stored.store.put(self._stored.record_key, self._fleet.manager.record(self._topic))

    def _warm_next(self, stage: str) -> None:
        search, fleet = self.search, self._fleet
        fleet.await_warmth()
        if stage == "partition":
            fleet.warm("score", ceil(search.shortlist / fleet.batch("score", search.floor)), self._stored.job.model)
        elif stage == "score":
            builds = min(search.shortlist, search.alternatives + search.spare_builds)
            fleet.warm("optimise", ceil(builds / fleet.batch("optimise", search.floor)))

    def _batched(self, stage: str, schemes: Sequence[int]) -> list[Node]:
        size, nodes = self._fleet.batch(stage, self.search.floor), []
        before = STAGE_BEFORE.get(stage)
        makers = [node for node in self._topic.nodes.values() if node.function == before and node.state == "done"]
        made_by = {scheme: node.id for node in makers for scheme in node.task["schemes"]}
        for batch in (list(schemes[start : start + size]) for start in range(0, len(schemes), size)):
            task = stage_task(stage, self._stored.job.folder, batch, self._stored.job.model)
            inputs = sorted({made_by[scheme] for scheme in batch if scheme in made_by})
            nodes.append(Node(f"{stage}-{batch[0]}-{fingerprint(batch)[:8]}", stage, task, inputs))
        return nodes

    def _follow(self, stage: str, on_progress: OnProgress | None) -> None:
        nodes, recorded, settled = self._nodes[stage], 0, False
        while not settled:
            settled = self._fleet.manager.wait(self._topic, TICK_S)
            states = Counter(node.state for node in nodes)
            if states["done"] > recorded:
                with suppress(OSError):  # the stage's last record reports a store that stays out of reach
                    self.save_record()
                recorded = states["done"]
            built = [node.result for node in nodes if stage == "optimise" and node.state == "done"]
            # These are read while the rest are built.
            found = tuple(self.alternative(summary["scheme"]) for each in built for summary in each["summaries"])
            if on_progress:
                on_progress(Progress(stage, states["done"], states["running"], states["failed"], len(nodes), found))
            for node in nodes:
                node.raise_if_final()
            if states["failed"] > max(1, BEARABLE_LOSS * len(nodes)):
                cause = next(node.error for node in nodes if node.state == "failed")
                raise ComputeError(f"{states['failed']} of the {stage} stage's {len(nodes)} tasks failed: {cause}.")
