"""How Dagster's UI and the app find each other's pages."""

import os
from collections.abc import Mapping

APP_URL, DAGSTER_URL = "QBIQ_APP_URL", "QBIQ_DAGSTER_URL"  # set by `qbiq ui` for the programs that it runs
JOB_TAG = "qbiq/job"  # on the runs that the app starts
INBOX_JOB = "inbox-"  # and then the plan: the app's name for the results in QBIQ_HOME


def job_in_app(tags: Mapping[str, str], plan: str | None = None) -> str | None:
    """The address of a run's results, if the app started it, or if they are this plan's in QBIQ_HOME's results/."""
    job = tags.get(JOB_TAG) or (plan and INBOX_JOB + plan)
    return f"{app}/jobs/{job}" if job and (app := os.environ.get(APP_URL)) else None
