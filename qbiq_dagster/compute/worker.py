"""A worker process: one task for each line of input, and one line of output for each task.

Its arguments are the stages to import at once. It ends when its input closes, as it does however the parent dies.
"""

import errno
import faulthandler
import gc
import json
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import Any

from qbiq_dagster.compute.errors import StaleError
from qbiq_dagster.compute.messages import JobFolders, Outcome
from qbiq_dagster.model.errors import InputError

_LASTING = {errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES, errno.EPERM}
_GRACE_S = 5
_OBJECTS_A_COLLECTION = 20_000  # about one for each layout; the default would take a fortieth of the time


def main(stages: list[str]) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a library prints must not be taken for an answer
    orders: SimpleQueue[dict[str, Any]] = SimpleQueue()
    Thread(target=_read_orders, args=(orders,), daemon=True).start()
    _preload(stages, orders)
    while True:
        order = orders.get()
        # The parent kills a task that overruns. This ends one that holds the GIL after the parent has gone.
        faulthandler.dump_traceback_later(order["limit_s"] + _GRACE_S, exit=True)
        outcome = perform(JobFolders(**order["places"]), order["task"])
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(vars(outcome), default=lambda scalar: scalar.item()), file=answers, flush=True)


def _read_orders(orders: SimpleQueue[dict[str, Any]]) -> None:
    try:
        for line in sys.stdin:
            orders.put(json.loads(line))
    finally:
        os._exit(0)


def _preload(stages: list[str], orders: SimpleQueue[dict[str, Any]]) -> None:
    gc.disable()  # imports make many objects and little garbage
    for module in ("compute.tasks", *(f"engine.{stage}" for stage in stages)):
        with suppress(ImportError):  # the task that needs it reports it
            import_module(f"qbiq_dagster.{module}")
    if orders.empty() and set(stages) - {"partition"}:  # it was started early, and has time to load the compiled code
        with suppress(Exception):  # likewise
            import_module("qbiq_dagster.engine.warming").warm(stages)
    gc.freeze()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    gc.enable()


def perform(places: JobFolders, task: dict[str, Any]) -> Outcome:
    from qbiq_dagster.compute.tasks import TASKS, describe

    try:
        return Outcome(TASKS[task.pop("kind")](places, **task))
    except InputError as error:
        return Outcome(asdict(error.finding), fault="input", error=str(error))
    except StaleError as error:
        return Outcome(fault="stale", error=str(error))
    except ImportError as error:
        return Outcome(fault="refused", error=f"The installation is incomplete: {error}.")
    except OSError as error:
        if error.errno in _LASTING:
            return Outcome(fault="refused", error=f"Cannot write to {places.shared}: {error.strerror}.")
        return Outcome(fault="error", error=str(error))
    except Exception as error:
        return Outcome(fault="error", error=describe(error))


if __name__ == "__main__":
    main(sys.argv[1:])
