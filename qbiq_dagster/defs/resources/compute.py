"""The op-level resource: it runs each stage's tasks in a pool of local processes, or on Lambda."""

import gc
import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import dagster as dg
from pydantic import Field

from qbiq_dagster.compute.pool import prestart
from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.instance.liveness import showing_life
from qbiq_dagster.defs.resources.storage import Storage


class Compute(dg.ConfigurableResource[Session]):
    """Runs the heavy steps as tasks, which pass their files through a shared folder."""

    storage: Storage
    backend: Literal["local", "lambda"] = Field(default="local", description="Where tasks run: QBIQ_BACKEND.")
    workers: int | None = Field(default=None, description="Local processes, or tasks at once on Lambda.")
    stack: str = Field(
        default=ComputeSettings.stack, description="The CloudFormation stack of the Lambda back end: QBIQ_STACK."
    )

    keep_warm: bool = Field(default=False, description="Local workers outlast the run, for its process's next one.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Session]:
        home = Path(self.storage.home)
        settings = ComputeSettings(
            home, self.storage.bucket, self.backend, self.workers, self.stack, keep_warm=self.keep_warm
        )
        with showing_life(home, context.run.run_id if context.run else "none"), Session(settings) as session:
            if not (context.run and multiprocessing.parent_process()):
                yield session
                return
            # A launched run has a process to itself, which it may tune, and with which any unused workers end.
            assets = context.run.asset_selection
            if self.backend == "local" and (not assets or dg.AssetKey("subplans") in assets):
                prestart(self.workers)  # they load the engine while the floor is read
            gc.freeze()  # or each full collection would walk all of Dagster's objects
            yield session
