"""The inside of a Lambda function: takes a request, has a watched worker run it, and replies."""

import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any
from uuid import uuid4

from qbiq_dagster.compute.aws.payloads import CALL_BYTES, QUEUE_BYTES, pack, unpack
from qbiq_dagster.compute.aws.stack import Folders
from qbiq_dagster.compute.aws_clients import client
from qbiq_dagster.compute.messages import JobFolders, Outcome, Reply, Request
from qbiq_dagster.compute.versions import code_version
from qbiq_dagster.compute.watchdog import WatchedWorker

REPLY_SHARE = 0.1  # of the time that Lambda allows, kept back so that a timeout can still be reported
PRELOAD_S = 100


class Function:
    """One execution environment. Its worker, with the imports, the floor and the model, lasts while it is warm."""

    def __init__(self, stage: str) -> None:
        self._stage = stage
        self._unmetered_s = time.process_time()  # a cold start is billed, and is nearly all imports
        if os.environ.get("AWS_LAMBDA_INITIALIZATION_TYPE") == "provisioned-concurrency":
            self._worker.run({"kind": "warm"}, self._places, PRELOAD_S)

    def handle(self, event: dict[str, Any], context: Any) -> dict[str, Any] | None:
        started = time.monotonic() - self._unmetered_s
        self._unmetered_s = 0.0
        event = unpack(event, self._folders)
        request = Request(**event["request"])
        outcome = self._run(request, event["code"], context.get_remaining_time_in_millis() / 1000)
        gb_seconds = (time.monotonic() - started) * int(context.memory_limit_in_mb) / 1024
        reply = asdict(Reply.to(request, replace(outcome, gb_seconds=gb_seconds), uuid4().hex))
        if not event["reply_to"]:
            return pack(reply, CALL_BYTES, self._folders)
        body = json.dumps(pack(reply, QUEUE_BYTES, self._folders))
        with suppress(self._sqs.exceptions.QueueDoesNotExist):  # the run is over
            self._sqs.send_message(QueueUrl=event["reply_to"], MessageBody=body)
        return None

    def _run(self, request: Request, code: str, remaining_s: float) -> Outcome:
        if code != code_version():
            error = f"The {self._stage} function has code version {code_version()}, and this host has {code}."
            return Outcome(fault="outdated", error=f"{error} Deploy the release that the host runs.")
        if time.time() > request.deadline:
            return Outcome(fault="lost", error="it arrived after its deadline (is the host's clock right?)")
        return self._worker.run(request.task, self._places, min(request.limit_s, remaining_s * (1 - REPLY_SHARE)))

    @cached_property
    def _worker(self) -> WatchedWorker:
        return WatchedWorker([self._stage])

    @cached_property
    def _folders(self) -> Folders:
        return Folders(os.environ["QBIQ_BUCKET"])

    @cached_property
    def _places(self) -> JobFolders:
        return JobFolders(os.environ["QBIQ_SHARED"], self._folders.jobs, self._folders.models)

    @cached_property
    def _sqs(self) -> Any:
        return client("sqs")
