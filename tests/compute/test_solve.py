"""The one call behind the Python API."""

import json
import os
import subprocess
import sys
import tempfile
from hashlib import sha256

import psutil
import pytest

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.compute.store import open_store
from qbiq_dagster.engine import score
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.errors import InputError
from tests.support import small_job
from tests.support.images import REPOSITORY

SEARCH = Search(small_job.FLOOR, small_job.BRIEF, alternatives=2)
UNGUARDED_SCRIPT = """
import hashlib, json, sys, psutil
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.engine.problem import Search
from tests.support.small_job import BRIEF, FLOOR, exactly

def interrupt(progress):
    raise KeyboardInterrupt

for backend in ("in-process", "local", "local", "interrupted", "local"):
    try:
        options = {"on_progress": interrupt} if backend == "interrupted" else {"backend": backend}
        alternatives, lost = solve(Search(FLOOR, BRIEF, 2), workers=1, **options)
    except KeyboardInterrupt:
        continue
    layouts = hashlib.sha256(repr(exactly(alternatives)).encode()).hexdigest()
    print(json.dumps([layouts, [child.pid for child in psutil.Process().children()]]))
assert "dagster" not in sys.modules
"""


def test_a_plain_script_gets_the_same_layouts_from_warm_workers_and_leaves_nothing(tmp_path, reference):
    (script := tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    everywhere = dict.fromkeys(("HOME", "TMPDIR", "QBIQ_HOME"), str(tmp_path))
    variables = os.environ | everywhere | {"PYTHONPATH": str(REPOSITORY), "PYTHONHASHSEED": "7"}
    run = subprocess.run([sys.executable, script], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    layouts, (in_process, cold, warm, last) = zip(*map(json.loads, run.stdout.splitlines()))
    assert set(layouts) == {sha256(repr(reference).encode()).hexdigest()}
    assert (in_process, len(cold), warm, len(last)) == ([], 1, cold, 1)
    assert not any(map(psutil.pid_exists, cold + last))
    assert list(tmp_path.iterdir()) == [script]


@pytest.mark.aws
def test_lambda_gives_the_same_layouts_and_keeps_nothing(cloud, reference, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    queues, progress = cloud.reply_queues(), []
    alternatives, lost = solve(SEARCH, "lambda", stack=cloud.name, on_progress=progress.append)
    assert (small_job.exactly(alternatives), lost) == (reference, ())
    assert list(dict.fromkeys(each.stage for each in progress)) == ["partition", "score", "optimise"]
    assert not [key for key in open_store(f"s3://{cloud.stack.folders.bucket}").list("jobs") if "_solve" in key]
    assert (list(cloud.shared.glob("_solve*")), list(tmp_path.iterdir()), cloud.reply_queues()) == ([], [], queues)


def test_what_is_lost_in_process_is_stated(monkeypatch):
    real, calls, progress = score.score, iter(range(1000)), []
    monkeypatch.setattr(score, "score", lambda *given: real(*given) if next(calls) else 1 / 0)
    alternatives, (lost,) = solve(SEARCH, "in-process", on_progress=progress.append)
    assert alternatives
    assert (lost.code, "score stage lost 1 of" in lost.sentence) == ("tasks_lost", True)
    assert (progress[-1].stage, progress[-1].done) == ("optimise", progress[-1].total)

    monkeypatch.setattr(score, "score", lambda *_: 1 / 0)
    with pytest.raises(ComputeError, match=r"No layout could be made.*ZeroDivisionError"):
        solve(SEARCH, "in-process")


def test_an_unknown_back_end_is_refused():
    with pytest.raises(InputError, match="in-process, local, lambda"):
        solve(SEARCH, "cloud")
