"""Reuse of a fit-out: from each floor's usual brief to its tight one, and on drawings that other people made.

`python -m tests.benchmarks.reuse FOLDER [NAME...]` takes the names of floors and the file names of drawings.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import qbiq_dagster as qbiq
from qbiq_dagster.writers.geojson import layout_geojson
from tests.benchmarks.tables import head, row

FLOORS = ("suite", "loft", "slab", "ell", "tower", "oval")
DRAWINGS = ("contoso-ground.dxf", "wrld-office.dxf")


def best(floor, brief=None, **options):
    """The first layout, and the CPU seconds that it took."""
    start = time.process_time()
    layout = qbiq.plan(floor, brief, alternatives=1, backend="in-process", **options).layouts[0]
    return layout, time.process_time() - start


def written(layout, file):
    its = layout.entry.alternative
    file.write_text(layout_geojson(layout.job.floor, its.layout, its.partitions, its.work))
    return file


def is_valid(folder, file):
    command = [sys.executable, folder / "audit.py", file, "--json"]
    return not json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["layouts"][0]["faults"]


def outcome(folder, layout, scratch):
    return (
        f"{layout.entry.alternative.work.walls_kept:.0%}",
        f"{layout.desks} of {layout.job.brief.desks}",
        "yes" if layout.brief_met else "no",
        "yes" if is_valid(folder, written(layout, scratch / "reused.geojson")) else "no",
    )


def main(folder: Path, *names: str) -> None:
    columns = ("Partitions kept", "Desks", "Brief met", "Valid by the audit")
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory)
        head("Usual to tight", *columns, "Cost, of afresh", "Desks afresh", "CPU s")
        for name in (name for name in names or FLOORS if "." not in name):
            floor, usual, tight = (
                folder / "floors" / f"{name}.{end}" for end in ("geojson", "usual.yaml", "tight.yaml")
            )
            built, afresh = written(best(floor, usual)[0], scratch / "built.geojson"), best(floor, tight)[0]
            reused, seconds = best(built, tight, reuse=True)
            row(
                name,
                *outcome(folder, reused, scratch),
                f"{reused.cost / afresh.cost:.0%}",
                afresh.desks,
                round(seconds),
            )
        head("Drawing, with no brief", *columns, "Escape", "CPU s")
        for name in (name for name in names or DRAWINGS if "." in name):
            for flag, options in (("--reuse", {"reuse": True}), ("--keep-walls", {"drawing": {"keep_walls": True}})):
                layout, seconds = best(folder / "drawings" / name, **options)
                row(f"{name} {flag}", *outcome(folder, layout, scratch), layout.escape.outcome, round(seconds))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
