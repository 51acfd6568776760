"""Finds a plan's floor and brief, and reads them."""

import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from qbiq_dagster import readers
from qbiq_dagster.defs.assets.config import PlanConfig
from qbiq_dagster.defs.assets.settings import PlanSettings
from qbiq_dagster.defs.records import Upload
from qbiq_dagster.defs.uploads.drop import Bundle, Drop
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.jobs.inputs import AnyBrief
from qbiq_dagster.jobs.planning import search_for
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding


@dataclass(frozen=True)
class Source:
    """What the settings name, and the plan's upload for whatever they do not."""

    config: PlanConfig
    uploaded: tuple[Drop, Bundle, Upload] | None = None

    @property
    def upload(self) -> Upload | None:
        return self.uploaded[2] if self.uploaded else None

    @property
    def name(self) -> str:
        return self.config.floor_file or (self.upload.name if self.upload else "")

    def read(self) -> Search:
        with tempfile.TemporaryDirectory(prefix="qbiq-") as name:
            folder = Path(name)
            try:
                search = search_for(self._floor(folder), self._brief(folder), self.config.options())
            except InputError as error:
                raise InputError(replace(error.finding, sentence=str(error).replace(name + os.sep, ""))) from error
        return replace(search, brief=replace(search.brief, findings=(*self._unused(), *search.brief.findings)))

    def _floor(self, folder: Path) -> Path:
        if self.config.floor_file or not self.uploaded:
            return Path(self.name)
        drop, bundle, _ = self.uploaded
        return drop.fetch(bundle.floor, folder)

    def _brief(self, folder: Path) -> AnyBrief:
        if self.config.brief:
            return self.config.brief.as_document()
        if self.config.brief_file:
            return Path(self.config.brief_file)
        return self.uploaded[0].fetch_brief(self.uploaded[1], folder) if self.uploaded else None

    def _unused(self) -> list[Finding]:
        """Files that someone may take for this run's floor or brief."""
        config, said = self.config, []
        if config.brief and config.brief_file:
            said.append(("brief_replaced", f"{config.brief_file} is not used: the plan has an inline brief."))
        if self.uploaded:
            _, bundle, upload = self.uploaded
            if config.floor_file:
                said.append(("floor_replaced", f"{upload.name} is not used: the plan's floor is {config.floor_file}."))
            if bundle.briefs and (config.brief or config.brief_file):
                said.append(("brief_replaced", f"The brief beside {upload.name} is not used: the plan has another."))
            stem = upload.name.rpartition(".")[0]
            said += [
                (
                    "brief_not_taken",
                    f"{name} is not taken as the brief of {upload.name}. A brief is named {stem}.brief and then "
                    f"one of {', '.join(readers.BRIEF_SUFFIXES)}.",
                )
                for name in upload.passed_over
            ]
        return [Finding("unused", code, sentence) for code, sentence in said]


def find_source(plan: str, change: PlanConfig, settings: PlanSettings, drops: list[Drop]) -> Source:
    """The plan's inputs after any new upload and then this change, which is kept. Raises InputError."""
    uploaded = next(((drop, *found) for drop in drops if (found := drop.settled(plan))), None)
    digests = uploaded[0].digests(uploaded[1]) if uploaded else {}
    kept = settings.after("uploaded_plan", change, digests)
    source = Source(PlanConfig(**kept.nested()), uploaded)
    if not source.name:
        raise InputError(
            f"There is no upload for the plan {plan}. Upload its floor, or set floor_file in the launchpad."
        )
    change.check()
    settings.keep("uploaded_plan", kept)
    return source
