"""Runs `qbiq plan` from empty state as a user would, and has the outside audit judge what it leaves."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

QBIQ = Path(sys.executable).with_name("qbiq")


@dataclass
class Job:
    floor: Path
    brief: Path
    seconds: float
    search_seconds: float  # from the first task sent to the last finished
    peak_gb: float  # the sum over all its processes
    layouts: list[bytes]


def _resident_bytes(process):
    total = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            total += each.memory_info().rss
    return total


def run_job(floor, brief, alternatives, *options):
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "out")
        command = [QBIQ, "plan", floor, "--brief", brief, "--alternatives", str(alternatives), "--out", out, *options]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, env=os.environ | {"QBIQ_HOME": f"{scratch}/home"}, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, _resident_bytes(process))
            time.sleep(0.15)
        seconds = time.perf_counter() - start
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        tasks = json.loads(next(Path(scratch).glob("home/work/*/*/tasks.json")).read_bytes())["nodes"]
        search = max(task["finished_at"] for task in tasks) - min(task["sent_at"] for task in tasks)
        layouts = [path.read_bytes() for path in sorted(out.glob("layouts/*"))]
        return Job(floor, brief, seconds, search, peak / 1e9, layouts)


def audit(script, job):
    with tempfile.TemporaryDirectory() as folder:
        for number, layout in enumerate(job.layouts):
            Path(folder, f"{number:03}.geojson").write_bytes(layout)
        command = [sys.executable, script, folder, "--floor", job.floor, "--brief", job.brief, "--json"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
