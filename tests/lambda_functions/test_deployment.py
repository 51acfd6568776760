"""The template, the Dockerfile and the images, as far as they can be judged without AWS or Docker."""

import subprocess
import sys
import tomllib
from pathlib import Path

import botocore.session
import pytest
from cfnlint.decode import cfn_yaml
from packaging.requirements import Requirement

from qbiq_dagster.compute.aws.backend import FAULTS, LONGEST_CALL_S
from qbiq_dagster.compute.messages import STAGES
from qbiq_dagster.compute.settings import Patience
from tests.support.images import FUNCTIONS, REPOSITORY, build_image, requirements

pytestmark = pytest.mark.aws

TEMPLATE = cfn_yaml.load(FUNCTIONS / "template.yaml")
RESOURCES = {
    name: resource
    for key, value in TEMPLATE["Resources"].items()
    for name, resource in (value[2] if key.startswith("Fn::ForEach") else {key: value}).items()
}
LAMBDA_API = botocore.session.get_session().get_service_model("lambda")


def properties(name):
    return RESOURCES[name]["Properties"]


@pytest.mark.parametrize(("linter", "file"), [("cfn-lint", "template.yaml"), ("hadolint", "Dockerfile")])
def test_the_linter_finds_nothing(linter, file):
    linted = subprocess.run([Path(sys.executable).with_name(linter), FUNCTIONS / file], capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


def test_settings_are_within_lambdas_limits():
    for operation, name in (
        ("PutFunctionEventInvokeConfig", "${Stage}Events"),
        ("UpdateFunctionConfiguration", "${Stage}Function"),
    ):
        members = LAMBDA_API.operation_model(operation).input_shape.members
        numbers = {key: value for key, value in properties(name).items() if isinstance(value, int)}
        assert numbers
        for key, value in numbers.items():
            assert members[key].metadata["min"] <= value <= min(members[key].metadata.get("max", 900), 900)
    errors = {shape.name for shape in LAMBDA_API.operation_model("Invoke").error_shapes}
    assert {code for code, fault in FAULTS.items() if fault != "refused"} < errors
    of_every_service = {"AccessDeniedException", "UnrecognizedClientException", "ExpiredTokenException"}
    assert set(FAULTS) - errors == of_every_service


def test_the_three_timeouts_are_in_order():
    events, patience = properties("${Stage}Events"), Patience()
    assert events["MaximumRetryAttempts"] == 0
    assert events["MaximumEventAgeInSeconds"] + patience.task_s < patience.topic_s
    assert patience.task_s < properties("${Stage}Function")["Timeout"] < LONGEST_CALL_S


def test_all_is_encrypted_nothing_is_public_and_nothing_is_provisioned():
    assert properties("FileSystem")["Encrypted"] and properties("DeadLetters")["SqsManagedSseEnabled"]
    assert properties("Bucket")["BucketEncryption"]
    assert list(properties("Bucket")["PublicAccessBlockConfiguration"].values()) == [True] * 4
    types = {resource["Type"].split("::")[-1] for resource in RESOURCES.values()}
    assert not types & {"InternetGateway", "NatGateway", "EIP", "Url", "Permission"}
    defaults = {name: parameter.get("Default") for name, parameter in TEMPLATE["Parameters"].items()}
    assert (defaults["ProvisionedConcurrency"], defaults["ThroughputMode"]) == (0, "elastic")


def test_only_actions_that_need_it_are_allowed_on_every_resource():
    documents = [
        properties(name)["PolicyDocument"]
        for name, found in RESOURCES.items()
        if "IAM::" in found["Type"] and "Policy" in found["Type"]
    ]
    documents.append(properties("${Stage}Role")["Policies"][0]["PolicyDocument"])
    for statement in (each for document in documents for each in document["Statement"] if each["Effect"] == "Allow"):
        for action in statement["Action"] if isinstance(statement["Action"], list) else [statement["Action"]]:
            assert "*" not in action
            assert statement["Resource"] != "*" or action.startswith(("ec2:", "sqs:ListQueues", "lambda:GetAccountS"))


def allowed(document, resource):
    """The actions that a policy allows on just this resource."""
    actions = [
        each["Action"] for each in document["Statement"] if (each["Effect"], each["Resource"]) == ("Allow", resource)
    ]
    return {action for each in actions for action in ([each] if isinstance(each, str) else each)}


def test_whatever_reads_the_bucket_can_tell_a_missing_key_from_a_refusal():
    for holder in (properties("${Stage}Role")["Policies"][0], properties("BucketEndpoint"), properties("HostPolicy")):
        assert "s3:ListBucket" in allowed(holder["PolicyDocument"], {"Fn::GetAtt": ["Bucket", "Arn"]})


def test_the_host_sees_dropped_events_and_its_policy_blocks_no_deployment():
    host = properties("HostPolicy")["PolicyDocument"]
    assert {each["Effect"] for each in host["Statement"]} == {"Allow"}
    assert allowed(host, {"Fn::GetAtt": ["DeadLetters", "Arn"]}) >= {"sqs:ReceiveMessage", "sqs:DeleteMessage"}
    assert "lambda:GetAccountSettings" in allowed(host, "*")


@pytest.mark.parametrize("stage", STAGES)
def test_an_image_imports_with_no_settings_and_holds_only_its_own_dependencies(stage, tmp_path):
    """The tests of the Lambda back end run every task in these same images."""
    python, task = build_image(stage, tmp_path)
    script = f"""
from importlib.util import find_spec
from lambda_functions.{stage} import handler
print(callable(handler), *filter(find_spec, ["dagster", "onnxruntime", "clarabel"]))
"""
    printed = subprocess.check_output([python, "-c", script], cwd=task, env={}, text=True)
    assert printed.split() == ["True", *{"score": ["onnxruntime"], "optimise": ["clarabel"]}.get(stage, [])]


def test_a_provisioned_environment_starts_its_worker_before_any_call(tmp_path):
    script = "import lambda_functions.partition, psutil; print(len(psutil.Process().children()))"
    settings = {"QBIQ_BUCKET": "unused", "QBIQ_SHARED": str(tmp_path)}
    for kind, workers in (("on-demand", 0), ("provisioned-concurrency", 1)):
        variables = settings | {"AWS_LAMBDA_INITIALIZATION_TYPE": kind}
        assert int(subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY, env=variables)) == workers


@pytest.mark.parametrize("stage", STAGES)
def test_an_image_asks_for_the_projects_own_versions(stage):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    listed = set(requirements(FUNCTIONS / stage / "requirements.txt"))
    assert {each.name for each in listed - set(map(Requirement, project))} == {"awslambdaric"}
