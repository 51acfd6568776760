"""Parses a sheet in a process of its own, since PDFium is not safe in threads and a broken file can crash it."""

import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from qbiq_dagster.model.apart import running_apart
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.parsed import kept_if_asked

if TYPE_CHECKING:
    from qbiq_dagster.readers.sheets.sheet import Sheet

Answer = TypeVar("Answer")


@kept_if_asked
def open_sheet(path: Path, page: int | None) -> "Sheet":
    return apart(partial(_loaded, path, page))


def apart(call: Callable[[], Answer]) -> Answer:
    with running_apart(partial(_in_time, call), instead=_failed) as wait:
        if isinstance(answer := wait(), InputError):
            raise answer
        return answer


def _loaded(path: Path, page: int | None) -> "Sheet":
    from qbiq_dagster.readers.sheets.loading import load_sheet  # slow to import, and only the other process needs it

    return load_sheet(path, page)


def _in_time(call: Callable[[], Answer]) -> Answer | InputError:
    if hasattr(signal, "setitimer"):  # it ends even a native call, and a busy machine does not bring it on sooner
        signal.setitimer(signal.ITIMER_PROF, limits.SHEET_SECONDS)
    try:
        return call()
    except InputError as error:
        return error


def _failed() -> InputError:
    return question("damaged", f"it is damaged, or could not be drawn within {limits.SHEET_SECONDS} s. Save it again.")
