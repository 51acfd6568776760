"""Random changes that a client might ask for: how many can be made, what stays, and how long each takes.

`python -m tests.benchmarks.revise FOLDER [EACH [JOB...]]` makes EACH changes of every kind on each job. A JOB is a
floor and a brief, such as tower.usual, or the folder of a finished job.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean, median, quantiles

import qbiq_dagster as qbiq
from qbiq_dagster.engine.revise.differences import staying
from qbiq_dagster.writers.geojson import layout_geojson
from tests.benchmarks.tables import head, row
from tests.support.changes import KINDS, sensible_change

JOBS = ("tower.usual", "ell.usual", "oval.usual", "wedge.teams", "slab.tight", "prism.max", "suite.usual")


def opened(folder, name):
    if Path(name).is_dir():
        return qbiq.load(name)
    floor = folder / "floors" / f"{name.split('.')[0]}.geojson"
    return qbiq.plan(floor, floor.with_name(f"{name}.yaml"), alternatives=1, backend="in-process")


def trial(job, change, file):
    """What stays, the desks lost and the CPU seconds; the first two are None for a refusal."""
    before, start = job.layouts[0], time.process_time()
    try:
        after = qbiq.revise(job, [change]).layouts[0]
    except qbiq.InputError:
        print("refused:", job.floor.name, change, file=sys.stderr)
        return None, None, time.process_time() - start
    seconds = time.process_time() - start
    file.write_text(layout_geojson(job.floor, after.entry.alternative.layout))
    named = [space.id for space in before.plan.spaces if repr(space.tag) in repr(change)]
    return staying(before.plan, after.plan, named), max(before.desks - after.desks, 0), seconds


def invalid(folder, layouts):
    command = [sys.executable, folder / "audit.py", layouts, "--json"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    return [(each["file"], each["faults"]) for each in report["layouts"] if each["faults"]]


def summarise(name, trials):
    made = [each for each in trials if each[0]]
    stays, seconds = [each[0] for each in made], [each[2] for each in made]
    row(
        name,
        f"{len(made)} of {len(trials)}",
        f"{mean(each.share for each in stays):.0%}",
        f"{min(each.share for each in stays):.0%}",
        sum(each.least_share < 0.8 for each in stays),
        sum(each[1] > 0 for each in made),
        f"{median(seconds):.2f}",
        f"{quantiles(seconds, n=10, method='inclusive')[-1]:.2f}",
    )


def main(folder, each=4, *names):
    by_job, by_kind = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as layouts:
        for name in names or JOBS:
            job, name = opened(Path(folder), name), Path(name).name
            qbiq.revise(job, [{"unpin": "all"}])  # to warm the process
            for kind in KINDS:
                drawn = random.Random(f"{name} {kind}")
                changes = (sensible_change(kind, job.layouts[0], drawn) for _ in range(20 * int(each)))
                for number, change in zip(range(int(each)), filter(None, changes)):
                    by_job[name].append(trial(job, change, Path(layouts, f"{name}.{kind}.{number}.geojson")))
                    by_kind[kind].append(by_job[name][-1])
            print(name, "is done", file=sys.stderr)
        faulted = invalid(Path(folder), layouts)
    columns = "Made", "Stays", "At least", "Under 80% of rooms or of desks", "Lose desks", "CPU s", "90th percentile"
    for heading, groups in (("Job", by_job), ("Change", by_kind)):
        head(heading, *columns)
        for name, trials in groups.items():
            summarise(name, trials)
    summarise("all", [trial for trials in by_job.values() for trial in trials])
    print(f"\nThe audit faults {len(faulted)} of them.", *faulted, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
