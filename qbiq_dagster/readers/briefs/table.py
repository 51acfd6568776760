"""A brief in a spreadsheet: its settings and its tables, put together, with an account of every filled cell."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations

from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers.briefs.columns import Columns, figure, is_total
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.facts import Facts
from qbiq_dagster.readers.briefs.grid import BriefTable, find_tables, is_figure
from qbiq_dagster.readers.briefs.groups import GroupEntry, Remark, RowGroup, with_teams
from qbiq_dagster.readers.briefs.ledger import Ledger
from qbiq_dagster.readers.briefs.lines import Line, clauses_of, is_one_of
from qbiq_dagster.readers.briefs.remarks import Remarks
from qbiq_dagster.readers.briefs.rooms import DESKS, find_type
from qbiq_dagster.readers.briefs.rows import Rows
from qbiq_dagster.readers.briefs.sheets import Cell, Worksheet
from qbiq_dagster.readers.briefs.wishes import Places
from qbiq_dagster.readers.files import naming
from qbiq_dagster.readers.words import says


def read_table(sheets: list[Worksheet]) -> BriefDocument:
    ledger = Ledger(sheets)
    if any(sheet.encoding_assumed for sheet in sheets):
        doubt = "The brief was read as Western European text. If a name looks wrong, save the file as UTF-8."
        ledger.assume("encoding_assumed", doubt, ())
    entries: list[GroupEntry] = []
    facts, visible = Facts(ledger), _in_sight(sheets, ledger)
    for sheet in visible:
        facts.take_from(sheet)
    tables = [table for sheet in visible for table in find_tables(sheet)]
    has_header = any(table.headings for table in tables)
    for table in tables:
        continues = entries and entries[-1].cells[0].sheet == table.sheet.name
        entries += _entries(table, ledger, facts, entries[-1].scope if continues else table.sheet.name, has_header)
    entries = with_teams(_without_totals(_one_brief(entries, ledger)), ledger, list(facts.staff))
    names = list(dict.fromkeys([*facts.staff, *(entry.line.team for entry in entries if entry.line.team)]))
    remarks = Remarks([*entries, *facts.of_teams], names, ledger)
    lines = [entry.line for entry in remarks.entries[: len(entries)]]
    teams = [{"name": name, "headcount": facts.staff.get(name), "enclosed": name in remarks.enclosed} for name in names]
    if not lines and not facts.settings.keys() - {"title"}:
        raise InputError("no rooms or headcount were found. Give a table with headings such as Room and Count.")
    if "title" not in facts.settings and (title := _title(visible)):
        facts.put("title", title.text, title)
    document = BriefDocument.model_validate({**facts.settings, "spaces": lines, "teams": teams})
    return document.noting(ledger.findings, Places.of(names, lines).wishes(remarks.wishes))


def _in_sight(sheets: list[Worksheet], ledger: Ledger) -> list[Worksheet]:
    """The sheets without what is hidden, or is kept only for comparison."""
    for sheet in sheets:
        for row in sheet.rows.values():
            for cell in [cell for cell in row.values() if cell.hidden]:
                what = f"cells in {sheet.source(cell.row)}"
                ledger.pass_over([row.pop(cell.column)], "hidden_unused", "they are hidden or struck through", what)
    filled = [sheet for sheet in sheets if any(sheet.rows.values())]
    old = [sheet for sheet in filled if _is_old(sheet.name, [each.name for each in filled])]
    if not any(find_tables(sheet) for sheet in filled if old and sheet not in old):
        return filled
    for sheet in old:
        cells = (cell for row in sheet.rows.values() for cell in row.values())
        ledger.pass_over(
            cells, "existing_unused", "the brief is what is proposed, and not what exists", f"the sheet {sheet.name!r}"
        )
    return [sheet for sheet in filled if sheet not in old]


def _is_old(name: str, names: list[str]) -> bool:
    """Whether a sheet or a section holds what exists. "Current" may as well mean the latest."""
    return says("existing", name) and (name.lower() == "existing" or any(says("proposed", each) for each in names))


def _title(sheets: list[Worksheet]) -> Cell | None:
    """The text that stands alone at the top."""
    cells = next((list(row.values()) for sheet in sheets for row in sheet.rows.values() if row), [])
    if len(cells) != 1 or is_figure(cells[0].text):
        return None
    return None if find_type(cells[0].text) and len(cells[0].text.split()) < 3 else cells[0]


def _entries(table: BriefTable, ledger: Ledger, facts: Facts, scope: str, may_be_stray: bool) -> list[GroupEntry]:
    if not table.headings and may_be_stray:  # above a table or on a cover, only a room with a count is a line
        table.rows = {
            at: row for at, row in table.rows.items() if len(row) < 4 and find_type(next(iter(row.values())).text)
        }
    columns = Columns(table, ledger)
    ledger.use(*table.header)
    columns.drop_existing()
    has_names = columns.find_names() and any(table.rooms_in(column) for column in columns.of.values())
    if not has_names and (entries := _by_team(columns, facts)) is not None:
        return entries
    if not has_names and not (columns.of and (columns.said("count") or table.caption)):
        ledger.pass_over(table.header, "cells_unused", "no room, count or setting was read there")
        return []
    with naming(table.sheet.source(min((cell.row for cell in table.header), default=min(table.rows)))):
        columns.find_figures()
    return Rows(columns, scope).read()


def _by_team(columns: Columns, facts: Facts) -> list[GroupEntry] | None:
    """A table with a column for each sort of room, or for the headcount, and a row for each team. None for others."""
    table, ledger, entries = columns.table, columns.ledger, []
    rooms = [c for c in columns.said(None, "numbers", "count") if find_type(columns.heading(c)) in (*SPACES, DESKS)]
    people = columns.said("people") or columns.said("seats", "count") * bool(
        columns.said("team") and not rooms and "seat" not in str(table.headings).lower()
    )
    if not rooms and not people:
        return None
    if len(people) > 1 and len(people := [each for each in people if says("proposed", columns.heading(each))]) != 1:
        raise question("count_unclear", "several columns give a headcount. Keep the one to plan for.")
    for column in table.columns:
        if column not in (*rooms, *people) and table.cells(column):
            columns.pass_over(column, "column_unused", "only rooms, counts, sizes, seats and windows are planned")
    team, notes = columns.find_teams(), columns.said("note")
    groups = {
        at: RowGroup.of(row[team], columns.heading(team)) for at, row in table.rows.items() if team and team in row
    }
    remarks = {
        at: tuple(
            Remark(row[each], columns.heading(each), clauses_of(row[each].text), False) for each in notes if each in row
        )
        for at, row in table.rows.items()
    }
    ledger.use(*(group.cell for group in groups.values() if group.is_sure))
    for column in sorted((*rooms, *people), key=lambda column: find_type(columns.heading(column)) != DESKS):
        cells = [cell for cell in table.cells(column) if not is_one_of("none", cell.text)]
        parts = [cell for cell in cells if not is_total(table.rows[cell.row])]
        lines = []
        for cell in parts:
            with naming(cell.ref):
                line = Line.model_validate(
                    {"type": DESKS if column in people else columns.heading(column), "count": cell.text}
                )
            lines.append(
                GroupEntry(line.at(table.sheet.source(cell.row)), [cell], table.sheet.name, False, groups.get(cell.row))
            )
            if column in rooms and line.kind == DESKS:  # a note on a team is one on its desks
                lines[-1] = replace(lines[-1], remarks=remarks[cell.row])
        total = _counts(lines).total()
        if cells and cells[-1] not in parts and figure(cells[-1]) not in (None, total):
            raise question(
                "total_differs",
                f"the total in {cells[-1].ref} is {cells[-1].text}, but the rows above it "
                f"add up to {total}. Correct the one that is wrong.",
            )
        ledger.use(*table.cells(column))
        if column in rooms:
            entries += lines
        elif parts:
            for each in lines:
                if each.group and each.group.is_sure and not each.group.is_everyones and each.line.desks:
                    facts.staff[each.group.name] += each.line.desks
                    if not any(find_type(columns.heading(other)) == DESKS for other in rooms):
                        facts.of_teams.append(
                            replace(each, remarks=remarks[each.cells[0].row]).stating(team=each.group.name)
                        )
            facts.put("headcount", str(total), *(cell for cell in table.header if cell.column == column))
    return entries


def _counts(entries: list[GroupEntry]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in (entry.line for entry in entries):
        counts[line.kind] += (line.desks or 0) if line.kind == DESKS else line.request.count
    return counts


def _one_brief(entries: list[GroupEntry], ledger: Ledger) -> list[GroupEntry]:
    """Sheets and sections add up, unless they repeat one another or could be alternatives."""
    scopes: dict[str, list[GroupEntry]] = defaultdict(list)
    for entry in entries:
        scopes[entry.scope].append(entry)

    def drop(scope: str, code: str, why: str) -> None:
        ledger.pass_over(
            (cell for entry in scopes.pop(scope) for cell in entry.cells), code, why, f"the lines of {scope!r}"
        )

    for scope in list(scopes):
        others = [entry for other in scopes if other != scope for entry in scopes[other]]
        if others and _is_old(scope, list(scopes)):
            drop(scope, "existing_unused", "the brief is what is proposed, and not what exists")
        elif "summary" in scope.lower() and _counts(scopes[scope]) == _counts(others):
            drop(scope, "summary_unused", "they only sum up the others")
    kinds = {scope: {entry.line.kind for entry in each if not entry.is_total} for scope, each in scopes.items()}
    for one, other in combinations(scopes, 2):
        if shared := kinds[one] & kinds[other]:
            raise question(
                "briefs_several",
                f"both {one or 'the first table'!r} and {other!r} ask for {min(shared).replace('_', ' ')}. "
                "Are they one brief? "
                "If so, put their lines in one table. If not, hide or take out the one that is not to be planned.",
            )
    return [entry for each in scopes.values() for entry in each]


def _without_totals(entries: list[GroupEntry]) -> list[GroupEntry]:
    """A row such as "Total desks" checks the other lines of desks, or stands for them if there are none."""
    lines = [entry for entry in entries if not entry.is_total]
    counts = _counts(lines)
    for entry in (entry for entry in entries if entry.is_total):
        kind, stated = entry.line.kind, entry.line.count
        if kind not in counts:
            lines.append(entry)
            counts += _counts([entry])
        elif stated not in (counts[kind], counts[kind] + sum(each.line.workplaces for each in lines) * (kind == DESKS)):
            raise question(
                "total_differs",
                f"the total of {entry.line.type} in {entry.cells[-1].ref} is {stated}, but their lines add up to "
                f"{counts[kind]}. Correct the one that is wrong.",
            )
    return lines
