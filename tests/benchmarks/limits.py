"""Each limit of docs/inputs.md, just below and just above, under a cap on memory and processor time.

Floors go through `qbiq import`. Briefs and price books go through the readers alone, so that no planning is timed.
"""

import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from qbiq_dagster.readers import limits
from tests.benchmarks.imports import QBIQ, measured
from tests.readers import large

CAP = ("prlimit", f"--as={6 << 30}", "--cpu=240")
READ = """
import sys
from pathlib import Path
from qbiq_dagster import readers
from qbiq_dagster.model.errors import InputError
path = Path(sys.argv[1])
try:
    readers.read_prices(path) if path.stem == "prices" else readers.read_inputs(readers.EXAMPLE_FLOOR, path)
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(2)
"""


class Case(NamedTuple):
    what: str
    file: str
    write: Callable  # writes a file that holds so much of what is limited
    inside: float
    outside: float
    refusal: str  # words that the refusal must hold


def at(limit, step=1):
    return limit, limit + step


def near(limit):
    return int(0.99 * limit), int(1.01 * limit)


CASES = (
    Case("DXF file, bytes", "plan.dxf", large.dxf_of_bytes, *near(limits.DRAWING_BYTES), "limit of 100 MB"),
    Case("DWG entities", "plan.dwg", large.dwg_of_entities, *near(limits.DWG_ENTITIES), "entities"),
    Case("IFC elements", "plan.ifc", large.ifc_of_elements, *near(limits.IFC_PRODUCTS), "elements"),
    Case("DXF entities, in blocks", "plan.dxf", large.dxf_of_entities, *near(limits.ENTITIES), "entities"),
    Case("IFC file, bytes", "plan.ifc", large.ifc_of_bytes, *near(limits.DRAWING_BYTES), "limit of 100 MB"),
    Case("Nesting of blocks", "plan.dxf", large.dxf_of_depth, *at(limits.BLOCK_NESTING), "nested"),
    Case("GeoJSON file, bytes", "plan.geojson", large.geojson_of_bytes, *near(limits.GEOJSON_BYTES), "20 MB"),
    Case("GeoJSON vertices", "plan.geojson", large.geojson_of_vertices, *near(limits.FLOOR_VERTICES), "vertices"),
    Case("Largest floor, m²", "plan.geojson", large.geojson_of_area, *near(limits.FLOOR_M2), "limit of 50,000"),
    Case("Smallest floor, m²", "plan.geojson", large.geojson_of_area, 10.1, 9.9, "only 9.9 m²"),
    Case("Floor across, m", "plan.geojson", large.geojson_of_span, *at(limits.FLOOR_SPAN_M), "1,000 m"),
    Case("YAML brief, bytes", "brief.yaml", large.yaml_of_bytes, *near(limits.BRIEF_BYTES), "limit of 5 MB"),
    Case("CSV brief, bytes", "brief.csv", large.csv_of_bytes, *near(limits.BRIEF_BYTES), "limit of 5 MB"),
    Case("Price book, bytes", "prices.yaml", large.prices_of_bytes, *near(limits.BRIEF_BYTES), "limit of 5 MB"),
    Case("Workbook, unpacked", "brief.xlsx", large.xlsx_of_bytes, *near(limits.WORKBOOK_UNPACKED_BYTES), "unpacked"),
    Case("Rows of a workbook", "brief.xlsx", large.xlsx_of_rows, *at(limits.BRIEF_ROWS), "2,000 rows"),
    Case("Rooms of a type, one to a line", "brief.yaml", large.yaml_of_rooms, *at(limits.SPACES_OF_A_TYPE), "1,000"),
    Case("Desks", "brief.yaml", large.text("desks: {}"), *at(limits.DESKS), "limit of 10,000"),
    Case("Seats", "brief.yaml", large.text("spaces: {{training: {{seats: {}}}}}"), *at(limits.SEATS), "200"),
    Case("Largest room, m²", "brief.yaml", large.text("spaces: {{lounge: {{size: {} m2}}}}"), 500, 501, "500 m²"),
    Case("Smallest room, m²", "brief.yaml", large.text("spaces: {{storage: {{size: {} m2}}}}"), 1, 0.9, "500 m²"),
)


def attempt(case: Case, amount: float) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, case.file)
        # In a process of its own, since a child's peak memory counts that of its parent.
        with ProcessPoolExecutor(1, get_context("spawn")) as writer:
            writer.submit(case.write, path, amount).result()
        floor = (QBIQ, "import", path, "--out", Path(folder, "floor.geojson"))
        run = measured(*CAP, *(floor if path.stem == "plan" else (sys.executable, "-c", READ, path)))
    if amount == case.inside:
        outcome = "read" if run.status == 0 else None
    else:
        outcome = "refused" if run.status == 2 and case.refusal in run.errors else None
    outcome = outcome or f"FAILED with status {run.status}: {run.errors[-150:]!r}"
    return f"{amount:,} | {outcome} | {run.cpu_s:.1f} | {run.peak_mb:.0f}"


def row(case: Case) -> str:
    return f"| {case.what} | {attempt(case, case.inside)} | {attempt(case, case.outside)} |"


def main(shared: Path) -> None:
    print("| Limit | Inside | Outcome | CPU s | Peak MB | Outside | Outcome | CPU s | Peak MB |")
    print("|---|--:|---|--:|--:|--:|---|--:|--:|")
    with ThreadPoolExecutor(2) as pool:
        for line in pool.map(row, CASES):
            print(line, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
