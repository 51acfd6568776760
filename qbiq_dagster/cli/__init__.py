"""The `qbiq` command, with a file for each subcommand. Each imports what it needs when it runs: help is instant."""

import atexit
import gc
import os

import click

from qbiq_dagster.cli import (
    doctor,
    export,
    importing,
    leasing,
    plan,
    revise,
    tune,
    ui,
)
from qbiq_dagster.cli.endings import ending_plainly


@click.group(
    commands=[
        doctor.doctor,
        export.export,
        importing.import_,
        leasing.compare,
        leasing.split,
        leasing.stack,
        plan.demo,
        plan.plan,
        revise.revise,
        tune.tune,
        ui.ui,
    ],
    context_settings={"show_default": True, "help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="qbiq-dagster")
def qbiq() -> None:
    """Office space planning: a floor and a brief in, ranked furnished layouts out.

    Exit status: 0 done, 2 bad input or a question for you, 1 anything else.
    """


def main() -> None:
    # Collecting among the libraries' objects, as they load and again at exit, would cost a second.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the workers' cores
    with ending_plainly():
        qbiq()
