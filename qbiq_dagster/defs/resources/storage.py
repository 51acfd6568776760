"""The resource that knows where uploads, stored outputs and results are."""

from functools import cached_property
from pathlib import Path
from typing import TypeVar

import dagster as dg
from pydantic import Field

from qbiq_dagster.compute.manifests import Stored
from qbiq_dagster.compute.store import Store, open_store
from qbiq_dagster.defs.partitions import checked_key
from qbiq_dagster.defs.records import Upload
from qbiq_dagster.defs.uploads.drop import Drop
from qbiq_dagster.defs.uploads.inbox import Inbox
from qbiq_dagster.defs.uploads.outbox import Outbox

Record = TypeVar("Record", bound=Stored)


class Storage(dg.ConfigurableResource):
    """Where uploads are found, and where the assets' outputs and the results go."""

    home: str = Field(description="The folder for all that is stored on this machine: QBIQ_HOME.")
    bucket: str | None = Field(default=None, description="The bucket with uploads/, results/ and state/: QBIQ_BUCKET.")

    @property
    def root(self) -> str:
        return f"s3://{self.bucket}" if self.bucket else self.home

    @cached_property
    def drops(self) -> dict[str, Drop]:
        return {"inbox": Inbox(Path(self.home))}

    @cached_property
    def state(self) -> Store:
        return open_store(f"{self.root}/state")

    def outbox(self, plan: str, upload: Upload | None) -> Outbox:
        """An upload's results go beside it."""
        drop = self.drops.get(upload.place) if upload else None
        return Outbox(drop.results if drop else open_store(f"{self.root}/results"), checked_key(plan))

    def save(self, plan: str, asset: str, record: Stored) -> None:
        self.state.put(f"{checked_key(plan)}/{asset}.json", record.model_dump_json().encode())

    def load(self, plan: str, asset: str, kind: type[Record]) -> Record:
        return kind.model_validate_json(self.state.get(f"{checked_key(plan)}/{asset}.json"))
