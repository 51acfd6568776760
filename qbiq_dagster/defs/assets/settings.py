"""A plan keeps its settings until someone changes them. A run's config is the change."""

import os
from typing import Any, Literal, TypeVar

import dagster as dg
from pydantic import Field, ValidationError

from qbiq_dagster.compute.manifests import Stored
from qbiq_dagster.defs.assets.config import ALL, DeliveryConfig, PlanConfig
from qbiq_dagster.defs.records import Upload
from qbiq_dagster.defs.resources.storage import Storage
from qbiq_dagster.jobs.options import CRITERIA, DrawingOptions, declared
from qbiq_dagster.model.errors import InputError

Values = dict[str, Any]  # by name; those in a group as "weights.cost"
Config = PlanConfig | DeliveryConfig
Given = TypeVar("Given", bound=dg.Config)

# Their members change one by one. An inline brief is replaced whole.
_GROUPS = {"drawing": declared(DrawingOptions).keys(), "weights": CRITERIA.keys()}
_OF_ONE_RUN = {"reset", "out", "check_again"}
# The settings that each file of an upload takes the place of, when it is new.
_REPLACES = {"floor": ("floor_file",), "brief": ("brief", "brief_file")}


class Kept(Stored):
    """The settings of one asset of one plan. Only what someone has stated is among them."""

    format: Literal[1] = 1
    values: Values = Field(default_factory=dict)
    upload: dict[str, str] = Field(default_factory=dict)  # the digests of its uploaded floor and brief, when last run

    def after_upload(self, digests: dict[str, str]) -> "Kept":
        """A file that is new takes over. One that was removed leaves the settings as they are."""
        new = [part for part, digest in digests.items() if digest and digest != self.upload.get(part)]
        replaced = {name for part in new for name in _REPLACES[part]}
        values = {name: value for name, value in self.values.items() if name not in replaced}
        return Kept(values=values, upload=self.upload | digests)

    def after(self, config: Config) -> "Kept":
        given, known = _stated(config), _names(config)
        if unknown := set(config.reset) - {ALL, *known}:
            raise InputError(f"There is no setting {min(unknown)!r} to reset. Choose from {ALL}, {', '.join(known)}.")
        dropped = {*config.reset, *(_REPLACES["brief"] if given.keys() & _REPLACES["brief"] else ())}
        values = {name: value for name, value in self.values.items() if not dropped & {name, name.split(".")[0]}}
        return Kept(values=values | given, upload=self.upload)

    def nested(self) -> Values:
        """As the launchpad would state them."""
        nested: Values = {}
        for name, value in self.values.items():
            group, _, member = name.rpartition(".")
            (nested.setdefault(group, {}) if group else nested)[member] = value
        return nested


def _stated(config: Config) -> Values:
    values = config.model_dump(exclude=_OF_ONE_RUN, exclude_defaults=True)
    for group in _GROUPS:
        values |= {f"{group}.{name}": value for name, value in values.pop(group, {}).items()}
    return values | {name: full_path(value) for name, value in values.items() if name.endswith("_file") and value}


def _names(config: Config) -> list[str]:
    names = [name for name in type(config).model_fields if name not in _OF_ONE_RUN]
    return names + [f"{group}.{name}" for group in names if group in _GROUPS for name in _GROUPS[group]]


def full_path(path: str) -> str:
    """The next run may begin in another folder."""
    return os.path.join(os.getcwd(), os.path.expanduser(path))


class PlanSettings:
    """The stored settings of one plan."""

    def __init__(self, plan: str, storage: Storage, instance: dg.DagsterInstance) -> None:
        self._plan, self._storage, self._instance = plan, storage, instance

    def after(self, asset: str, change: Config, upload: dict[str, str] | None = None) -> Kept:
        """An asset's settings after any new upload, given by its digests, and then this change."""
        kept = Kept() if ALL in change.reset else self._load(asset)
        return kept.after_upload(upload or {}).after(change)

    def _load(self, asset: str) -> Kept:
        try:
            return self._storage.load(self._plan, f"{asset}.settings", Kept)
        except FileNotFoundError:
            return self._from_version_1(asset)

    def keep(self, asset: str, kept: Kept) -> None:
        self._storage.save(self._plan, f"{asset}.settings", kept)

    def _from_version_1(self, asset: str) -> Kept:
        """It stored a plan's files in the asset's output. The other settings are in the run that made that."""
        try:
            output = self._storage.load(self._plan, asset, _OutputOfVersion1)
        except (FileNotFoundError, ValidationError):
            return Kept()
        kind: Any = PlanConfig if asset == "uploaded_plan" else DeliveryConfig
        latest = dg.AssetRecordsFilter(dg.AssetKey(asset), asset_partitions=[self._plan])
        kept = Kept().after(kind(**output.files))
        for record in self._instance.fetch_materializations(latest, limit=1).records:
            if run := self._instance.get_run_by_id(record.event_log_entry.run_id):
                kept = kept.after(config_in(run, asset, kind))
        drop = self._storage.drops.get(output.upload.place) if output.upload else None
        if output.upload and drop and (found := drop.settled(self._plan)) and found[1].version == output.upload.version:
            return Kept(values=kept.values, upload=drop.digests(found[0]))
        return kept


class _OutputOfVersion1(Stored):
    format: Literal[1]
    files: Values = Field(default_factory=dict)
    upload: Upload | None = None


def config_in(run: dg.DagsterRun, asset: str, kind: type[Given]) -> Given:
    """What a run gives an asset, for use outside it. One that only Dagster can resolve counts as empty."""
    ops: Any = run.run_config.get("ops") or {}
    try:
        return kind(**(ops.get(asset) or {}).get("config") or {})
    except ValidationError:  # it takes a value from the environment
        return kind()
