"""`qbiq compare`, `qbiq stack` and `qbiq split`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from qbiq_dagster.cli.flags import FILE, PATH, out_folder, takes
from qbiq_dagster.jobs.options import CompareOptions, LeasingOptions

_brief = click.option("--brief", type=FILE, required=True, help="What to place.")


@click.command()
@click.argument("floors", metavar="FLOOR...", type=PATH, nargs=-1, required=True)
@_brief
@out_folder
@takes(CompareOptions)
def compare(floors: tuple[Path, ...], brief: Path, out: Path, **options: Any) -> None:
    """Plan one brief on each floor of a shortlist, and recommend one."""
    from qbiq_dagster.jobs.leasing import comparing

    _run(comparing.compare, out, floors, brief, **options)


@click.command()
@click.argument("floors", metavar="FLOOR...", type=FILE, nargs=-1, required=True)
@_brief
@out_folder
@takes(LeasingOptions)
def stack(floors: tuple[Path, ...], brief: Path, out: Path, **options: Any) -> None:
    """Share one brief out over several floors, given from the lowest up."""
    from qbiq_dagster.jobs.leasing import stacking

    _run(stacking.stack, out, floors, brief, **options)


def _by_suite(context: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> dict[int, Path]:
    briefs = {}
    for pair in given:
        number, _, file = pair.partition("=")
        if not (number.isdecimal() and file) or int(number) in briefs:
            raise click.BadParameter(f"{pair!r}: give each suite's number once, with its brief, as in 2=tenant.yaml")
        briefs[int(number)] = FILE.convert(file, flag, context)
    return briefs


@click.command()
@click.argument("floor", type=FILE)
@click.option("--suites", required=True, metavar="40,30,30", help="The suites' shares of what is let.")
@click.option(
    "--brief",
    "briefs",
    multiple=True,
    callback=_by_suite,
    metavar="N=FILE",
    help="The brief of a suite, counted from 1. May be repeated. By default one for the suite's area.",
)
@out_folder
@takes(LeasingOptions)
def split(floor: Path, suites: str, briefs: dict[int, Path], out: Path, **options: Any) -> None:
    """Cut a floor into suites on a common corridor, and plan each."""
    from qbiq_dagster.jobs.leasing import splitting

    _run(splitting.split, out, floor, suites, briefs, **options)


def _run(job: Callable[..., Any], out: Path, *inputs: Any, **options: Any) -> None:
    from qbiq_dagster.cli import terminal
    from qbiq_dagster.jobs.leasing.finished import check_out

    check_out(out)
    with terminal.progress_bar() as show:
        done = job(*inputs, progress=show, **options)
        notices = done.write(out)
    advice, table = done.dossier.advice, done.dossier.tables[0]
    names, *lines = zip(table.head, *([cell.text for cell in row.cells] for row in table.rows))
    terminal.show_table(names, lines)
    terminal.show_lines([f"{advice.lead}: {advice.title}"])
    terminal.show_lines((reason.text for reason in advice.reasons), "- ")
    said = {reason.text for reason in advice.reasons}
    terminal.show_findings([each for each in done.findings if each.sentence not in said])
    terminal.show_lines(notices, "Note: ")
    terminal.show_lines([f"Open {out.absolute()}/report.html"])
