"""One suite for every back end. To run it on a real stack too, set TEST_STACK and TEST_AWS_PROFILE."""

import json
import os
from uuid import uuid4

import pytest

from qbiq_dagster.assess import faults
from qbiq_dagster.compute.manifests import Manifest
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.store import open_store
from tests.support import small_job

REAL_STACK = os.environ.get("TEST_STACK")
NEEDS_A_REAL_STACK = pytest.mark.skipif(not REAL_STACK, reason="TEST_STACK names no real stack")


@pytest.fixture(
    params=[
        "local",
        pytest.param("local with a bucket", marks=pytest.mark.aws),
        pytest.param("lambda", marks=pytest.mark.aws),
        pytest.param("real stack", marks=[pytest.mark.aws, NEEDS_A_REAL_STACK]),
    ]
)
def settings(request, tmp_path, monkeypatch):
    if request.param == "real stack":
        monkeypatch.delenv("AWS_CONFIG_FILE")
        monkeypatch.delenv("AWS_SHARED_CREDENTIALS_FILE")
        monkeypatch.setenv("AWS_PROFILE", os.environ.get("TEST_AWS_PROFILE", "default"))
        return ComputeSettings(tmp_path, backend="lambda", stack=REAL_STACK)
    if request.param == "lambda":
        return request.getfixturevalue("on_lambda")()
    if request.param == "local":
        return ComputeSettings(tmp_path, workers=2)
    return ComputeSettings(tmp_path, request.getfixturevalue("cloud").stack.folders.bucket, workers=1)


def test_a_job_from_start_to_removal(settings, reference, tmp_path):
    plan, progress = f"test-{uuid4().hex}", []
    with Session(settings) as first:
        partitioned = first.open(small_job.submit(first, plan)).partition(progress.append)
        scored = first.open(partitioned.job).score(partitioned)
    assert progress[-1].done == progress[-1].total > 1
    assert partitioned.previews[0].corridors.startswith(("POLYGON", "MULTIPOLYGON"))
    assert (first.usage.dollars > 0) == (settings.backend == "lambda")

    # A later run has nothing but the manifest.
    with Session(settings) as second:
        optimised = second.open(scored.job).optimise(Manifest.model_validate_json(scored.model_dump_json()))
    with Session(settings) as third:
        alternatives = small_job.alternatives(third, Manifest.model_validate_json(optimised.model_dump_json()))
    assert (optimised.lost, second.usage.tasks > 0) == ((), True)
    assert [faults(small_job.FLOOR, small_job.BRIEF, each.layout) for each in alternatives] == [[]] * len(alternatives)
    if settings.stack != REAL_STACK:  # another kind of processor may round otherwise
        assert small_job.exactly(alternatives) == reference
    assert any(tmp_path.iterdir()) == (settings.backend == "local" and not settings.bucket)

    store = open_store(optimised.record.removesuffix(f"/{optimised.job.folder}/tasks.json"))
    nodes = {node["id"]: node for node in json.loads(store.get(f"{optimised.job.folder}/tasks.json"))["nodes"]}
    edges = {(nodes[name]["function"], node["function"]) for node in nodes.values() for name in node["inputs"]}
    assert edges == {("partition", "score"), ("score", "optimise")}
    assert all(node["state"] == "done" and node["finished_at"] > node["sent_at"] for node in nodes.values())

    with Session(settings) as fourth:
        newer = small_job.submit(fourth, plan, seed=1)
        fourth.remove_superseded(newer)
        assert all(key.startswith(newer.folder) for key in store.list(plan))
        fourth.remove([newer.folder])
