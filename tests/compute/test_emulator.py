"""Lambda itself played by ministack, which shares no assumption with our own Invoke server."""

import boto3
import pytest

from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.tune import tune
from tests.support import small_job

pytestmark = pytest.mark.aws


@pytest.fixture(autouse=True)
def without_our_servers(cloud, monkeypatch):
    monkeypatch.delenv("AWS_ENDPOINT_URL_LAMBDA")
    monkeypatch.delenv("AWS_ENDPOINT_URL_SQS")


def test_a_whole_job_gives_the_same_layouts(cloud, on_lambda, reference):
    with Session(on_lambda(workers=1)) as session:
        assert small_job.exactly(small_job.alternatives(session, small_job.run(session, "emulated")[-1])) == reference
    assert not cloud.lambdas.invocations


def test_tuning_prices_each_function_and_leaves_the_deployment_as_it_was(cloud):
    def deployed():
        lambdas = boto3.client("lambda")
        return [
            (found["Version"], found["MemorySize"])
            for function in cloud.stack.functions.values()
            for qualifier in ("live", "$LATEST")
            for found in [lambdas.get_function_configuration(FunctionName=function, Qualifier=qualifier)]
        ]

    before = deployed()
    trials = tune(cloud.name, small_job.FLOOR, small_job.BRIEF, [2048])
    assert [trial.function for trial in trials] == ["partition", "score", "optimise"]
    assert all(trial.dollars == pytest.approx(trial.seconds * 2 * 0.0000166667 + 2e-7) for trial in trials)
    assert deployed() == before
