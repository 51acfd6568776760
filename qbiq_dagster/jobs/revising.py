"""One layout of a finished job, and a list of changes, to another finished job."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from qbiq_dagster import assess
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.revise import revised
from qbiq_dagster.engine.revise.differences import differences
from qbiq_dagster.engine.revise.replanning import Replanner
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.jobs.finished import FinishedJob, RankedLayout, load_layout
from qbiq_dagster.jobs.folder import check_folder
from qbiq_dagster.jobs.options import AnyPath, ReplanOptions, ReviseOptions, settled
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.changes import Change, Replan, Revision
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.readers.changes import changes_of, read_changes
from qbiq_dagster.writers.deliver import DOCUMENTS, LAYOUTS
from qbiq_dagster.writers.names import space_names

AnyChanges = AnyPath | Sequence[Mapping[str, Any] | Change]


def revise(
    job: AnyPath | FinishedJob,
    changes: AnyChanges,
    layout: int = 1,
    alternatives: int = 1,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[ReplanOptions],
) -> FinishedJob:
    """A new job, checked and priced on the old one's terms. Nothing is written until `write` is called.

    `changes` is a file of them, or the same list as plain data. Only a replan searches, and so calls `progress`, uses
    a back end, or gives several alternatives. Raises InputError for a change that cannot be made.
    """
    given = settled(ReviseOptions, {"layout": layout, "alternatives": alternatives, **options})
    asked = read_changes(Path(changes).expanduser()) if isinstance(changes, str | PathLike) else changes_of(changes)
    source = _source(job, int(given["layout"]))
    old, entry, notes = source.job.results, source.entry, list[Finding]()
    # The seed that the layout came from would only find it again.
    seed = (old.seed or 0) + 1 if given["seed"] is None else int(given["seed"])
    replans = any(isinstance(change, Replan) for change in asked)
    count = int(given["alternatives"]) if replans else 1
    if count < given["alternatives"]:
        notes.append(Finding("note", "one_alternative", "Only a replan gives several alternatives, so there is one."))

    def search(problem: Search) -> list[Contender]:
        settings = read_settings(stack=given["stack"])
        solution = solve(problem, given["backend"] or settings.backend, given["workers"], settings.stack, progress)
        notes.extend(solution.lost)
        return solution.alternatives

    was = entry.alternative.layout
    captions = {space.id: tuple(name) for space, name in zip(was.spaces, space_names(was))}
    issued = old.changes.issued if old.changes else {}
    made = revised(old.floor, entry.brief, was, asked, Replanner(search, count, seed), captions, issued)
    terms: dict[str, Any] = {"weights": old.weights, "prices": old.prices, "rules": old.rules}
    terms["seed"] = seed if replans else old.seed
    new = assess.rank(old.floor, made.brief, made.alternatives, count=count, as_they_are=True, **terms)
    revision = Revision(
        entry.number,
        tuple(map(str, asked)),
        entry.totals,
        {each.number: tuple(differences(source.plan, Plan.of(each.alternative.layout))) for each in new.entries},
        made.issued,
    )
    if old.floor.fit_out and old.floor.fit_out.fixed and (work := new.entries[0].alternative.work) and work.removed:
        sentence = f"The job kept every built wall. With these changes, {work.walls_kept:.0%} of their length stays."
        notes.append(Finding("note", "built_walls_changed", sentence))
    results = replace(old, brief=new.brief, entries=new.entries, asked=count, seed=new.seed, changes=revision)
    issue: dict[str, Any] = {"date": date.today().isoformat(), "revision": old.revision + 1}
    return replace(source.job, results=replace(results, notes=(*made.findings, *new.notes, *notes), **issue))


def revised_since(start: RankedLayout, number: int, job: FinishedJob, asked: Sequence[str]) -> FinishedJob:
    """The last of a run of revisions, told as a single one of the layout that they began from, which had this rank."""
    assert job.results.changes
    moved = {each.number: tuple(differences(start.plan, each.plan)) for each in job.layouts}
    revision = Revision(number, tuple(asked), start.entry.totals, moved, job.results.changes.issued)
    return replace(job, results=replace(job.results, changes=revision, revision=start.job.results.revision + 1))


def revise_into(out: Path, folder: Path, changes: AnyChanges, **options: Any) -> tuple[FinishedJob, list[str]]:
    """Writes the revision of one folder's job in another, and gives it with any notices. A refusal writes nothing."""
    if out.resolve() in (folder.resolve() / part for part in (".", LAYOUTS, DOCUMENTS)):
        raise InputError(f"{out}: the job that is revised is here, and is never altered. Name another folder.")
    check_folder(out)
    job = revise(folder, changes, **options)
    return job, job.write(out)


def _source(job: AnyPath | FinishedJob, number: int) -> RankedLayout:
    if not isinstance(job, FinishedJob):
        return load_layout(job, number)
    if found := next((each for each in job.layouts if each.number == number), None):
        return found
    raise InputError(f"There is no layout {number}; the job has layouts 1 to {len(job.layouts)}.")
