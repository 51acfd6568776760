"""Cuts floors into suites and plans some, and times three floors against a single job.

`python -m tests.benchmarks.leasing FOLDER [PART...]`, where a PART is cuts, suites or speed.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import shapely

import qbiq_dagster as qbiq
from qbiq_dagster.assess.storey import dead_end_m
from qbiq_dagster.geometry.shapes import diagonal_m
from qbiq_dagster.jobs.leasing.splitting import cut_floor, shares_of
from qbiq_dagster.model.escape import DEFAULT_RULES
from qbiq_dagster.model.leasing import SHARE_TOLERANCE
from qbiq_dagster.training.floors import generate_floor
from tests.benchmarks.tables import head, row
from tests.support.pipeline import QBIQ

SHARES = ("60,40", "40,30,30", "25,25,25,25", "30,20,20,15,15")
SEEDS = range(20_000, 20_030)
TWO_DOORS_M2 = 230
QUICK = ("--alternatives", "1", "--workers", "1")
PLANNED = (("tower", "40,30,30"), ("oval", "25,25,25,25"), ("ell", "60,40"), ("slab", "30,20,20,15,15"))


def kind_of(floor):
    if floor.free.area <= 1000:
        return "Up to 1,000 m²"
    islands = [core for core in floor.cores if core.distance(floor.outline.boundary) > 3]
    is_central = any(all(core.distance(door) < 0.6 for door in floor.ways_out) for core in islands)
    return "Larger, with a central core" if is_central else "Larger, others"


def cuts(folder):
    floors = [*map(qbiq.read_floor, sorted((folder / "floors").rglob("*.geojson"))), *map(generate_floor, SEEDS)]
    trials = defaultdict(list)
    for floor in floors:
        for shares in map(shares_of, SHARES):
            start = time.process_time()
            try:
                cut = cut_floor(floor, shares, DEFAULT_RULES)
            except qbiq.InputError as error:
                print("refused:", error, file=sys.stderr)
                trials[kind_of(floor)].append(None)
                continue
            seconds = time.process_time() - start
            on_share = all(abs(made - asked) <= SHARE_TOLERANCE for made, asked in zip(cut.shares, shares))
            large = [suite for suite in cut.suites if suite.polygon.area > TWO_DOORS_M2]
            apart = all(
                shapely.distance(each.doors[0], each.doors[-1]) >= diagonal_m(each.polygon) / 3 for each in large
            )
            open_ended = (dead_end_m(floor, cut.corridor) or 0) <= DEFAULT_RULES.dead_end_m
            trials[kind_of(floor)].append((on_share, apart, open_ended, cut.let_m2 / floor.free.area, seconds))
    head(
        "Floors",
        "Cut",
        "Within 4 points",
        "Doors far enough apart",
        "No long dead end",
        "Let, median",
        "Least",
        "CPU s",
    )
    for kind, its in sorted(trials.items()):
        *flags, let, seconds = zip(*filter(None, its))
        row(
            kind,
            f"{len(let)} of {len(its)}",
            *map(sum, flags),
            f"{median(let):.0%}",
            f"{min(let):.0%}",
            f"{median(seconds):.1f}",
        )


def suites(folder):
    head("Floor", "Shares", "Let", "Briefs met", "Valid by the audit", "Escape")
    for name, shares in PLANNED:
        job = qbiq.split(folder / "floors" / f"{name}.geojson", shares, alternatives=1, backend="in-process")
        plans = job.summary["plans"]
        with tempfile.TemporaryDirectory() as out:
            job.write(out)
            audits = (
                [sys.executable, folder / "audit.py", Path(out, each["folder"], "layouts"), "--json"] for each in plans
            )
            reports = [json.loads(subprocess.run(each, stdout=subprocess.PIPE, check=False).stdout) for each in audits]
        valid = sum(not each["layouts"][0]["faults"] for each in reports)
        row(
            name,
            shares,
            f"{job.study.let_share:.0%}",
            sum(each["brief_met"] for each in plans),
            valid,
            job.study.escape_outcome,
        )


def cpu_seconds(*arguments):
    """Of the command and its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([*QBIQ, *arguments, *QUICK, "--out", out], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def speed(folder):
    floor, brief = (folder / "floors" / name for name in ("suite.geojson", "suite.usual.yaml"))
    head("Command", "CPU s")
    row("`plan`, once", round(cpu_seconds("plan", floor, "--brief", brief), 1))
    row("`compare`, three floors", round(cpu_seconds("compare", *[floor] * 3, "--brief", brief), 1))
    row(
        "`stack`, three floors",
        round(cpu_seconds("stack", *[floor] * 3, "--brief", brief.with_name("loft.usual.yaml")), 1),
    )


def main(folder, *parts):
    for part in (cuts, suites, speed):
        if part.__name__ in (parts or [part.__name__]):
            part(Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
