"""The assets' outputs as JSON, one file for each plan and asset, so that a new run replaces the last."""

import dagster as dg
from pydantic import ValidationError

from qbiq_dagster.compute.errors import StaleError
from qbiq_dagster.compute.manifests import Stored
from qbiq_dagster.defs.resources.storage import Storage


class RecordIOManager(dg.IOManager):
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        # A run reads back its own outputs, whatever another run of the same plan has stored since.
        self._of_this_run: dict[tuple[str, str], Stored] = {}

    def handle_output(self, context: dg.OutputContext, obj: Stored) -> None:
        plan, asset = context.asset_partition_key, context.asset_key.path[-1]
        self._storage.save(plan, asset, obj)
        self._of_this_run[plan, asset] = obj

    def load_input(self, context: dg.InputContext) -> Stored:
        plan, asset = context.asset_partition_key, context.asset_key.path[-1]
        if (plan, asset) not in self._of_this_run:
            try:
                self._of_this_run[plan, asset] = self._storage.load(plan, asset, context.dagster_type.typing_type)
            except (FileNotFoundError, ValidationError) as error:
                raise StaleError(f"This release has stored no {asset} for {plan}. Materialise it first.") from error
        return self._of_this_run[plan, asset]


class Records(dg.ConfigurableIOManagerFactory):
    """Stores each asset's output as JSON under state/PLAN/: in the bucket if there is one, else in QBIQ_HOME."""

    storage: dg.ResourceDependency[Storage]

    def create_io_manager(self, context: dg.InitResourceContext) -> RecordIOManager:
        return RecordIOManager(self.storage)
