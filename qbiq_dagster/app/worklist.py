"""Runs jobs one after another, since each uses every core, and knows how far each has got."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Event, Thread

from qbiq_dagster.app.jobs import Job, Jobs, State
from qbiq_dagster.app.shelf import Missing
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.engine.search import Progress
from qbiq_dagster.model.errors import InputError

log = logging.getLogger(__name__)


class Stopped(Exception):
    """Someone asked for the job to stop."""


@dataclass
class Watch:
    """What passes between a job at work and the pages that follow it."""

    phase: str = "waiting"
    progress: Progress | None = None
    stop: Event = field(default_factory=Event)

    def __call__(self, progress: Progress | None = None) -> None:
        self.progress = progress
        if self.stop.is_set():
            raise Stopped

    def begin(self, phase: str) -> None:
        self.phase = phase
        self()


Work = Callable[[Watch], None]


class Worklist:
    def __init__(self, jobs: Jobs, warm_up: Callable[[], None]) -> None:
        self.is_warm = False
        self.watches: dict[str, Watch] = {}
        self._jobs, self._queue = jobs, SimpleQueue[tuple[str, Work]]()
        Thread(target=self._serve, args=(warm_up,), daemon=True).start()

    def add(self, job: Job, work: Work) -> None:
        self.watches[job.id] = Watch()
        self._jobs.put(job)
        self._queue.put((job.id, work))

    def stop(self, id: str) -> None:
        if watch := self.watches.get(id):
            watch.stop.set()
            if watch.phase == "waiting":
                self._set(id, "stopped")

    def _serve(self, warm_up: Callable[[], None]) -> None:
        try:
            warm_up()
        except Exception:  # the first job meets the same fault, and reports it
            log.exception("The engine could not be warmed up")
        self.is_warm = True
        while True:
            id, work = self._queue.get()
            try:
                self._set(id, *self._outcome(id, work))
            except OSError:
                log.exception("The end of a job could not be recorded")
            del self.watches[id]

    def _outcome(self, id: str, work: Work) -> tuple[State, str | None]:
        watch = self.watches[id]
        try:
            watch.begin("reading")
            self._set(id, "running")
            work(watch)
        except BaseException as error:  # Dagster's interruption is no Exception
            if watch.stop.is_set():
                return "stopped", None
            return "failed", _cause(error)
        return "done", None

    def _set(self, id: str, state: State, problem: str | None = None) -> None:
        try:
            with self._jobs.changing(id) as job:
                job.state, job.problem = state, problem
        except Missing:  # it was deleted while it ran, and may have written more since
            with suppress(Missing):
                self._jobs.remove(id)


def _cause(error: BaseException) -> str:
    cause: BaseException | None = error
    while cause and not isinstance(cause, InputError | ComputeError | OSError):
        cause = cause.__cause__
    if cause:
        return str(cause)
    log.error("A job failed", exc_info=error)
    return f"A fault in the program stopped it ({type(error).__name__}). The details are in ui.log."
