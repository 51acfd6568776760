"""What the command line shows: progress, tables and notes. Users' words are printed as text, never as markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO, get_args

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from qbiq_dagster.model.advice import with_flag
from qbiq_dagster.model.finding import Finding, Kind

if TYPE_CHECKING:
    from qbiq_dagster.defs.records import Delivery
    from qbiq_dagster.engine import search

_HEADINGS = {"assumption": "Assumed: ", "unused": "Not used: "}
# For each stage: what it is called, and the part of the bar that it fills.
_STAGES = {
    "partition": ("Laying corridors", 5, 25),
    "score": ("Scoring candidates", 25, 55),
    "optimise": ("Building layouts", 55, 90),
}


def _console(file: TextIO | None = None) -> Console:
    return Console(file=file, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(first: str = "Reading the floor") -> Iterator[Callable[["search.Progress"], None]]:
    """A bar on standard error; a line for each stage when that is no terminal."""
    console = _console(sys.stderr)
    columns = (
        TextColumn("{task.description:<20}"),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
    )
    seen = set()
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=5, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(first, total=100, count="")

        def show(now: "search.Progress") -> None:
            label, start, end = _STAGES[now.stage]
            if not console.is_terminal and now.stage not in seen:
                console.print(f"{label}...")
            seen.add(now.stage)
            share = (now.done + now.failed) / max(now.total, 1)
            count = f"{now.done}/{now.total} tasks" + (f", {now.failed} failed" if now.failed else "")
            if now.stage == "optimise" and share == 1:
                label, count = "Ranking and writing", ""
            is_next_plan = bar.tasks[0].completed > end
            completed = max(start + share * (end - start), 0 if is_next_plan else bar.tasks[0].completed)
            bar.update(task, description=label, completed=completed, count=count)

        yield show


def show_table(header: Sequence[str], rows: Iterable[Sequence[str]], justify_right: bool = True) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, name in enumerate(header):
        table.add_column(name, justify="right" if number and justify_right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    _console().print(table)


def show_lines(lines: Iterable[str], prefix: str = "") -> None:
    for line in lines:
        _console().print(prefix + line, soft_wrap=True)


def show_findings(findings: Sequence[Finding]) -> None:
    """Assumptions first, then what was not used, then the rest."""
    for kind in get_args(Kind):
        heading = _HEADINGS.get(kind, "Note: ")
        show_lines((with_flag(each).removeprefix(heading) for each in findings if each.kind == kind), heading)


def show_delivery(delivered: "Delivery") -> None:
    show_lines(["The brief as understood:"])
    show_table(delivered.brief.header, delivered.brief.rows, justify_right=False)
    show_table(delivered.best.header, delivered.best.rows)
    if delivered.brief_outcome != "met":
        verdict = "not met" if delivered.brief_outcome == "missed" else "unverified"
        show_lines([f"The brief is {verdict}. The first layout has:"])
        show_table(delivered.asked_against_placed.header, delivered.asked_against_placed.rows)
    show_lines([f"Escape in the first layout: {delivered.escape_outcome}. {delivered.escape_note}"])
    if delivered.escape_outcome != "passes":
        show_table(delivered.escape.header, delivered.escape.rows)
    show_findings(delivered.findings)
    if (usage := delivered.usage).gb_seconds:
        calls = f"{usage.invocations:,} invocations, at most {usage.peak_concurrency} at once"
        show_lines([f"Lambda: {calls}, {usage.gb_seconds:,.0f} GB-seconds, about ${usage.dollars:.4f}"])
    count = f"{delivered.layouts} layout{'s' * (delivered.layouts != 1)}"
    show_lines([f"Wrote {count}. Open {delivered.folder}/report.html"])
