"""The brief as it was understood, for the user to check against what they wrote."""

from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units

HEADER = ("Brief", "Count", "Read as", "From")
_WISHES = {"window": "with a window", "inside": "away from the windows"}


def brief_as_understood(brief: Brief, units: Units) -> list[tuple[str, str, str, str]]:
    """A row for each line and each limit, under HEADER."""
    desks = "as many as fit" if brief.desks is None else f"{brief.desks:,}"
    rows = [("Open-plan desks", desks, units.size(*brief.desk_size_m), "")]
    for team in (None, *brief.teams):
        if team and team.desks:
            read_as = "of the open-plan desks" + ", in a room of their own" * team.enclosed
            rows.append((legible(f"{team.name}: Desks"), f"{team.desks:,}", read_as, ""))
        for line in (line for line in brief.spaces if line.team == (team and team.name)):
            label = f"{line.team}: " * bool(team) + line.standard.label
            rows.append((legible(label), f"{line.count:,}", _read_as(line, units), legible(line.source or "")))
    for wish in brief.wishes:
        walk = f"a walk of at {'most' if wish.kind == 'near' else 'least'} {units.text('m', wish.limit_m)}"
        rows.append((legible(brief.wording(wish)), "", walk, legible(wish.source or "")))
    if brief.module_m:
        rows.append(("Facade module", "", units.size(brief.module_m), ""))
    if brief.rentable_m2:
        rows.append(("Rentable area", "", units.area(brief.rentable_m2), ""))
    if brief.max_cost is not None:
        rows.append(("Budget", "", f"at most {brief.max_cost:,.0f} {legible(brief.currency or units.currency)}", ""))
    if brief.max_weeks is not None:
        rows.append(("Build time", "", f"at most {brief.max_weeks:g} weeks", ""))
    return rows


def _read_as(line: SpaceRequest, units: Units) -> str:
    """Only what the brief states, since only that binds."""
    stated = (
        line.label and SPACES[line.type].label,
        line.area_m2 and units.text("m2_fine", line.area_m2),
        line.seats and f"{line.seats} seat{'s' * (line.seats != 1)}",
        _WISHES.get(line.window or ""),
        line.visitors is not None and "not " * (not line.visitors) + "for visitors",
    )
    return ", ".join(str(each) for each in stated if each)
