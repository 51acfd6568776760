"""The PDF: a comparison, a sheet for each alternative at a stated scale, and the basis of the figures."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any, NamedTuple

import noto_cjk_sans_jp_regular
import orjson
import typst

from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import fonts, statements, tables
from qbiq_dagster.writers.disk import blaming
from qbiq_dagster.writers.drawing.legend import key_styles, scale_bar
from qbiq_dagster.writers.drawing.plan import Drawing, overview
from qbiq_dagster.writers.figures import headlines
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.units import Units

TEMPLATE = Path(__file__).parent / "templates" / "report.typ"
PAPERS: dict[str, dict[str, tuple[float, float]]] = {
    "metric": {"A3": (420, 297), "A2": (594, 420), "A1": (841, 594), "A0": (1189, 841)},
    "imperial": {
        "ANSI B": (431.8, 279.4),
        "ANSI C": (558.8, 431.8),
        "ANSI D": (863.6, 558.8),
        "ANSI E": (1117.6, 863.6),
    },
}
SCALES = {
    "metric": {n: f"1:{n}" for n in (50, 75, 100, 125, 150, 200, 250, 500, 1000, 2000, 5000)},
    "imperial": {
        **{
            n: f'{inches}" = 1\'-0"'
            for n, inches in {48: "1/4", 64: "3/16", 96: "1/8", 128: "3/32", 192: "1/16"}.items()
        },
        **{12 * feet: f"1\" = {feet}'" for feet in (20, 30, 50, 100, 200, 500)},
    },
}
SMALLEST_LEGIBLE = 200  # the scale past which labels are too small to read, and the paper grows instead
MARGIN_MM, PANEL_MM, GUTTER_MM = 10, 96, 8  # on the smallest paper; they grow with it
MOST_GROWTH = 1.8


class Sheet(NamedTuple):
    paper: str
    width: float
    height: float
    growth: float
    scale: int


def choose_sheet(width_m: float, height_m: float, system: str) -> Sheet:
    """The smallest paper on which the plan is legible, and the largest scale that fits it."""
    papers = PAPERS[system]
    least_width, least_height = min(papers.values())
    for paper, (width, height) in papers.items():
        growth = min(width / least_width, height / least_height, MOST_GROWTH)
        across, down = width - growth * (2 * MARGIN_MM + PANEL_MM + GUTTER_MM), height - growth * 2 * MARGIN_MM
        needed = 1000 * max(width_m / across, height_m / down)
        scale = min((each for each in SCALES[system] if each >= needed), default=max(SCALES[system]))
        sheet = Sheet(paper, width, height, growth, scale)
        if scale <= SMALLEST_LEGIBLE:
            break
    return sheet


def pdf(results: Results, entries: Sequence[Entry], drawings: Sequence[Drawing], units: Units) -> bytes:
    margin = scale_bar(drawings[0].shell, units)
    left, low, right, high = margin.bounds
    sheet = choose_sheet(right - left, high - low, units.system)
    words = statements.about_the_job(results, units)
    is_large = len(entries) > 1 and sheet.growth > 1
    longest = max(entry.build_time.weeks for entry in entries)
    data = words | {
        "name": words["name"] if len(words["name"]) <= 120 else words["name"][:119] + "…",
        "notes": words["notes"] if entries[0].number == 1 else [],
        "page": min(PAPERS[units.system].values()),
        "sheet": sheet._asdict() | {"margin": MARGIN_MM, "panel": PANEL_MM, "gutter": GUTTER_MM},
        "scale": f"{SCALES[units.system][sheet.scale]} on {sheet.paper}",
        "small_suffix": "-overview.svg" if is_large else ".svg",
        "plan_width": 1000 * (right - left) / sheet.scale,
        "plans": [_plan(entry, drawing, units, longest) for entry, drawing in zip(entries, drawings)],
        "figures": tables.figures_table(entries, units),
        "brief": tables.brief_table(entries, units),
        "cost": tables.cost_table(results, entries, units),
        "understood": tables.understood_table(results, units),
    }
    with TemporaryDirectory(prefix="qbiq-") as folder, blaming(Path(folder).parent):
        root = Path(folder)
        # The template reads users' text as data, so none of it can become markup.
        (root / "data.json").write_bytes(orjson.dumps(data, tuple, orjson.OPT_SERIALIZE_NUMPY))
        (root / "report.typ").write_bytes(TEMPLATE.read_bytes())
        for bold in (False, True):
            (root / f"font-{bold}.ttf").write_bytes(fonts.font_file(bold))
        for entry, drawing in zip(entries, drawings):
            (root / f"{entry.number}.svg").write_bytes(svg_element(drawing, margin, ["escape"]).encode())
            if is_large:
                small = svg_element(overview(drawing), margin, ["escape"])
                (root / f"{entry.number}-overview.svg").write_bytes(small.encode())
        font_folders: list[Any] = [folder, str(Path(noto_cjk_sans_jp_regular.__file__).parent)]
        return typst.compile(str(root / "report.typ"), root=folder, font_paths=font_folders, pdf_tags=False)


def _plan(entry: Entry, drawing: Drawing, units: Units, chart_weeks: float) -> dict[str, Any]:
    return {
        "number": entry.number,
        "trade": entry.trade,
        "badges": statements.badges(entry),
        "headlines": headlines(entry, units),
        "cost": statements.cost_note(entry, units),
        "escape": tables.escape_table(entry, units),
        "programme": tables.programme(entry, units, chart_weeks),
        "weeks": units.text("weeks", entry.build_time.weeks),
        "legend": [look._asdict() for look in key_styles(drawing, "escape")],
        "tags": shorten("; ".join(drawing.tag_key), 600, placeholder=" …"),
    }
