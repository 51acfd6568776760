"""Makes a route of a plain function, and an answer of whatever it returns or raises."""

import inspect
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import asdict
from typing import Any

import orjson
from pydantic import validate_call
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from qbiq_dagster.app.shelf import Conflict, Missing
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.files import naming

LASTING = {"cache-control": "private, max-age=31536000, immutable"}  # for an address that names its content
_STATUSES: dict[type[Exception], int] = {InputError: 422, Missing: 404, Conflict: 409, ComputeError: 500, OSError: 500}

log = logging.getLogger(__name__)


def as_json(content: Any, status: int = 200) -> Response:
    return Response(orjson.dumps(content, tuple, orjson.OPT_SERIALIZE_NUMPY), status, media_type="application/json")


async def chunks(request: Request, most_bytes: int) -> AsyncIterator[bytes]:
    """The request's body. One over the limit is refused before it is read, if it states its length."""
    size, stated = 0, int(request.headers.get("content-length", 0))
    refusal = question("too_large", f"It is over the limit of {most_bytes // limits.MB} MB.")
    if stated > most_bytes:
        raise refusal
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most_bytes:
            raise refusal
        yield chunk


def answering(method: str, path: str, answer: Callable[[Request], Awaitable[Any]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            content = await answer(request)
        except ClientDisconnect:
            return Response(status_code=400)
        except tuple(_STATUSES) as error:
            said = asdict(error.finding) if isinstance(error, InputError) else {"sentence": str(error)}
            return as_json(said, next(status for kind, status in _STATUSES.items() if isinstance(error, kind)))
        except Exception as error:
            log.exception("%s %s failed", method, path)
            sentence = f"A fault in the program stopped this ({type(error).__name__}). The details are in ui.log."
            return as_json({"sentence": sentence}, 500)
        return content if isinstance(content, Response) else as_json(content)

    return Route(path, endpoint, methods=[method])


def route(method: str, path: str, function: Callable[..., Any]) -> Route:
    """It runs in a thread, with the workspace and, checked by their types, the values of the path, query and body."""
    checked = validate_call(config={"arbitrary_types_allowed": True})(function)
    names = list(inspect.signature(function).parameters)[1:]

    def call(request: Request, body: bytes) -> Any:
        try:
            given = {**request.query_params, **orjson.loads(body or b"{}"), **request.path_params}
        except (orjson.JSONDecodeError, TypeError):
            raise InputError("The request is not a JSON object.") from None
        try:
            return checked(request.app.state.workspace, **{name: given[name] for name in names if name in given})
        except ValueError:
            with naming("The request"):  # which words a failed check, and lets anything else through
                raise

    async def answer(request: Request) -> Any:
        body = b"".join([chunk async for chunk in chunks(request, limits.BRIEF_BYTES)])
        return await run_in_threadpool(call, request, body)

    return answering(method, path, answer)
