"""The files of a comparison, a stack or a split, beside the folders of its plans."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import orjson

from qbiq_dagster.model.leasing import Comparison, Split, Stacking, Study
from qbiq_dagster.writers.deliver import REPORT_HTML, REPORT_PDF, SUMMARY
from qbiq_dagster.writers.drawing.plan import overview
from qbiq_dagster.writers.leasing.comparison import comparison_dossier
from qbiq_dagster.writers.leasing.dossier import Dossier, Plate, Spread, planned
from qbiq_dagster.writers.leasing.splitting import split_dossier
from qbiq_dagster.writers.leasing.stacking import stacking_dossier
from qbiq_dagster.writers.leasing.summary import folder_of, suites_geojson, summary_of
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.page import page
from qbiq_dagster.writers.pdf import SCALES
from qbiq_dagster.writers.seal import sealed
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.typesetting import PAPERS, typeset
from qbiq_dagster.writers.units import Units

SUITES = "suites.geojson"
FILES = (SUMMARY, REPORT_HTML, REPORT_PDF, SUITES)
PLATES_A_PAGE = 4
AROUND_MM = (32, 68)  # of a page: its margins, masthead and legend
CAPTION_MM, GUTTER_MM = 15, 8
MORE_SCALES = {"metric": {n: f"1:{n}" for n in (300, 350, 400, 450, 600, 750)}, "imperial": {12 * 40: "1\" = 40'"}}
FURNISHED_TO = 300  # the scale past which furniture would print as soot
WIDE_COLUMNS = 7  # from which a table takes the width of the page


def dossier_of(study: Study, system: str) -> Dossier:
    units = Units(system, planned(study)[0][1].prices.currency)
    if isinstance(study, Comparison):
        return comparison_dossier(study, units)
    return stacking_dossier(study, units) if isinstance(study, Stacking) else split_dossier(study, units)


def study_files(study: Study, dossier: Dossier) -> dict[str, bytes]:
    """Sealed, so that only these are ever replaced. The summary is last."""
    files = {REPORT_HTML: sealed(_html(study, dossier).encode(), "html"), REPORT_PDF: sealed(_pdf(dossier), "pdf")}
    data = {SUITES: suites_geojson(study)} if isinstance(study, Split) else {}
    option = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    for name, content in (data | {SUMMARY: summary_of(study, dossier)}).items():
        files[name] = sealed(orjson.dumps(content, option=option), "geojson")
    return files


def _words(dossier: Dossier) -> dict[str, Any]:
    tables = [table for table in dossier.tables if table.rows]
    names = ("kind", "about", "headlines", "picture_caption", "notes", "assumptions")
    return {name: getattr(dossier, name) for name in names} | {
        "advice": dossier.advice._asdict(),
        "wide_tables": [table for table in tables if len(table.head) >= WIDE_COLUMNS],
        "tables": [table for table in tables if len(table.head) < WIDE_COLUMNS],
    }


def _caption(plate: Plate) -> dict[str, Any]:
    return {"title": plate.title, "caption": plate.caption, "badges": plate.badges, "lacks": plate.lacks}


def _html(study: Study, dossier: Dossier) -> str:
    spreads = []
    for number, spread in enumerate(dossier.spreads):
        widest, tallest = map(max, zip(*(plate.size_m for plate in spread.plates)))
        plates = [
            _caption(plate)
            | {
                "svg": svg_element(plate.drawing, plate.margin, plate.overlays, prefix=f"p{number}-{place}-"),
                "share": round(100 * plate.size_m[0] / widest, 2),
            }
            for place, plate in enumerate(spread.plates)
        ]
        spreads.append(
            {"title": spread.title, "plates": plates, "legend": spread.legend, "aspect": round(widest / tallest, 3)}
        )
    links = [
        (legible(each.name), f"{folder_of(number)}/{REPORT_HTML}")
        for number, each in enumerate(study.premises)
        if each.results
    ]
    values = _words(dossier) | {"spreads": spreads, "links": links, "picture": dossier.picture, "pdf": REPORT_PDF}
    return page("leasing.html", dossier.head, "".join(set(str(values))), **values)


def _pdf(dossier: Dossier) -> bytes:
    pictures = {"cover.svg": dossier.picture}
    sheets = [sheet for spread in dossier.spreads for sheet in _sheets(spread, dossier.units, pictures)]
    return typeset("leasing.typ", dossier.head, dossier.units, _words(dossier) | {"sheets": sheets}, pictures)


def _sheets(spread: Spread, units: Units, pictures: dict[str, str]) -> Iterator[dict[str, Any]]:
    """At the largest scale at which the plates fit their pages. Their drawings are added to `pictures`."""
    paper, size = min(PAPERS[units.system].items(), key=lambda each: each[1])
    across, down = (side - around for side, around in zip(size, AROUND_MM))
    plates, scales = spread.plates, SCALES[units.system] | MORE_SCALES[units.system]
    count = ceil(len(plates) / ceil(len(plates) / PLATES_A_PAGE))
    width_m, height_m = map(max, zip(*(plate.size_m for plate in plates)))

    def needed(columns: int) -> float:
        rows, caption = ceil(count / columns), CAPTION_MM * bool(plates[0].title)
        return 1000 * max(width_m / ((across + GUTTER_MM) / columns - GUTTER_MM), height_m / (down / rows - caption))

    columns = min(range(1, count + 1), key=needed)
    scale = min((each for each in scales if each >= needed(columns)), default=max(scales))
    for start in range(0, len(plates), count):
        shown = []
        for plate in plates[start : start + count]:
            drawing = plate.drawing if scale <= FURNISHED_TO or plate.overlays else overview(plate.drawing)
            pictures[name := f"{len(pictures)}.svg"] = svg_element(drawing, plate.margin, plate.overlays)
            shown.append(_caption(plate) | {"picture": name, "width": 1000 * plate.size_m[0] / scale})
        about = f"{scales[scale]} on {paper}"
        yield {"title": spread.title, "scale": about, "columns": columns, "plates": shown, "legend": spread.legend}
