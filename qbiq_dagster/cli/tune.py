"""`qbiq tune`."""

from pathlib import Path

import click

from qbiq_dagster.cli.flags import FILE, takes
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.examples import EXAMPLE_BRIEF, EXAMPLE_FLOOR
from qbiq_dagster.jobs.options import ComputeOptions


@click.command()
@click.argument("floor", type=FILE, required=False)
@click.option("--brief", type=FILE, help="The brief for FLOOR.")
@click.option("--memory", type=click.IntRange(128, 10_240), multiple=True, metavar="MB", help="A size to try.")
@takes(ComputeOptions, only=["stack"])
def tune(floor: Path | None, brief: Path | None, memory: tuple[int, ...], stack: str | None = None) -> None:
    """Time and price each Lambda function at several memory sizes, on FLOOR or the example."""
    from qbiq_dagster.cli import terminal
    from qbiq_dagster.compute import tune as tuning
    from qbiq_dagster.jobs.inputs import floor_and_brief

    inputs = floor_and_brief(floor, brief) if floor else floor_and_brief(EXAMPLE_FLOOR, brief or EXAMPLE_BRIEF)
    trials = tuning.tune(read_settings(stack=stack).stack, *inputs, memory or tuning.MEMORY_MB)
    rows = [
        (
            each.function,
            str(each.memory_mb),
            *([each.error] if each.error else [f"{each.seconds:.2f}", f"{each.dollars:.6f}"]),
        )
        for each in trials
    ]
    terminal.show_table(("Function", "Memory MB", "Seconds", "Dollars"), rows)
