"""The filled cells of a CSV file or a workbook, as the text that a person sees in them."""

import codecs
import csv
import re
import warnings
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits, quantities

UNCALCULATED = "=formula"  # stands for a formula whose value was never saved, or is an error

WESTERN = "cp1252"


@dataclass(frozen=True)
class Cell:
    sheet: str  # empty where the file has only one
    row: int  # from 1, as is the column
    column: int
    text: str
    hidden: bool = False  # or struck through

    @property
    def ref(self) -> str:
        first, last = divmod(self.column - 1, 26)
        letters = chr(ord("A") + first - 1) * bool(first) + chr(ord("A") + last)
        return f"{self.sheet}!" * bool(self.sheet) + f"{letters}{self.row}"


Row = dict[int, Cell]  # by column


@dataclass
class Worksheet:
    name: str
    rows: dict[int, Row] = field(default_factory=dict)  # by number; a cell merged downward is in each of its rows
    is_csv: bool = False
    encoding_assumed: bool = False

    def add(self, row: int, column: int, text: str, hidden: bool = False) -> None:
        if not (text := " ".join(text.split())):
            return
        self.rows.setdefault(row, {})[column] = Cell(self.name, row, column, text, hidden)
        for size, limit, what in (
            (len(self.rows), limits.BRIEF_ROWS, "rows"),
            (column, limits.BRIEF_COLUMNS, "columns"),
        ):
            if size > limit:
                subject = f"its sheet {self.name!r}" if self.name else "it"
                raise InputError(f"{subject} has more than the limit of {limit:,} {what}")

    def source(self, row: int) -> str:
        return f"{self.name} row {row}".strip()


def read_sheets(path: Path) -> list[Worksheet]:
    return _workbook(path) if path.suffix.lower() == ".xlsx" else [_csv(path)]


def _encoding(data: bytes) -> str:
    """UTF-8 wherever that is valid. Excel's plain "CSV" is in Windows' code page, and its "Unicode text" in UTF-16."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    is_utf8 = data.decode(errors="ignore").encode() == data
    is_western = not re.search(rb"[\x80-\xff]{3}", data)  # other scripts, and broken UTF-8, have longer runs
    return WESTERN if is_western and not is_utf8 else "utf-8-sig"


def _csv(path: Path) -> Worksheet:
    encoding = _encoding(path.read_bytes())
    text = re.sub(r"\Asep=.(?=\n)", "", path.read_text(encoding=encoding))
    try:
        splits = [list(csv.reader(StringIO(text), delimiter=mark, skipinitialspace=True)) for mark in ";\t|,"]
    except csv.Error as error:
        raise InputError(f"it is not valid CSV: {error}") from error
    rows = max(splits, key=lambda rows: sum(len(row) > 1 for row in rows))  # commas last, as they may be decimal
    sheet = Worksheet("", is_csv=True, encoding_assumed=encoding == WESTERN)
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row, 1):
            sheet.add(number, column, cell)
    return sheet


def _workbook(path: Path) -> list[Worksheet]:
    import openpyxl

    try:
        with ZipFile(path) as archive, path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
                most = limits.WORKBOOK_UNPACKED_BYTES // limits.MB
                raise InputError(f"unpacked, it is over the limit of {most} MB. Save the brief's sheet on its own.")
            pages = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
            parts = _parts(archive)
            return [_sheet(page, page.title * (len(pages) > 1), archive.open(parts[page.title])) for page in pages]
    except InputError:
        raise
    except Exception as error:  # openpyxl raises errors of many types on damaged files
        raise InputError(f"it is not an XLSX workbook, or is damaged or has a password ({error})") from error


def _parts(archive: ZipFile) -> dict[str | None, str]:
    """Where each sheet lies in the archive, by its name."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    return {each.get("name"): targets[id_] for each in sheets for key, id_ in each.items() if key.endswith("}id")}


def _sheet(page: Any, name: str, xml: IO[bytes]) -> Worksheet:
    """openpyxl's streaming mode leaves out what is hidden or merged, and its other mode makes every merged cell."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    hidden_rows, hidden_columns, merged, unsaved = set(), [], [], set()
    for _, element in ElementTree.iterparse(xml):
        tag, is_hidden = element.tag.rpartition("}")[2], element.get("hidden") in ("1", "true")
        if tag == "c" and element.get("t") != "str" and len(element) and element[0].tag.endswith("}f"):
            if not element.findtext("{*}v") and element.get("r"):
                unsaved.add(coordinate_to_tuple(element.attrib["r"]))
        elif tag == "row":
            if is_hidden:
                hidden_rows.add(int(element.attrib["r"]))
            element.clear()
        elif tag == "col" and is_hidden:
            hidden_columns.append(range(int(element.attrib["min"]), int(element.attrib["max"]) + 1))
        elif tag == "mergeCell":
            merged.append(range_boundaries(element.attrib["ref"]))
    sheet = Worksheet(name)
    page.reset_dimensions()  # the size that a file declares may be wrong
    for number, row in enumerate(page.iter_rows(), 1):
        is_struck = next((cell.font.strike for cell in row if cell.data_type == "s" and cell.value), False)  # its name
        for column, cell in enumerate(row, 1):
            if cell.value is not None or (number, column) in unsaved:
                out_of_sight = is_struck or number in hidden_rows or any(column in each for each in hidden_columns)
                sheet.add(
                    number, column, _text(cell), out_of_sight or page.sheet_state != "visible" or bool(cell.font.strike)
                )
    for column, top, _, bottom in merged:
        if first := sheet.rows.get(top, {}).get(column):
            for number in range(top + 1, min(bottom, top + limits.BRIEF_ROWS) + 1):
                if number in sheet.rows and number not in hidden_rows:
                    sheet.rows[number] = dict(sorted({**sheet.rows[number], column: first}.items()))
    return sheet


def _text(cell: Any) -> str:
    """The value, with the unit or currency that its number format shows."""
    value = cell.value
    if value is None or cell.data_type == "e":
        return UNCALCULATED
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    form = (cell.number_format or "").split(";")[0]
    if "%" in form:
        return f"{100 * value:g}%"
    pieces = re.findall(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|General|E[+-]|([^\d#?.,@()+-])', form)
    shown = "".join(map("".join, pieces)).strip(" ()")
    if re.search(r"[0#],+(?![0#,])", form):  # shown in thousands or millions, but stored in full
        shown = quantities.currency(shown) or ""
    # Not three decimals, which could be read as thousands.
    return (f"{value:.0f}" if float(value).is_integer() else f"{value:.4f}") + f" {shown}"
