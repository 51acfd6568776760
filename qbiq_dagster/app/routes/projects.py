"""Projects, their floors and their briefs."""

from contextlib import suppress
from typing import Any

from starlette.responses import FileResponse, Response

from qbiq_dagster.app import floors
from qbiq_dagster.app.briefs import outcome_of
from qbiq_dagster.app.jobs import Job
from qbiq_dagster.app.layouts import cover_of, thumbnail
from qbiq_dagster.app.projects import Amendment
from qbiq_dagster.app.routes.answers import LASTING, route
from qbiq_dagster.app.shelf import replacing
from qbiq_dagster.app.spreadsheets import sheets_of
from qbiq_dagster.app.workspace import Workspace
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.floors import GEOJSON_SUFFIXES
from qbiq_dagster.readers.quantities import length_m
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.shell import draw_shell

COVER = "cover.svg"


def _listed(job: Job) -> dict[str, Any]:
    return job.model_dump(exclude={"steps", "version"})


def everything(workspace: Workspace) -> Any:
    jobs = workspace.jobs.all()
    return {
        "projects": [
            project.model_dump() | {"jobs": [_listed(job) for job in jobs if job.project == project.id]}
            for project in workspace.projects.all()
        ],
        "inbox": [_listed(job) for job in workspace.jobs.from_inbox()],
    }


def one(workspace: Workspace, id: str) -> Any:
    inputs = workspace.inputs(id)
    jobs = [_listed(job) for job in workspace.jobs.all() if job.project == id]
    return inputs.project.model_dump() | {"jobs": jobs, "inputs": inputs.digest}


def amend(workspace: Workspace, id: str, amendments: list[Amendment]) -> Any:
    workspace.projects.amend(id, amendments)
    return one(workspace, id)


def remove(workspace: Workspace, id: str) -> None:
    for job in workspace.jobs.all():
        if job.project == id:
            workspace.remove_job(job.id)
    workspace.projects.remove(id)


def cover(workspace: Workspace, id: str) -> Response:
    """The best layout of its latest plan, or else its floor as last read. A list of projects waits for no drawing."""
    plans = (job for job in workspace.jobs.all() if job.project == id and job.kind == "plan")
    if records := next(filter(None, map(workspace.jobs.records, plans)), None):
        return Response(cover_of(records[0]), headers=LASTING, media_type="image/svg+xml")
    path = workspace.projects.folder(id) / COVER
    if not path.exists() and workspace.inputs(id).floor_file.suffix.lower() in GEOJSON_SUFFIXES:
        floor(workspace, id)
    return FileResponse(path) if path.exists() else Response(status_code=204)


def floor(workspace: Workspace, id: str) -> Any:
    inputs = workspace.inputs(id)
    original = floors.original_of(inputs.floor_file, inputs.project.drawing)
    if original.floor and workspace.projects.folder(id).exists():
        with replacing(workspace.projects.folder(id) / COVER) as draft:
            draft.write_text(thumbnail(Drawing(draw_shell(original.floor))), encoding="utf-8")
    return floors.reading_of(original, inputs.floor_file, inputs.project.drawing, inputs.units)


def sheet(workspace: Workspace, id: str, page: int | None = None) -> Response:
    return Response(
        floors.picture_of(workspace.inputs(id).floor_file, page).png, headers=LASTING, media_type="image/png"
    )


def brief(workspace: Workspace, id: str) -> Any:
    """As much as can be said: a brief can be filled in before its floor is read."""
    inputs, answer = workspace.inputs(id), dict[str, Any]()
    units, file, document, asked = inputs.units, inputs.spreadsheet, None, None
    findings: tuple[Finding, ...] = ()
    read = floors.original_of(inputs.floor_file, inputs.project.drawing).floor
    try:
        document = inputs.document
        asked = document.brief(read.free.area if read else 0)
        findings = asked.findings
        answer["outcome"] = read and outcome_of(asked, read, units, file)
    except InputError as error:
        findings = (error.finding,)
        answer["problem"] = floors.told(error.finding, units, file)
    if file:
        with suppress(InputError):  # the problem says why
            answer["sheets"] = sheets_of(file, document, asked, findings, units)
    return answer


def length(_: Workspace, typed: str) -> float:
    """In metres."""
    try:
        if (metres := length_m(typed)) > 0:
            return metres
    except ValueError as error:
        raise InputError(str(error)) from error
    raise InputError("The distance must be more than zero.")


ROUTES = [
    route("POST", "/api/length", length),
    route("GET", "/api/projects", everything),
    route("GET", "/api/projects/{id}", one),
    route("PATCH", "/api/projects/{id}", amend),
    route("DELETE", "/api/projects/{id}", remove),
    route("GET", "/api/projects/{id}/cover.svg", cover),
    route("GET", "/api/projects/{id}/floor", floor),
    route("GET", "/api/projects/{id}/sheet.png", sheet),
    route("GET", "/api/projects/{id}/brief", brief),
]
