"""The store, in S3."""

from collections.abc import Iterator
from contextlib import contextmanager

from qbiq_dagster.compute.aws_clients import AWS_ERRORS, client, error_code
from qbiq_dagster.compute.keys import check_key

MOST_KEYS_IN_A_DELETE = 1000


class S3Store:
    def __init__(self, url: str) -> None:
        self.url = url
        self._bucket, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix and prefix.rstrip("/") + "/"
        with self._as_os_error(""):
            self._s3 = client("s3")

    def put(self, key: str, data: bytes) -> None:
        with self._as_os_error(key):
            self._s3.put_object(Bucket=self._bucket, Key=self._prefix + check_key(key), Body=data)

    def get(self, key: str) -> bytes:
        with self._as_os_error(key):
            return self._s3.get_object(Bucket=self._bucket, Key=self._prefix + check_key(key))["Body"].read()

    def list(self, folder: str) -> dict[str, float]:
        with self._as_os_error(folder):
            pages = self._s3.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._prefix}{check_key(folder)}/"
            )
            return {
                found["Key"].removeprefix(self._prefix): found["LastModified"].timestamp()
                for page in pages
                for found in page.get("Contents", [])
            }

    def remove(self, key: str) -> None:
        doomed = [{"Key": self._prefix + each} for each in (key, *self.list(key))]
        for start in range(0, len(doomed), MOST_KEYS_IN_A_DELETE):
            batch = {"Objects": doomed[start : start + MOST_KEYS_IN_A_DELETE], "Quiet": True}
            with self._as_os_error(key):
                refused = self._s3.delete_objects(Bucket=self._bucket, Delete=batch).get("Errors")
            if refused:
                raise OSError(f"s3://{self._bucket}/{refused[0]['Key']}: {refused[0]['Message']}")

    @contextmanager
    def _as_os_error(self, key: str) -> Iterator[None]:
        try:
            yield
        except AWS_ERRORS as error:
            kind = FileNotFoundError if error_code(error) == "NoSuchKey" else OSError
            raise kind(f"{self.url}/{key}: {error}") from error
