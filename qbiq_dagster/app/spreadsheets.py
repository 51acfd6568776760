"""A spreadsheet's cells with how each was read, and a copy of it with one corrected."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import xlsxwriter
from pydantic import BaseModel, Field
from xlsxwriter.utility import xl_col_to_name

from qbiq_dagster.app.shelf import Missing
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.lines import Line
from qbiq_dagster.readers.briefs.rooms import DESKS
from qbiq_dagster.readers.briefs.sheets import Cell, Worksheet, read_sheets
from qbiq_dagster.writers.units import Units

SPREADSHEET_SUFFIXES = (".csv", ".xlsx")


class CellChange(BaseModel):
    sheet: str
    row: int = Field(ge=1, le=1_048_576)
    column: int = Field(ge=1, le=limits.BRIEF_COLUMNS)
    text: str = Field(max_length=2_000)


def _read_as(line: Line, units: Units) -> str:
    team = f", for {line.team}" * bool(line.team)
    if line.kind == DESKS:
        return ("As many desks as fit" if line.desks is None else f"{line.desks:,} × Desk") + team
    request = line.request
    stated = (request.area_m2 and units.text("m2_fine", request.area_m2), request.seats and f"{request.seats} seats")
    return ", ".join([f"{request.count:,} × {SPACES[request.type].label}", *filter(None, stated)]) + team  # type: ignore[list-item]


def sheets_of(
    path: Path, document: BriefDocument | None, brief: Brief | None, findings: Iterable[Finding], units: Units
) -> list[Any]:
    """A cell that no finding names was used, if the brief could be read at all."""
    about = {ref: finding for finding in findings for ref in finding.ids}
    lines = defaultdict(list)
    for line in document.lines if document else ():
        if line.kind == DESKS or line.kind in SPACES:
            lines[line.source].append(_read_as(line, units))
    for wish in brief.wishes if brief else ():
        lines[wish.source].append(brief.wording(wish))  # type: ignore[union-attr]

    def shown(cell: Cell) -> dict[str, Any]:
        if finding := about.get(cell.ref):
            return {"text": cell.text, "fate": finding.kind, "why": units.prose(finding.sentence)}
        return {"text": cell.text, "fate": "used" if document else None}

    def rows(sheet: Worksheet) -> list[dict[str, Any]]:
        return [
            {
                "number": number,
                "cells": {str(column): shown(cell) for column, cell in row.items() if cell.row == number},
                "readAs": lines[sheet.source(number)],
            }
            for number, row in sorted(sheet.rows.items())
        ]

    return [
        {
            "name": sheet.name,
            "columns": [xl_col_to_name(at) for at in range(max(map(max, sheet.rows.values())))],
            "rows": rows(sheet),
        }
        for sheet in read_sheets(path)
        if sheet.rows
    ]


def write_corrected(path: Path, change: CellChange, out: Path) -> None:
    """A workbook of the text that was read. What was hidden is struck through, and so is still passed over."""
    sheets = read_sheets(path)
    if change.sheet not in (sheet.name for sheet in sheets):
        raise Missing("The brief has no such sheet.")
    with xlsxwriter.Workbook(out) as book:
        struck = book.add_format({"font_strikeout": True})
        for sheet in sheets:
            page = book.add_worksheet(sheet.name or None)
            spans = Counter(cell for row in sheet.rows.values() for cell in row.values())
            ends = {cell: number for number, row in sorted(sheet.rows.items()) for cell in row.values()}
            for cell, end in ends.items():
                if spans[cell] > 1:
                    page.merge_range(cell.row - 1, cell.column - 1, end - 1, cell.column - 1, "")
                page.write_string(cell.row - 1, cell.column - 1, cell.text, struck if cell.hidden else None)
            if sheet.name == change.sheet:
                page.write_string(change.row - 1, change.column - 1, change.text)
