"""The outside audit's figures for the test floors, on each kind of brief. Each floor's own go to standard error."""

import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean, median

from qbiq_dagster.model.catalogue import OFFICE_TYPES
from qbiq_dagster.readers import read_inputs
from qbiq_dagster.readers.briefs.headcount import M2_PER_PERSON, people_for, spaces_for
from tests.benchmarks.tables import head, row
from tests.support.jobs import audit, run_job

ALTERNATIVES = 10
FIGURES = (
    ("rooms_on_size", min),
    ("offices_on_glass", mean),
    ("offices_on_glass", min),
    ("daylit_share", median),
    ("daylit_share", min),
    ("idle_share", median),
    ("idle_share", max),
    ("lounge_share", max),
    ("corridor_share", max),
    ("dead_end_m", max),
    ("reception_m", max),
    ("stray_desks", max),
    ("largest_bench", max),
    ("extra_desks", max),
    ("extra_rooms", max),
)


def cellular_brief(floor, folder):
    """An office for every second person, at the balanced density."""
    density = M2_PER_PERSON["balanced"]
    people = people_for(read_inputs(floor, None)[0].free.area, "cellular", density)
    spaces = spaces_for(people, "cellular", density)
    path = Path(folder, f"{floor.stem}.yaml")
    path.write_text(json.dumps({"desks": people - sum(spaces.get(name, 0) for name in OFFICE_TYPES), "spaces": spaces}))
    return path


def verdicts(script, job):
    """Rounding can defeat the audit's own overlays. A layout that it cannot judge counts as faulted."""
    try:
        return audit(script, job)["layouts"]
    except json.JSONDecodeError:
        if len(job.layouts) == 1:
            return [{"faults": ["the audit crashed"]}]
        return [verdicts(script, replace(job, layouts=[layout]))[0] for layout in job.layouts]


def audited(shared, pairs, alternatives=ALTERNATIVES):
    """Each floor's job and audited layouts."""
    jobs = [run_job(floor, brief, alternatives) for floor, brief in pairs]
    with ThreadPoolExecutor(2) as pool:
        results = list(zip(jobs, pool.map(partial(verdicts, shared / "audit.py"), jobs)))
    for job, layouts in results:
        faults = [fault for layout in layouts for fault in layout["faults"]]
        print(job.brief.name, f"{job.seconds:.1f} s", json.dumps(layouts[0] | {"faults": faults}), file=sys.stderr)
    return results


def valid(layouts):
    return f"{sum(not layout['faults'] for layout in layouts)} of {len(layouts)}"


def summary(results):
    firsts = {job.floor.stem: layouts[0] for job, layouts in results}

    def total(name):
        return sum(first[name] for first in firsts.values())

    yield "Layouts with a fault", sum(bool(layout["faults"]) for _, layouts in results for layout in layouts)
    yield "Brief met", f"{sum(first['brief_met'] == 1 for first in firsts.values())} of {len(firsts)}"
    yield "`jogs` and `slivers`, a room", (total("jogs") + total("slivers")) / total("rooms")
    for name, over in FIGURES:
        figure = over(first[name] for first in firsts.values())
        floors = [floor for floor, first in firsts.items() if first[name] == figure]
        which = f" ({floors[0]})" if over in (min, max) and len(floors) == 1 else ""
        yield f"`{name}`, {over.__name__}", f"{figure:.3g}{which}"


def quality(shared, kinds):
    floors, columns = sorted(shared.glob("floors/**/*.geojson")), []
    with tempfile.TemporaryDirectory() as folder:
        for kind in kinds:
            briefs = [
                cellular_brief(floor, folder) if kind == "cellular" else floor.with_suffix(f".{kind}.yaml")
                for floor in floors
            ]
            columns.append(
                dict(summary(audited(shared, zip(floors, briefs), 3 if kind == "cellular" else ALTERNATIVES)))
            )
    head("Figure", *map(str.capitalize, kinds))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def most_desks(shared):
    briefs = sorted(path for kind in ("max", "desks") for path in shared.glob(f"floors/**/*.{kind}.yaml"))
    results = audited(shared, [(brief.with_suffix("").with_suffix(".geojson"), brief) for brief in briefs])
    head("Floor", "Valid", "Share of rooms placed", "Desks")
    for job, layouts in results:
        row(job.floor.stem, valid(layouts), layouts[0]["brief_met"], layouts[0]["desks"])
    row("Total", "", "", sum(layouts[0]["desks"] for _, layouts in results))


def main(shared: Path, kinds=("tight", "usual", "cellular", "max")) -> None:
    if counted := [kind for kind in kinds if kind != "max"]:
        quality(shared, counted)
    if "max" in kinds:
        most_desks(shared)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *filter(None, [sys.argv[2:]]))
