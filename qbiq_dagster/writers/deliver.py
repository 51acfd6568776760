"""Which files a job leaves, and the documents of any one alternative."""

from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

from qbiq_dagster.model.apart import running_apart
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import lacks, title_of
from qbiq_dagster.writers.as_built import as_built_files
from qbiq_dagster.writers.drawing.legend import full_margin
from qbiq_dagster.writers.drawing.margin import Margin
from qbiq_dagster.writers.drawing.plan import Drawing, draw_entry
from qbiq_dagster.writers.figures import headlines
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.letterhead import letterhead_of
from qbiq_dagster.writers.report import Packed, packed, report_html
from qbiq_dagster.writers.seal import sealed
from qbiq_dagster.writers.summary import summary_json
from qbiq_dagster.writers.svg import svg_file
from qbiq_dagster.writers.units import Units

SUMMARY, RECORD, REPORT_HTML, REPORT_PDF = "summary.json", "record.zip", "report.html", "report.pdf"
LAYOUTS, DOCUMENTS = "layouts", "documents"
FORMATS = ("dxf", "pdf", "xlsx", "ifc", "svg", "glb")
DOCUMENTED = 3  # how many of the best get their documents without being asked
BESIDE = ("xlsx", "dxf", "svg")  # and which those are
WORTH_A_PROCESS = 10_000  # pieces of furniture in the rest, which take as long to write as a process takes to start
SHARE_APART = 0.6  # of the rest, that the second process draws while this one has the PDF and the layout files


def job_files(
    results: Results, units: Units, source: Mapping[str, Any] | None
) -> Generator[tuple[str, bytes], None, None]:
    from qbiq_dagster.writers.pdf import pdf

    floor, entries = results.floor, results.entries
    stems = [f"{entry.number:0{max(2, len(str(len(entries))))}}" for entry in entries]
    layouts = [f"{LAYOUTS}/{stem}.geojson" for stem in stems]
    best, rest = entries[:DOCUMENTED], entries[DOCUMENTED:]
    is_large = sum(len(entry.alternative.layout.pieces) for entry in rest) > WORTH_A_PROCESS
    kept = len(rest) - int(SHARE_APART * len(rest))
    weeks = max(entry.build_time.weeks for entry in entries)
    make_share = partial(_share, replace(results, entries=best), stems, rest[kept:], units, weeks)
    with (
        running_apart(make_share) if is_large else nullcontext(make_share) as made_share,
        ThreadPoolExecutor(1) as beside,  # the typesetter lets go of the interpreter while it works
    ):
        drawings = [draw_entry(results, entry, units) for entry in best]
        typeset = beside.submit(pdf, results, best, drawings, units)
        for name, entry in zip(layouts, entries):
            its = entry.alternative
            yield name, layout_geojson(floor, its.layout, its.partitions, its.work).encode()
        details = [packed(results, entry, drawing, units, weeks) for entry, drawing in zip(best, drawings)]
        details += _details(results, rest[:kept], units, weeks)
        pictures = {
            _name(stem, "svg"): sealed(_svg(results, entry, drawing, units), "svg")
            for stem, entry, drawing in zip(stems, best, drawings)
        }
        documents, more_details = made_share()
        documents |= pictures
        links = [{format: _name(stem, format) for format in BESIDE} for stem in stems[:DOCUMENTED]]
        yield REPORT_HTML, report_html(results, drawings, details + more_details, units, links, REPORT_PDF).encode()
        yield from documents.items()
        yield REPORT_PDF, sealed(typeset.result(), "pdf")
    names = [REPORT_HTML, REPORT_PDF, *layouts, *documents, RECORD, SUMMARY]
    yield SUMMARY, summary_json(results, layouts, names, source)


def _name(stem: str, format: str) -> str:
    return f"{DOCUMENTS}/{stem}.{format}"


def _details(results: Results, entries: Sequence[Entry], units: Units, weeks: float) -> list[Packed]:
    return [packed(results, each, draw_entry(results, each, units, sizes=False), units, weeks) for each in entries]


def _share(
    results: Results, stems: Sequence[str], entries: Sequence[Entry], units: Units, weeks: float
) -> tuple[dict[str, bytes], list[Packed]]:
    """What a second process can do: the workbooks and DXFs of the best, and the report's details of these entries."""
    documents = {
        _name(stem, format): document(format, results, entry, units)
        for stem, entry in zip(stems, results.entries)
        for format in BESIDE
        if format != "svg"
    }
    return documents | as_built_files(results, units), _details(results, entries, units, weeks)


def document(format: str, results: Results, entry: Entry, units: Units) -> bytes:
    return sealed(_unsealed(format, results, entry, units), format)


def _unsealed(format: str, results: Results, entry: Entry, units: Units) -> bytes:
    """Each format's library is slow to import, so only the one that is wanted is."""
    if format == "xlsx":
        from qbiq_dagster.writers.xlsx import xlsx

        return xlsx(results, entry, units)
    drawing = draw_entry(results, entry, units, squared=format not in ("dxf", "ifc"))  # these lie on the source
    head = letterhead_of(results)
    match format:
        case "dxf":
            from qbiq_dagster.writers.dxf import dxf

            return dxf(results.floor.source, drawing, _margin(results, entry, drawing, units))
        case "pdf":
            from qbiq_dagster.writers.pdf import pdf

            return pdf(results, [entry], [drawing], units)
        case "ifc":
            from qbiq_dagster.writers.ifc import ifc

            return ifc(results.floor, entry, drawing, units, head)
        case "glb":
            from qbiq_dagster.writers.solids.glb import glb

            return glb(drawing, {"title": f"{head.title}, alternative {entry.number}", "about": head.lines})
    return _svg(results, entry, drawing, units)


def _svg(results: Results, entry: Entry, drawing: Drawing, units: Units) -> bytes:
    head, margin = letterhead_of(results), _margin(results, entry, drawing, units)
    title = f"{head.title}, alternative {entry.number}"
    return svg_file(drawing, margin, title, *drawing.marks_and_route, logo=head.logo).encode()


def _margin(results: Results, entry: Entry, drawing: Drawing, units: Units) -> Margin:
    """That of an alternative that leaves as a drawing on its own."""
    head = letterhead_of(results)
    figures = [f"{name}: {text}" for name, text in headlines(results, entry, units).items()]
    verdicts = [*(cell.text for cell in statements.badges(entry)), *lacks(entry, units)]
    lines = [title_of(entry), *head.lines, "", *figures, "", *verdicts]
    return full_margin(drawing, head.title, lines, units, *drawing.marks_and_route, colour=head.accent)
