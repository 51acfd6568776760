"""The teams of a brief, each with its own desks and rooms."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from qbiq_dagster.model.brief import ENTRANCE
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.briefs.lines import Count, Line, lines_from, people_in, yes_or_no
from qbiq_dagster.readers.briefs.rooms import DESKS
from qbiq_dagster.readers.files import naming
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.words import plain


class TeamDocument(Settings):
    name: str
    desks: Count | None = None
    spaces: tuple[Line, ...] = Field(default=(), validation_alias="rooms")
    headcount: Annotated[int, BeforeValidator(people_in), Field(ge=1, le=limits.DESKS)] | None = None
    enclosed: Annotated[bool, BeforeValidator(yes_or_no)] = False

    _lines = field_validator("spaces", mode="plain")(lines_from)

    @property
    def lines(self) -> list[Line]:
        """Its desks and rooms, as lines of the whole brief."""
        desks = [Line.model_validate({"type": DESKS, "count": self.desks})] if self.desks else []
        return [line.model_copy(update={"team": self.name}) for line in (*desks, *self.spaces)]


def teams_from(given: Any) -> tuple[TeamDocument, ...]:
    """Teams from any of: {Sales: {desks: 35}}, {Sales: 35}, [{Sales: 35}], [{name: Sales, desks: 35}]."""
    teams = []
    for entry in given if isinstance(given, list) else [given]:
        if not isinstance(entry, dict):
            raise ValueError("it should give each team's name with its desks and spaces, such as Sales: {desks: 35}")
        is_named = isinstance(entry.get("name"), str)
        for name, stated in [(entry["name"], entry)] if is_named else entry.items():
            with naming(str(name)):
                keys = stated if isinstance(stated, dict) else {"desks": stated}
                teams.append(TeamDocument.model_validate({**keys, "name": name}))
    return tuple(teams)


def check_names(names: list[str]) -> None:
    if len(names) > limits.TEAMS:
        raise ValueError(f"{len(names):,} teams is over the limit of {limits.TEAMS}")
    for at, name in enumerate(names):
        if not name or plain(name) == ENTRANCE:
            raise ValueError(f"a team cannot be called {name!r}")
        if name.casefold() in map(str.casefold, names[:at]):
            raise ValueError(f"the team {name!r} is given twice")
