"""How long the warm app takes to give the first three layouts, and to check and price an edit.

`python -m tests.benchmarks.app FOLDER` times the requests that a page makes, up to the plan that it would draw. CPU
time is that of the server and its workers together.
"""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from urllib.error import HTTPError

import psutil

from tests.benchmarks.tables import head, row
from tests.support.app import Server
from tests.support.pipeline import wait_for

PLANS = 3
EDITS = (
    {"retype": {"M2": "huddle"}},
    {"swap": ["O1", "H1"]},
    {"resize": {"M1": 20}},
    {"remove": ["F1"]},
    {"add": {"desks": 2}},
)
REPLANS = ({"replan": [0, 0, 27, 21]}, {"replan": [27, 21, 54, 42]})


def clocks(server):
    app = psutil.Process(server.process.pid)
    return time.monotonic(), sum(sum(each.cpu_times()[:2]) for each in (app, *app.children()))


def since(server, start):
    return [now - then for now, then in zip(clocks(server), start)]


def opened(server, job):
    """Once it has layouts, with the first one's plan fetched."""
    while not job.get("cards"):
        time.sleep(0.1)
        job = server.api(f"/jobs/{job['id']}")
    server.api(f"/jobs/{job['id']}/layouts/{job['cards'][0]['key']}")
    return job


def measured(server, floors):
    wait_for(lambda: server.api("/about")["isWarm"])
    project = (
        "/projects/" + server.api("/projects?name=tower.geojson", "POST", (floors / "tower.geojson").read_bytes())["id"]
    )
    server.api(f"{project}/files/brief?name=brief.yaml", "PUT", (floors / "tower.usual.yaml").read_bytes())
    server.api(f"{project}/floor")
    plans = []
    for _ in range(PLANS):
        start = clocks(server)
        job = opened(server, server.api(f"{project}/plans", "POST"))
        plans.append(since(server, start))
        path = f"/jobs/{job['id']}"
        server.api(f"{path}/stop", "POST")
        wait_for(lambda path=path: server.api(path)["state"] == "stopped")
    edits, replans = (list(changed(server, job, changes)) for changes in (EDITS, REPLANS))
    return {"The first three layouts": plans, "One edit": edits, "A replan of a quarter of the floor": replans}


def changed(server, job, changes):
    path = f"/jobs/{job['id']}/layouts/{server.api('/jobs/' + job['id'])['cards'][0]['key']}/changes"
    for change in changes:
        start = clocks(server)
        with suppress(HTTPError):  # a refusal is not counted
            opened(server, server.api(path, "POST", {"changes": [change]}))
            yield since(server, start)


def main(folder):
    with tempfile.TemporaryDirectory() as home:
        server = Server(Path(home))
        try:
            times = measured(server, Path(folder) / "floors")
        finally:
            server.kill()
    head("The tower", "Runs", "Wall s, median", "Longest", "CPU s, median", "Most")
    for name, runs in times.items():
        row(name, len(runs), *(f"{of(each):.2f}" for each in zip(*runs) for of in (median, max)))
    print(f"\nLoad average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")


if __name__ == "__main__":
    main(sys.argv[1])
