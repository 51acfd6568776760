"""The workbook of one alternative. Every cost is a formula on the take-off's rates, stored with its value."""

import io
from base64 import b64decode
from collections import Counter
from datetime import datetime
from functools import partial
from struct import unpack_from
from typing import Any, NamedTuple

import xlsxwriter

from qbiq_dagster.model.prices import ITEMS, Range
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import statements, tables
from qbiq_dagster.writers.advice import title_of
from qbiq_dagster.writers.drawing.style import SOFT_INK
from qbiq_dagster.writers.drawing.symbols import symbol_of
from qbiq_dagster.writers.drawing.teams import team_looks
from qbiq_dagster.writers.figures import groups_of
from qbiq_dagster.writers.letterhead import Letterhead, letterhead_of
from qbiq_dagster.writers.names import legible, piece_name, scheduled
from qbiq_dagster.writers.units import NOTHING, Units

TAKE_OFF = "Take-off"
RATES, AMOUNTS = "DEF", "GHI"  # the take-off's columns for low, likely and high
LOOKS: dict[str, dict[str, Any]] = {
    "": {},
    "title": {"bold": True, "font_size": 15},
    "note": {"font_color": SOFT_INK},
    "head": {"bold": True, "font_color": "white"},
    "group": {"bold": True, "bg_color": "#eef0f1"},
    "total": {"bold": True, "top": 1},
}
TITLE_PT = 24
LOGO_PX = (160, 52)
INPUT = {"font_color": "#1546a0", "bg_color": "#fdf9e7"}


class Number(NamedTuple):
    value: float
    pattern: str = "#,##0"
    formula: str = ""
    is_input: bool = False


