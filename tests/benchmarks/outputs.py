"""What the default outputs add to a job, imports included, and how long each export takes as a whole command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from pickle import dumps

from qbiq_dagster.jobs.record import read_record
from qbiq_dagster.writers import FORMATS
from tests.support.pipeline import qbiq

JOBS = (("suite", 3), ("tower", 50), ("campus", 3))
WRITE = """
import gc, pathlib, pickle, sys, time
gc.disable()  # as good as under the command
results = pickle.load(sys.stdin.buffer)
start = time.perf_counter()
from qbiq_dagster.jobs.finished import FinishedJob
FinishedJob(results).write(sys.argv[1])
print(time.perf_counter() - start)
"""


def write_seconds(results, folder):
    return float(subprocess.check_output([sys.executable, "-c", WRITE, folder], input=dumps(results)))


def export_seconds(folder, format):
    start = time.perf_counter()
    qbiq("export", folder, "--layout", 1, "--format", format, "--out", folder / f"export.{format}", check=True)
    return time.perf_counter() - start


def main(shared: Path) -> None:
    exports = " | ".join(f"Export {format}, s" for format in FORMATS)
    print(f"| Floor | Layouts | Default outputs, s | report.html, MB | {exports} |")
    print("|---|" + "--:|" * (3 + len(FORMATS)))
    for name, count in JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            folder, floor = Path(scratch, "job"), shared / f"floors/{name}.geojson"
            brief = floor.with_suffix(".usual.yaml")
            environment = os.environ | {"QBIQ_HOME": f"{scratch}/home"}
            qbiq("plan", floor, "--brief", brief, "--alternatives", count, "--out", folder, env=environment, check=True)
            results = read_record(folder)[0]
            figures = [write_seconds(results, Path(scratch, "again")), (folder / "report.html").stat().st_size / 1e6]
            figures += [export_seconds(folder, format) for format in FORMATS]
        print(f"| {name} | {len(results.entries)} | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
