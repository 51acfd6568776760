"""Writing single files."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.writers.seal import check_replaceable


def check_writable(folder: Path) -> None:
    nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise InputError(f"{nearest}: this is not a folder, so results cannot be written in it.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest}: this folder is read-only, so results cannot be written in it.")


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Replace files of our own at a stroke, or leave them as they were."""
    partials = {path: path.with_name(f".{uuid4().hex}.partial") for path in files}
    try:
        for path, content in files.items():
            check_replaceable(path)
            check_writable(path.parent)
            path.parent.mkdir(parents=True, exist_ok=True)
            with blaming(path):
                partials[path].write_bytes(content)
        for path, partial in partials.items():
            with blaming(path):
                os.replace(partial, path)
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name this place in any error of the system's. That of a full disk names none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
