import os
import signal
import time
from functools import partial

import psutil
import pytest

from qbiq_dagster.model.apart import running_apart


def test_the_answer_comes_from_another_process():
    with running_apart(os.getppid) as answer:
        assert answer() == os.getpid()


def test_an_error_is_raised_as_usual():
    with running_apart(partial(int, "seven")) as answer, pytest.raises(ValueError, match="seven"):
        answer()


def started_since(earlier):
    (process,) = set(psutil.Process().children()) - earlier
    return process


def test_a_process_that_is_killed_loses_no_answer():
    earlier = set(psutil.Process().children())
    with running_apart(partial(bytes, 1_000_000)) as answer:  # too long for the pipe, so the process cannot finish
        started_since(earlier).send_signal(signal.SIGKILL)
        assert answer() == bytes(1_000_000)


def test_a_caller_that_gives_up_leaves_no_process():
    earlier = set(psutil.Process().children())
    with running_apart(partial(time.sleep, 600)):
        process = started_since(earlier)
    assert not process.is_running()
