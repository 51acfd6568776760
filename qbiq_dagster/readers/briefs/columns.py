"""What each column of a table holds, judged by its heading, its values and the table's own arithmetic."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, permutations

from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs.grid import BriefTable, is_figure, role_of
from qbiq_dagster.readers.briefs.ledger import Ledger
from qbiq_dagster.readers.briefs.lines import area_of, is_one_of
from qbiq_dagster.readers.briefs.rooms import DESKS, find_type
from qbiq_dagster.readers.briefs.sheets import Cell, Row
from qbiq_dagster.readers.words import plain, says

MOST_IN_AN_OFFICE = 6
FOR_ONE = ("office", "executive", "phone_booth", "focus")  # rooms that usually hold one person
FIRST_ROOM_NUMBER = 100  # as in 101, 102: more than anyone asks for of each of several rooms
ROUNDING = 0.02  # the share by which a sum of rounded areas may be out


def figure(cell: Cell | None) -> float | None:
    """The one number in a cell, whatever its unit."""
    found = cell and re.fullmatch(r"x? ?([\d.,' ]*\d)(?:\D*|\D*(?:m|ft)2)", quantities.bare(cell.text))
    try:
        return quantities.number(found[1]) if found else None
    except ValueError:
        return None


def agree(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=ROUNDING, abs_tol=0.5)


def is_total(row: Row) -> bool:
    words = [cell.text for cell in row.values() if not is_figure(cell.text)]
    first_figure = min((at for at, cell in row.items() if is_figure(cell.text) and at > min(row)), default=math.inf)
    return (
        any(says("totals", cell.text) for at, cell in row.items() if at < first_figure or cell.text == words[0])
        if words
        else False
    )


@dataclass
class Columns:
    """`of` holds the column of each role: name, type, count, and those that `find_figures` lists."""

    table: BriefTable
    ledger: Ledger
    of: dict[str, int] = field(default_factory=dict)
    remarks: list[int] = field(default_factory=list)
    references: list[int] = field(default_factory=list)
    team: int | None = None

    def __post_init__(self) -> None:
        self._lines = {at: row for at, row in self.table.rows.items() if not is_total(row)}
        self._totals = [row for row in self.table.rows.values() if is_total(row)]
        self._said = {column: self._role(column) for column in self.table.columns if self.table.cells(column)}

    def heading(self, column: int) -> str:
        return self.table.headings.get(column, "")

    def title(self, column: int) -> str:
        letters = self.table.cells(column)[0].ref.rstrip("0123456789")
        return f"the column {self.heading(column)!r}" if self.heading(column) else f"column {letters}"

    def said(self, *roles: str | None) -> list[int]:
        return [column for column, role in self._said.items() if role in roles]

    def _role(self, column: int) -> str | None:
        heading, texts = self.heading(column), [row[column].text for row in self._lines.values() if column in row]
        role, figures = role_of(heading), [text for text in texts if is_figure(text)]
        texts = [text for text in texts if not is_one_of("none", text) and not is_one_of("undecided", text)]
        if role in ("size", "numbers") and 2 * self.table.rooms_in(column) > len(texts):
            return "name"
        if (
            texts
            and not figures
            and re.fullmatch(r"(?i)(required|needed|included?)\W*", heading)
            and {plain(text) for text in texts} <= {"yes", "y", "x"}
        ):
            return "wanted"
        if 2 * len(figures) < len(texts) or not figures:
            return role or "text"
        if role in ("name", "type", "description"):  # "Rooms" over figures counts them, and "Item" numbers them
            role = "numbers"
        if role in (None, "numbers") and all(quantities.area_unit(text) for text in figures):
            role = "size"
        if role is None and all(re.search(r"(?i)pax|seat|pe[or]", text) for text in figures):
            role = "seats"
        if role is None and any(quantities.currency(text) or "%" in text for text in figures):
            role = "other"
        if role in ("size", "seats") and says("totals", heading):
            return f"total_{role}"
        return role

    def _values(self, column: int) -> dict[int, float]:
        return {at: value for at, row in self._lines.items() if (value := figure(row.get(column))) is not None}

    def _kind(self, at: int) -> str | None:
        cells = (self._lines[at].get(self.of.get(role, 0)) for role in ("name", "type"))
        return next((kind for cell in cells if cell and (kind := find_type(cell.text))), None)

    def _adds_up(self, column: int, times: dict[int, float] | None = None) -> bool:
        total = sum(value * (times or {}).get(at, 1) for at, value in self._values(column).items())
        stated = [figure(row.get(column)) or 0 for row in self._totals]
        return any(math.isclose(total, each, rel_tol=1e-3) for each in (*stated, sum(stated)))

    def _is_product(self, total: int, one: int, other: int) -> bool:
        products, ones, others = map(self._values, (total, one, other))
        shared = products.keys() & ones.keys() & others.keys()
        return bool(shared) and all(agree(products[at], ones[at] * others[at]) for at in shared)

    def find_names(self) -> bool:
        """Whether any column names rooms."""
        headed = sorted(self.said("name", "type"), key=lambda column: self._said[column] == "type")
        unheaded = [column for column in self.said("description", "text", "team") if self.table.rooms_in(column)]
        if not any(map(self.table.rooms_in, headed)) and unheaded:
            best = max(unheaded, key=self.table.rooms_in)
            headed += [best] * (2 * self.table.rooms_in(best) >= len(self._lines) or self._said[best] != "team")
        if len(headed) > 1 and "type" in self.heading(headed[0]).lower():
            headed[:2] = headed[1::-1] if self._said[headed[1]] == "name" else headed[:2]
        self.of |= dict(zip(("name", "type"), headed))
        return bool(headed)

    def drop_existing(self) -> None:
        """What exists is no part of the brief, where the table also says what is wanted."""
        old = [column for column in self._said if says("existing", self.heading(column)) and self._values(column)]
        if any(self._values(column) for column in self._said.keys() - {*old, *self.said("reference")}):
            for column in old:
                self.pass_over(column, "existing_unused", "the brief is what is proposed, and not what exists")
                del self._said[column]

    def pass_over(self, column: int, code: str, why: str) -> None:
        self.ledger.pass_over(self.table.cells(column), code, why, self.title(column))

    def find_figures(self) -> None:
        for column in self.said(None, "numbers"):
            if find_type(self.heading(column)) == DESKS:
                self._said[column] = "seats"
            elif self._is_numbering(column):
                self._said[column] = "reference"
        for role in (
            "size",
            "total_size",
            "width",
            "length",
            "seats",
            "total_seats",
            "people",
            "wish",
            "unit",
            "wanted",
        ):
            if columns := self.said(role):
                self.of[role] = min(
                    columns,
                    key=lambda column: (
                        not says("each", self.heading(column)),
                        not says("proposed", self.heading(column)),
                    ),
                )
        self._find_count()
        self._find_totals()
        self.references = self.said("reference")
        self.team = self.find_teams()
        self.remarks = [column for column in self.said("note", "description", "text") if column not in self.of.values()]
        for column in self._said.keys() - {*self.of.values(), *self.references}:
            self.pass_over(column, "column_unused", "only rooms, counts, sizes, seats and windows are planned")

    def find_teams(self) -> int | None:
        columns = [column for column in self.said("team") if column not in self.of.values()]
        return max(columns, key=lambda column: says("teams", self.heading(column)), default=None)

    def _is_numbering(self, column: int) -> bool:
        """Whether it numbers the rows or the rooms, and counts nothing."""
        values = self._values(column)
        numbers, leads = list(values.values()), column < self.of["name"]
        if len(numbers) > 1 and self._adds_up(column):
            return False
        if leads and (self.said("count") or any(not each.is_integer() for each in numbers)):
            return True
        rooms = [value for at, value in values.items() if self._kind(at) != DESKS]
        if rooms and min(rooms) >= FIRST_ROOM_NUMBER and len(set(numbers)) == len(numbers):
            return leads or self._said[column] == "numbers"
        if any(re.match(r"0\d", cell.text) for cell in self.table.cells(column)):
            return True
        # A new section may start again from 1.
        steps = [b - a for (at, a), (next_, b) in pairwise(values.items()) if b != 1 or next_ == at + 1]
        if steps and set(steps) == {1} and (len(steps) > 1 or self.said("size")) and leads:
            return True
        if (
            steps
            and set(steps) <= {1, 2}
            and (len(steps) > 2 or (leads and numbers == [1, 2]))
            and not self.said("count")
        ):
            raise question(
                "count_unclear",
                f"does {self.title(column)} count the rooms, or number them? Head it Qty or Ref.",
            )
        return False

    def _find_count(self) -> None:
        """The column that is headed as the count; failing that, the only one that can be it."""
        size, unknown = self.of.get("size"), self.said(None)
        for column in unknown:
            if size and says("totals", self.heading(column)) and self._holds_multiples(column, size):
                self.of.setdefault("total_size", column)
        spare = [column for column in self.said("numbers", None) if column not in self.of.values()]
        products = {
            a
            for a, b, c in permutations([*spare[:6], *self.of.values()], 3)
            if a in spare and says("totals", self.heading(a)) and self._is_product(a, b, c)
        }
        spare = [column for column in spare if column not in products]
        columns = self.said("count") or [each for each in spare if self._said[each]] or spare
        for section in ("proposed", "totals"):
            columns = [column for column in columns if says(section, self.heading(column))] or columns
        if len({tuple(self._values(column).items()) for column in columns}) > 1:
            if not self.table.headings:
                raise InputError("it has several figures, but no header says what they are, such as Room, Count, Area")
            titles = " or ".join(map(self.title, columns))
            raise question("count_unclear", f"is the count in {titles}? Head the one to plan for Qty, and no other.")
        if not columns:
            return
        self.of["count"] = column = columns[0]
        if self._said[column] is None and not says("proposed", self.heading(column)):
            rooms = [(kind, value) for at, value in self._values(column).items() if (kind := self._kind(at)) in SPACES]
            could_be_areas = all(kind and _fits_area(kind, value) for kind, value in rooms)
            if self.heading(column) and len(rooms) > 1 and not size and could_be_areas:
                raise question("count_unclear", f"does {self.title(column)} hold counts or areas? Head it Qty or Area.")
            if self.heading(column):
                sentence = f"The counts were read from {self.title(column)}."
                self.ledger.assume("count_column", sentence, self.table.cells(column))

    def _holds_multiples(self, column: int, size: int) -> bool:
        totals, sizes = self._values(column), self._values(size)
        ratios = [totals[at] / sizes[at] for at in totals if sizes.get(at)]
        return bool(ratios) and all(ratio > 0.99 and abs(ratio - round(ratio)) < ROUNDING for ratio in ratios)

    def _find_totals(self) -> None:
        """Tell what is given for each room from what is given for all the rooms of a line."""
        if not (count := self.of.get("count")):
            return
        for role, fits in (("size", _fits_area), ("seats", _fits_seats)):
            if not (column := self.of.get(role)) or f"total_{role}" in self.of:
                continue
            for other in self.said(None, role):
                for each, total in ((column, other), (other, column)):
                    if other not in (count, column) and self._is_product(total, each, count):
                        self.of |= {role: each, f"total_{role}": total}
                        break
            if f"total_{role}" not in self.of and self._is_for_all(role, fits):
                self.of[f"total_{role}"] = self.of.pop(role)
                sentence = f"Each figure in {self.title(column)} was read as that of all the line's rooms together."
                self.ledger.assume("line_totals", sentence, self.table.cells(column))

    def _is_for_all(self, role: str, fits: Callable[[str, float], bool]) -> bool:
        column, counts = self.of[role], self._values(self.of["count"])
        if says("each", self.heading(column)) or self._adds_up(column, counts):
            return False
        votes = set()
        for at, value in self._values(column).items():
            if (count := counts.get(at, 1)) > 1 and (kind := self._kind(at)) and kind in SPACES:
                if role == "size":
                    text = self.measure(self._lines[at], role)
                    if not quantities.has_unit(text) and not self._adds_up(column):
                        return False  # too large for one room may also mean square feet
                    value *= area_of(f"1 sq {quantities.area_unit(text) or 'm'}")
                elif value % count:
                    return False
                elif kind in FOR_ONE and value == count and not self._adds_up(column):
                    continue  # it says nothing of the other lines
                votes.add((fits(kind, value), fits(kind, value / count)))
        return bool(votes) and (True, False) not in votes and ((False, True) in votes or self._adds_up(column))

    def measure(self, row: Row, role: str) -> str:
        """A cell's text, with the unit that its row, its heading or the rest of the sheet gives."""
        column, unit = self.of[role], row.get(self.of.get("unit", 0))
        text = quantities.with_unit(
            quantities.bare(row[column].text), f"{unit.text if unit else ''} {self.heading(column)}"
        )
        return quantities.with_unit(text, self._unit) if role.endswith("size") else text

    @cached_property
    def _unit(self) -> str:
        """The only unit of area that the table's headings or a legend name, or else that its sizes do."""
        legends = [
            cell
            for row in self.table.sheet.rows.values()
            if len(row) < 3
            for cell in row.values()
            if re.search(r"(?i)^(?:\D*\W)?in (?:sq|sf|m|ft)|^\D*\((?:sq|sf|m|ft)", cell.text)
        ]
        sizes = [cell for role in ("size", "total_size") for cell in self.table.cells(self.of.get(role, 0))]
        for cells in (self.table.header, legends, [cell for cell in sizes if cell.row not in self._lines]):
            if len(units := {quantities.area_unit(cell.text) for cell in cells} - {None}) == 1:
                self.ledger.use(*(cell for cell in cells if cells is legends and quantities.area_unit(cell.text)))
                return f"sq {units.pop()}"
        return ""


def _fits_area(kind: str, m2: float) -> bool:
    return 0.7 * SPACES[kind].least_m2 <= m2 <= 1.3 * SPACES[kind].most_m2


def _fits_seats(kind: str, seats: float) -> bool:
    usual = SPACES[kind]
    if not usual.enclosed:
        return True
    return usual.seats / 3 <= seats <= (MOST_IN_AN_OFFICE if kind == "office" else 2.5 * max(1, usual.seats))
