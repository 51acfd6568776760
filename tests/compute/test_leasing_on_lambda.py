"""The leasing jobs run their searches on the back end that is named."""

import pytest

import qbiq_dagster as qbiq
from tests.support.small_job import BRIEF, FLOOR


@pytest.mark.aws
def test_a_stack_on_lambda_is_the_same_as_in_process(cloud):
    remote = qbiq.stack([FLOOR], BRIEF, alternatives=1, backend="lambda", stack=cloud.name)
    assert cloud.lambdas.invocations
    assert remote.summary == qbiq.stack([FLOOR], BRIEF, alternatives=1, backend="in-process").summary
