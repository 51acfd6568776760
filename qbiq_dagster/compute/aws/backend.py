"""The Lambda back end: the host's end of the line."""

import json
from contextlib import suppress

from qbiq_dagster.compute.aws.payloads import CALL_BYTES, EVENT_BYTES, pack, unpack
from qbiq_dagster.compute.aws.reply_queue import ReplyQueue
from qbiq_dagster.compute.aws.stack import ALIAS, DeployedStack
from qbiq_dagster.compute.aws_clients import AWS_ERRORS, CONNECTIONS, client, error_code, explained
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.messages import Fault, Outcome, Reply, Request
from qbiq_dagster.compute.versions import code_version
from qbiq_dagster.model.errors import InputError

USUAL_LIMIT = 500
MOST_ACTIVE = 10_000
LONGEST_CALL_S = 310  # past the functions' own timeout

# Invoke's errors, by what AWS says of each. Any other is tried as often as a task that fails.
ERRORS: dict[Fault, str] = {
    "throttled": "TooManyRequests EC2Throttled EFSMountTimeout",
    "waking": "CodeArtifactUserPending CodeArtifactUserDeleted ENINotReady ResourceNotReady ResourceConflict",
    "refused": "ResourceNotFound AccessDenied UnrecognizedClient ExpiredToken CodeArtifactUserFailed EFSMountFailure "
    "EC2AccessDenied InvalidSubnetID InvalidSecurityGroupID KMSAccessDenied KMSDisabled KMSNotFound",
}
FAULTS = {f"{name}Exception": fault for fault, names in ERRORS.items() for name in names.split()}


def account_concurrency() -> int:
    """How many environments the account's functions share in this region."""
    with explained("read the account's concurrency"):
        return client("lambda").get_account_settings()["AccountLimit"]["UnreservedConcurrentExecutions"]


class LambdaBackend:
    def __init__(self, stack: DeployedStack, limit: int | None = None, qualifier: str = ALIAS) -> None:
        self.limit = USUAL_LIMIT if limit is None else limit
        if limit is None:
            with suppress(ComputeError):  # the doctor reports it, and throttled tasks are tried again
                self.limit = max(1, min(USUAL_LIMIT, account_concurrency()))
        if not 1 <= self.limit <= MOST_ACTIVE:
            raise InputError(f"The number of tasks active on Lambda must be from 1 to {MOST_ACTIVE}, not {limit}.")
        self.transmitters = min(self.limit, CONNECTIONS)  # an event takes tens of milliseconds to be accepted
        self._stack, self._qualifier = stack, qualifier
        # One try each: the manager retries, and boto3's own would run a slow call again unseen.
        self._events = client("lambda", tries=1)
        self._calls = client("lambda", tries=1, read_timeout_s=LONGEST_CALL_S)
        self._replies = ReplyQueue(stack)

    def send(self, request: Request) -> Reply | None:
        function, folders = self._stack.functions[request.function], self._stack.folders
        invoker, kind, most_bytes, reply_to = (
            (self._calls, "RequestResponse", CALL_BYTES, None)
            if request.direct
            else (self._events, "Event", EVENT_BYTES, self._replies.url)
        )
        event = pack({"code": code_version(), "reply_to": reply_to, "request": vars(request)}, most_bytes, folders)
        try:
            response = invoker.invoke(
                FunctionName=function, Qualifier=self._qualifier, InvocationType=kind, Payload=json.dumps(event)
            )
            answer = response["Payload"].read()
        except AWS_ERRORS as error:
            fault = FAULTS.get(error_code(error), "error")
            return Reply.to(request, Outcome(fault=fault, error=f"{function} could not be invoked: {error}"))
        if "FunctionError" in response:
            error_message = json.loads(answer).get("errorMessage")
            return Reply.to(request, Outcome(fault="error", error=f"{function} failed: {error_message}"))
        return Reply.from_json(unpack(json.loads(answer), folders)) if request.direct else None

    def receive(self) -> list[Reply]:
        return self._replies.receive() or self._replies.given_up()

    def close(self) -> None:
        self._replies.remove()
