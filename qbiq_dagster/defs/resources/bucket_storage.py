"""Imported only when there is a bucket: dagster-aws is slow to load."""

from functools import cached_property
from pathlib import Path

from dagster_aws.s3 import S3Resource

from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.defs.uploads.bucket import Bucket
from qbiq_dagster.defs.uploads.drop import Drop
from qbiq_dagster.defs.uploads.inbox import Inbox


class BucketStorage(Storage):
    """Where uploads are found, and where the assets' outputs and the results go: in S3."""

    s3: S3Resource

    @cached_property
    def drops(self) -> dict[str, Drop]:
        return {
            "bucket": Bucket(self.s3, str(self.bucket)),
            "inbox": Inbox(Path(self.home), origin="inbox"),
        }
