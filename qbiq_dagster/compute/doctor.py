"""Checks a deployment, and names what is wrong with it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from hashlib import sha256

from qbiq_dagster.compute.aws.backend import USUAL_LIMIT, LambdaBackend, account_concurrency
from qbiq_dagster.compute.aws.stack import DeployedStack, find_stack
from qbiq_dagster.compute.aws_clients import client, explained
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.manager import Manager
from qbiq_dagster.compute.messages import STAGES
from qbiq_dagster.compute.settings import Patience
from qbiq_dagster.compute.store import open_store, probe_store
from qbiq_dagster.compute.topic import Node
from qbiq_dagster.compute.versions import code_version, model_version

PATIENCE = Patience(task_s=40, topic_s=60, attempts=1, waking_attempts=8)


@dataclass(frozen=True)
class Check:
    subject: str
    ok: bool
    detail: str


def examine(stack_name: str, workers: int | None = None, patience: Patience = PATIENCE) -> list[Check]:
    """Stops at a fault that would fail every later check too."""
    found, subject = [], "credentials"
    try:
        with explained("sign in to AWS"):
            found.append(Check(subject, True, client("sts").get_caller_identity()["Arn"]))
        subject = "stack"
        stack = find_stack(stack_name)
        found += [Check(subject, True, stack_name), _bucket(stack), _model(stack), _concurrency(workers)]
        subject = "queues"
        found.append(Check(subject, True, _dead_letters(stack)))
        with closing(Manager(LambdaBackend(stack), patience)) as manager:
            found += _functions(manager, stack)
    except ComputeError as error:
        found.append(Check(subject, False, str(error)))
    return found


def _bucket(stack: DeployedStack) -> Check:
    try:
        probe_store(open_store(stack.folders.jobs))
    except OSError as error:
        return Check("bucket", False, str(error))
    return Check("bucket", True, stack.folders.bucket)


def _model(stack: DeployedStack) -> Check:
    name = f"{model_version()}.onnx"
    try:
        found = sha256(open_store(stack.folders.models).get(name)).hexdigest()
    except FileNotFoundError:
        return Check("model", False, f"This release's model is not published as {stack.folders.models}/{name}.")
    except OSError as error:
        return Check("model", False, str(error))
    if found != model_version():
        return Check("model", False, f"{stack.folders.models}/{name} does not match its hash. Publish it again.")
    return Check("model", True, found)


def _concurrency(workers: int | None) -> Check:
    try:
        allowed = account_concurrency()
    except ComputeError as error:
        return Check("concurrency", False, str(error))
    wanted = workers or max(1, min(USUAL_LIMIT, allowed))
    advice = "" if wanted <= allowed else ". Use fewer workers, or have AWS raise the quota."
    return Check("concurrency", wanted <= allowed, f"{wanted} tasks at once; the account allows {allowed}{advice}")


def _dead_letters(stack: DeployedStack) -> str:
    with explained("read the dead-letter queue"):
        found = client("sqs").get_queue_attributes(
            QueueUrl=stack.dead_letters_url, AttributeNames=["ApproximateNumberOfMessages"]
        )
    return f"{found['Attributes']['ApproximateNumberOfMessages']} dead letters"


def _functions(manager: Manager, stack: DeployedStack) -> Iterator[Check]:
    calls = {stage: Node(stage, stage, {"kind": "warm"}, direct=True) for stage in STAGES}
    manager.run(list(calls.values()))
    working = [stage for stage, call in calls.items() if call.state == "done"]
    for stage, call in calls.items():
        if call.fault == "outdated":
            yield Check(f"{stage} version", False, str(call.error))
        else:
            yield _check(call, f"{stage} function", f"{stack.functions[stage]}, code version {code_version()}")

    checks = {}
    for stage in working:
        checks[Node(f"{stage} mount", stage, {"kind": "probe"}, direct=True)] = "writes and reads EFS"
        checks[Node(f"{stage} replies", stage, {"kind": "warm"})] = "answers an event through SQS"
    if "score" in working:
        checks[Node("score model", "score", {"kind": "warm", "model": model_version()}, direct=True)] = "loads it"
    manager.run(list(checks))
    yield from (_check(node, node.id, if_well) for node, if_well in checks.items())


def _check(node: Node, subject: str, if_well: str) -> Check:
    return Check(subject, node.state == "done", if_well if node.state == "done" else str(node.error))
