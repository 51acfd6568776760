"""`qbiq ui` as a process."""

import os
import subprocess
from contextlib import contextmanager

from tests.support.aws import free_port
from tests.support.pipeline import QBIQ


@contextmanager
def running_ui(home, **environment):
    """The process, its address and all that it printed on starting."""
    port = free_port()
    settings = os.environ | {"QBIQ_HOME": str(home), **environment}
    command = [*QBIQ, "ui", "--port", str(port)]
    with subprocess.Popen(command, env=settings, cwd=home, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                line = process.stdout.readline()
                assert line, "qbiq ui did not start"
                printed += line
            yield process, f"http://127.0.0.1:{port}", printed
        finally:
            process.terminate()
