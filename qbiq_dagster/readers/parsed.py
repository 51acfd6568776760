"""Lets someone who corrects one file over and over have it parsed only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Given = ParamSpec("Given")
Parsed = TypeVar("Parsed")

_last: ContextVar[dict[Any, Any]] = ContextVar("last")


@contextmanager
def parsing_once(last: dict[Any, Any]) -> Iterator[None]:
    """`last` holds the latest file's parse from one such block to the next. The file must not change."""
    token = _last.set(last)
    try:
        yield
    finally:
        _last.reset(token)


def kept_if_asked(parse: Callable[Given, Parsed]) -> Callable[Given, Parsed]:
    @wraps(parse)
    def parsed(*given: Given.args, **named: Given.kwargs) -> Parsed:
        if (key := (given, *named.items())) not in (last := _last.get({})):
            last.clear()
            last[key] = parse(*given, **named)
        return last[key]

    return parsed
