"""The jobs `compare_floors`, `stack_floors` and `split_floor`. They are no assets: each run has a folder of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.defs.assets import markdown, metadata
from qbiq_dagster.defs.assets.config import as_options, config_of
from qbiq_dagster.defs.assets.settings import full_path
from qbiq_dagster.defs.instance.liveness import showing_life
from qbiq_dagster.defs.links import job_in_app
from qbiq_dagster.defs.resources.progress import Watcher, reporting
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.jobs.leasing.comparing import compare
from qbiq_dagster.jobs.leasing.finished import LeasingJob, check_out
from qbiq_dagster.jobs.leasing.splitting import split
from qbiq_dagster.jobs.leasing.stacking import stack
from qbiq_dagster.jobs.options import CompareOptions, LeasingOptions, declared
from qbiq_dagster.model.errors import InputError

_Compare = config_of("CompareOptions", declared(CompareOptions))
_Leasing = config_of("LeasingOptions", declared(LeasingOptions))
_OUT = "The folder for the results."


class CompareConfig(_Compare):  # type: ignore[misc, valid-type]
    floor_files: list[str] = Field(description="Paths of the floors on the shortlist.")
    brief_file: str = Field(description="Path of the brief.")
    out: str = Field(description=_OUT)


class StackConfig(_Leasing):  # type: ignore[misc, valid-type]
    floor_files: list[str] = Field(description="Paths of the floors, from the lowest up.")
    brief_file: str = Field(description="Path of the brief of all the floors together.")
    out: str = Field(description=_OUT)


class SplitConfig(_Leasing):  # type: ignore[misc, valid-type]
    floor_file: str = Field(description="Path of the floor.")
    suites: list[float] = Field(description="The suites' shares of what is let, such as [40, 30, 30].")
    brief_files: list[str] = Field(default=[], description="Paths of the suites' briefs, in order; '' to derive one.")
    out: str = Field(description=_OUT)


@dg.op
def comparison(
    context: dg.OpExecutionContext, config: CompareConfig, storage: Storage, watcher: dg.ResourceParam[Watcher]
) -> dg.Output[None]:
    """Plans one brief on each floor of a shortlist, and recommends one."""
    inputs = list(map(full_path, config.floor_files)), full_path(config.brief_file)
    return _run(context, storage, watcher, config.out, compare, *inputs, **as_options(config, CompareOptions))


@dg.op
def stacking(
    context: dg.OpExecutionContext, config: StackConfig, storage: Storage, watcher: dg.ResourceParam[Watcher]
) -> dg.Output[None]:
    """Shares one brief out over several floors, and plans each."""
    inputs = list(map(full_path, config.floor_files)), full_path(config.brief_file)
    return _run(context, storage, watcher, config.out, stack, *inputs, **as_options(config, LeasingOptions))


@dg.op
def suites(
    context: dg.OpExecutionContext, config: SplitConfig, storage: Storage, watcher: dg.ResourceParam[Watcher]
) -> dg.Output[None]:
    """Cuts a floor into suites on a common corridor, and plans each."""
    inputs = (
        full_path(config.floor_file),
        config.suites,
        [full_path(each) if each else None for each in config.brief_files],
    )
    return _run(context, storage, watcher, config.out, split, *inputs, **as_options(config, LeasingOptions))


def _run(
    context: dg.OpExecutionContext,
    storage: Storage,
    watcher: Watcher | None,
    folder: str,
    job: Callable[..., LeasingJob],
    *inputs: Any,
    **options: Any,
) -> dg.Output[None]:
    out = Path(full_path(folder))
    try:
        check_out(out)
        with showing_life(Path(storage.home), context.run_id), reporting(context.log, watcher) as report:
            done = job(*inputs, progress=report, **options)
            notices = done.write(out)
    except InputError as error:
        raise dg.Failure(str(error), {"code": error.finding.code}, allow_retries=False) from error
    except ComputeError as error:
        raise dg.Failure(str(error)) from error
    dossier = done.dossier
    shown: dict[str, Any] = {
        "folder": dg.MetadataValue.path(out),
        "answer": f"{dossier.advice.lead}: {dossier.advice.title}",
        "reasons": markdown.sentences([*(each.text for each in dossier.advice.reasons), *dossier.notes, *notices]),
    }
    return dg.Output(None, metadata=metadata.of_app(job_in_app(context.run.tags)) | shown | dossier.headlines)


@dg.job(description="Which building: one brief on each of several floors.")
def compare_floors() -> None:
    comparison()


@dg.job(description="Which floors: one brief shared out over several.")
def stack_floors() -> None:
    stacking()


@dg.job(description="Which suites: one floor cut into several.")
def split_floor() -> None:
    suites()


LEASING_JOBS = (compare_floors, stack_floors, split_floor)
