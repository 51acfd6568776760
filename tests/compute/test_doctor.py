import pytest

from qbiq_dagster.compute.doctor import examine
from qbiq_dagster.compute.store import open_store
from qbiq_dagster.compute.versions import model_version

pytestmark = pytest.mark.aws


def wrong(stack, workers=None):
    return {finding.subject: finding.detail for finding in examine(stack, workers) if not finding.ok}


def test_a_sound_deployment_passes(cloud):
    findings = examine(cloud.name)
    assert [finding for finding in findings if not finding.ok] == []
    assert {"credentials", "model", "optimise function", "score mount", "partition replies"} < {
        finding.subject for finding in findings
    }


def test_missing_credentials_and_a_missing_stack_are_named(cloud, monkeypatch):
    assert "does not exist" in wrong("absent")["stack"]
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert list(wrong(cloud.name)) == ["credentials"]


def test_a_missing_function_mount_and_model_are_each_named(cloud, monkeypatch):
    monkeypatch.delitem(cloud.lambdas.functions, cloud.stack.functions["score"])
    open_store(cloud.stack.folders.models).remove(f"{model_version()}.onnx")
    cloud.shared.mkdir(exist_ok=True)
    moved = cloud.shared.rename(cloud.shared.with_name("unmounted"))
    cloud.shared.touch()
    try:
        found = wrong(cloud.name)
    finally:
        cloud.shared.unlink()
        moved.rename(cloud.shared)
        cloud.publish_model()
    assert set(found) == {"model", "score function", "partition mount", "optimise mount"}
    assert "not published" in found["model"]


def test_more_workers_than_the_account_allows_are_named(cloud, monkeypatch):
    monkeypatch.setattr(cloud.lambdas, "concurrency", 10)
    assert wrong(cloud.name) == {}
    assert "11 tasks at once; the account allows 10" in wrong(cloud.name, workers=11)["concurrency"]


def test_functions_of_another_release_are_named(cloud, monkeypatch):
    monkeypatch.setattr("qbiq_dagster.compute.aws.backend.code_version", lambda: "next")
    assert set(wrong(cloud.name)) == {"partition version", "score version", "optimise version"}
