"""Which files a job leaves, and the export of any one alternative."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.apart import running_apart
from qbiq_dagster.writers.drawing.legend import sheet_margin
from qbiq_dagster.writers.drawing.plan import draw_plan
from qbiq_dagster.writers.folder import (
    DOCUMENTS,
    LAYOUTS,
    REPORT_HTML,
    REPORT_PDF,
    SUMMARY,
    replace_results,
    write_whole,
)
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.record import RECORD, read_record, write_record
from qbiq_dagster.writers.seal import sealed
from qbiq_dagster.writers.summary import summary_json
from qbiq_dagster.writers.svg import svg_file
from qbiq_dagster.writers.units import Units

FORMATS = ("dxf", "pdf", "xlsx", "ifc", "svg")
DOCUMENTED = 3  # how many of the best get their documents without being asked
WORTH_A_PROCESS = 10_000  # pieces of furniture in the rest, which take as long to write as a process takes to start


def write_deliverables(
    results: Results, folder: Path, units: str = "metric", *, source: Mapping[str, Any] | None = None
) -> list[str]:
    """Replace the folder's results with these, all or nothing. Returns what the user should be told."""
    with closing(_files(results, Units(units, results.prices.currency), source)) as files:
        return replace_results(folder, files, lambda path, digests: write_record(path, results, units, digests))


def export(folder: Path, layout_number: int, format: str, out: Path, units: str | None = None) -> None:
    """One alternative of a finished job, in the job's own units unless others are given."""
    if format not in FORMATS:
        raise InputError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
    if out.is_dir():
        raise InputError(f"{out}: this is a folder; name the file to write.")
    results, its_units = read_record(folder, layout_number)
    (entry,), measures = results.entries, Units(units or its_units, results.prices.currency)
    write_whole({out: sealed(_document(format, results, entry, measures), format)})


def _files(
    results: Results, units: Units, source: Mapping[str, Any] | None
) -> Generator[tuple[str, bytes], None, None]:
    from qbiq_dagster.writers.pdf import pdf
    from qbiq_dagster.writers.report import report_html

    floor, entries = results.floor, results.entries
    stems = [f"{entry.number:0{max(2, len(str(len(entries))))}}" for entry in entries]
    layouts = [f"{LAYOUTS}/{stem}.geojson" for stem in stems]
    best = entries[:DOCUMENTED]
    make_documents = partial(_documents, replace(results, entries=best), stems, units)
    is_large = sum(len(entry.alternative.layout.pieces) for entry in entries[DOCUMENTED:]) > WORTH_A_PROCESS
    with (
        running_apart(make_documents) if is_large else nullcontext(make_documents) as made_documents,
        ThreadPoolExecutor(1) as beside,  # the typesetter lets go of the interpreter while it works
    ):
        drawings = [draw_plan(floor, entry.alternative, units) for entry in best]
        typeset = beside.submit(pdf, results, best, list(drawings), units)
        for name, entry in zip(layouts, entries):
            yield name, layout_geojson(floor, entry.alternative.layout, entry.alternative.partitions).encode()
        drawings += [draw_plan(floor, entry.alternative, units) for entry in entries[DOCUMENTED:]]
        yield REPORT_HTML, report_html(results, drawings, units).encode()
        documents = made_documents()
        yield from documents.items()
        yield REPORT_PDF, sealed(typeset.result(), "pdf")
    names = [REPORT_HTML, REPORT_PDF, *layouts, *documents, RECORD, SUMMARY]
    yield SUMMARY, summary_json(results, layouts, names, source)


def _documents(results: Results, stems: Sequence[str], units: Units) -> dict[str, bytes]:
    return {
        f"{DOCUMENTS}/{stem}.{format}": sealed(_document(format, results, entry, units), format)
        for stem, entry in zip(stems, results.entries)
        for format in ("xlsx", "dxf")
    }


def _document(format: str, results: Results, entry: Entry, units: Units) -> bytes:
    """Each format's library is slow to import, so only the one that is wanted is."""
    if format == "xlsx":
        from qbiq_dagster.writers.xlsx import xlsx

        return xlsx(results, entry, units)
    drawing = draw_plan(results.floor, entry.alternative, units)
    match format:
        case "dxf":
            from qbiq_dagster.writers.dxf import dxf

            return dxf(results.floor.source, drawing, sheet_margin(drawing, results.floor.name, entry, units))
        case "pdf":
            from qbiq_dagster.writers.pdf import pdf

            return pdf(results, [entry], [drawing], units)
        case "ifc":
            from qbiq_dagster.writers.ifc import ifc

            return ifc(results.floor, entry, drawing, units)
    margin = sheet_margin(drawing, results.floor.name, entry, units)
    return svg_file(drawing, margin, f"{results.floor.name}, alternative {entry.number}", "escape").encode()
