"""Times the command's help, the UI's start, and upload to results beside `qbiq plan` on the same floor."""

import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import boto3

from qbiq_dagster.compute.store import open_store
from tests.support.aws import aws_environment, s3_server
from tests.support.pipeline import qbiq, wait_for
from tests.support.ui import running_ui

FLOORS, LAYOUTS = ("suite", "tower"), "10"
REST_S = 5  # until the daemon has started, or the last run's checks are over


def command(home, *arguments):
    start = time.time()
    qbiq(*arguments, env=os.environ | {"QBIQ_HOME": str(home)}, check=True)
    return time.time() - start


def upload(root, drop, floor, brief):
    """The seconds until there are results, and until the run began to read."""
    store = open_store(root)

    def summary():
        with suppress(FileNotFoundError):
            return json.loads(store.get(f"results/{floor.stem}/summary.json"))

    time.sleep(REST_S)
    start = time.time()
    store.put(f"{drop}/{floor.stem}.brief.yaml", brief.read_bytes())
    store.put(f"{drop}/{floor.name}", floor.read_bytes())
    read_at = wait_for(summary, 600)["source"]["read_at"]
    return time.time() - start, read_at - start


def main(shared: Path) -> None:
    inputs = {name: (shared / f"floors/{name}.geojson", shared / f"floors/{name}.usual.yaml") for name in FLOORS}
    with tempfile.TemporaryDirectory() as folder, s3_server() as url:
        scratch = Path(folder)
        help_s = median(command(scratch, "--help") for _ in range(5))
        rows = {}
        for name, (floor, brief) in inputs.items():
            options = ("--brief", brief, "--alternatives", LAYOUTS, "--out", scratch / name / "out")
            rows[name] = [command(scratch / name, "plan", floor, *options)]

        os.environ.update(aws_environment(url))
        boto3.client("s3").create_bucket(Bucket="plans")
        starts = []
        for drop, bucket in (("inbox", ""), ("uploads", "plans")):
            (home := scratch / f"home-{drop}").mkdir()
            start = time.time()
            with running_ui(home, QBIQ_ALTERNATIVES=LAYOUTS, QBIQ_BUCKET=bucket):
                starts.append(time.time() - start)
                for name in FLOORS:
                    rows[name] += upload(f"s3://{bucket}" if bucket else str(home), drop, *inputs[name])

    print(f"`qbiq --help` takes {help_s:.2f} s, and `qbiq ui` gives its address after {starts[0]:.1f} s.\n")
    waiting = "Of which before the run reads"
    print(f"| Floor, {LAYOUTS} layouts | `qbiq plan`, s | Inbox, s | {waiting} | S3 on loopback, s | {waiting} |")
    print("|---|" + "--:|" * 5)
    for name, figures in rows.items():
        print(f"| {name} | " + " | ".join(f"{figure:.1f}" for figure in figures) + " |")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
