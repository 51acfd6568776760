"""The project's own template, deployed on the emulator, with its handlers behind the Invoke server."""

import io
import json
import os
import zipfile
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import boto3
from cfnlint.decode import cfn_yaml

from qbiq_dagster.compute.aws.stack import DeployedStack, find_stack
from qbiq_dagster.compute.store import open_store
from qbiq_dagster.compute.versions import model_version, packaged_model_bytes
from tests.support.aws import aws_environment, s3_server
from tests.support.images import FUNCTIONS, build_image
from tests.support.invoke_server import Function, InvokeServer
from tests.support.queue_relay import QueueRelay


@dataclass
class Cloud:
    name: str
    stack: DeployedStack
    shared: Path  # stands for EFS
    emulator_url: str
    lambdas: InvokeServer
    relay: QueueRelay
    variables: dict  # that a client needs to reach it

    def publish_model(self, data=None):
        open_store(self.stack.folders.models).put(f"{model_version()}.onnx", data or packaged_model_bytes())

    def reply_queues(self):
        sqs = boto3.client("sqs", endpoint_url=self.emulator_url)
        return sqs.list_queues(QueueNamePrefix=self.stack.reply_prefix).get("QueueUrls", [])

    def requests(self):
        return [json.loads(invocation.payload).get("request") for invocation in self.lambdas.invocations]


@contextmanager
def local_cloud(folder, environments_each=1, relayed=True):
    name, shared = "qbiq-test", folder / "efs"
    images = {stage: build_image(stage, folder / stage) for stage in ("partition", "score", "optimise")}
    with ExitStack() as started:
        url = started.enter_context(s3_server())
        relay = started.enter_context(closing(QueueRelay(url)))
        variables = aws_environment(url) | {"AWS_ENDPOINT_URL_SQS": relay.url if relayed else url}
        with patch.dict(os.environ, aws_environment(url)):
            _deploy(name, shared, [task for _, task in images.values()])
            stack = find_stack(name)
            functions = {}
            for stage, function in stack.functions.items():
                deployed = boto3.client("lambda").get_function_configuration(FunctionName=function, Qualifier="live")
                functions[function] = Function(
                    *images[stage],
                    deployed["Handler"],
                    variables | deployed["Environment"]["Variables"],
                    deployed["MemorySize"],
                    deployed["Timeout"],
                )
            sqs = boto3.client("sqs")

            def on_failure(record):
                sqs.send_message(QueueUrl=stack.dead_letters_url, MessageBody=json.dumps(record))

            lambdas = started.enter_context(closing(InvokeServer(functions, environments_each, on_failure)))
            variables |= {"AWS_ENDPOINT_URL_LAMBDA": lambdas.url}
            cloud = Cloud(name, stack, shared, url, lambdas, relay, variables)
            cloud.publish_model()
        yield cloud


def _deploy(name, shared, task_folders):
    """The emulator cannot run images without Docker, nor mount EFS. The rest of the template is as it ships."""
    files = {path.relative_to(task): path for task in task_folders for path in task.rglob("*") if path.is_file()}
    code = io.BytesIO()
    with zipfile.ZipFile(code, "w") as archive:
        for inside, path in files.items():
            archive.write(path, inside)
    s3 = boto3.client("s3")
    s3.create_bucket(Bucket="code")
    s3.put_object(Bucket="code", Key="code.zip", Body=code.getvalue())

    template = cfn_yaml.load(FUNCTIONS / "template.yaml")
    function = template["Resources"]["Fn::ForEach::Stages"][2]["${Stage}Function"]["Properties"]
    (handler,) = function.pop("ImageConfig")["Command"]
    function.update(PackageType="Zip", Runtime="python3.11", Handler=handler)
    function["Code"] = {"S3Bucket": "code", "S3Key": "code.zip"}
    function["Environment"]["Variables"]["QBIQ_SHARED"] = str(shared)
    cloudformation = boto3.client("cloudformation")
    cloudformation.create_stack(
        StackName=name,
        TemplateBody=json.dumps(template),
        Parameters=[{"ParameterKey": key, "ParameterValue": "unused"} for key in ("ImageRepository", "ImageTag")],
        Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
    )
    cloudformation.get_waiter("stack_create_complete").wait(StackName=name, WaiterConfig={"Delay": 0.1})
