"""A whole search in one call, which leaves no files."""

import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple, get_args
from uuid import uuid4

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.runner import FleetRunner
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.tasks import Tally, run_batch
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.score.model import Predictor, packaged_model
from qbiq_dagster.engine.search import OnProgress, Progress, run_search
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding

BackendName = Literal["in-process", "local", "lambda"]

log = logging.getLogger(__name__)


class Solution(NamedTuple):
    alternatives: list[Contender]  # valid, and not yet ranked
    lost: tuple[Finding, ...]  # one for each stage that lost schemes


class InProcessRunner:
    """Stores nothing and starts no process, so nothing stops a task that hangs."""

    def __init__(self, search: Search, model: Predictor | None = None) -> None:
        self.search, self.model, self.tally = search, model or packaged_model(), Tally()
        self._made: dict[tuple[str, int], Any] = {}

    def run(self, stage: str, schemes: Sequence[int], on_progress: OnProgress | None) -> list[SchemeSummary]:
        summaries, total = [], self.tally.tried[stage] + len(schemes)
        for scheme in schemes:
            summaries += self.tally.add(
                stage, [scheme], run_batch(stage, self.search, [scheme], self._made, self.model)
            )
            if on_progress:
                found = tuple(made for (maker, _), made in self._made.items() if maker == "optimise")
                on_progress(Progress(stage, self.tally.tried[stage], 0, 0, total, found))
        return summaries

    def alternative(self, scheme: int) -> Contender:
        return self._made["optimise", scheme]


def solve(
    search: Search,
    backend: BackendName = "local",
    workers: int | None = None,
    stack: str = ComputeSettings.stack,
    on_progress: OnProgress | None = None,
) -> Solution:
    """Local workers stay warm for the next call, and end with the interpreter. Raises InputError or ComputeError."""
    if backend not in get_args(BackendName):
        raise InputError(f"The back end must be one of {', '.join(get_args(BackendName))}, not {backend!r}.")
    if backend == "in-process":
        return _solution(InProcessRunner(search), on_progress)
    with (
        TemporaryDirectory(prefix="qbiq-") as home,
        Session(ComputeSettings(Path(home), None, backend, workers, stack, keep_warm=True)) as session,
    ):
        job = session.submit(f"_solve-{uuid4().hex}", search)
        try:
            return _solution(session.open(job).runner(), on_progress)
        finally:
            try:
                session.remove([job.plan] if session.fleet.remote else [])
            except ComputeError as error:  # it must not hide the results, or the first failure
                log.warning("Working files stay in %s/%s: %s", session.fleet.jobs, job.plan, error)


def _solution(runner: InProcessRunner | FleetRunner, on_progress: OnProgress | None) -> Solution:
    alternatives = run_search(runner, on_progress)
    lost = runner.tally.lost(bool(alternatives))
    return Solution(alternatives, tuple(Finding("note", "tasks_lost", sentence) for sentence in lost))
