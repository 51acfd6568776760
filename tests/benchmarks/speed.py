"""The headline times, the variety of fifty layouts, what a second worker adds, and the largest jobs allowed."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from shapely import Point, box

from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import floor_to_geojson
from qbiq_dagster.readers.limits import FLOOR_M2
from tests.benchmarks.tables import head, row
from tests.support.jobs import audit, run_job

REPEATS = 3


def largest_job(folder):
    """A deep floor just under the limit on area, with a grid of columns and of cores, and a brief to fill it."""
    width, depth = 250, 0.998 * FLOOR_M2 / 250
    cores = [box(x, y, x + 12, y + 8) for x in range(30, 240, 60) for y in range(30, 190, 60)]
    columns = [box(x, y, x + 0.5, y + 0.5) for x in range(9, width, 9) for y in range(9, int(depth), 9)]
    columns = [column for column in columns if min(column.distance(cores)) > 2.5]
    entrance, *exits = (Point(core.centroid.x, core.bounds[1]) for core in cores)
    floor = Floor(box(0, 0, width, depth), tuple(cores), tuple(columns), entrances=(entrance,), exits=tuple(exits))
    paths = Path(folder, "largest.geojson"), Path(folder, "largest.yaml")
    paths[0].write_text(json.dumps(floor_to_geojson(floor)))
    paths[1].write_text("desks: 3000\nspaces: {office: 1000, meeting: 100, phone_booth: 200, pantry: 12, reception: 1}")
    return paths


def main(shared: Path) -> None:
    suite, tower, campus = (
        (shared / f"floors/{name}.geojson", shared / f"floors/{name}.usual.yaml")
        for name in ("suite", "tower", "campus")
    )
    with tempfile.TemporaryDirectory() as folder:
        cases = {
            "Suite": [run_job(*suite, 10)],
            "Tower, three": [run_job(*tower, 3) for _ in range(REPEATS)],
            "Tower, fifty": [run_job(*tower, 50) for _ in range(REPEATS)],
            "Tower, fifty, one worker": [run_job(*tower, 50, "--workers", "1")],
            "Campus": [run_job(*campus, 50)],
            "49,900 m², 3,000 desks and 1,000 offices": [run_job(*largest_job(folder), 1)],
        }
    head("Job", "Layouts", "Seconds", "Of which the search", "Peak GB")
    for name, jobs in cases.items():
        seconds = median(job.seconds for job in jobs), median(job.search_seconds for job in jobs)
        row(name, len(jobs[0].layouts), *(round(each, 1) for each in seconds), round(max(j.peak_gb for j in jobs), 2))
    one, two = cases["Tower, fifty, one worker"][0], cases["Tower, fifty"][0]
    verdict = audit(shared / "audit.py", two)
    layouts = verdict.pop("layouts")
    head("The tower's fifty", "Measured")
    row("Valid, and meet the brief", sum(not each["faults"] and each["brief_met"] == 1 for each in layouts))
    row("The same with one worker as with two", "yes" if one.layouts == two.layouts else "no")
    for name, value in verdict.items():
        row(f"`{name}`", value)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
