"""Lambda's Invoke and Runtime APIs, enough for boto3 to reach real handlers under AWS's own runtime client."""

import json
import re
import signal
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread, Timer
from uuid import uuid4

import botocore.session
import psutil

from tests.support.loopback import LoopbackServer

MOST_BYTES = {"Event": 1_048_576, "RequestResponse": 6_291_456}
INVOKE_ERRORS = {
    shape.name: shape.metadata["error"]["httpStatusCode"]
    for shape in botocore.session.get_session().get_service_model("lambda").operation_model("Invoke").error_shapes
}
LATE_S = 0.6
REQUEUE_S = 0.1


@dataclass
class Function:
    python: Path
    folder: Path
    handler: str
    variables: dict
    memory_mb: int
    timeout_s: float
    waiting: SimpleQueue = field(default_factory=SimpleQueue)


@dataclass
class Invocation:
    function: str
    payload: bytes
    fate: str | None
    answered: Event = field(default_factory=Event)
    answer: bytes = b""
    failed: bool = False
    billed_s: float = 0.0


class InvokeServer:
    """`fate(request)` may name a fault for an invocation.

    On arrival: "throttle", "drop", "twice", "late", or the name of one of Invoke's errors. While it runs:
    "kill worker", "kill environment" or "freeze".

    A throttled call gets a 429. A throttled event is accepted and requeued, and its fate is asked again until it is
    `event_age_s` old. An event that expires or fails goes to `on_failure` as an invocation record.
    """

    def __init__(self, functions, environments_each, on_failure):
        self.functions, self.on_failure = functions, on_failure
        self.event_age_s, self.concurrency = 60, 1000
        self.fate = lambda request: None
        self.invocations = []
        self.environments = {
            name: [Environment(function) for _ in range(environments_each)] for name, function in functions.items()
        }
        self._server = LoopbackServer(self._invoke)
        self.url = self._server.url

    def close(self):
        self._server.close()
        for environments in self.environments.values():
            for environment in environments:
                environment.close()

    def _invoke(self, method, path, headers, payload):
        if path.startswith("/2016-08-19/account-settings"):
            return 200, {}, json.dumps({"AccountLimit": {"UnreservedConcurrentExecutions": self.concurrency}}).encode()
        name, qualifier = re.fullmatch(r"/2015-03-31/functions/(.+)/invocations\?Qualifier=(.+)", path).groups()
        kind = headers["X-Amz-Invocation-Type"]
        if name not in self.functions or qualifier != "live":
            return _refusal(404, "ResourceNotFoundException")
        if len(payload) > MOST_BYTES[kind]:
            return _refusal(413, "RequestTooLargeException")
        request = json.loads(payload).get("request")
        fate = request and self.fate(request)
        if fate and fate.endswith("Exception"):
            return _refusal(INVOKE_ERRORS[fate], fate)
        if kind == "Event":
            Thread(target=self._see_through, args=(name, payload, fate), daemon=True).start()
            return 202, {}, b""
        if fate == "throttle":
            return _refusal(429, "TooManyRequestsException")
        invocation = self._deliver(name, payload, fate)
        invocation.answered.wait()
        if len(invocation.answer) > MOST_BYTES[kind]:
            invocation.failed, invocation.answer = True, b'{"errorMessage": "Response payload size exceeded"}'
        return 200, {"X-Amz-Function-Error": "Unhandled"} if invocation.failed else {}, invocation.answer

    def _see_through(self, name, payload, fate):
        event, expiry = json.loads(payload), time.monotonic() + self.event_age_s
        while fate == "throttle":
            time.sleep(REQUEUE_S)
            if time.monotonic() > expiry:
                self.on_failure({"requestContext": {"condition": "EventAgeExceeded"}, "requestPayload": event})
                return
            fate = self.fate(event["request"])
        for invocation in [self._deliver(name, payload, fate) for _ in range({"drop": 0, "twice": 2}.get(fate, 1))]:
            if invocation.answered.wait() and invocation.failed:
                record = {"requestContext": {"condition": "RetriesExhausted"}, "requestPayload": event}
                self.on_failure(record | {"responsePayload": json.loads(invocation.answer)})

    def _deliver(self, name, payload, fate):
        invocation = Invocation(name, payload, fate)
        self.invocations.append(invocation)
        if fate == "late":
            Timer(LATE_S, self.functions[name].waiting.put, [invocation]).start()
        else:
            self.functions[name].waiting.put(invocation)
        return invocation


def _refusal(status, code):
    return status, {"x-amzn-ErrorType": code}, json.dumps({"message": code}).encode()


class Environment:
    """Runs one invocation at a time. Its process starts with the first, and again after a crash or a timeout."""

    def __init__(self, function):
        self.process = None
        self._function = function
        self._current = None
        self._handover = SimpleQueue()
        self._runtime_api = LoopbackServer(self._answer_runtime)
        Thread(target=self._serve, daemon=True).start()

    def close(self):
        self._function.waiting.put(None)
        self.end()
        self._runtime_api.close()

    def end(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _serve(self):
        while invocation := self._function.waiting.get():
            started = time.monotonic()
            if not self.process or self.process.poll() is not None:
                self._start()
            self._current = invocation
            self._handover.put(invocation)
            if invocation.fate in ("kill worker", "kill environment", "freeze"):
                self._injure(invocation.fate)
            while not invocation.answered.wait(0.05):
                if self.process.poll() is not None or time.monotonic() - started > self._function.timeout_s:
                    cause = "Task timed out" if self.process.poll() is None else "Runtime exited"
                    self.end()
                    self._finish(json.dumps({"errorMessage": cause}).encode(), failed=True)
            invocation.billed_s = time.monotonic() - started

    def _injure(self, fate):
        time.sleep(0.05)  # into the task
        if fate == "kill worker":
            while not (workers := psutil.Process(self.process.pid).children()):
                time.sleep(0.01)
            workers[0].kill()
        else:
            self.process.send_signal(signal.SIGSTOP if fate == "freeze" else signal.SIGKILL)

    def _start(self):
        self._handover.put(None)  # releases the poll of the process that died
        self._handover = SimpleQueue()
        function = self._function
        variables = function.variables | {
            "AWS_LAMBDA_RUNTIME_API": self._runtime_api.address,
            "AWS_LAMBDA_FUNCTION_MEMORY_SIZE": str(function.memory_mb),
        }
        command = [function.python, "-m", "awslambdaric", function.handler]
        self.process = subprocess.Popen(command, cwd=function.folder, env=variables)

    def _answer_runtime(self, method, path, headers, body):
        if method == "POST":
            self._finish(body, failed=path.endswith("/error"))
            return 202, {}, b""
        invocation = self._handover.get()
        headers = {
            "Content-Type": "application/json",
            "Lambda-Runtime-Aws-Request-Id": uuid4(),
            "Lambda-Runtime-Deadline-Ms": int(1000 * (time.time() + self._function.timeout_s)),
        }
        return invocation and (200, headers, invocation.payload)

    def _finish(self, answer, failed):
        self._current.answer, self._current.failed = answer, failed
        self._current.answered.set()
