"""Files that people give: dropped, chosen from the examples, or corrected."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from qbiq_dagster import readers
from qbiq_dagster.app import floors
from qbiq_dagster.app.briefs import ANY_FLOOR_M2, form_of
from qbiq_dagster.app.projects import Project, Role
from qbiq_dagster.app.routes.answers import answering, chunks, route
from qbiq_dagster.app.routes.projects import one
from qbiq_dagster.app.shelf import Conflict, Missing, new_id, replacing
from qbiq_dagster.app.spreadsheets import SPREADSHEET_SUFFIXES, CellChange, write_corrected
from qbiq_dagster.app.workspace import Workspace
from qbiq_dagster.jobs.inputs import read_brief, read_prices
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.briefs.sheets import read_sheets
from qbiq_dagster.readers.files import check_file, naming
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES
from qbiq_dagster.writers.units import Units

ACCEPTED: dict[Role, tuple[tuple[str, ...], int]] = {
    "floor": (readers.FLOOR_SUFFIXES, limits.DRAWING_BYTES),
    "brief": (readers.BRIEF_SUFFIXES, limits.BRIEF_BYTES),
    "prices": (STRUCTURED_SUFFIXES, limits.BRIEF_BYTES),
    "logo": ((".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp"), limits.LOGO_BYTES),
}


async def _received(request: Request, id: str, role: Role, take: Callable[[Path], Any]) -> Any:
    """The body is the file. Nothing of it stays if it is refused."""
    path = request.app.state.workspace.projects.place_for(id, request.query_params.get("name", ""))
    suffixes, most_bytes = ACCEPTED[role]
    try:
        with naming(path), replacing(path) as draft, draft.open("wb") as file:
            async for chunk in chunks(request, most_bytes):
                file.write(chunk)
        with naming(path):
            check_file(path, suffixes, most_bytes)
        return await run_in_threadpool(take, path)
    except BaseException as error:
        shutil.rmtree(path.parent, ignore_errors=True)
        if isinstance(error, InputError):
            raise InputError(Finding(**floors.told(error.finding, Units(), path))) from error
        raise


def _begun(workspace: Workspace, id: str, floor: Path, name: str | None = None) -> Any:
    project = Project(id=id, name=name or floor.stem)
    workspace.projects.attach(project, "floor", floor)
    workspace.projects.put(project)
    return one(workspace, id)


async def begin(request: Request) -> Any:
    workspace, id = request.app.state.workspace, new_id()
    try:
        return await _received(request, id, "floor", lambda path: _begun(workspace, id, path))
    except BaseException:
        workspace.projects.remove(id)
        raise


def begin_example(workspace: Workspace) -> Any:
    path = workspace.projects.place_for(id := new_id(), readers.EXAMPLE_FLOOR.name)
    with replacing(path) as draft:
        shutil.copyfile(readers.EXAMPLE_FLOOR, draft)
    _begun(workspace, id, path, "Example tower")
    return _into_form(workspace, id, readers.EXAMPLE_BRIEF)


def _with_its_corrections(project: Project, brief: Path) -> None:
    """They join the project's own, where they can be seen."""
    project.drawing = read_brief(brief).drawing.model_dump(mode="json", exclude_defaults=True) | project.drawing


def _into_form(workspace: Workspace, id: str, path: Path) -> Any:
    document = read_brief(path)
    with naming(path):
        brief = document.brief(ANY_FLOOR_M2)
    with workspace.projects.changing(id) as project:
        project.brief = form_of(document)
        project.files.pop("brief", None)
        _with_its_corrections(project, path)
    return one(workspace, id) | {"leftOut": [each.sentence for each in brief.findings if each.kind == "unused"]}


def into_form(workspace: Workspace, id: str) -> Any:
    spreadsheet = workspace.inputs(id).spreadsheet
    return _into_form(workspace, id, spreadsheet) if spreadsheet else one(workspace, id)


def _attached(workspace: Workspace, id: str, role: Role, path: Path, in_place_of: str | None = None) -> Any:
    if role == "brief" and path.suffix.lower() not in SPREADSHEET_SUFFIXES:
        return _into_form(workspace, id, path)
    if role == "brief":
        with naming(path):
            read_sheets(path)  # if its cells can be shown, whatever else is wrong can be corrected there
    elif role == "prices":
        read_prices(path)
    with workspace.projects.changing(id) as project:
        if in_place_of not in (None, project.files.get(role)):
            raise Conflict("The spreadsheet was changed in another tab. It is now shown as it stands.")
        workspace.projects.attach(project, role, path)
        if role == "brief":
            with suppress(InputError):
                _with_its_corrections(project, path)
    return one(workspace, id)


async def attach(request: Request) -> Any:
    workspace, id, role = request.app.state.workspace, request.path_params["id"], request.path_params["role"]
    if role not in ACCEPTED:
        raise Missing("A project has no such file.")
    workspace.projects.get(id)
    return await _received(request, id, role, lambda path: _attached(workspace, id, role, path))


def correct_cell(workspace: Workspace, id: str, file: str, change: CellChange) -> Any:
    if not (spreadsheet := workspace.inputs(id).spreadsheet):
        raise Conflict("The spreadsheet was put aside in another tab.")
    path = workspace.projects.place_for(id, f"{spreadsheet.stem}.xlsx")
    with replacing(path) as draft:
        write_corrected(spreadsheet, change, draft)
    return _attached(workspace, id, "brief", path, in_place_of=file)


ROUTES = [
    answering("POST", "/api/projects", begin),
    route("POST", "/api/example", begin_example),
    answering("PUT", "/api/projects/{id}/files/{role}", attach),
    route("POST", "/api/projects/{id}/brief/form", into_form),
    route("POST", "/api/projects/{id}/brief/cell", correct_cell),
]
