"""Where the tables lie on a sheet: one under another or side by side, with a header of one row, two or none."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs.lines import count_in_name, is_one_of
from qbiq_dagster.readers.briefs.rooms import find_type
from qbiq_dagster.readers.briefs.sheets import UNCALCULATED, Cell, Row, Worksheet
from qbiq_dagster.readers.words import matcher, plain, says, vocabulary


@dataclass
class BriefTable:
    sheet: Worksheet
    header: list[Cell]
    headings: dict[int, str]  # by column
    rows: dict[int, Row]
    caption: Cell | None = None  # the text that stands alone above it

    @property
    def columns(self) -> list[int]:
        return sorted({*self.headings, *(column for row in self.rows.values() for column in row)})

    def cells(self, column: int) -> list[Cell]:
        return [row[column] for row in self.rows.values() if column in row]

    def rooms_in(self, column: int) -> int:
        return sum(not is_figure(cell.text) and bool(find_type(cell.text)) for cell in self.cells(column))

    def part(self, first: int, last: int) -> "BriefTable":
        rows = {at: {c: cell for c, cell in row.items() if first <= c <= last} for at, row in self.rows.items()}
        return BriefTable(
            self.sheet,
            [cell for cell in self.header if first <= cell.column <= last],
            {column: text for column, text in self.headings.items() if first <= column <= last},
            {at: row for at, row in rows.items() if row},
            self.caption if self.caption and first <= self.caption.column <= last else None,
        )


@lru_cache(maxsize=4096)
def is_figure(text: str) -> bool:
    """Whether a cell holds an amount, with or without its unit, and not a name such as "6 person meeting room"."""
    amount = re.match(r"[-+x×$£€]? ?[.,]?\d[\d.,]*(.*)", quantities.bare(text))
    return text == UNCALCULATED or bool(amount and not find_type(amount[1]) and len(plain(amount[1]).split()) < 8)


@cache
def _roles() -> dict[str, re.Pattern[str]]:
    return {role: matcher(words) for role, words in vocabulary("briefs")["columns"].items()}


@lru_cache(maxsize=4096)
def role_of(heading: str) -> str | None:
    """What a heading says of its column."""
    text = plain(heading.replace("#", " number ").replace("%", " percent "))
    role = next((role for role, words in _roles().items() if words.search(text)), None)
    if role == "size" and re.search(r"\b(name|type|description)\b", text):
        return "name"
    if role == "team" and _roles()["people"].search(text.replace("size", "staff")):
        return "people"
    return "seats" if role == "size" and _roles()["seats"].search(text) and not quantities.area_unit(heading) else role


@cache
def _heading_words() -> set[str]:
    words = vocabulary("briefs")
    sections = (*words["columns"].values(), words["totals"], words["each"], words["existing"], words["proposed"])
    return {word for section in sections for entry in section for word in plain(entry).split()} | {"net", "in"}


def _is_heading(text: str) -> bool:
    """Whether a text has no words but those of headings, and could not be the answer under one."""
    is_answer = any(plain(text) in words for words in vocabulary("briefs")["wish"].values())
    is_sure = role_of(text) not in (None, "note", "other", "wish") and not is_answer and not is_one_of("one", text)
    return is_sure and set(plain(text).split()) <= _heading_words()


def _has_figures(row: Row) -> bool:
    return any(is_figure(cell.text) and not re.fullmatch(r"20[2-4]\d\b.*", cell.text) for cell in row.values())


def is_header(row: Row, below: Row) -> bool:
    if len(row) < 2 or _has_figures(row):
        return False
    over_figures = [cell for at, cell in row.items() if at in below and is_figure(below[at].text)]
    return (
        any(_is_heading(cell.text) for cell in row.values())
        or sum(bool(find_type(each.text)) for each in over_figures) > 1
    )


def _is_line(row: Row) -> bool:
    names = [cell.text for cell in row.values() if not is_figure(cell.text) and find_type(cell.text)]
    return bool(names) and (
        _has_figures(row)
        or any(count_in_name(name)[1] for name in names)
        or any(cell.text.lower() == "max" for cell in row.values())
    )


def _is_upper_header(row: Row) -> bool:
    """Whether it heads groups of columns, as "Existing" and "Proposed" do."""
    texts = [cell.text for cell in row.values()]
    states = [text for text in texts if any(says(each, text) for each in ("existing", "proposed", "alternative"))]
    return len(states) > 1 and not _is_line(row)


def _headings(rows: list[Row]) -> dict[int, str]:
    """An upper row's heading reaches to the right as far as the next."""
    *upper, lowest = rows
    headings = {column: cell.text for column, cell in lowest.items()}
    for row in upper:
        for column in sorted({*row, *lowest}):
            over = row.get(max((at for at in row if at <= column), default=0))
            if over and over is not lowest.get(column):
                headings[column] = f"{over.text} {headings.get(column, '')}".strip()
    return headings


def find_tables(sheet: Worksheet) -> list[BriefTable]:
    """Rows above the first header are a table too, if any of them is a room with a figure."""
    rows = {at: row for at, row in sheet.rows.items() if row}
    tables, taken = [BriefTable(sheet, [], {}, {})], set()
    for at, row in rows.items():
        if at in taken:
            continue
        below, before = rows.get(at + 1, {}), tables[-1].rows
        opens = len(tables) == 1 and len(row) > 1 and not _has_figures(row) and not _is_line(row) and _is_line(below)
        opens = opens and row.keys() >= below.keys() and not any(map(_is_line, before.values()))
        if not (is_header(row, below) or opens):
            before[at] = row
            continue
        header = [row]
        if _is_upper_header(before.get(at - 1, {})):
            header.insert(0, before.pop(at - 1))
        only_headings = all(
            _is_heading(cell.text) or says("each", cell.text) or says("totals", cell.text) or cell.row == at
            for cell in below.values()
        )
        if below and only_headings and not _has_figures(below) and (len(below) > 1 or min(below) > min(row)):
            header.append(below)
            taken.add(at + 1)
        last = max(before, default=0)
        alone = len(before.get(last, {})) == 1 and not _has_figures(before[last]) and not _is_line(before[last])
        caption = next(iter(before.pop(last).values())) if alone else None
        tables.append(
            BriefTable(sheet, [cell for each in header for cell in each.values()], _headings(header), {}, caption)
        )
    if not any(map(_is_line, tables[0].rows.values())):
        del tables[0]
    return [part for table in tables for part in _side_by_side(table)]


def _side_by_side(table: BriefTable) -> list[BriefTable]:
    columns, role = table.columns, {column: role_of(text) for column, text in table.headings.items()}
    figures = {column for column in columns if any(is_figure(cell.text) for cell in table.cells(column))}
    names = {
        c for c in columns if role.get(c) in ("name", "type", None) and 2 * table.rooms_in(c) >= len(table.cells(c)) > 0
    }
    for at, column in enumerate(columns[1:], 1):
        repeats = column in table.headings and table.headings[column] == table.headings.get(columns[0])
        if (column - 1 != columns[at - 1] or repeats or column in names) and all(
            names & set(side) and figures & set(side) for side in (columns[:at], columns[at:])
        ):
            return [table.part(columns[0], column - 1), *_side_by_side(table.part(column, columns[-1]))]
    return [table]
