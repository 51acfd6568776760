"""Sheets with known answers, real sheets, and each floor file drawn as a sheet, all with no options but the page."""

import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from pathlib import Path

import qbiq_dagster as qbiq
from qbiq_dagster.readers.sheets import SHEET_SUFFIXES
from tests.benchmarks.imports import QBIQ, measured
from tests.benchmarks.tables import head, row
from tests.support.sheets import draw_sheet, likeness, meets_target

STYLES = {
    "filled.png": {"turn": 11, "font": "DejaVu Serif"},
    "outlined.pdf": {"walls": "outlined", "turn": 37},
    "scanned.jpg": {"walls": "outlined", "skew": -1.1, "noise": 6},
    "hatched.svg": {"walls": "hatched", "bar": "ft"},
    "grey.scan.pdf": {"walls": "grey", "skew": 0.5, "noise": 4, "pen": 1.4},
}
FIGURES = ("Overlap", "Columns", "Stair doors", "Entrance")


def imported(path, scratch, *options):
    """The floor or the question, and the processor time and memory of `qbiq import`."""
    out = scratch / f"{path.name}.geojson"
    run = measured(QBIQ, "import", path, "--out", out, *options)
    answer = run.errors.strip().partition(f"{path.name}: ")[2] if run.status else qbiq.read_floor(out)
    return answer, (round(run.cpu_s, 1), round(run.peak_mb))


def known(folder, scratch):
    head("Sheet", *FIGURES, "CPU s", "Peak MB")
    tower = qbiq.read_floor(folder / "floors/tower.geojson")
    large = scratch / "tower.a1-300dpi.jpg"
    with ProcessPoolExecutor(1) as pool:  # or every command would inherit this peak of memory
        pool.submit(draw_sheet, large, tower, paper="A1", dpi=300, skew=0.6, noise=5).result()
    for path in [*sorted(each for each in (folder / "sheets").iterdir() if each.suffix in SHEET_SUFFIXES), large]:
        floor, cost = imported(path, scratch)
        true = qbiq.read_floor(folder / f"floors/{path.name.partition('.')[0]}.geojson")
        row(path.name, *([floor] if isinstance(floor, str) else likeness(floor, true).values()), *cost)


def real(folder, scratch):
    head("Real sheet", "True m²", "Read m²", "CPU s", "Peak MB")
    table = (folder / "sheets/README.md").read_text(encoding="utf-8")
    for name, page, area in re.findall(r"^\| ([\w.-]+)(?:, page (\d+))? \| ([\d,]+) ", table, re.MULTILINE):
        floor, cost = imported(folder / "sheets/real" / name, scratch, *["--page", page] * bool(page))
        row(name, area, floor if isinstance(floor, str) else f"{floor.outline.area:,.0f}", *cost)


def drawn(folder, scratch):
    head("Drawn as", *FIGURES, "Target")
    styles = cycle(STYLES.items())
    for file in sorted((folder / "floors").glob("*.geojson")):
        true = qbiq.read_floor(file)
        for name, style in (next(styles), next(styles)):
            ratio = draw_sheet(path := scratch / f"{file.stem}.{name}", true, **style)
            try:
                figures = likeness(qbiq.read_floor(path), true, style.get("turn", 0))
                row(f"{path.name}, 1:{ratio}", *figures.values(), "met" if meets_target(figures) else "missed")
            except qbiq.InputError as error:
                row(f"{path.name}, 1:{ratio}", *[""] * len(FIGURES), error.finding.code)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for table in (known, real, drawn):
            table(Path(sys.argv[1]), Path(name))
