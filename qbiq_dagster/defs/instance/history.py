"""Bounds the history of a plan. With its pictures, each run takes a megabyte or two."""

from pathlib import Path

import dagster as dg

from qbiq_dagster.defs.partitions import PARTITION_TAG

KEPT_RUNS = 20


def forget_old_runs(instance: dg.DagsterInstance, home: Path, plan: str) -> None:
    """Only in the instance under QBIQ_HOME: any other's history is its owner's to keep."""
    for record in instance.get_run_records(dg.RunsFilter(tags={PARTITION_TAG: plan}))[KEPT_RUNS:]:
        run = record.dagster_run
        files = f"dagster/history/runs/{run.run_id}.db*"
        if run.is_finished and any(home.glob(files)):
            instance.delete_run(run.run_id)
            for path in home.glob(files):  # Dagster empties them, but they do not shrink
                path.unlink(missing_ok=True)
