"""`qbiq revise`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.pipeline import qbiq

OLD = Path(__file__).parents[1] / "jobs" / "version1"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def revise(tmp_path):
    source = shutil.copytree(OLD, tmp_path / "old")
    before = contents(source)

    def call(changes, out="new"):
        (tmp_path / "changes.yaml").write_text(changes)
        return qbiq("revise", source, "--layout", "2", "--changes", tmp_path / "changes.yaml", "--out", tmp_path / out)

    yield call
    assert contents(source) == before


def test_it_writes_a_finished_job(revise, tmp_path):
    done = revise("- remove: [B1]")
    assert done.returncode == 0
    assert "B1 (Phone booth) is gone." in done.stdout
    summary = json.loads((tmp_path / "new" / "summary.json").read_text())
    assert (summary["revised"]["layout"], summary["changes"][0]["tag"]) == (2, "B1")


@pytest.mark.parametrize(("out", "words"), [("new", "would work"), ("old", "Name another folder")])
def test_a_refusal_exits_with_2_and_writes_nothing(revise, tmp_path, out, words):
    done = revise("- remove: [B1]\n- add: {desks: 900}", out)
    assert done.returncode == 2
    assert words in done.stderr
    assert not (tmp_path / "new").exists()
