"""Lets someone who corrects one file over and over have it parsed only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

Choice, Parsed = TypeVar("Choice"), TypeVar("Parsed")

_last: ContextVar[dict[Any, Any]] = ContextVar("last")


@contextmanager
def parsing_once(last: dict[Any, Any]) -> Iterator[None]:
    """`last` holds the latest file's parse from one such block to the next. The file must not change."""
    token = _last.set(last)
    try:
        yield
    finally:
        _last.reset(token)


def kept_if_asked(parse: Callable[[Path, Choice], Parsed]) -> Callable[[Path, Choice], Parsed]:
    """For a parser of a file and a choice of its page or storey."""

    @wraps(parse)
    def parsed(path: Path, choice: Choice) -> Parsed:
        if (path, choice) not in (last := _last.get({})):
            last.clear()
            last[path, choice] = parse(path, choice)
        return last[path, choice]

    return parsed
