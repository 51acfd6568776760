"""A deployment, found by its stack's name."""

from dataclasses import dataclass

from qbiq_dagster.compute.aws_clients import client, explained
from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.messages import STAGES

ALIAS = "live"


@dataclass(frozen=True)
class Folders:
    """What is where in the stack's bucket. The template's policies name the same prefixes."""

    bucket: str

    @property
    def jobs(self) -> str:
        return f"s3://{self.bucket}/jobs"

    @property
    def models(self) -> str:
        return f"s3://{self.bucket}/models"

    @property
    def payloads(self) -> str:
        return f"s3://{self.bucket}/payloads"


@dataclass(frozen=True)
class DeployedStack:
    folders: Folders
    functions: dict[str, str]  # by stage
    reply_prefix: str
    dead_letters_arn: str
    dead_letters_url: str


def find_stack(name: str) -> DeployedStack:
    with explained(f"find the stack {name!r}"):
        (described,) = client("cloudformation").describe_stacks(StackName=name)["Stacks"]
    outputs = {output["OutputKey"]: output["OutputValue"] for output in described.get("Outputs", [])}
    try:
        return DeployedStack(
            Folders(outputs["Bucket"]),
            {stage: outputs[f"{stage}FunctionName"] for stage in STAGES},
            outputs["ReplyQueuePrefix"],
            outputs["DeadLettersArn"],
            outputs["DeadLettersUrl"],
        )
    except KeyError as missing:
        raise ComputeError(
            f"The stack {name!r} ({described['StackStatus']}) has no output {missing}. "
            "It must be a finished deployment of lambda_functions/template.yaml."
        ) from None
