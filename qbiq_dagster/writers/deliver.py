"""Which files a job leaves, and the documents of any one alternative."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from qbiq_dagster.model.apart import running_apart
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.drawing.legend import sheet_margin
from qbiq_dagster.writers.drawing.plan import draw_plan
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.seal import sealed
from qbiq_dagster.writers.summary import summary_json
from qbiq_dagster.writers.svg import svg_file
from qbiq_dagster.writers.units import Units

SUMMARY, RECORD, REPORT_HTML, REPORT_PDF = "summary.json", "record.zip", "report.html", "report.pdf"
LAYOUTS, DOCUMENTS = "layouts", "documents"
FORMATS = ("dxf", "pdf", "xlsx", "ifc", "svg")
DOCUMENTED = 3  # how many of the best get their documents without being asked
WORTH_A_PROCESS = 10_000  # pieces of furniture in the rest, which take as long to write as a process takes to start


def job_files(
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
        f"{DOCUMENTS}/{stem}.{format}": document(format, results, entry, units)
        for stem, entry in zip(stems, results.entries)
        for format in ("xlsx", "dxf")
    }


def document(format: str, results: Results, entry: Entry, units: Units) -> bytes:
    return sealed(_unsealed(format, results, entry, units), format)


def _unsealed(format: str, results: Results, entry: Entry, units: Units) -> bytes:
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
