"""What one run asks of the compute layer: a call for each stage."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

from qbiq_dagster.compute.errors import ComputeError, StaleError
from qbiq_dagster.compute.holds import Holds
from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.manifests import Job, Manifest, Preview, Usage
from qbiq_dagster.compute.messages import Task
from qbiq_dagster.compute.objects import load, output_key, save, search_key
from qbiq_dagster.compute.settings import Settings
from qbiq_dagster.compute.sites import Site, find_site
from qbiq_dagster.compute.stage import OnProgress, Stage, raise_final_fault, read_topic, record_key
from qbiq_dagster.compute.store import Store, open_store
from qbiq_dagster.compute.topic import Node, Topic
from qbiq_dagster.compute.versions import code_version, fingerprint, model_version
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.search import to_build, to_score
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

PREVIEWS = 4
WARM_UP_HOLD_S = 0.25
WARM_UP_WAIT_S = 5.0

log = logging.getLogger(__name__)


@contextmanager
def _explaining_storage() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{Path(error.filename).parent}: {error.strerror}." if error.filename else error
        raise ComputeError(f"Cannot keep the job's working files. {cause}") from error


class Session:
    """Nothing starts until it is needed, and `close` ends all that did."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.usage = Usage()
        self._started = ExitStack()
        self._objects: dict[str, Any] = {}
        self._warm_up: Topic | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._started.close()

    @_explaining_storage()
    def submit(self, plan: str, floor: Floor, brief: Brief, alternatives: int, seed: int) -> Job:
        """Store a job's inputs. `plan` must be a single name in a path."""
        search = Search(floor, brief, alternatives, seed)
        code, model, backend = code_version(), model_version(), self.settings.backend
        job = Job(plan=plan, id=fingerprint(search, code, model, backend), code=code, model=model, backend=backend)
        self._holds.hold(job)
        save(self._store, search_key(job.folder), search)
        self._objects[search_key(job.folder)] = search
        return job

    @_explaining_storage()
    def search(self, job: Job) -> Search:
        if (job.code, job.model) != (code_version(), model_version()):
            raise StaleError(f"{job.plan} was planned by another release. Plan it again from the start.")
        if job.backend != self.settings.backend:
            raise StaleError(
                f"{job.plan} was begun on the {job.backend} back end. Use that, or plan it from the start."
            )
        self._holds.hold(job)
        return self._load(search_key(job.folder))

    @_explaining_storage()
    def partition(self, job: Job, on_progress: OnProgress | None = None) -> Manifest:
        search = self.search(job)
        stage = self._stage("partition", job, on_progress)
        self._warm("score", search.floor, len(to_score(search, _blank_notes(search.schemes))), model=job.model)
        stage.run(range(search.schemes), {})
        manifest = self._finish(stage, ())
        best = to_score(search, manifest.notes)[:PREVIEWS]
        shapes = self._call({"kind": "preview", "job": job.folder, "schemes": best})
        previews = tuple(Preview(**each) for each in shapes)
        return manifest.model_copy(update={"previews": previews, "usage": manifest.usage + self._take_usage()})

    @_explaining_storage()
    def score(self, partitioned: Manifest, on_progress: OnProgress | None = None) -> Manifest:
        from qbiq_dagster.engine.score import screened
        from qbiq_dagster.engine.score.model import packaged_model

        job = partitioned.job
        search = self.search(job)
        stage = self._stage("score", job, on_progress)
        self._warm("optimise", search.floor, len(to_build(search, partitioned.notes, [], 0)))
        stage.run(to_score(search, screened(search, partitioned.notes, packaged_model())), partitioned.made_by)
        return self._finish(stage, partitioned.lost)

    @_explaining_storage()
    def optimise(self, scored: Manifest, on_progress: OnProgress | None = None) -> Manifest:
        from qbiq_dagster.assess import count_usable

        job = scored.job
        search = self.search(job)
        stage = self._stage("optimise", job, on_progress)

        def built() -> list[Alternative]:
            return self._alternatives(job, stage.notes)

        while schemes := to_build(search, scored.notes, stage.tried, count_usable(built(), search.brief)):
            stage.run(schemes, scored.made_by, meanwhile=built)
        stage.topic.finished = True
        return self._finish(stage, scored.lost)

    @_explaining_storage()
    def alternatives(self, optimised: Manifest) -> list[Alternative]:
        self.search(optimised.job)
        return self._alternatives(optimised.job, optimised.notes)

    def remove_superseded(self, job: Job) -> None:
        """Remove the files of the plan's other jobs, except those that another run is using."""
        try:
            self.remove(self._holds.superseded_by(job))
        except (OSError, ComputeError) as error:  # no reason to fail a run that has its results
            log.warning("Older working files of %s stay until its next run: %s", job.plan, error)

    @_explaining_storage()
    def remove(self, job_folders: list[str]) -> None:
        for folder in job_folders:
            self._store.remove(record_key(folder))  # first, so that no run resumes from half of its files
        if job_folders and self._site.remote:
            self._call({"kind": "clear", "jobs": job_folders})
            self._take_usage()
        for folder in job_folders:
            self._store.remove(folder)

    def _call(self, task: Task) -> Any:
        """The result of a single task, on the lightest function."""
        node = Node(task["kind"], "partition", task, direct=True)
        self._manager.run([node])
        raise_final_fault([node])
        if node.state == "failed":
            raise ComputeError(f"The {node.id} task failed: {node.error}.")
        return node.result

    @cached_property
    def _site(self) -> Site:
        return find_site(self.settings)

    @cached_property
    def _store(self) -> Store:
        return open_store(self._site.jobs)

    @cached_property
    def _holds(self) -> Holds:
        holds = Holds(self._store)
        self._started.callback(holds.release)
        return holds

    @cached_property
    def _manager(self) -> Manager:
        manager = Manager(self._site.start(), self.settings.patience)
        self._started.callback(manager.close)
        return manager

    def _load(self, key: str) -> Any:
        if key not in self._objects:
            self._objects[key] = load(self._store, key)
        return self._objects[key]

    def _alternatives(self, job: Job, notes: Sequence[SchemeSummary]) -> list[Alternative]:
        return [self._load(output_key(job.folder, "optimise", note.scheme)) for note in notes]

    def _stage(self, name: str, job: Job, on_progress: OnProgress | None) -> Stage:
        if self._warm_up:
            self._manager.wait(self._warm_up, WARM_UP_WAIT_S)  # or the fan-out would start more cold environments
            self._manager.cancel(self._warm_up)
            self._warm_up = None
        topic, batch = read_topic(self._store, job), self._site.batch(name, self.search(job).floor)
        return Stage(name, job, topic, self._manager, self._store, batch, on_progress or (lambda _: None))

    def _warm(self, function: str, floor: Floor, schemes: int, **arguments: str) -> None:
        """Start the next stage's environments while this stage runs, using at most half of the limit."""
        if self._site.remote:
            calls = min(ceil(schemes / self._site.batch(function, floor)), self._manager.limit // 2)
            task = {"kind": "warm", "hold_s": WARM_UP_HOLD_S, **arguments}
            self._warm_up = Topic(f"warm-{uuid4().hex}")
            self._manager.start(self._warm_up, [Node(f"warm-{n}", function, task) for n in range(calls)])

    def _finish(self, stage: Stage, lost_earlier: tuple[str, ...]) -> Manifest:
        self._manager.cancel(stage.topic)
        notes, lost = stage.notes, lost_earlier + stage.lost
        stage.save_record()
        if lost and not notes:
            raise ComputeError(f"No layout could be made. {' '.join(lost)}")
        return Manifest(
            job=stage.job,
            stage=stage.name,
            tried=len(stage.tried),
            notes=tuple(notes),
            made_by=stage.made_by,
            model=None if stage.name == "partition" else stage.job.model,
            lost=lost,
            usage=self._take_usage(),
            record=f"{self._store.url}/{record_key(stage.job.folder)}",
        )

    def _take_usage(self) -> Usage:
        usage = self._manager.take_usage()
        if self._site.remote:
            usage = usage.priced()
        self.usage += usage
        return usage


def _blank_notes(count: int) -> list[SchemeSummary]:
    """Stand-ins for schemes not yet made, from which the engine can tell how many will go on."""
    return [SchemeSummary(number, 0.0, str(number), 0, 0.0) for number in range(count)]
