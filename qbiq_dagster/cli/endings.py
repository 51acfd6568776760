"""How a command ends when it is stopped or fails: with one line and an exit status, if the cause is known."""

import os
import signal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import Any

import click

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.environment import instance_folder
from qbiq_dagster.model.advice import with_flag
from qbiq_dagster.model.errors import InputError


@contextmanager
def ending_plainly() -> Iterator[None]:
    # A shell starts a background job deaf to SIGINT. Only nohup's wish is kept.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and (name != "SIGHUP" or signal.getsignal(signal.SIGHUP) != signal.SIG_IGN):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    usual_hook = sys.unraisablehook

    def interrupt_again(dropped: Any) -> None:
        """Python drops an exception that is raised in a finaliser, as Ctrl-C is while garbage is collected."""
        if _is_interrupt(dropped.exc_value):
            Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start()
        else:
            usual_hook(dropped)

    sys.unraisablehook = interrupt_again
    try:
        yield
    except SystemExit:
        raise
    except BaseException as error:
        if not (known := _explain(error)):
            raise
        click.echo(f"Error: {known[0]}", err=True)
        sys.exit(known[1])
    finally:
        sys.unraisablehook = usual_hook


def _is_interrupt(error: BaseException | None) -> bool:
    return isinstance(error, KeyboardInterrupt) or type(error).__name__ == "DagsterExecutionInterruptedError"


def _explain(error: BaseException | None) -> tuple[str, int] | None:
    """The message and exit status for a failure that is no fault of ours, under whatever Dagster wrapped it in."""
    if isinstance(error, InputError):
        return with_flag(error.finding), 2
    if isinstance(error, ComputeError):
        return str(error), 1
    if _is_interrupt(error):
        return "Interrupted.", 1
    if isinstance(error, sqlite3.Error):
        return f"The history of runs in {instance_folder(read_settings().home)} cannot be written: {error}.", 1
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.", 1
    if type(error).__module__.startswith("botocore"):
        return f"AWS: {error}", 1
    return _explain(error.__cause__) if error else None
