"""Puts a job's files in a folder that may hold an earlier job's, and the user's own.

A file is ours only if the folder's record lists it, and is removed only if its content is still as listed.
"""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

from filelock import FileLock

from qbiq_dagster.jobs.record import read_digests
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.writers.deliver import DOCUMENTS, LAYOUTS, RECORD, REPORT_HTML, REPORT_PDF, SUMMARY
from qbiq_dagster.writers.disk import check_writable

KEPT, STAGING, LOCK = "kept", ".qbiq-staging", ".qbiq-lock"


def check_folder(folder: Path) -> None:
    """Refuse, before any work is done, a folder that a job could not write to. Nothing is created."""
    for path in (folder, folder / LAYOUTS, folder / DOCUMENTS):
        check_writable(path)
    # Files come before the record here, as they come after it in a swap: another job may be in the middle of one.
    present = [name for name in (SUMMARY, REPORT_HTML, REPORT_PDF) if os.path.lexists(folder / name)]
    _refuse_strangers(folder, present, _ours(folder))


def replace_results(
    folder: Path, files: Iterable[tuple[str, bytes]], write_record: Callable[[Path, Mapping[str, str]], None]
) -> list[str]:
    """Write all the files aside, then swap them in. Returns what the user should be told."""
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    staging = folder / STAGING
    with FileLock(folder / LOCK):
        shutil.rmtree(staging, ignore_errors=True)  # left by a job that was killed
        try:
            digests = {}
            for name, content in files:
                (staging / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / name).write_bytes(content)
                digests[name] = sha256(content).hexdigest()
            write_record(staging / RECORD, digests)
            earlier = _ours(folder)
            _refuse_strangers(folder, digests, earlier)
            edited = [name for name, digest in earlier.items() if _differs(folder / name, digest)]
            with _uninterrupted():
                return _swap(folder, earlier, edited, digests)
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def remove_results(folder: Path) -> None:
    """Remove a job's files, but for any that were changed since, and the folders that this leaves empty."""
    for name, digest in _ours(folder).items():
        if not _differs(folder / name, digest):
            (folder / name).unlink(missing_ok=True)
    for name in (RECORD, LOCK):
        (folder / name).unlink(missing_ok=True)
    for each in (folder / LAYOUTS, folder / DOCUMENTS, folder):
        if each.is_dir() and not any(each.iterdir()):
            each.rmdir()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and a request to stop until the block is over. Only the main thread can."""
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    held: list[int] = []
    usual = {stop: signal.signal(stop, lambda number, _: held.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)
        for number in held:
            signal.raise_signal(number)


def _ours(folder: Path) -> dict[str, str]:
    if not os.path.lexists(folder / RECORD):
        return {}
    try:
        digests = read_digests(folder)
    except InputError as error:
        raise InputError(f"{error} Move it away, or choose another folder.") from None
    homes = {PurePosixPath(home) for home in (".", LAYOUTS, DOCUMENTS)}
    return {name: digest for name, digest in digests.items() if PurePosixPath(name).parent in homes}


def _refuse_strangers(folder: Path, names: Iterable[str], ours: Mapping[str, str]) -> None:
    if strangers := [name for name in names if name not in ours and os.path.lexists(folder / name)]:
        raise InputError(
            f"{folder / strangers[0]}: this file would be overwritten, and no job in this folder wrote it. "
            "Move it away, or choose another folder."
        )


def _differs(path: Path, digest: str) -> bool:
    return os.path.lexists(path) and not (path.is_file() and sha256(path.read_bytes()).hexdigest() == digest)


def _swap(folder: Path, earlier: Iterable[str], edited: list[str], new: Iterable[str]) -> list[str]:
    """The summary goes first and comes last. Killed at any point, this leaves no file that its record does not list."""
    for name in new:
        (folder / name).parent.mkdir(exist_ok=True)
    notices = []
    for name in sorted(earlier, key=lambda name: name != SUMMARY):
        if name in edited:
            notices.append(f"{folder / name} had been changed, so it is kept as {_keep(folder, name)}.")
        else:
            (folder / name).unlink(missing_ok=True)
    for name in (RECORD, *sorted(new, key=lambda name: name == SUMMARY)):
        os.replace(folder / STAGING / name, folder / name)
    return notices


def _keep(folder: Path, name: str) -> Path:
    path = Path(name)
    choices: Iterator[Path] = (folder / KEPT / f"{path.stem}.edited-{number}{path.suffix}" for number in count(1))
    kept = next(choice for choice in choices if not os.path.lexists(choice))
    kept.parent.mkdir(exist_ok=True)
    return (folder / name).rename(kept)
