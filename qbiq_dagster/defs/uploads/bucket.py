"""The bucket as a drop."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from botocore.exceptions import ClientError
from dagster_aws.s3 import S3Resource

from qbiq_dagster.defs.uploads.drop import Changed, Drop, File

UPLOADS = "uploads/"


class Bucket(Drop):
    """Lists all of uploads/ each time and compares ETags, because a cursor on time or key loses uploads."""

    place = "bucket"

    def __init__(self, s3: S3Resource, bucket: str) -> None:
        self._s3 = s3
        self._bucket = bucket
        self.results_url = f"s3://{bucket}/results"

    @cached_property
    def _client(self) -> Any:
        return self._s3.get_client()

    def files(self) -> list[File]:
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=UPLOADS)
        return [
            File(item["Key"].removeprefix(UPLOADS), item["Size"], item["ETag"])
            for page in pages
            for item in page.get("Contents", ())
        ]

    def digest(self, file: File) -> str:
        return file.stamp

    def copy(self, file: File, target: Path) -> None:
        try:
            reply = self._client.get_object(Bucket=self._bucket, Key=UPLOADS + file.name, IfMatch=file.stamp)
        except ClientError as error:
            if error.response["Error"]["Code"] in ("PreconditionFailed", "NoSuchKey"):
                raise Changed(f"{file.name} changed while it was read.") from error
            raise
        with reply["Body"] as body, target.open("wb") as stream:
            shutil.copyfileobj(body, stream)
