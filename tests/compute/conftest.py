import pytest

from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings, Patience
from tests.support import small_job
from tests.support.cloud import local_cloud


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """The small job's layouts from one local worker, which every other way of running it must match."""
    with Session(ComputeSettings(tmp_path_factory.mktemp("reference"), workers=1)) as session:
        layouts = small_job.exactly(small_job.alternatives(session, small_job.run(session)[-1]))
    assert layouts
    return layouts


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    with local_cloud(tmp_path_factory.mktemp("cloud")) as cloud:
        yield cloud


@pytest.fixture
def cloud(deployment, monkeypatch):
    """The deployment, with boto3 pointed at it. Set its faults with `monkeypatch`."""
    for name, value in deployment.variables.items():
        monkeypatch.setenv(name, value)
    deployment.lambdas.invocations.clear()
    return deployment


@pytest.fixture
def on_lambda(cloud, tmp_path):
    """Settings for the deployment, with quick retries."""

    def settings(workers=None, **patience):
        patience = Patience(**{"backoff_s": 0.02} | patience)
        return ComputeSettings(tmp_path, backend="lambda", stack=cloud.name, workers=workers, patience=patience)

    return settings
