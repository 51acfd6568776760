"""Each real drawing through `qbiq import`: time, memory and area, and whether a DWG reads as its DXF does.

Then each one's hard variants against it, and each floor file drawn on one layer against itself.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import shapely

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import Corrections, floors, read_inputs
from tests.benchmarks.hard_drawings import VARIANTS, moved_back
from tests.readers.shells import drawn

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


def overlap(shape, other) -> float:
    return shape.intersection(other).area / shape.union(other).area


def read_as(path: Path, linework):
    """The floor that this linework would give if the file held it."""
    with patch.object(floors, "_linework", return_value=linework):
        return floors.read_floor(path, Corrections())[0]


def hard_variants(drawings: list[Path]) -> None:
    print(f"\n| Drawing | Doubts | {' | '.join(name.capitalize() for name in VARIANTS)} |")
    print("|---|--:|" + "--:|" * len(VARIANTS))
    for path in drawings:
        linework = floors._linework(path, None)
        true = read_as(path, linework)
        cells = [str(len(true.doubts))]
        for name, variant in VARIANTS.items():
            try:
                found = read_as(path, variant(linework, true))
            except InputError:
                cells.append("asks")
            else:
                share = overlap(moved_back(found.free, name, found, true), true.free)
                cells.append(f"{share:.2f}" + f" ({len(found.doubts)})" * bool(found.doubts))
        print(f"| {path.stem} | {' | '.join(cells)} |", flush=True)


def drawn_floors(paths: list[Path], any_drawing: Path) -> None:
    print(
        "\n| Drawn | Floors | Overlap of 0.95 | Least | Columns | Exits | Entrances | With a doubt |\n|---|"
        + "--:|" * 7
    )
    for name, variant in (("Alone", lambda linework, _: linework), ("On a site", VARIANTS["site"])):
        pairs = [(true := read_inputs(path)[0], read_as(any_drawing, variant(drawn(true), true))) for path in paths]
        shares = [overlap(true.free, moved_back(found.free, name, found, true)) for true, found in pairs]
        cells = [name, len(pairs), sum(share >= 0.95 for share in shares), f"{min(shares):.2f}"]
        for field, within_m in (("columns", 0), ("exits", 1.5), ("entrances", 1.5)):
            hits = [
                shapely.dwithin(each, moved_back(shapely.union_all(own), name, found, true), within_m)
                for true, found in pairs
                for own in [found.ways_out if field == "exits" else getattr(found, field)]
                for each in getattr(true, field)
            ]
            cells.append(f"{sum(hits)} of {len(hits)}")
        print("|", " | ".join(map(str, [*cells, sum(bool(found.doubts) for _, found in pairs)])), "|", flush=True)


def main(shared: Path) -> None:
    drawings = sorted(path for path in (shared / "drawings").iterdir() if path.suffix in (".dxf", ".ifc"))
    as_they_are(shared)
    hard_variants([path for path in drawings if "4-sheets" not in path.stem])
    drawn_floors(
        sorted((shared / "floors").rglob("*.geojson")), next(path for path in drawings if path.suffix == ".dxf")
    )


def as_they_are(shared: Path) -> None:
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
            like = "" if twin is floor.free else f"{overlap(twin, floor.free):.1%}"
            print(
                f"{row} {floor.source.units} | {area / gross[drawing.stem]:.1%} | {len(floor.cores)} "
                f"| {len(floor.columns)} | {len(floor.ways_out)} | {like} |",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
