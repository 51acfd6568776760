"""A project's brief: as the form holds it, and as it comes out on the floor."""

from pathlib import Path
from typing import Any

from qbiq_dagster.app.floors import told
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.headcount import M2_PER_PERSON
from qbiq_dagster.readers.briefs.rooms import DESKS
from qbiq_dagster.writers.brief import brief_as_understood
from qbiq_dagster.writers.units import Units

ANY_FLOOR_M2 = 50_000.0  # the form takes nothing from the area, but a wish needs the rooms that this one implies
_AS_THEY_ARE = (
    "headcount",
    "style",
    "max_weeks",
    "module",
    "rentable",
    "load_factor",
    "name",
    "notes",
)


def _stated(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value not in (None, [])}


def _room(request: SpaceRequest) -> dict[str, Any]:
    size = request.area_m2 and f"{round(request.area_m2, 2):g} m²"
    line = {"type": request.type, "count": request.count, "name": request.label, "size": size, "seats": request.seats}
    return _stated(line | {"window": request.window, "team": request.team, "visitors": request.visitors})


def form_of(document: BriefDocument) -> dict[str, Any]:
    """A file's brief in the form's keys. What it leaves to be worked out stays so."""
    brief = document.brief(ANY_FLOOR_M2)
    form = {key: getattr(document, key) for key in _AS_THEY_ARE}
    form["density"] = {m2: name for name, m2 in M2_PER_PERSON.items()}.get(document.density or 0, document.density)
    form["max_cost"] = document.max_cost and f"{document.currency or ''} {document.max_cost:,.0f}".strip()
    if document.desks is not None or any(line.kind == DESKS for line in document.lines):
        form["desks"] = "max" if brief.desks is None else brief.desks - sum(team.desks for team in brief.teams)
        sizes = {team.name: {"desks": team.desks} for team in brief.teams}
    else:
        sizes = {team.name: _stated({"headcount": team.headcount}) for team in document.teams}
    form["teams"] = [{"name": team.name, **sizes.get(team.name, {}), "enclosed": team.enclosed} for team in brief.teams]
    form["spaces"] = [_room(line.request) for line in document.lines if line.kind in SPACES]
    if brief.desk_size_m != Brief.desk_size_m:
        form["desk_size"] = "{:g} x {:g} m".format(*brief.desk_size_m)
    for kind in ("near", "apart"):
        form[kind] = [[wish.one, wish.other] for wish in brief.wishes if wish.kind == kind]
    return _stated(form)


def outcome_of(brief: Brief, floor: Floor, units: Units, file: Path | None) -> dict[str, Any]:
    """`fullness` is the share of the floor that the engine expects the brief to take, with its corridors."""
    programme, free = programme_of(Search(floor, brief.in_style(brief.style))), floor.free.area
    seats = programme.desks_sought + sum(
        line.count * (line.seats or 1) for line in brief.spaces if SPACES[line.type].workplaces
    )
    parts = {"Desks": programme.desks_sought * programme.desk_m2 / free, "Rooms": programme.spaces_m2 / free}
    fullness = 1 - programme.spare_share
    return {
        "fullness": fullness,
        "fillsUp": brief.desks is None,
        "parts": parts | {"Corridors and margins": fullness - sum(parts.values())},
        "seats": seats,
        "facts": {
            "Workplaces": f"{'about ' * (brief.desks is None)}{seats:,}",
            "Floor for each": units.text("m2_fine", free / seats if seats else None),
            "Free floor": units.area(free),
        },
        "desks": brief.desks,
        "spaces": [_room(line) for line in brief.spaces],
        "styles": 1 + len(brief.other_styles),
        "understood": brief_as_understood(brief, units),
        "findings": [told(each, units, file) for each in brief.findings],
    }
