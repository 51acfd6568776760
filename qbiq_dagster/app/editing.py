"""A layout that someone is changing, a step at a time. Every step is kept, so undo outlasts a restart."""

from dataclasses import replace
from typing import Any

from qbiq_dagster.app.jobs import Job, Jobs, Step
from qbiq_dagster.app.layouts import layout_keyed
from qbiq_dagster.app.shelf import Conflict
from qbiq_dagster.jobs.finished import FinishedJob, load
from qbiq_dagster.jobs.revising import revise, revised_since

MOST_STEPS = 200  # that can be undone; the layout that it began from is always kept
_OVERTAKEN = "This version was changed in another tab. It is now shown as it stands."


def changed(jobs: Jobs, job: Job, key: str, changes: list[dict[str, Any]]) -> Job:
    """The edit with one more step. A planned layout is never altered: its first change begins an edit."""
    layouts, layout = layout_keyed(key, jobs.records(job))
    with layouts.lock:
        made = revise(layouts.job, changes, layout.number, backend="local")
    assert made.results.changes
    step = Step(words="; ".join(made.results.changes.asked))
    if job.kind != "edit":
        alone = replace(layouts.results, entries=(replace(layout.entry, number=1),), asked=1, notes=())
        title = layout.entry.name or f"Alternative {layout.number}"
        edit = Job(
            kind="edit",
            title=title,
            state="done",
            project=job.project,
            source=job.id,
            number=layout.number,
            steps=[Step(), step],
            at=1,
        )
        jobs.keep_layouts(edit, edit.steps[0].id, FinishedJob(alone, layouts.job.units))
        jobs.keep_layouts(edit, step.id, made)
        return jobs.put(edit)
    with jobs.changing(job.id) as edit:
        if edit.steps[edit.at] != job.steps[job.at]:
            raise Conflict(_OVERTAKEN)
        jobs.keep_layouts(edit, step.id, made)
        before = edit.steps
        edit.steps = [before[0], *[*before[1 : edit.at + 1], step][-MOST_STEPS:]]
        edit.at = len(edit.steps) - 1
    for gone in (each for each in before if each not in edit.steps):
        jobs.drop_layouts(edit, gone.id)
    return edit


def as_one_revision(jobs: Jobs, edit: Job, now: FinishedJob) -> FinishedJob:
    """For its documents: a client has seen the layout that it began from, and none of the steps between."""
    start = load(jobs.folder(edit.id) / edit.steps[0].id).layouts[0]
    return revised_since(start, edit.number, now, [step.words for step in edit.steps[1 : edit.at + 1]])


def check_current(job: Job, step: str | None) -> None:
    """Refuse what is asked of a step that another tab has moved on from."""
    if job.kind == "edit" and job.steps[job.at].id != step:
        raise Conflict(_OVERTAKEN)


def stepped(jobs: Jobs, id: str, step: str | None, to: int) -> Job:
    """Undo or redo."""
    with jobs.changing(id) as edit:
        check_current(edit, step)
        edit.at = max(0, min(to, len(edit.steps) - 1))
    return edit
