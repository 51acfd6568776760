"""Compare, stack and split, on the floors of projects as they have been corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from qbiq_dagster.app.floors import floor_of
from qbiq_dagster.app.inputs import Inputs, written
from qbiq_dagster.app.jobs import Job, Jobs
from qbiq_dagster.app.runs import as_run
from qbiq_dagster.app.worklist import Watch, Work
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs import leasing
from qbiq_dagster.defs.assets.config import as_config
from qbiq_dagster.defs.launch import run_job
from qbiq_dagster.jobs.leasing.comparing import MOST_FLOORS
from qbiq_dagster.jobs.options import CompareOptions
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.geojson import floor_to_geojson
from qbiq_dagster.model.leasing import told_apart

_JOBS = {
    "compare": (leasing.compare_floors, leasing.comparison),
    "stack": (leasing.stack_floors, leasing.stacking),
    "split": (leasing.split_floor, leasing.suites),
}
_OF_THE_FIT_OUT = ("reuse", "keep_walls")  # corrections that these jobs leave out: they plan bare floors


class Study(BaseModel):
    kind: Literal["compare", "stack", "split"]
    floors: Annotated[list[str], Field(min_length=1, max_length=MOST_FLOORS)]  # projects; in a stack, the lowest first
    rents: dict[str, dict[str, str]] = Field(default_factory=dict)  # by project
    suites: list[float] = Field(default_factory=list)


def _floor_files(floors: Sequence[Inputs], names: Sequence[str], folder: Path) -> Iterator[str]:
    for number, (each, name) in enumerate(zip(floors, names), 1):
        drawing = {key: value for key, value in each.project.drawing.items() if key not in _OF_THE_FIT_OUT}
        try:
            floor = replace(floor_of(each.floor_file, drawing), name=name)
        except InputError as error:
            raise error.about(name) from error
        yield str(written(folder / f"floor-{number}.geojson", floor_to_geojson(floor)))


def studying(
    study: Study, inputs: Inputs, floors: Sequence[Inputs], jobs: Jobs, settings: ComputeSettings
) -> tuple[Job, Work]:
    """The brief and the options are those of `inputs`."""
    names = told_apart(each.project.name for each in floors)
    title = f"{len(study.suites)} suites" if study.kind == "split" else ", ".join(names)
    job = Job(kind=study.kind, title=title, project=inputs.project.id)

    def work(watch: Watch) -> None:
        folder = jobs.folder(job.id)
        files, options = list(_floor_files(floors, names, folder)), inputs.options(folder)
        del options["alternatives"]  # that number is for one floor
        if study.kind == "compare" and (
            rents := {name: study.rents[id] for name, id in zip(names, study.floors) if study.rents.get(id)}
        ):
            options["rents"] = written(folder / "rents.json", rents)
        config: dict[str, Any] = as_config(options, CompareOptions) | {"out": str(jobs.results(job))}
        if study.kind == "split":
            config |= {"floor_file": files[0], "suites": study.suites}
        else:
            config |= {"floor_files": files, "brief_file": str(inputs.brief_for_any_floor(folder))}
        watch.begin("floors")
        its, op = _JOBS[study.kind]
        run_job(name=its.name, ops={op.name: {"config": config}}, **as_run(job, jobs, settings, watch))

    return job, work
