"""`qbiq doctor`."""

import click

from qbiq_dagster.cli.flags import takes
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.jobs.options import ComputeOptions


@click.command()
@takes(ComputeOptions, only=["stack", "workers"])
def doctor(stack: str | None = None, workers: int | None = None) -> None:
    """Check that the stack on AWS is ready for the Lambda back end, and for so many tasks at once."""
    from qbiq_dagster.cli import terminal
    from qbiq_dagster.compute.doctor import examine

    checks = examine(read_settings(stack=stack).stack, workers)
    rows = [("ok" if check.ok else "FAULT", check.subject, check.detail) for check in checks]
    terminal.show_table(("", "Checked", "Found"), rows, justify_right=False)
    if not all(check.ok for check in checks):
        raise ComputeError("The stack is not ready.")
