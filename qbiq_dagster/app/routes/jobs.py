"""Jobs, their layouts, and changes to those."""

import re
from dataclasses import replace
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import Field
from starlette.responses import FileResponse, Response

from qbiq_dagster.app import editing
from qbiq_dagster.app.floors import told
from qbiq_dagster.app.jobs import Job
from qbiq_dagster.app.layouts import cover_of, layout_keyed, layouts_in
from qbiq_dagster.app.leasing import Study, studying
from qbiq_dagster.app.planning import planning
from qbiq_dagster.app.routes.answers import LASTING, route
from qbiq_dagster.app.shelf import Missing
from qbiq_dagster.app.workspace import Workspace
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.writers import tables
from qbiq_dagster.writers.deliver import REPORT_HTML

MOST_COMPARED = 4
# A report holds its own scripts, and may reach nothing else.
_REPORT = {
    "content-security-policy": "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src data:; connect-src data: blob:; frame-ancestors 'self'"
}


_PDF = {"content-security-policy": "frame-ancestors 'self'"}  # a stricter one blocks the browser's own viewer


def _shown(workspace: Workspace, job: Job) -> dict[str, Any]:
    watch, records = workspace.worklist.watches.get(job.id), workspace.jobs.records(job)
    progress, family = watch and watch.progress, job.source or job.id
    return {
        **job.model_dump(),
        **(layouts_in(records[0]).listing if records else {"cards": []}),
        **(_against_its_start(workspace, job) if job.kind == "edit" else {}),
        "phase": watch and (watch.phase if workspace.worklist.is_warm else "warming"),
        "progress": progress and {"stage": progress.stage, "done": progress.done, "total": progress.total},
        "hasReport": not job.is_active and (workspace.jobs.results(job) / REPORT_HTML).exists(),
        "members": [each.model_dump() for each in workspace.jobs.members(job)],
        "dagster": _in_dagster(workspace, job),
        "edits": [each.model_dump() for each in workspace.jobs.all() if each.kind == "edit" and each.source == family],
    }


def _against_its_start(workspace: Workspace, edit: Job) -> dict[str, Any]:
    now, start = (layouts_in(workspace.jobs.folder(edit.id) / edit.steps[at].id) for at in (edit.at, 0))
    more = now.job.layouts[0].cost - start.job.layouts[0].cost
    gain = f"It costs {now.units.text('money', abs(more))} {'more' if more > 0 else 'less'} than as planned."
    return {"before": start.listing["cards"][0], "gain": gain if round(more) else None}


def _in_dagster(workspace: Workspace, job: Job) -> str | None:
    if job.run:
        return workspace.dagster_url and f"{workspace.dagster_url}/runs/{job.run}"
    if job.kind == "inbox":
        plan = quote(workspace.jobs.results(job).name)
        return workspace.dagster_url and f"{workspace.dagster_url}/assets/deliverables?view=partitions&partition={plan}"
    return None


def plan(workspace: Workspace, id: str) -> Any:
    job, work = planning(workspace.inputs(id), workspace.jobs, workspace.settings)
    workspace.worklist.add(job, work)
    return {"id": job.id}


def study(workspace: Workspace, id: str, study: Study) -> Any:
    floors = list(map(workspace.inputs, study.floors))
    job, work = studying(study, workspace.inputs(id), floors, workspace.jobs, workspace.settings)
    workspace.worklist.add(job, work)
    return {"id": job.id}


def one(workspace: Workspace, id: str) -> Any:
    return _shown(workspace, workspace.jobs.find(id))


def stop(workspace: Workspace, id: str) -> None:
    workspace.worklist.stop(id)


def rename(workspace: Workspace, id: str, title: Annotated[str, Field(min_length=1, max_length=200)]) -> None:
    with workspace.jobs.changing(id) as job:
        job.title = title


def remove(workspace: Workspace, id: str) -> None:
    workspace.remove_job(id)


def _records(workspace: Workspace, id: str) -> Any:
    return workspace.jobs.records(workspace.jobs.find(id))


