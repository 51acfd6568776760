"""Plans a project: three layouts at once, and then the whole search as a run of Dagster's assets."""

import gc
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from qbiq_dagster.app.inputs import Inputs
from qbiq_dagster.app.jobs import EARLY, Job, Jobs
from qbiq_dagster.app.layouts import layouts_in
from qbiq_dagster.app.runs import as_run
from qbiq_dagster.app.worklist import Watch, Work
from qbiq_dagster.compute.errors import NoLayoutError
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.defs.assets.config import stated_in_full
from qbiq_dagster.defs.launch import run_plan
from qbiq_dagster.engine.search import Progress
from qbiq_dagster.examples import EXAMPLE_BRIEF, EXAMPLE_FLOOR
from qbiq_dagster.jobs.options import DrawingOptions, declared
from qbiq_dagster.jobs.planning import Terms, plan, search_for
from qbiq_dagster.jobs.revising import revise
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.writers.units import Units
from qbiq_dagster.writers.view import layout_view

FIRST = 3  # layouts, from a small search of their own: a whole one builds none until it has scored all its schemes
FIRST_EFFORT = 0.4  # which still scores more schemes than that, and takes under half the time
SHOWN_EVERY_S = 2.0  # ranking takes this process's core from the search


def warm_up() -> None:
    """Starts the workers, and has them and this process load or compile all that a plan and an edit use."""
    job = plan(EXAMPLE_FLOOR, EXAMPLE_BRIEF, alternatives=1, backend="local")
    layout_view(job.results, job.layouts[0].entry, Units())
    with suppress(InputError):  # a refusal has loaded as much
        revise(job, [{"retype": {"M1": "huddle"}}])
    gc.collect()
    gc.freeze()


def planning(inputs: Inputs, jobs: Jobs, settings: ComputeSettings) -> tuple[Job, Work]:
    """Raises InputError at once for whatever can be seen to be wrong."""
    job = Job(kind="plan", title=inputs.project.name, project=inputs.project.id, inputs=inputs.digest)
    folder, floor = jobs.folder(job.id), inputs.floor()
    document = inputs.document.model_copy(update={"drawing": BriefDocument().drawing})  # the floor has had these
    try:
        options, brief_file = inputs.options(folder), inputs.brief_file(folder)
        terms, search = Terms.of(options), search_for(floor, document, options)
        search.brief.check_currency(terms.prices.currency)
    except InputError:
        jobs.remove(job.id)
        raise
    options |= as_typed(inputs.project.drawing)
    asked, wanted = stated_in_full(inputs.floor_file, brief_file, jobs.results(job), options)

    def work(watch: Watch) -> None:
        watch.begin("first")
        small = replace(search, alternatives=min(FIRST, search.alternatives), effort=FIRST_EFFORT)
        first = []
        with suppress(NoLayoutError):  # the whole search may yet find one
            first = solve(small, "local", on_progress=watch).alternatives
        if first:
            jobs.keep_layouts(job, EARLY, terms.finish(small, first))
            layouts = layouts_in(folder / EARLY)
            layouts.details(layouts.job.layouts[0])  # made ready before the run takes the cores
        shown, shown_at = 0, time.monotonic()

        def show(progress: Progress) -> None:
            nonlocal shown, shown_at
            if len(progress.found) > shown and time.monotonic() > shown_at + SHOWN_EVERY_S:
                jobs.keep_layouts(job, EARLY, terms.finish(search, [*first, *progress.found]))
                shown, shown_at = len(progress.found), time.monotonic()

        watch.begin("all")
        run_plan(plan=asked, wanted=wanted, **as_run(job, jobs, settings, watch, show))

    return job, work


def as_typed(drawing: dict[str, Any]) -> dict[str, Any]:
    """Corrections as the launchpad takes them, where points are text."""

    def text(value: Any) -> str:
        return ",".join(map(text, value)) if isinstance(value, list) else str(value)

    def typed(kind: type, value: Any) -> Any:
        if kind is list:
            return (
                [f"{key}={role}" for key, role in value.items()] if isinstance(value, dict) else list(map(text, value))
            )
        return text(value) if kind is str else value

    options = declared(DrawingOptions)
    corrections = {name: typed(options[name].kind, value) for name, value in drawing.items() if name in options}
    return {"drawing": corrections, "reuse": bool(drawing.get("reuse"))}
