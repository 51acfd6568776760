"""`qbiq plan` and `qbiq demo`. They run through Dagster, so that each run is in its history."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from qbiq_dagster.cli.flags import FILE, out_folder, takes
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.examples import EXAMPLE_BRIEF, EXAMPLE_FLOOR
from qbiq_dagster.jobs.options import ComputeOptions, PlanOptions, declared


@click.command()
@click.argument("floor", type=FILE)
@click.option("--brief", type=FILE, help="What to place. By default a balanced brief for the floor's area.")
@out_folder
@takes(PlanOptions)
def plan(floor: Path, brief: Path | None, out: Path, **options: Any) -> None:
    """Plan a floor file or a drawing."""
    _plan(floor, brief, out, options)


@click.command()
@out_folder
@takes(PlanOptions, only=declared(PlanOptions).keys() - {"drawing"})
def demo(out: Path, **options: Any) -> None:
    """Plan the example that comes with the package."""
    _plan(EXAMPLE_FLOOR, EXAMPLE_BRIEF, out, options)


def _plan(floor: Path, brief: Path | None, out: Path, options: Mapping[str, Any]) -> None:
    settings = read_settings(**{name: options.get(name) for name in declared(ComputeOptions)})
    is_local = settings.backend == "local"
    from qbiq_dagster.compute.pool import prestart

    # Workers load the engine while this process loads Dagster. The last starts late, so as not to take this core.
    if is_local:
        prestart(settings.workers, all_but=1)
    from qbiq_dagster.cli import terminal

    with terminal.progress_bar() as show:
        from qbiq_dagster.defs.assets.config import stated_in_full
        from qbiq_dagster.jobs.folder import check_folder

        if is_local:
            prestart(settings.workers)
        from qbiq_dagster.defs.launch import run_plan

        check_folder(out)
        delivered = run_plan(settings, *stated_in_full(floor, brief, out, options), show)
    terminal.show_delivery(delivered)
