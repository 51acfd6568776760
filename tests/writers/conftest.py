import json
import os
import shutil

import pytest

from qbiq_dagster.jobs.finished import FinishedJob, load_layout
from tests.writers.plans import make_results, make_team_results


@pytest.fixture(scope="session")
def results():
    return make_results(degrees=23)


@pytest.fixture(scope="session")
def job(results, tmp_path_factory):
    """A finished job's folder, which tests must not change."""
    folder = tmp_path_factory.mktemp("job")
    FinishedJob(results).write(folder)
    return folder


@pytest.fixture(scope="session")
def team_job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teams")
    FinishedJob(make_team_results()).write(folder)
    return folder


@pytest.fixture(scope="session")
def summary(job):
    return json.loads((job / "summary.json").read_bytes())


@pytest.fixture
def exported(job, tmp_path):
    def export(format, number=1, units=None):
        out = tmp_path / f"{number}-{units}.{format}"
        load_layout(job, number).export(out, format, units)
        return out

    return export


@pytest.fixture(scope="session")
def program():
    """Finds an outside program. Without it a test skips, except in CI, where it fails."""

    def find(*names):
        if found := next(filter(None, map(shutil.which, names)), None):
            return found
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

    return find
