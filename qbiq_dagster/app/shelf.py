"""Things that are kept, each in a folder of its own, and replaced at a stroke."""

import logging
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Generic, Literal, TypeVar
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from qbiq_dagster.model.errors import InputError

ABOUT = "about.json"
_ID = re.compile(r"[0-9a-f]{12}")

log = logging.getLogger(__name__)


class Missing(Exception):
    """An address that leads to nothing."""


class Conflict(Exception):
    """A change to something that has been changed elsewhere since it was seen."""


def new_id() -> str:
    return uuid4().hex[:12]


class Shelved(BaseModel):
    model_config = ConfigDict(validate_assignment=True, extra="forbid")

    version: Literal[1] = 1
    id: str = Field(default_factory=new_id)
    created: float = Field(default_factory=time.time)
    changed: float = Field(default_factory=time.time)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes this one's place once it is whole and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{new_id()}.part")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


Item = TypeVar("Item", bound=Shelved)


class Shelf(Generic[Item]):
    """For the threads of one process: only one `qbiq ui` runs on a home."""

    def __init__(self, root: Path, kind: type[Item]) -> None:
        self._root, self._kind, self._lock = root, kind, RLock()
        self._noun = kind.__name__.lower()

    def folder(self, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise Missing(f"There is no such {self._noun}.")
        return self._root / id

    def get(self, id: str) -> Item:
        path = self.folder(id) / ABOUT
        try:
            return self._kind.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            raise Missing(f"There is no such {self._noun}. It may have been deleted.") from None
        except ValidationError as error:
            raise InputError(f"{path}: it is damaged, or a later release wrote it.") from error

    def all(self) -> list[Item]:
        """The newest first."""
        items = []
        for path in self._root.glob(f"*/{ABOUT}"):
            try:
                items.append(self.get(path.parent.name))
            except (Missing, InputError) as error:
                log.warning("%s", error)
        return sorted(items, key=lambda item: -item.created)

    def put(self, item: Item) -> Item:
        item.changed = time.time()
        with self._lock, replacing(self.folder(item.id) / ABOUT) as draft:
            draft.write_text(item.model_dump_json(), encoding="utf-8")
        return item

    @contextmanager
    def changing(self, id: str) -> Iterator[Item]:
        """Keeps what the block does to it, unless that raises."""
        with self._lock:
            yield (item := self.get(id))
            self.put(item)

    def remove(self, id: str) -> None:
        with self._lock, suppress(FileNotFoundError):
            (self.folder(id) / ABOUT).unlink()
        shutil.rmtree(self.folder(id), ignore_errors=True)
