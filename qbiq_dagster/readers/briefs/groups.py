"""Which lines of a spreadsheet are a team's, by a column of teams or by the headings of its sections."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from qbiq_dagster.model.catalogue import MEETING_TYPES, OFFICE_TYPES
from qbiq_dagster.readers.briefs.ledger import Ledger, quoted
from qbiq_dagster.readers.briefs.lines import Line, is_one_of
from qbiq_dagster.readers.briefs.rooms import DESKS, find_type, is_name_of_a_type
from qbiq_dagster.readers.briefs.sheets import Cell
from qbiq_dagster.readers.words import says

WORKPLACES = (DESKS, *OFFICE_TYPES)
_TEAM_WORD = re.compile(r"(?i)^(?:team|department|dept\.?) ?[:–-] ?| (?:team|department|dept\.?)$")


@dataclass(frozen=True)
class RowGroup:
    """What a line stands under."""

    cell: Cell
    is_sure: bool  # that it would be a team; a section or a zone may as well sort the rooms by their use

    @classmethod
    def of(cls, cell: Cell, heading: str = "") -> "RowGroup":
        return cls(cell, says("teams", heading) or bool(_TEAM_WORD.search(cell.text.rstrip(": "))))

    @property
    def name(self) -> str:
        return _TEAM_WORD.sub("", self.cell.text.rstrip(": ")) or self.cell.text

    @property
    def is_everyones(self) -> bool:
        if is_one_of("shared", self.name) or is_one_of("none", self.name):
            return True
        if self.is_sure:
            return is_name_of_a_type(self.name) and find_type(self.name) == DESKS
        return find_type(self.name) in WORKPLACES or says("sorts_of_space", self.name)


@dataclass(frozen=True)
class Remark:
    cell: Cell
    heading: str
    clauses: list[str]  # those that state nothing of the line's own rooms
    is_part_read: bool


@dataclass(frozen=True)
class GroupEntry:
    line: Line
    cells: list[Cell]
    scope: str  # the option, level or state that it belongs to, if the sheet says
    is_total: bool = False  # "Total desks": a line only where no other gives them
    group: RowGroup | None = None
    remarks: tuple[Remark, ...] = ()

    def stating(self, **stated: object) -> "GroupEntry":
        return replace(self, line=self.line.model_copy(update=stated))


def with_teams(entries: list[GroupEntry], ledger: Ledger, staffed: list[str]) -> list[GroupEntry]:
    """A group is a team if people work in it, or it is among the `staffed`. The rooms of any other are shared."""
    groups: dict[str, list[tuple[RowGroup, Line]]] = defaultdict(list)
    for entry in entries:
        if entry.group and not entry.group.is_everyones:
            groups[entry.group.name.casefold()].append((entry.group, entry.line))
    with_desks = sum(any(line.kind == DESKS for _, line in members) for members in groups.values())
    teams = {name.casefold(): name for name in staffed}
    for key, members in groups.items():
        group, cells = members[0][0], [each.cell for each, _ in members]
        is_staffed = any(line.kind in WORKPLACES for _, line in members)
        if key in teams or (is_staffed and (group.is_sure or with_desks > 1)):
            teams.setdefault(key, group.name)
            ledger.use(*cells)
        elif says("clients", key) and any(line.kind in MEETING_TYPES for _, line in members):
            ledger.use(*cells)
            sentence = f"The meeting rooms under {quoted(group.name)} are planned as shared rooms for visitors."
            ledger.assume("visitors_assumed", sentence, dict.fromkeys(cells))
        elif group.is_sure:
            why = "a team needs desks or offices. These rooms are planned as shared ones"
            ledger.pass_over(cells, "team_unused", why, f"the team {quoted(group.name)}")

    def placed(entry: GroupEntry) -> GroupEntry:
        key = entry.group.name.casefold() if entry.group else ""
        if key in teams:
            return entry.stating(team=teams[key])
        is_visited = says("clients", key) and entry.line.kind in MEETING_TYPES
        return entry.stating(visitors=True) if is_visited else entry

    return [placed(entry) for entry in entries]