class _Sheet:
    """Rows, one after another. A string is always written as text, whatever it starts with."""

    def __init__(
        self, book: xlsxwriter.Workbook, head: Letterhead, name: str, title: str, widths: list[int], texts: int = 1
    ) -> None:
        self.book, self.sheet, self.texts = book, book.add_worksheet(name), texts
        self.formats: dict[str, Any] = {}
        self.looks = LOOKS | {
            "title": LOOKS["title"] | {"font_color": head.accent},
            "head": LOOKS["head"] | {"bg_color": head.accent},
        }
        self.rows = 0
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.sheet.hide_gridlines(2)
        self.sheet.fit_to_pages(1, 0)
        if sum(widths) > 115:
            self.sheet.set_landscape()
        self.sheet.set_row(0, TITLE_PT)
        self.row(title, look="title")

    def format(self, properties: dict[str, Any]) -> Any:
        if (key := repr(properties)) not in self.formats:
            self.formats[key] = self.book.add_format({"valign": "top", **properties})
        return self.formats[key]

    def row(self, *cells: str | Number, look: str = "") -> int:
        """Returns the row's number as formulas count it."""
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                aligned = self.looks[look] | ({"align": "right"} if column >= self.texts else {})
                self.sheet.write_string(self.rows, column, cell, self.format(aligned))
                continue
            shown = self.format(self.looks[look] | {"num_format": cell.pattern} | (INPUT if cell.is_input else {}))
            if cell.formula:
                self.sheet.write_formula(self.rows, column, cell.formula, shown, cell.value)
            else:
                self.sheet.write_number(self.rows, column, cell.value, shown)
        self.rows += 1
        return self.rows

    def head(self, *names: str, frozen: bool = True) -> int:
        self.row()
        self.row(*names, look="head")
        if frozen:
            self.sheet.freeze_panes(self.rows, 0)
        return self.rows + 1

    def paragraph(self, text: str) -> None:
        self.sheet.merge_range(self.rows, 0, self.rows, 3, "", None)
        self.sheet.write_string(self.rows, 0, text, self.format({"text_wrap": True}))
        self.sheet.set_row(self.rows, 15 * (1 + len(text) // 90))
        self.rows += 1


def xlsx(results: Results, entry: Entry, units: Units) -> bytes:
    stream = io.BytesIO()
    head = letterhead_of(results)
    title = f"{head.title}: alternative {entry.number}"
    teams = tables.team_counts(entry, team_looks(entry.alternative.layout, (team.name for team in entry.brief.teams)))
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        created = datetime.fromisoformat(results.date or "2000-01-01")  # with no time, so that a job repeats exactly
        book.set_properties({"title": title, "company": head.firm, "created": created})
        sheet = partial(_Sheet, book, head)
        summary = sheet("Summary", title, [44, 14, 23, 23])
        _letterhead(summary, head)
        _rooms(sheet("Rooms", "Room schedule", [8, 34, 16, 10, 13, 9, 22], texts=4), entry, units)
        if teams:
            _teams(sheet("Teams", "Teams", [3, 28, 30, 13, 13, 13], texts=3), units, teams)
        _furniture(sheet("Furniture", "Furniture", [26, 22, 11], texts=2), entry, units)
        take_off = sheet(TAKE_OFF, "Priced take-off", [44, 7, 11, 12, 12, 12, 14, 14, 14, 19], texts=2)
        _summary(summary, results, entry, units, _take_off(take_off, results, entry, units))
    return stream.getvalue()


def _letterhead(sheet: _Sheet, head: Letterhead) -> None:
    if head.logo:
        png = b64decode(head.logo)
        scale = min(most / side for most, side in zip(LOGO_PX, unpack_from(">II", png, 16)))  # from its header
        sheet.sheet.insert_image("D2", "logo.png", {"image_data": io.BytesIO(png), "x_scale": scale, "y_scale": scale})
    for line in head.lines:
        sheet.row(line, look="note")
    sheet.row()
    for note in head.notes:
        sheet.paragraph(note)


def _number(units: Units, kind: str, value: float, formula: str = "") -> Number:
    decimals = 2 if kind == "money_per_m2" else units.decimals(kind)
    pattern = "0%" if kind == "share" else "#,##0" + ("." + "0" * decimals if decimals else "")
    return Number(units.convert(kind, value), pattern, formula)


def _summary(sheet: _Sheet, results: Results, entry: Entry, units: Units, cells: dict[str, str]) -> None:
    sheet.paragraph(f"{title_of(entry)}. {legible(entry.trade)}")
    sheet.head("Figure", "Value", "Unit", "", frozen=False)
    rows: dict[str, int] = {}
    for group, figures in groups_of(results).items():
        sheet.row(group, "", "", "", look="group")
        for name, figure in figures.items():
            over = {"cost_per_m2": "free_m2", "cost_per_seat": "seats", "cost_per_rentable_m2": "rentable_m2"}.get(name)
            formula = f"B{rows['cost']}/B{rows[over]}" if over else cells.get(name, "")
            value = figure.of(entry)
            unit = legible(units.currency) if figure.kind.startswith("money") else units.name(figure.kind)
            shown = NOTHING if value is None else _number(units, figure.kind, value, formula)
            doubt = [statements.UNVERIFIED.text] * figure.is_guess(entry)
            rows[name] = sheet.row(figure.name(units), shown, "weeks" if figure.kind == "weeks" else unit, *doubt)

    sheet.head("Asked against placed", "Asked", "Placed", "Met", frozen=False)
    for line in entry.brief_lines:
        kind = "count" if line.unit == "money" else line.unit
        asked = "All that fit" if line.asked is None else _number(units, kind, line.asked)
        met = "No" if not line.met else statements.UNVERIFIED.text if line.doubt else "Yes"
        unit = units.name(kind)
        sheet.row(legible(line.label) + f", walk in {unit}" * bool(unit), asked, _number(units, kind, line.placed), met)

    escape = tables.escape_table(entry, units)
    sheet.head(escape.title, *escape.head[1:], frozen=False)
    for row in escape.rows:
        sheet.row(*(cell.text.replace("\n", ", ") for cell in row.cells))
    sheet.paragraph(escape.note)

    sheet.head("Build time", "Starts in week", "Weeks", "Labour hours", frozen=False)
    for phase in entry.build_time.phases:
        sheet.row(phase.label, Number(phase.start_week, "0.0"), Number(phase.weeks, "0.0"), Number(phase.hours))
    sheet.head("Notes and assumptions", "", "", "", frozen=False)
    for text in (
        *statements.notes(results, units),
        *statements.unused(results, units),
        *statements.assumptions(results, units),
    ):
        sheet.paragraph(text)


def _rooms(sheet: _Sheet, entry: Entry, units: Units) -> None:
    layout, seats = entry.alternative.layout, entry.alternative.space_seats
    first = sheet.head("Tag", "Name", "Type", "Walls", f"Area, {units.name('m2')}", "Seats", "Team")
    for space, name, count in scheduled(entry.alternative):
        area = _number(units, "m2_fine", space.polygon.area)
        sheet.row(
            name.tag,
            name.full,
            space.type,
            "Closed" if space.enclosed else "Open",
            area,
            Number(count),
            legible(space.team or ""),
        )
    if layout.spaces:
        area = _number(
            units, "m2_fine", sum(space.polygon.area for space in layout.spaces), _sum("E", first, sheet.rows)
        )
        sheet.row("Total", "", "", "", area, Number(sum(seats), formula=_sum("F", first, sheet.rows)), look="total")
    if layout.spare:
        sheet.head("", "Spare floor", "", "", f"Area, {units.name('m2')}", "Desks", "", frozen=False)
    for number, spare in enumerate(layout.spare, 1):
        sheet.row(
            f"SP{number}",
            "Left empty, for growth",
            "",
            "",
            _number(units, "m2_fine", spare.polygon.area),
            Number(spare.desks),
        )


def _teams(sheet: _Sheet, units: Units, counts: list[tables.TeamCount]) -> None:
    first = sheet.head("", "Team", "Rooms", "Desks asked", "Desks placed", f"Rooms, {units.name('m2')}")
    for team in counts:
        area = _number(units, "m2_fine", team.rooms_m2)
        row = sheet.row("", team.name, ", ".join(team.rooms), Number(team.desks_asked), Number(team.desks), area)
        sheet.sheet.write_blank(row - 1, 0, None, sheet.format({"bg_color": team.colour}))
    asked, placed = sum(team.desks_asked for team in counts), sum(team.desks for team in counts)
    totals = (Number(total, formula=_sum(column, first, sheet.rows)) for total, column in ((asked, "D"), (placed, "E")))
    sheet.row("", "Total", "", *totals, "", look="total")


def _furniture(sheet: _Sheet, entry: Entry, units: Units) -> None:
    symbols = map(symbol_of, entry.alternative.layout.pieces)
    counts = Counter((piece_name(symbol.type), units.size(*symbol.size)) for symbol in symbols)
    first = sheet.head("Piece", "Size", "Count")
    for (name, size), count in sorted(counts.items()):
        sheet.row(name, size, Number(count))
    if counts:
        sheet.row("Total", "", Number(counts.total(), formula=_sum("C", first, sheet.rows)), look="total")


def _sum(column: str, first: int, last: int) -> str:
    return f"SUM({column}{first}:{column}{last})"


def _amounts(values: Range, formula: str) -> list[Number]:
    """Low, likely and high. In the formula, {rate} and {amount} stand for the letters of those columns."""
    columns = zip(values, RATES, AMOUNTS)
    return [Number(value, formula=formula.format(rate=rate, amount=amount)) for value, rate, amount in columns]


def _take_off(sheet: _Sheet, results: Results, entry: Entry, units: Units) -> dict[str, str]:
    """Returns the cells that hold the summary's costs."""
    cost, blanks = entry.cost, [""] * 5
    sheet.row(f"{statements.rates_note(results)} Change a shaded cell, and the totals follow.", look="note")
    first = sheet.head(
        *("Item", "Unit", "Quantity", "Low rate", "Rate", "High rate"),
        *("Low amount", "Amount", "High amount", "Depends on layout"),
    )
    for line in cost.lines:
        item, rate, row = ITEMS[line.item], results.prices.rates[line.item], sheet.rows + 1
        per_unit = units.convert(item.unit, 1)
        sheet.row(
            item.label,
            units.name(item.unit) or item.unit,
            Number(line.quantity * per_unit, "#,##0" if item.unit == "each" else "#,##0.0"),
            *(Number(each / per_unit, "#,##0.00", is_input=True) for each in (rate.low, rate.likely, rate.high)),
            *_amounts(line.amount, f"$C{row}*{{rate}}{row}"),
            "Yes" if item.by_layout else "No",
        )
    last = sheet.rows
    subtotal = sheet.row("Subtotal", *blanks, *_amounts(cost.subtotal, _sum("{amount}", first, last)), "", look="total")
    factors = ""
    for name, share in results.prices.markups.items():
        row = sheet.rows + 1
        amounts = _amounts(cost.markups[name], f"$E{row}*{_sum('{amount}', subtotal, row - 1)}")
        sheet.row(legible(name).capitalize(), "", "", "", Number(share, "0.0%", is_input=True), "", *amounts)
        factors += f"*(1+$E{row})"
    total = sheet.row("Total", *blanks, *_amounts(cost.total, _sum("{amount}", subtotal, sheet.rows)), "", look="total")
    part = f'SUMIF($J{first}:$J{last},"Yes",{{amount}}{first}:{{amount}}{last}){factors}'
    by_layout = sheet.row("Of which depends on the layout", *blanks, *_amounts(cost.by_layout, part))
    cells = {"cost_low": f"G{total}", "cost": f"H{total}", "cost_high": f"I{total}", "cost_by_layout": f"H{by_layout}"}
    return {name: f"'{TAKE_OFF}'!{cell}" for name, cell in cells.items()}
