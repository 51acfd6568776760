"""The SQS queue that one run's replies come back through, and the dead letters that stand for missing ones."""

import json
import logging
import re
import time
from contextlib import suppress
from uuid import uuid4

from qbiq_dagster.compute.aws.payloads import unpack
from qbiq_dagster.compute.aws.stack import DeployedStack
from qbiq_dagster.compute.aws_clients import AWS_ERRORS, client, explained
from qbiq_dagster.compute.messages import Fault, Outcome, Reply, Request

ABANDONED_AFTER_S = 24 * 3600
LONG_POLL_S = 2
FULL_BATCH = 10
GATHER_S = 0.05  # after a short batch: two requests for each reply would cost the host more than its sending
LETTER_BATCHES = 20  # read at each look; the rest wait for the next, while these are hidden
LETTER_HIDDEN_S = 5

log = logging.getLogger(__name__)


class ReplyQueue:
    def __init__(self, stack: DeployedStack) -> None:
        self._stack = stack
        self._backlog = False
        attributes = {
            "SqsManagedSseEnabled": "true",
            "MessageRetentionPeriod": "3600",
            "VisibilityTimeout": "10",
            "RedrivePolicy": json.dumps({"deadLetterTargetArn": stack.dead_letters_arn, "maxReceiveCount": 10}),
        }
        with explained("create the run's reply queue"):
            self._sqs = client("sqs")
            self._remove_abandoned()
            name = f"{stack.reply_prefix}{int(time.time())}-{uuid4().hex[:8]}"
            self.url: str = self._sqs.create_queue(QueueName=name, Attributes=attributes)["QueueUrl"]

    def receive(self) -> list[Reply]:
        if not self._backlog:
            time.sleep(GATHER_S)
        messages = self._sqs.receive_message(
            QueueUrl=self.url, MaxNumberOfMessages=FULL_BATCH, WaitTimeSeconds=LONG_POLL_S
        ).get("Messages", [])
        self._backlog = len(messages) == FULL_BATCH
        replies, read = [], []
        for number, message in enumerate(messages):
            try:
                replies.append(Reply.from_json(unpack(json.loads(message["Body"]), self._stack.folders)))
            except Exception as error:  # left in the queue, it comes again and ends among the dead letters
                log.warning("A reply could not be read: %r", error)
            else:
                read.append({"Id": str(number), "ReceiptHandle": message["ReceiptHandle"]})
        if read:
            with suppress(*AWS_ERRORS):  # a reply that is not deleted only comes twice
                self._sqs.delete_message_batch(QueueUrl=self.url, Entries=read)
        return replies

    def given_up(self) -> list[Reply]:
        """This run's events that Lambda dropped. It accepts one that is throttled, and tells only the dead letters."""
        url, replies = self._stack.dead_letters_url, []
        with suppress(*AWS_ERRORS):  # the topic's timeout finds them too, later
            for _ in range(LETTER_BATCHES):
                letters = self._sqs.receive_message(
                    QueueUrl=url, MaxNumberOfMessages=FULL_BATCH, VisibilityTimeout=LETTER_HIDDEN_S
                ).get("Messages", [])
                for letter in letters:
                    if reply := self._reply_for(letter["Body"]):
                        replies.append(reply)
                        self._sqs.delete_message(QueueUrl=url, ReceiptHandle=letter["ReceiptHandle"])
                if not letters:
                    break
        return replies

    def _reply_for(self, letter: str) -> Reply | None:
        with suppress(KeyError, TypeError, ValueError):  # a reply that could not be read, and no invocation record
            record = json.loads(letter)
            if record["requestPayload"]["reply_to"] == self.url:
                request, condition = (
                    Request(**record["requestPayload"]["request"]),
                    record["requestContext"]["condition"],
                )
                fault: Fault = "throttled" if condition == "EventAgeExceeded" else "error"
                cause = (record.get("responsePayload") or {}).get("errorMessage", "is there concurrency to spare?")
                return Reply.to(request, Outcome(fault=fault, error=f"Lambda dropped it ({condition}: {cause})"))
        return None

    def remove(self, url: str | None = None) -> None:
        with suppress(*AWS_ERRORS):  # a later run tries again
            self._sqs.delete_queue(QueueUrl=url or self.url)

    def _remove_abandoned(self) -> None:
        """Remove the queues of runs that were killed."""
        prefix = self._stack.reply_prefix
        for url in self._sqs.list_queues(QueueNamePrefix=prefix).get("QueueUrls", []):
            made = re.search(rf"/{re.escape(prefix)}(\d+)-[0-9a-f]{{8}}$", url)
            if made and time.time() - int(made[1]) > ABANDONED_AFTER_S:
                self.remove(url)
