"""The cells of a CSV file or a workbook, as text."""

import csv
import warnings
from io import StringIO
from pathlib import Path
from zipfile import ZipFile

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits

Sheet = list[list[str]]
UNCALCULATED = "=formula"  # stands for a formula whose value was never saved


def read_sheets(path: Path) -> dict[str, Sheet]:
    """By name. A CSV file is one sheet with no name."""
    sheets = _workbook(path) if path.suffix.lower() == ".xlsx" else {"": _csv(path)}
    for name, rows in sheets.items():
        while rows and not any(rows[-1]):
            rows.pop()
        if len(rows) > limits.BRIEF_ROWS:
            subject = f"its sheet {name!r}" if name else "it"
            raise InputError(f"{subject} has more than the limit of {limits.BRIEF_ROWS:,} rows")
    return sheets


def _csv(path: Path) -> Sheet:
    from charset_normalizer import from_path

    # The encodings that spreadsheets save in.
    if (text := from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=0.5).best()) is None:
        raise InputError("it is not text. Save it again as CSV UTF-8, or as XLSX.")
    try:
        splits = [
            list(csv.reader(StringIO(str(text), newline=""), delimiter=mark, skipinitialspace=True)) for mark in ";\t|,"
        ]
    except csv.Error as error:
        raise InputError(f"it is not valid CSV: {error}") from error
    rows = max(splits, key=lambda rows: sum(len(row) > 1 for row in rows))  # commas last, as they may be decimal
    return [[" ".join(cell.split()) for cell in row[: limits.BRIEF_COLUMNS]] for row in rows]


def _workbook(path: Path) -> dict[str, Sheet]:
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
                most = limits.WORKBOOK_UNPACKED_BYTES // limits.MB
                raise InputError(f"unpacked, it is over the limit of {most} MB. Save the brief's sheet on its own.")
        values, formulas = _cells(path, data_only=True), _cells(path, data_only=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl raises errors of many types on damaged files
        raise InputError(f"it is not an XLSX workbook, or is damaged or has a password ({error})") from error
    return {
        name: [
            [UNCALCULATED if formula and value is None else value or "" for value, formula in zip(*rows)]
            for rows in zip(sheet, formulas[name])
        ]
        for name, sheet in values.items()
    }


def _cells(path: Path, *, data_only: bool) -> dict[str, list[list[str | None]]]:
    import openpyxl

    with path.open("rb") as file, warnings.catch_warnings(action="ignore", category=UserWarning):
        book = openpyxl.load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
        return {
            sheet.title: [
                [_text(cell.value, cell.data_type) for cell in row]
                for row in sheet.iter_rows(max_row=2 * limits.BRIEF_ROWS, max_col=limits.BRIEF_COLUMNS)
            ]
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }


def _text(value: object, data_type: str) -> str | None:
    if value is None:
        return "" if data_type == "str" else None  # a formula may come to empty text
    if isinstance(value, float) and not value.is_integer():
        return f"{value:.4f}"  # not three decimals, which could be read as thousands
    return " ".join(str(value).split())
