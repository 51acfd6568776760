"""No test sees the user's own settings, stored state or AWS account."""

import os
import subprocess
import sys

import pytest


def pytest_configure():
    for name in [name for name in os.environ if name.startswith(("QBIQ_", "AWS_", "DAGSTER_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_EC2_METADATA_DISABLED="true",
        AWS_CONFIG_FILE=os.devnull,
        AWS_SHARED_CREDENTIALS_FILE=os.devnull,
        DAGSTER_DISABLE_TELEMETRY="1",
        ORT_DISABLE_TELEMETRY="1",
    )


def pytest_sessionstart(session):
    """Compiles the search once, so that no test's time limit counts it."""
    if not hasattr(session.config, "workerinput"):
        subprocess.run([sys.executable, "-m", "qbiq_dagster.engine.warming"], check=True)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty QBIQ_HOME."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("QBIQ_HOME", str(folder))
    return folder
