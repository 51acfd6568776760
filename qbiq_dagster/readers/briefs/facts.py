"""The settings in a spreadsheet, such as a headcount or a budget, whose values stand beside their names or below."""

import re
from collections import Counter
from functools import cache
from typing import Any

from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs.grid import is_figure, is_header
from qbiq_dagster.readers.briefs.groups import GroupEntry
from qbiq_dagster.readers.briefs.ledger import Ledger
from qbiq_dagster.readers.briefs.lines import is_one_of
from qbiq_dagster.readers.briefs.rooms import find_type
from qbiq_dagster.readers.briefs.sheets import UNCALCULATED, Cell, Worksheet
from qbiq_dagster.readers.words import plain, says, vocabulary

_BUDGET = re.compile(
    r"(?i)[$£€] ?\d|\d ?[km]\b|million|\d{5}|\d[,.]\d{3}|(?:\bper\b|/).*\d"
)  # beside the word, a sum or a rate
_FIGURES = ("headcount", "max_cost", "max_weeks", "desk_size", "level", "rentable", "load_factor")


@cache
def _keys() -> dict[str, str]:
    words = vocabulary("briefs")
    return {name: key for key, names in (words["settings"] | words["drawing_settings"]).items() for name in names}


def _key(label: str) -> str | None:
    if len(label) > 60 or is_figure(label):
        return None
    text = plain(quantities.without_currency(re.sub(r"\(.*\)", "", label)))
    core = " ".join(word for word in text.split() if word not in vocabulary("briefs")["qualifiers"])
    if core == "cost" and not re.search(r"max|cap|limit|target", text):
        return None  # a sum of costs is no limit
    return _keys().get(text) or _keys().get(core)


class Facts:
    """The settings that have been found, by their keys in a YAML brief."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._found: dict[str, tuple[str, Cell]] = {}
        self._doubtful: list[Cell] = []
        self.staff: Counter[str] = Counter()  # the headcount of each team that gives one
        self.of_teams: list[GroupEntry] = []  # those headcounts as lines of desks, which only carry their notes

    def take_from(self, sheet: Worksheet) -> None:
        """Read the sheet's settings, and take their cells out of it."""
        for number, row in sheet.rows.items():
            cells, below = list(row.values()), sheet.rows.get(number + 1, {})
            if [plain(cell.text) for cell in cells[1:2]] in (["value"], ["wert"], ["valeur"], ["valor"]):
                self._ledger.use(*cells)
                row.clear()
            elif cells and all(_key(cell.text) for cell in cells) and row.keys() >= below.keys() and below:
                if not any(_key(cell.text) or find_type(cell.text) for cell in below.values() if len(row) == 1):
                    for cell in cells:
                        self._take(cell.text, cell, below.get(cell.column), sheet)
            elif not is_header(row, below) or (_key(cells[0].text) and len(cells) == 2 and not is_header(row, {})):
                for at, (cell, beside) in enumerate(zip(cells, [*cells[1:], None])):
                    label, colon, value = cell.text.partition(":")
                    if at and cell.column - 1 in row and not (colon and not find_type(cells[0].text)):
                        continue  # within a line of a table
                    if value and _key(label):
                        self._take(label, cell, cell, sheet, value.strip())
                    elif beside and not (
                        _key(label) == "headcount" and find_type(beside.text) and not is_figure(beside.text)
                    ):
                        self._take(label, cell, beside, sheet)
                    if (
                        cell.column in row
                        and _BUDGET.search(f"{cell.text} {beside.text if beside else ''}")
                        and "budget" in cell.text.lower()
                    ):
                        self._doubtful.append(row.pop(cell.column))
                        row.pop(beside.column if beside else 0, None)

    def _take(self, label: str, name: Cell, cell: Cell | None, sheet: Worksheet, value: str | None = None) -> None:
        if not (key := _key(label)) or not cell:
            return
        value = value or cell.text
        if key == "level" and not re.fullmatch(r"-?\d+", value):
            return
        if key == "max_weeks" and not re.search(r"(?i)week|month|wk", f"{label} {value}"):
            return
        for each in (name, cell):
            sheet.rows[each.row].pop(each.column, None)
        if key in _FIGURES and (is_one_of("none", value) or is_one_of("undecided", value)):
            self._ledger.pass_over((name, cell), "no_value", "no figure is given")
            return
        if value == UNCALCULATED and key == "headcount" and says("totals", label):
            return
        aside = "".join(re.findall(r"\((.*)\)", label))
        if key in ("desk_size", "density", "max_weeks", "rentable") and value[-1].isdigit():
            value = f"{value} {aside if key != 'max_weeks' or 'month' in aside else ''}".strip()
        if key == "max_cost":
            after = sheet.rows[cell.row].get(cell.column + 1)
            unit = after.text if after and len(after.text) < 5 and quantities.currency(after.text) else ""
            if unit and after:
                self._ledger.use(sheet.rows[cell.row].pop(after.column))
            if re.search(r"(?i)/|\bper\b", aside):
                raise question("budget_unclear", f"{name.ref}: {label!r} is a rate. Give the whole budget.")
            scale = {"k": "k", "000": "k", "000 s": "k", "thousands": "k", "m": "m", "million": "m", "millions": "m"}
            value += scale.get(plain(quantities.without_currency(aside)), "") * value[-1].isdigit()
            value = f"{value} {quantities.currency(f'{label} {unit}') or ''}".strip()
        self.put(key, value, name, cell)

    def put(self, key: str, value: str, *cells: Cell) -> None:
        first, where = self._found.setdefault(key, (value, cells[-1]))
        if plain(first) == plain(value):
            self._ledger.use(*cells)
        elif key != "title":
            raise question(
                "setting_twice",
                f"{cells[0].text!r} is {first} in {where.ref} and {value} in {cells[-1].ref}. "
                "Keep the one to plan for.",
            )

    @property
    def settings(self) -> dict[str, Any]:
        if self._doubtful and "max_cost" not in self._found:
            cell = self._doubtful[0]
            raise question(
                "budget_unclear",
                f"{cell.ref}: is {cell.text!r} the most that the whole fit-out may cost? "
                "If so, give it in a row such as Budget, 500000. If not, take it out.",
            )
        values = {key: value for key, (value, _) in self._found.items()}
        drawing = {key: values.pop(key) for key in vocabulary("briefs")["drawing_settings"] if key in values}
        return values | ({"drawing": drawing} if drawing else {})
