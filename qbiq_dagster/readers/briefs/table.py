"""A brief in a spreadsheet: a table of rooms under a header, and settings such as a headcount in rows of their own."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import zip_longest
from typing import Any

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.lines import Line
from qbiq_dagster.readers.briefs.rooms import find_type, is_known_name
from qbiq_dagster.readers.briefs.sheets import UNCALCULATED, Sheet
from qbiq_dagster.readers.files import naming
from qbiq_dagster.readers.words import matcher, plain, vocabulary

_BLANKS = ("", "-", "–", "—", "n/a", "na")


@cache
def _words(section: str) -> re.Pattern[str]:
    return matcher(vocabulary("briefs")[section])


@cache
def _heading_words() -> list[tuple[str, re.Pattern[str]]]:
    columns = vocabulary("briefs")["columns"]
    return [(role, matcher([word])) for role, words in columns.items() for word in words]


def _heading(cell: str) -> tuple[int, str] | None:
    """The role that a heading gives its column, after its rank: the lowest is the surest."""
    text = plain(cell.replace("#", " number "))
    return next(((rank, role) for rank, (role, words) in enumerate(_heading_words()) if words.search(text)), None)


@dataclass
class _Table:
    """What has been read so far."""

    settings: dict[str, Any] = field(default_factory=lambda: {"drawing": {}})
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_table(sheets: dict[str, Sheet]) -> BriefDocument:
    table = _Table()
    rests = {name: _without_settings(rows, table) for name, rows in sheets.items()}
    with_header = [name for name, rows in rests.items() if any(map(_columns, rows))]
    name, *others = with_header or [name for name, rows in rests.items() if any(map(any, rows))] or [""]
    _read_rooms(rests.get(name, []), f"sheet {name!r}, " * bool(name), table)
    if others:
        table.notes.append(
            f"Rooms were read from the sheet {name!r} alone, and not from {', '.join(map(repr, others))}."
        )
    if not table.lines and not table.settings.keys() - {"drawing"} and not table.settings["drawing"]:
        raise InputError("no rooms or headcount were found. Give a table with headings such as Room and Count.")
    return BriefDocument.model_validate({**table.settings, "spaces": table.lines}).noting(table.notes)


def _setting(cell: str) -> tuple[str, str] | None:
    text = plain(re.sub(r"\(.*\)", "", cell))
    sections = ("settings", "drawing_settings")
    return next(
        ((each, key) for each in sections for key, names in vocabulary("briefs")[each].items() if text in names), None
    )


def _without_settings(rows: Sheet, table: _Table) -> Sheet:
    """Take out the settings, whose values stand beside their names or below them. Rows keep their numbers."""
    rest = [list(row) for row in rows]
    for number, row in enumerate(rest):
        cells = [cell for cell in row if cell]
        if len(cells) == 1 and ":" in cells[0]:
            cells = [cell.strip() for cell in cells[0].split(":", 1)]
        if len(cells) > 1 and _words("value_headings").search(plain(cells[1])) and not _columns(row):
            rest[number] = []  # a header such as "Setting, Value"
        if not cells or not _setting(cells[0]):
            continue
        if all(map(_setting, cells)) and number + 1 < len(rest):
            pairs, rest[number + 1] = list(zip(row, rest[number + 1])), []
        else:
            pairs = [(cells[0], cells[1] if len(cells) > 1 else "")]
        rest[number] = []
        for name, value in pairs:
            if value and (found := _setting(name)):
                section, key = found
                unit = re.search(r"\((.*)\)", name) if key in ("desk_size", "density") else None
                into = table.settings["drawing"] if section == "drawing_settings" else table.settings
                into[key] = f"{value} {unit[1]}" if unit and value[-1].isdigit() else value
    return rest


def _columns(row: list[str]) -> dict[str, int]:
    """The column of each role, if this row is a header."""
    if any(re.fullmatch(r"[\d.,]+", cell) for cell in row):
        return {}
    ranked = [(*found, column) for column, cell in enumerate(row) if cell and (found := _heading(cell))]
    columns = {role: column for _, role, column in sorted(ranked, reverse=True)}
    if "type" in columns:
        columns.setdefault("name", columns["type"])
    elif (
        "name" not in columns
        and "count" in columns
        and (first := next(at for at, cell in enumerate(row) if cell)) != columns["count"]
    ):
        columns = {role: column for role, column in columns.items() if column != first} | {"name": first}
    is_header = "name" in columns and columns.keys() & {"count", "size", "seats", "width", "total"}
    return columns if is_header else {}


def _read_rooms(rows: Sheet, where: str, table: _Table) -> None:
    start = next((number for number, row in enumerate(rows) if _columns(row)), None)
    header: list[str] = []
    first = min((at for row in rows for at, cell in enumerate(row) if cell), default=0)
    columns = {"name": first, "count": first + 1} if start is None else {}
    for number, row in enumerate(rows):
        if found := _columns(row):
            header, columns = row, _without_numbering(found, rows[number + 1 :])
        elif not columns:
            if len(cells := [cell for cell in row if cell]) > 1 and find_type(cells[0]) and cells[1].isdecimal():
                with naming(f"{where}row {number + 1}"):  # such as "Desks, 120" above the table
                    table.lines.append(Line.model_validate({"type": cells[0], "count": cells[1]}))
        elif any(row):
            with naming(f"{where}row {number + 1}"):
                if start is None and sum(map(bool, row)) > 2:
                    raise InputError(
                        "it has several figures, but no header says what they are, such as Room, Count, Area"
                    )
                if header and any(row[len(header) :]) and not where:
                    raise InputError("it has more cells than the header. Quote numbers that have a comma in them.")
                _read_row(row, header, columns, table)


def _without_numbering(columns: dict[str, int], rows: Sheet) -> dict[str, int]:
    """A first column headed "No." that runs 1, 2, 3 numbers the rows, and counts nothing."""
    at = columns.get("count", columns["name"])
    values = [row[at] for row in rows if len(row) > at and row[at]]
    if at < columns["name"] and len(values) > 2 and values == [str(number + 1) for number in range(len(values))]:
        return {role: column for role, column in columns.items() if role != "count"}
    return columns


def _read_row(row: list[str], header: list[str], columns: dict[str, int], table: _Table) -> None:
    pairs = list(zip_longest(row, header, fillvalue=""))
    cells = {
        role: pairs[at][0] for role, at in columns.items() if at < len(pairs) and pairs[at][0].lower() not in _BLANKS
    }
    name = cells.get("name") or cells.get("type", "")
    label = plain(name or next(cell for cell in row if cell))
    figures = cells.keys() & {"count", "size", "seats", "width"}
    if _words("totals").search(label) or (not name and not figures):
        return
    if not name or _words("allowances").search(label) or not figures:
        if name or not _is_sum(cells.get("count"), table.lines):
            table.notes.append(
                f"The brief's row {' '.join(filter(None, row))!r} names no room or no count, and was passed over."
            )
        return
    if UNCALCULATED in (cells[role] for role in figures):
        raise InputError(
            "it has a formula with no saved value. Open the workbook in a spreadsheet program and save it."
        )
    if "count" in columns and "count" not in cells:
        if pairs[columns["count"]][0]:  # a dash
            return
        table.notes.append(f"The brief gives no count for {name!r}, so one is planned.")

    def measure(role: str) -> str:
        """The cell, with the unit that its heading or the row's own column gives."""
        stated = f"{cells.get('unit', '')} {pairs[columns[role]][1]}"
        return quantities.with_unit(cells[role], stated)

    size = f"{measure('width')} x {measure('length')}" if {"width", "length"} <= cells.keys() else None
    category = cells.get("type", "")
    type_ = category if find_type(category) and (not find_type(name) or is_known_name(category, exactly=True)) else name
    line = {
        "type": type_,
        "name": None if is_known_name(name) else name,
        "count": cells.get("count"),
        "size": measure("size") if "size" in cells and not size else size,
        "seats": cells.get("seats"),
        "wish": cells.get("wish"),
    }
    table.lines.append(Line.model_validate(line))


def _is_sum(count: str | None, lines: list[Line]) -> bool:
    return count is None or count == str(sum(line.count for line in lines if line.count != "max"))
