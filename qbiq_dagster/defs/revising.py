"""The job `revise_layout`. It is no asset: a finished job has any number of revisions, each in a folder of its own."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.defs.assets import markdown
from qbiq_dagster.defs.assets.config import config_of
from qbiq_dagster.defs.assets.settings import full_path
from qbiq_dagster.defs.instance.liveness import showing_life
from qbiq_dagster.defs.resources.progress import reporting
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.jobs.options import ReviseOptions, declared
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.writers.changes import change_notes
from qbiq_dagster.writers.units import Units

_Options = config_of("ReviseOptions", declared(ReviseOptions))


class ReviseConfig(_Options):  # type: ignore[misc, valid-type]
    folder: str = Field(description="Path of a finished job, such as results/PLAN in QBIQ_HOME. It is never altered.")
    out: str = Field(description="The folder for the revised job.")
    changes_file: str | None = Field(default=None, description="Path of a YAML or JSON list of changes.")
    changes: list[dict[str, Any]] | None = Field(default=None, description="The list itself, such as - swap: [BR1, P1]")


@dg.op
def revision(context: dg.OpExecutionContext, config: ReviseConfig, storage: Storage) -> dg.Output[None]:
    """Changes one layout of a finished job, and writes the result as another."""
    from qbiq_dagster.jobs.revising import revise_into  # it loads the solver, which the definitions do without

    options = config.model_dump(include=set(declared(ReviseOptions)), exclude_none=True)
    out = Path(full_path(config.out))
    try:
        if (config.changes is None) == (config.changes_file is None):
            raise InputError("Give either changes or changes_file.")
        changes = full_path(config.changes_file) if config.changes_file else config.changes or []
        with showing_life(Path(storage.home), context.run_id), reporting(context.log, None) as report:
            job, notices = revise_into(out, Path(full_path(config.folder)), changes, progress=report, **options)
    except InputError as error:
        raise dg.Failure(str(error), {"code": error.finding.code}, allow_retries=False) from error
    except ComputeError as error:
        raise dg.Failure(str(error)) from error
    results, first = job.results, job.results.entries[0]
    sentences = change_notes(results, Units(job.units, results.prices.currency))
    sentences += [*(note.sentence for note in results.notes), *notices]
    shown: dict[str, Any] = {
        "folder": dg.MetadataValue.path(out),
        "changes": markdown.sentences(sentences),
        "revision": results.revision,
        "brief": first.brief_outcome,
        "escape": first.escape.outcome,
    }
    return dg.Output(None, metadata=shown | asdict(first.totals))


@dg.job(description="From one layout of a finished job, and a list of changes, to another finished job.")
def revise_layout() -> None:
    revision()
