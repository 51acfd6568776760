"""`qbiq revise`."""

from pathlib import Path
from typing import Any

import click

from qbiq_dagster.cli.flags import FILE, PATH, takes
from qbiq_dagster.jobs.options import ReviseOptions


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--changes", type=FILE, required=True, help="A YAML or JSON list, such as - swap: [BR1, P1]")
@click.option("--out", type=PATH, required=True, metavar="NEW", help="The folder for the revised job.")
@takes(ReviseOptions)
def revise(folder: Path, changes: Path, out: Path, **options: Any) -> None:
    """Change one layout of a finished job: swap, retype, remove, add, resize, move, pin, unpin or replan."""
    from qbiq_dagster.cli import terminal
    from qbiq_dagster.jobs.revising import revise_into
    from qbiq_dagster.writers.changes import change_notes
    from qbiq_dagster.writers.units import Units

    with terminal.progress_bar("Making the changes") as show:
        job, notices = revise_into(out, folder, changes, progress=show, **options)
    results, first = job.results, job.results.entries[0]
    units = Units(job.units, results.prices.currency)
    terminal.show_lines(change_notes(results, units))
    terminal.show_lines([f"Brief: {first.brief_outcome}. Escape: {first.escape.outcome}."])
    terminal.show_lines([*(units.prose(note.sentence) for note in results.notes), *notices], "Note: ")
    count = f"{len(results.entries)} layout{'s' * (len(results.entries) != 1)}"
    terminal.show_lines([f"Wrote {count}. Open {out.absolute()}/report.html"])
