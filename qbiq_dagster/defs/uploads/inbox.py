"""The inbox folder as a drop. Unlike an object in S3, a file here can be seen half-written."""

import hashlib
import os
import shutil
import signal
import stat
import sys
import time
from functools import lru_cache
from pathlib import Path

from qbiq_dagster.defs.uploads.drop import MOST_UPLOAD_BYTES, Changed, Drop, File

QUIET_S = 2.0


class Inbox(Drop):
    place = "inbox"

    def __init__(self, home: Path, origin: str = "") -> None:
        self.folder = home / "inbox"
        self.results_url = str(home / "results")
        self.origin = origin

    def files(self) -> list[File]:
        found = []
        for folder, _, names in os.walk(self.folder):
            for path in (Path(folder, name) for name in names):
                try:
                    status = path.stat()
                except OSError:  # gone since it was listed, or a broken link
                    continue
                if stat.S_ISREG(status.st_mode):
                    found.append(File(path.relative_to(self.folder).as_posix(), status.st_size, _stamp(status)))
        return found

    def digest(self, file: File) -> str:
        path = self.folder / file.name
        try:
            _await_quiet(path, file)
            return _digest(path, file) if file.size <= MOST_UPLOAD_BYTES else file.stamp
        except FileNotFoundError as error:
            raise Changed(f"{file.name} was removed.") from error
        except PermissionError:  # its run fails and says so, and a change of permissions changes the stamp
            return file.stamp

    def copy(self, file: File, target: Path) -> None:
        shutil.copyfile(self.folder / file.name, target)
        _confirm(self.folder / file.name, file)


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}-{status.st_ctime_ns}"


def _confirm(path: Path, file: File) -> os.stat_result:
    if _stamp(status := path.stat()) != file.stamp:
        raise Changed(f"{file.name} changed while it was read.")
    return status


def _await_quiet(path: Path, file: File) -> None:
    """Waiting here is quicker than waiting for the next tick. All the files of one listing share the one wait."""
    age_s = time.time() - _confirm(path, file).st_ctime  # a copy may be given its source's modification time
    if abs(age_s) < QUIET_S:
        time.sleep(QUIET_S - age_s)
        _confirm(path, file)


@lru_cache(maxsize=100_000)
def _digest(path: Path, file: File) -> str:
    """Read once for each stamp, not at every tick."""
    with path.open("rb") as stream:
        if _is_open_for_writing(stream.fileno()):
            raise Changed(f"{file.name} is still being written.")
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    _confirm(path, file)
    return digest


def _is_open_for_writing(descriptor: int) -> bool:
    """Catches a copy that has stalled: Linux refuses a read lease while any process has the file open to write."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        # A writer that opens the file during the lease sends us a signal, and the usual one would end this process.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:  # other errors: another user's file, or a file system with no leases
        return isinstance(error, BlockingIOError)
    return False
