"""boto3 clients with settings that suit a fan-out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import boto3
import botocore.session
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.loaders import Loader

from qbiq_dagster.compute.errors import ComputeError

CONNECTIONS = 16
AWS_ERRORS = (BotoCoreError, ClientError)
_API_MODELS = Loader()  # reading them is most of the cost of a client


def client(service: str, *, tries: int = 5, read_timeout_s: float = 20) -> Any:
    config = Config(
        connect_timeout=5,
        read_timeout=read_timeout_s,
        retries={"mode": "standard", "total_max_attempts": tries},
        max_pool_connections=CONNECTIONS,
        tcp_keepalive=True,
    )
    session = botocore.session.get_session()  # of its own, because one is not safe to share between threads
    session.register_component("data_loader", _API_MODELS)
    return boto3.Session(botocore_session=session).client(service, config=config)


def error_code(error: Exception) -> str:
    return error.response["Error"].get("Code", "") if isinstance(error, ClientError) else ""


@contextmanager
def explained(purpose: str) -> Iterator[None]:
    """Turn a refusal by AWS into a message for the user."""
    try:
        yield
    except AWS_ERRORS as error:
        raise ComputeError(f"Could not {purpose}: {error}") from error
