"""Marks the loops that numba compiles. They take and give only numbers, arrays and tuples of those.

numba is imported at the first call, so that a process which plans nothing does not wait for it.
"""

import hashlib
import logging
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

log = logging.getLogger(__name__)
_MARK = b"\n@compilable\n"
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}  # both leave less to compile
_unregistered: list[Callable[..., Any]] = []


def compilable(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compiled code may call it. Python still calls it as it is written."""
    _unregistered.append(function)
    return function


@cache
def _shared_sources() -> list[bytes]:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return [each for each in sources if _MARK in each]


def _digest(function: Callable[..., Any]) -> str:
    """Of all the compilable code; or of its own file, if that has none, and so may call none."""
    own = Path(function.__code__.co_filename).read_bytes()
    return hashlib.sha256(b"".join(_shared_sources()) if _MARK in own else own).hexdigest()[:12]


def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        register_jitable(**_OPTIONS)(_unregistered.pop())
    # numba notices a change only to the function's own file, and names what it keeps after the function.
    function.__qualname__ = f"{function.__name__}_{_digest(function)}"
    return numba.njit(cache=True, **_OPTIONS)(function)


@cache
def _announce() -> None:
    log.warning("Compiling the search. This is done once, and takes up to 20 seconds.")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Python calls its compiled form, which is kept on disk. One process compiles it while the others wait."""
    ready: list[Callable[..., Result]] = []

    @wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        if ready:
            return ready[0](*arguments, **named)
        from filelock import FileLock

        dispatcher = _dispatcher(function)
        folder = Path(dispatcher.stats.cache_path)
        if any(folder.glob(f"*{function.__qualname__}*.nbc")):
            ready.append(dispatcher)
            return dispatcher(*arguments, **named)
        with FileLock(folder / "compiling.lock"):
            if not any(folder.glob(f"*{function.__qualname__}*.nbc")):
                _announce()
            ready.append(dispatcher)
            return dispatcher(*arguments, **named)

    return call
