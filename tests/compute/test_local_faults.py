import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from qbiq_dagster.compute import pool
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from tests.support import small_job
from tests.support.images import REPOSITORY
from tests.support.pipeline import all_ended, wait_for


def workers():
    children = [child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in children if "qbiq_dagster.compute.worker" in child.cmdline()]


def test_a_killed_worker_changes_no_layout(tmp_path, reference):
    pool.prestart(2)
    victims = []

    def kill_one(progress):
        if progress.running == 2 and not victims:
            victims.append(prestarted[0])
            prestarted[0].kill()

    with Session(ComputeSettings(tmp_path, workers=2)) as session:
        while len(prestarted := workers()) < 2:
            time.sleep(0.01)
        optimised = small_job.run(session, on_progress=kill_one)[-1]
        assert prestarted[1] in workers()
        assert small_job.exactly(small_job.alternatives(session, optimised)) == reference
    assert (session.usage.retries, optimised.lost) == (1, ())
    assert not workers()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent_and_what_finished_is_recorded(tmp_path, ending):
    command = [sys.executable, "-m", "tests.support.small_job", tmp_path, "small", '{"workers": 1}']
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=REPOSITORY, start_new_session=True, **pipes) as run:
        done = next(int(line.split()[1]) for line in run.stdout if line.split()[1] != "0")
        children = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, ending)  # as a terminal does
        assert children
        assert wait_for(lambda: all_ended(children), 10)
        assert "worker.py" not in run.stderr.read()
    (record,) = tmp_path.glob("work/small/*/tasks.json")
    assert sum(node["state"] == "done" for node in json.loads(record.read_text())["nodes"]) >= done
