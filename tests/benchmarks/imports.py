"""Each real drawing through `qbiq import`: time, memory and area, and whether a DWG reads as its DXF does."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import shapely

from qbiq_dagster.readers import read_inputs

QBIQ = Path(sys.executable).with_name("qbiq")


def gross_areas(readme: Path) -> dict[str, float]:
    """From the first two columns of the folder's own table; of "4 × 1,170", one plan's."""
    rows = re.findall(r"^\| ([\w-]+)[.\w]* \| (?:\d+ × )?([\d,]+)", readme.read_text(encoding="utf-8"), re.MULTILINE)
    return {name: float(area.replace(",", "")) for name, area in rows}


class Run(NamedTuple):
    status: int
    errors: str
    wall_s: float
    cpu_s: float
    peak_mb: float


def measured(*command) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    wall_s, cpu_s = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return Run(process.returncode, errors, wall_s, cpu_s, usage.ru_maxrss / 1024)


def main(shared: Path) -> None:
    gross = gross_areas(shared / "drawings" / "README.md")
    drawings = [path for path in (shared / "drawings").rglob("*") if path.suffix in (".dxf", ".dwg", ".ifc")]
    print("| Drawing | Wall s | CPU s | Peak MB | Units | Outline of gross | Cores | Columns | Ways out | Like DXF |")
    print("|---|--:|--:|--:|---|--:|--:|--:|--:|--:|")
    free = {}
    with tempfile.TemporaryDirectory() as folder:
        for drawing in sorted(drawings, key=lambda path: (path.parent, path.stem, path.suffix == ".dwg")):
            out = Path(folder, f"{drawing.name}.geojson")
            status, _, wall_s, cpu_s, peak_mb = measured(QBIQ, "import", drawing, "--out", out)
            row = f"| {drawing.name} | {wall_s:.1f} | {cpu_s:.1f} | {peak_mb:.0f} |"
            if status:
                print(f"{row} exit status {status} | | | | | |")
                continue
            floor, _ = read_inputs(out)
            area = sum(shapely.Polygon(part.exterior).area for part in shapely.get_parts(floor.outline))
            twin = free.setdefault(drawing.stem, floor.free)
            overlap = twin.intersection(floor.free).area / twin.union(floor.free).area
            print(
                f"{row} {floor.source.units} | {area / gross[drawing.stem]:.1%} | {len(floor.cores)} "
                f"| {len(floor.columns)} | {len(floor.ways_out)} | {'' if twin is floor.free else f'{overlap:.1%}'} |",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
