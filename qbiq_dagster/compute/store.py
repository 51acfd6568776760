"""Files by key, in a folder (local or EFS) or in S3."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Protocol
from uuid import uuid4

from qbiq_dagster.compute.keys import check_key


class Store(Protocol):
    """Keys are relative paths with forward slashes. Every failure is an OSError."""

    url: str

    def put(self, key: str, data: bytes) -> None:
        """Readers see the old bytes or the new, never a part."""

    def get(self, key: str) -> bytes:
        """Raises FileNotFoundError if there is no such key."""

    def list(self, folder: str) -> dict[str, float]:
        """Every key at any depth under a folder, with the time when it was written."""

    def remove(self, key: str) -> None:
        """Remove a key, or a folder with all that it holds. It need not exist."""


def open_store(url: str) -> Store:
    """The store at a folder's path or at s3://bucket/prefix."""
    if url.startswith("s3://"):
        from qbiq_dagster.compute.s3_store import S3Store

        return S3Store(url)
    return FolderStore(url)


def probe_store(store: Store) -> None:
    """Raise OSError unless a file can be written, read and removed."""
    key = f"probe-{uuid4().hex}"
    store.put(key, b"probe")
    store.get(key)
    store.remove(key)


class FolderStore:
    def __init__(self, url: str) -> None:
        self.url = url

    def put(self, key: str, data: bytes) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{uuid4().hex}.part")
        try:
            draft.write_bytes(data)
            draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def get(self, key: str) -> bytes:
        return self._path(key).read_bytes()

    def list(self, folder: str) -> dict[str, float]:
        written = {}
        for parent, _, names in os.walk(self._path(folder)):
            for path in (Path(parent, name) for name in names):
                with suppress(FileNotFoundError):  # another run removed it meanwhile
                    written[path.relative_to(self.url).as_posix()] = path.stat().st_mtime
        return written

    def remove(self, key: str) -> None:
        path = self._path(key)
        with suppress(FileNotFoundError):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def _path(self, key: str) -> Path:
        return Path(self.url, check_key(key))
