"""Keeps Dagster's SQLite connections, and its list of migrations, for the length of one run.

Dagster makes a new engine for every statement, so each of a run's hundred events compiles its SQL again and syncs
its file twice, and it loads all its migration scripts again for each look at a database's version. That is a fifth of a
small job. Dagster has no setting for either, hence the patches, and the upper bound on its version.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import sqlalchemy
from alembic.config import Config
from alembic.script import ScriptDirectory
from dagster._core.storage.event_log.sqlite import sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS

_load_scripts = ScriptDirectory.from_config
_scripts: dict[str | None, ScriptDirectory] = {}


@contextmanager
def kept_connections() -> Iterator[None]:
    with ExitStack() as stack:

        def replace(owner: Any, name: str, value: Any) -> None:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)

        @cache
        def engine_for(url: str) -> sqlalchemy.Engine:
            engine = sqlalchemy.create_engine(url, connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS})
            sqlalchemy.event.listen(engine, "connect", _sync_at_checkpoints)
            stack.callback(engine.dispose)
            replace(engine, "dispose", lambda: None)  # Dagster calls it after each statement
            return engine

        for module in (sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
            replace(module, "create_engine", lambda url, **_: engine_for(url))
        replace(ScriptDirectory, "from_config", _kept_scripts)
        yield


def _kept_scripts(config: Config) -> ScriptDirectory:
    return _scripts.setdefault(config.get_main_option("script_location"), _load_scripts(config))  # it loads lazily


def _sync_at_checkpoints(connection: Any, _record: Any) -> None:
    """In write-ahead mode, a power cut can then lose the last events but cannot damage the file."""
    connection.execute("PRAGMA journal_mode = WAL")  # as Dagster does, but only after making its tables one by one
    connection.execute("PRAGMA synchronous = NORMAL")
