"""A finished comparison, stack or split."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.jobs.folder import check_folder, remove_results
from qbiq_dagster.jobs.options import AnyPath
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.leasing import Study
from qbiq_dagster.writers.deliver import RECORD
from qbiq_dagster.writers.disk import check_writable, write_whole
from qbiq_dagster.writers.leasing.deliver import FILES, dossier_of, study_files
from qbiq_dagster.writers.leasing.dossier import Dossier
from qbiq_dagster.writers.leasing.summary import PLANS, folder_of, summary_of
from qbiq_dagster.writers.seal import is_ours


class Planned(NamedTuple):
    """A floor or a suite."""

    name: str
    job: FinishedJob | None  # None where it could not be read or planned
    problem: Finding | None


@dataclass(frozen=True, repr=False)
class LeasingJob:
    study: Study
    units: str = "metric"  # of its documents

    @cached_property
    def plans(self) -> list[Planned]:
        """In the order given."""
        return [
            Planned(each.name, FinishedJob(each.results, self.units) if each.results else None, each.problem)
            for each in self.study.premises
        ]

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Those of the whole. Each plan's job has its own."""
        return self.study.findings

    @cached_property
    def dossier(self) -> Dossier:
        """All that its report says, as finished text."""
        return dossier_of(self.study, self.units)

    @property
    def summary(self) -> dict[str, Any]:
        """What summary.json holds."""
        return summary_of(self.study, self.dossier)

    def write(self, folder: AnyPath) -> list[str]:
        """Replace the folder's results with these. Returns what the user should be told."""
        out = Path(folder).expanduser()
        check_out(out)
        files = {out / name: content for name, content in study_files(self.study, self.dossier).items()}
        jobs = {out / folder_of(number): each.job for number, each in enumerate(self.plans) if each.job}
        for name in FILES:  # so that no summary is left that speaks of other plans
            (out / name).unlink(missing_ok=True)
        notices = [notice for path, job in jobs.items() for notice in job.write(path)]
        for record in (out / PLANS).glob(f"[0-9][0-9]/{RECORD}"):
            if record.parent not in jobs:
                remove_results(record.parent)
        write_whole(files)
        return notices

    def __repr__(self) -> str:
        return f"<{type(self.study).__name__}: {', '.join(each.name for each in self.plans)}>"


def check_out(folder: Path) -> None:
    """Refuse, before any work is done, a folder that could not be written to. Nothing is created."""
    check_writable(folder / PLANS)
    for name in FILES:
        if os.path.lexists(folder / name) and not is_ours(folder / name):
            raise InputError(
                f"{folder / name}: this file would be overwritten, and no comparison, stack or split wrote it, or it "
                "has been changed since. Move it away, or choose another folder."
            )
    for each in (folder / PLANS).glob("[0-9][0-9]"):
        check_folder(each)
