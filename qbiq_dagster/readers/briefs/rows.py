"""The rows of one table: lines of the brief, headings of sections, and totals, which the lines must add up to."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import accumulate

from qbiq_dagster.model.catalogue import OFFICE_TYPES, RECEPTION, SPACES
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs.columns import FOR_ONE, MOST_IN_AN_OFFICE, Columns, agree, figure, is_total
from qbiq_dagster.readers.briefs.grid import is_figure
from qbiq_dagster.readers.briefs.groups import GroupEntry, Remark, RowGroup
from qbiq_dagster.readers.briefs.ledger import quoted
from qbiq_dagster.readers.briefs.lines import Line, area_of, clauses_of, count_in_name, is_one_of, people_in, stated_in
from qbiq_dagster.readers.briefs.rooms import DESKS, NOT_PLANNED, find_type, is_type_name
from qbiq_dagster.readers.briefs.sheets import UNCALCULATED, Cell, Row
from qbiq_dagster.readers.files import naming
from qbiq_dagster.readers.words import plain, says, vocabulary

FIGURES = ("count", "size", "total_size", "width", "seats", "total_seats", "people")
MOST_IN_A_SECTION = 50  # rows that are looked through for the sum that a heading states


def _count(cells: dict[str, Cell]) -> float:
    """The count beside a name, or in it."""
    if (count := cells.get("count")) and not is_one_of("one", count.text):
        return figure(count) or 0
    return int(("name" in cells and count_in_name(cells["name"].text)[1]) or 1)


def _names_a_scope(text: str) -> bool:
    return len(text.split()) < 6 and any(says(each, text) for each in ("existing", "proposed", "alternative"))


class Rows:
    def __init__(self, columns: Columns, scope: str) -> None:
        self.columns, self.table, self.ledger, self.scope = columns, columns.table, columns.ledger, scope
        self.entries: list[GroupEntry] = []
        self._section: Cell | None = None
        self._above: Cell | None = None  # the name of the last line
        self._group_above: Cell | None = None
        self._inherited: list[Cell] = []  # the teams that lines took from above
        self._counted: list[tuple[str | None, Row]] = []  # each row that a total may include, after its kind
        self._starts = {0}  # where in those a section or a subtotal's rows begin

    def read(self) -> list[GroupEntry]:
        if self.table.caption:
            self._open_section(self.table.caption)
        if _names_a_scope(heading := self.columns.heading(self.columns.of["name"])):  # "Existing" over the table
            self.scope = heading
        for at, row in self.table.rows.items():
            with naming(self.table.sheet.source(at)):
                try:
                    self._read(at, row)
                except ValueError as error:
                    if type(error) is not ValueError:  # pydantic's, which `naming` explains
                        raise
                    raise InputError(str(error)) from error
        if self._inherited:
            sentence = "Each team is named once, so a line with none beside it is taken as of the team above."
            self.ledger.assume("team_from_above", sentence, dict.fromkeys(self._inherited))
        return self.entries

    def _cells(self, row: Row) -> dict[str, Cell]:
        return {role: row[column] for role, column in self.columns.of.items() if column in row}

    def _read(self, at: int, row: Row) -> None:
        cells = self._cells(row)
        self.ledger.use(
            *(row.get(column) for column in self.columns.references if column in row and len(row[column].text) < 12)
        )
        name = cells.get("name") or cells.get("type")
        figures = [cell for role, cell in cells.items() if role in FIGURES and cell.row == at]
        past = row.get(max(self.table.headings, default=0) + 1)
        if (
            self.table.sheet.is_csv
            and self.table.headings
            and past
            and past.text.isdecimal()
            and past.column - 1 in row
        ):
            raise InputError("it has more cells than the header. Quote numbers that have a comma in them.")
        if self.columns.team is not None and says("teams", self.columns.heading(self.columns.team)):
            self.ledger.use(row.get(self.columns.team))
        if is_total(row):
            self._total(at, row, cells)
        elif not name and figures:
            self._nameless(at, row, cells)
        elif name and (figures or self._stands_alone(name, row)) and not self._heads_its_sum(at, name, cells):
            self._line(at, row, cells)
        elif first := name or (next(iter(row.values())) if len(row) == 1 else None):
            self._open_section(first)
            self.ledger.use(*figures)
            self._group_above = row.get(self.columns.team or 0)

    def _stands_alone(self, name: Cell, row: Row) -> bool:
        """Whether a name with no figure beside it asks for a room."""
        if not find_type(name.text):
            return False
        is_list = not self.columns.of.keys() & FIGURES or any(column in row for column in self.columns.references)
        return bool(count_in_name(name.text)[1]) or (is_list and not name.text.lower().endswith("s"))

    def _open_section(self, cell: Cell) -> None:
        self._section, self._above = cell, None
        self._starts.add(len(self._counted))
        if _names_a_scope(cell.text):
            self.scope = cell.text
        self.ledger.pass_over([cell], "no_count", "no count stands beside the text")

    def _heads_its_sum(self, at: int, name: Cell, cells: dict[str, Cell]) -> bool:
        """Whether the row heads a section, and gives the sum of the rows under it."""
        role = next((role for role in ("count", "total_size", "size") if role in cells), None)
        under = [self._cells(self.table.rows.get(each, {})) for each in range(at + 1, at + MOST_IN_A_SECTION)]
        if not role or any("name" not in row for row in under[:2]):
            return False
        kind, names = find_type(name.text), [row["name"].text for row in under[:2]]
        stands_out = name.text.isupper() and not names[0].isupper() and kind in map(find_type, names)
        if kind and not stands_out and not re.search(r"(?i)(spaces|areas|workspace)$", name.text):
            return False
        sums = accumulate(figure(row.get(role)) or 0 for row in under)
        return figure(under[1].get(role)) is not None and figure(cells[role]) in list(sums)[1:]

    def _nameless(self, at: int, row: Row, cells: dict[str, Cell]) -> None:
        """A total with no label, or another size of the room above."""
        stated = [role for role in FIGURES if figure(cells.get(role))]
        if (
            self._above
            and "count" in stated
            and {"size", "seats"} & set(stated)
            and not all(self._adds_up(role, cells[role]) for role in stated)
        ):
            self._line(at, row, cells | {"name": self._above})
        elif "count" in stated and not self._adds_up("count", cells["count"]):
            raise question("room_unnamed", f"it has a count of {cells['count'].text}, but names no room")
        else:
            self._total(at, row, cells)

    def _sums(self, role: str) -> Iterator[float]:
        """What a total here could be: of a section or of all, and of every row or of those of one sort."""
        for start in sorted(self._starts)[-3:] + [0] * (len(self._starts) > 3):
            rows = [(kind, self._cells(row)) for kind, row in self._counted[start:]]
            for kinds in (
                None,
                {*SPACES, DESKS},
                {*SPACES, DESKS, "building"},
                set(SPACES),
                {DESKS},
                {DESKS, *OFFICE_TYPES},
            ):
                chosen = [cells for kind, cells in rows if kinds is None or kind in kinds]
                yield sum(figure(cells.get(role)) or 0 for cells in chosen)
                yield sum(_count(cells) * (1 if role == "count" else figure(cells.get(role)) or 0) for cells in chosen)

    def _adds_up(self, role: str, cell: Cell) -> bool:
        stated = figure(cell) or 0
        return any(agree(stated, each) if role.endswith("size") else stated == each for each in self._sums(role))

    def _total(self, at: int, row: Row, cells: dict[str, Cell]) -> None:
        label = next((cell for cell in row.values() if says("totals", cell.text)), None)
        text = label.text if label else ""
        subject = re.sub(r"(?i)\b(sub|grand)?[ -]?totals?\b|\b(number|no\.?) of\b", "", text).strip(" :-–")
        count, kind = cells.get("count"), find_type(subject)
        if not count and len(row) == 2 and kind == DESKS and all(each != kind for each, _ in self._counted):
            count = row[max(row)]  # under whatever heading
        self.ledger.use(label, *(cell for cell in row.values() if cell.text == UNCALCULATED))
        if (
            count
            and figure(count)
            and kind in (*SPACES, DESKS)
            and not (self._adds_up("count", count) and any(each == kind for each, _ in self._counted))
        ):
            line = Line.model_validate({"type": subject, "count": count.text}).at(self.table.sheet.source(at))
            self.entries.append(GroupEntry(line, list(row.values()), self.scope, is_total=True))
            self.ledger.use(count)
            return
        for role in FIGURES:
            if (cell := cells.get(role)) and figure(cell) is not None:
                is_of_rows = not re.search(r"(?i)area|sq|sf|m2|m²|cost|seat|gross|net|usable|rentable|incl", subject)
                if self._adds_up(role, cell):
                    self.ledger.use(cell)
                elif is_of_rows and self._settles_counts(role):
                    rows = sum(
                        figure(self._cells(each).get(role)) or 0
                        for _, each in self._counted[max(self._starts) * ("sub" in text.lower()) :]
                    )
                    raise question(
                        "total_differs",
                        f"the total in {cell.ref} is {cell.text}, but the rows that show above it add up to {rows:g}. "
                        "Correct the one that is wrong.",
                    )
                else:
                    self.ledger.pass_over([cell], "total_differs", "the rows above add up to another figure")
        self._starts.add(len(self._counted))
        self._above = self._group_above = None

    def _settles_counts(self, role: str) -> bool:
        """With no column of counts, the total area is the only check that each row is one room."""
        if any(
            figure(row.get(self.columns.of[role])) is None and UNCALCULATED in {cell.text for cell in row.values()}
            for _, row in self._counted
        ):
            return False
        is_only_check = role == "size" and "count" not in self.columns.of
        return role == "count" or (is_only_check and all(kind != "allowance" for kind, _ in self._counted))

    def _type(self, name: str, category: Cell | None) -> str:
        """The text that says what sort of room it is: the name, its category or the heading of its section."""
        stated = find_type(category.text) if category else None
        if (
            category
            and stated
            and (not find_type(name) or (is_type_name(category.text) and not self._refines(name, stated)))
        ):
            return category.text
        if not find_type(name) and self._section:
            for text in (f"{name} {self._section.text}", self._section.text):
                if find_type(text) in SPACES and len(self._section.text.split()) < 4:
                    self.ledger.use(self._section)
                    return text
        return name

    @staticmethod
    def _refines(name: str, category: str) -> bool:
        """ "Phone booth" under the category "Meeting" is a booth, but "Library" of the type "Meeting" is no lounge."""
        return is_type_name(name) or find_type(name) in (DESKS, *NOT_PLANNED) or category == DESKS

    def _line(self, at: int, row: Row, cells: dict[str, Cell]) -> None:
        name = cells.get("name") or cells["type"]
        type_ = self._type(name.text, cells.get("type"))
        kind, source = find_type(type_), self.table.sheet.source(at)
        if (
            not kind
            and not is_one_of("undecided", cells.get("count", name).text)
            and not any(
                is_figure(cell.text) and not re.search(r"\d-\d\d-|/.*/|%", cell.text)
                for role, cell in cells.items()
                if role in FIGURES
            )
        ):
            return  # such as "Prepared by, the agent"
        self._counted.append((kind, row))
        self._above = name
        self.ledger.use(*cells.values())
        if kind in NOT_PLANNED and not (
            kind == "furniture" and "size" in cells and figure(cells.get("count")) in (1, None)
        ):
            self._pass_over(row, name, kind)
            return
        count = cells.get("count")
        if "wanted" in cells and plain(cells["wanted"].text) in ("no", "n"):
            return
        if count and (figure(count) == 0 or (is_one_of("none", count.text) and not re.search(r"[?✓✔]", count.text))):
            return
        given = self._given(cells)
        fields = {role: cell.text for role, cell in given.items() if role in ("count", "seats", "wish")}
        if count and (is_one_of("one", count.text) or count.text in "✓✔") and kind != DESKS:
            fields["count"] = "1"
        if count and count.row != at:
            raise question("count_unclear", f"it shares the count in {count.ref} with another row. Give each its own.")
        if plain(fields.get("wish")) in ("no", "n") and re.search(
            r"(?i)req|need", self.columns.heading(self.columns.of["wish"])
        ):
            fields["wish"] = "any"
        if {"width", "length"} <= given.keys():
            fields["size"] = " x ".join(self.columns.measure(row, role) for role in ("width", "length"))
        else:
            self.ledger.pass_over((given.get("width"), given.get("length")), "no_value", "no figure is given")
        if "size" in given:
            fields.setdefault("size", self.columns.measure(row, "size"))
        self._share_totals(row, given, fields, kind)
        remarks = tuple(self._remarks(row, fields, kind))
        if "count" not in fields and not count_in_name(name.text)[1]:
            if kind == DESKS and "seats" not in fields and not re.search(r"\d|^(desk|workstation)$", name.text.lower()):
                raise question("count_unclear", f"how many desks is {name.text!r}? Give their count.")
            if "count" in self.columns.of and kind != DESKS:
                self.ledger.assume(
                    "count_assumed", f"The brief gives no count for {name.text!r}, so one is planned.", [name]
                )
        line = Line.model_validate({"type": type_, "name": name.text, **fields}).at(source)
        if line.kind in NOT_PLANNED:
            self._pass_over(row, name, line.kind)
            return
        if line.kind == DESKS:
            spare = [
                given.get("wish"),
                *(given.get(role) for role in ("size", "total_size", "width", "length") if not line.desk_size_m),
            ]
            self.ledger.pass_over(
                spare, "desk_detail_unused", "open-plan desks are planned by their count and their own sides"
            )
            line = line.model_copy(update={"wish": None, "size": line.desk_size_m and line.size})
        self.entries.append(
            GroupEntry(line, list(row.values()), self.scope, False, self._group(at, line.kind), remarks)
        )

    def _pass_over(self, row: Row, name: Cell, kind: str) -> None:
        self.ledger.pass_over(row.values(), f"{kind}_unused", NOT_PLANNED[kind], f"{quoted(name.text)} ({name.ref})")

    def _given(self, cells: dict[str, Cell]) -> dict[str, Cell]:
        """The cells that say something."""
        given = {}
        for role, cell in cells.items():
            if cell.text == UNCALCULATED:
                if not role.startswith("total") or role.removeprefix("total_") not in cells:
                    raise InputError(
                        "it has a formula with no saved value. Open the workbook in a spreadsheet program and save it."
                    )
            elif role == "count":
                given[role] = cell
            elif role == "wish":
                known = plain(cell.text) in (word for words in vocabulary("briefs")["wish"].values() for word in words)
                if wish := "yes" if cell.text in "✓✔" else stated_in(cell.text).get("wish"):
                    given[role] = replace(cell, text=wish)
                elif known and not (is_one_of("none", cell.text) and plain(cell.text) != "no"):
                    given[role] = cell
                elif not is_one_of("none", cell.text):
                    self.ledger.pass_over([cell], "wish_unclear", "it says neither yes nor no to a window")
            elif role in FIGURES and not re.search(r"\d", cell.text):
                if not is_one_of("none", cell.text):
                    self.ledger.pass_over([cell], "no_value", "no figure is given")
            elif figure(cell) != 0:
                given[role] = cell
        return given

    def _share_totals(self, row: Row, given: dict[str, Cell], fields: dict[str, str], kind: str | None) -> None:
        """Check the figures for all of a line's rooms against those for each, or work out those for each."""
        count, each, total = (figure(given.get(role)) for role in ("count", "size", "total_size"))
        if each and total and not count and "count" not in fields:
            count = round(total / each)
            fields["count"] = str(count)
        if total and kind != DESKS:
            text = self.columns.measure(row, "total_size")
            if "size" not in fields:
                fields["size"] = f"{total / (count or 1):.4f}" + (
                    f" sq {unit}" if (unit := quantities.area_unit(text)) else ""
                )
            elif each and not agree(area_of(text), area_of(fields["size"]) * (count or 1)):
                raise question(
                    "total_differs",
                    f"{count or 1:g} rooms of {each:g} do not make the total of {total:g}. Correct one of them.",
                )
        if kind in FOR_ONE and count and count > 1 and figure(given.get("seats")) == count:
            is_single = kind != "office" or re.search(r"(?i)private|single", (given.get("name") or given["type"]).text)
            if is_single or count > MOST_IN_AN_OFFICE or self._desks_are_totals:
                fields["seats"] = "1"  # the seats only repeat the count
        for role in ("total_seats", "people"):
            if not (cell := given.get(role)):
                continue
            people, rooms = people_in(cell.text), int(count or 1)
            if kind == DESKS and rooms > 1 and (role == "people" or "seats" in fields):
                if people not in (rooms, rooms * people_in(fields.get("seats", 1))):
                    self.ledger.pass_over([cell], "headcount_unused", "the line gives its count of desks")
            elif kind == DESKS:
                fields |= {"count": str(people), "seats": "1"}
            elif role == "people" and kind not in OFFICE_TYPES:
                fields.setdefault("seats", cell.text)
            elif "seats" not in fields:
                if people % rooms and people > rooms:
                    raise question(
                        "seats_unclear", f"{people} people do not share {rooms} rooms evenly. Give the seats in each."
                    )
                fields["seats"] = str(people // rooms or people)

    @cached_property
    def _desks_are_totals(self) -> bool:
        """Whether a line of desks gives all its seats together, as the table's offices then do."""
        lines = (self._cells(row) for row in self.table.rows.values())
        desks = [cells for cells in lines if "name" in cells and find_type(cells["name"].text) == DESKS]
        return any((seats := figure(each.get("seats")) or 0) > 1 and _count(each) in (1, seats) for each in desks)

    def _remarks(self, row: Row, fields: dict[str, str], kind: str | None) -> Iterator[Remark]:
        """What they state of the line's own rooms goes in `fields`. The rest is read when every line is known."""
        for cell in (row[column] for column in self.columns.remarks if column in row):
            clauses, rest = clauses_of(cell.text), []
            for clause in clauses:
                stated = stated_in(clause) if kind != DESKS else {}
                if stated and fields.keys().isdisjoint(stated):
                    fields |= stated
                else:
                    rest.append(clause)
            yield Remark(cell, self.columns.heading(cell.column), rest, len(rest) < len(clauses))

    def _group(self, at: int, kind: str) -> RowGroup | None:
        """The team beside the line, or the one above where each is written only once; or else its section."""
        if (column := self.columns.team) is None:
            return RowGroup.of(self._section) if self._section and not _names_a_scope(self._section.text) else None
        row = self.table.rows[at]
        if column in row:
            self._group_above = row[column]
        elif kind == RECEPTION or not self._teams_are_written_once:
            self._group_above = None
        elif self._group_above:
            self._inherited.append(self._group_above)
        return RowGroup.of(self._group_above, self.columns.heading(column)) if self._group_above else None

    @cached_property
    def _teams_are_written_once(self) -> bool:
        """Whether no name is repeated in the column of teams, and lines with none stand between those with one."""
        lines = [row for row in self.table.rows.values() if not is_total(row)]
        names = {at: row[self.columns.team].text for at, row in enumerate(lines) if self.columns.team in row}
        return len(set(names.values())) == len(names) and bool(names) and max(names) - min(names) >= len(names)