def cover(workspace: Workspace, id: str) -> Response:
    if records := _records(workspace, id):
        return Response(cover_of(records[0]), headers=LASTING, media_type="image/svg+xml")
    return Response(status_code=204)


def details(workspace: Workspace, id: str, key: str) -> Any:
    layouts, layout = layout_keyed(key, _records(workspace, id))
    return layouts.details(layout)


def as_built(workspace: Workspace, id: str, key: str) -> Any:
    return layout_keyed(key, _records(workspace, id))[0].as_built()


def thumbnail(workspace: Workspace, id: str, key: str) -> Response:
    layouts, layout = layout_keyed(key, _records(workspace, id))
    return Response(layouts.thumbnail(layout), headers=LASTING, media_type="image/svg+xml")


def document(workspace: Workspace, id: str, key: str, format: str) -> Response:
    job = workspace.jobs.find(id)
    layouts, layout = layout_keyed(key, workspace.jobs.records(job))
    with layouts.lock:
        if job.kind == "edit" and layouts.results.changes:
            layout = editing.as_one_revision(workspace.jobs, job, layouts.job).layouts[0]
        return Response(layout.document(format), media_type="application/octet-stream")


def change(workspace: Workspace, id: str, key: str, changes: list[dict[str, Any]], step: str | None = None) -> Any:
    job = workspace.jobs.find(id)
    editing.check_current(job, step)
    try:
        return _shown(workspace, editing.changed(workspace.jobs, job, key, changes))
    except InputError as error:
        why = re.sub(r"^Change \d+ \(.*?\) cannot be made: ", "", str(error))  # the page knows which it asked for
        finding = replace(error.finding, sentence=why[0].upper() + why[1:])
        raise InputError(Finding(**told(finding, layout_keyed(key, workspace.jobs.records(job))[0].units))) from error


def go_to_step(workspace: Workspace, id: str, step: str, to: int) -> Any:
    return _shown(workspace, editing.stepped(workspace.jobs, id, step, to))


def comparison(
    workspace: Workspace, layouts: Annotated[list[tuple[str, str]], Field(min_length=1, max_length=MOST_COMPARED)]
) -> Any:
    """Of layouts of one floor, each given by its job and key."""
    found = [layout_keyed(key, _records(workspace, id)) for id, key in layouts]
    results, units, entries = found[0][0].results, found[0][0].units, [layout.entry for _, layout in found]
    with found[0][0].lock:
        return [
            tables.figures_table(results, entries, units),
            tables.brief_table(entries, units),
            tables.cost_table(results, entries, units),
        ]


def delivered(workspace: Workspace, id: str, name: str) -> Response:
    """The report, and the files that it links to."""
    folder = workspace.jobs.results(workspace.jobs.find(id)).resolve()
    if "\0" in name or not (path := (folder / name).resolve()).is_relative_to(folder) or not path.is_file():
        raise Missing("The job has no such file.")
    return FileResponse(path, headers=_REPORT if path.suffix != ".pdf" else _PDF)


ROUTES = [
    route("POST", "/api/projects/{id}/plans", plan),
    route("POST", "/api/projects/{id}/studies", study),
    route("GET", "/api/jobs/{id}", one),
    route("PATCH", "/api/jobs/{id}", rename),
    route("DELETE", "/api/jobs/{id}", remove),
    route("POST", "/api/jobs/{id}/stop", stop),
    route("POST", "/api/jobs/{id}/step", go_to_step),
    route("GET", "/api/jobs/{id}/cover.svg", cover),
    route("GET", "/api/jobs/{id}/layouts/{key}", details),
    route("GET", "/api/jobs/{id}/layouts/{key}/thumbnail.svg", thumbnail),
    route("GET", "/api/jobs/{id}/layouts/{key}/documents/{format}", document),
    route("POST", "/api/jobs/{id}/layouts/{key}/changes", change),
    route("GET", "/api/jobs/{id}/layouts/{key}/as-built", as_built),
    route("POST", "/api/comparison", comparison),
    route("GET", "/jobs/{id}/files/{name:path}", delivered),
]
