"""A finished job, in memory or opened from its folder."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from qbiq_dagster.jobs.folder import replace_results
from qbiq_dagster.jobs.options import AnyPath
from qbiq_dagster.jobs.record import read_record, write_record
from qbiq_dagster.model.alternative import Figures
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import Verdict
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.results import BriefLine, Entry, Results
from qbiq_dagster.writers.deliver import FORMATS, document, job_files
from qbiq_dagster.writers.disk import write_whole
from qbiq_dagster.writers.units import Units


@dataclass(frozen=True, repr=False)
class RankedLayout:
    """One alternative of a job. In Jupyter it shows as its drawing."""

    job: "FinishedJob"
    entry: Entry

    @property
    def number(self) -> int:
        return self.entry.number

    @property
    def figures(self) -> Figures:
        return self.entry.alternative.figures

    @property
    def desks(self) -> int:
        """Those in the open plan."""
        return self.figures.desks

    @property
    def cost(self) -> float:
        return self.entry.cost.total.likely

    @property
    def build_weeks(self) -> float:
        return self.entry.build_time.weeks

    @property
    def brief_met(self) -> bool:
        return self.entry.brief_met

    @property
    def brief(self) -> tuple[BriefLine, ...]:
        return self.entry.brief_lines

    @property
    def escape(self) -> Verdict:
        return self.entry.escape

    @cached_property
    def plan(self) -> Plan:
        return Plan.of(self.entry.alternative.layout)

    def document(self, format: str, units: str | None = None) -> bytes:
        if format not in FORMATS:
            raise InputError(f"The format must be one of {', '.join(FORMATS)}, not {format!r}.")
        results = self.job.results
        return document(format, results, self.entry, Units(units or self.job.units, results.prices.currency))

    def export(self, file: AnyPath, format: str | None = None, units: str | None = None) -> None:
        """By default in the format that the file's name ends in, and in the job's own units."""
        out = Path(file).expanduser()
        if out.is_dir():
            raise InputError(f"{out}: this is a folder; name the file to write.")
        write_whole({out: self.document(format or out.suffix[1:].lower(), units)})

    def _repr_svg_(self) -> str:
        return self.document("svg").decode()

    def __repr__(self) -> str:
        verdicts = f"brief {self.entry.brief_outcome}, escape {self.escape.outcome}"
        cost = f"{self.cost:,.0f} {self.job.results.prices.currency}"
        return f"<Layout {self.number}: {self.desks} desks, {cost}, {verdicts}>"


@dataclass(frozen=True, repr=False)
class FinishedJob:
    results: Results
    units: str = "metric"  # of its documents

    @cached_property
    def layouts(self) -> list[RankedLayout]:
        """Best first."""
        return [RankedLayout(self, entry) for entry in self.results.entries]

    @property
    def floor(self) -> Floor:
        return self.results.floor

    @property
    def brief(self) -> Brief:
        return self.results.brief

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What was assumed, what was not used, and what the first layout misses."""
        return self.results.assumptions + self.results.notes

    def write(self, folder: AnyPath, *, source: Mapping[str, Any] | None = None) -> list[str]:
        """Replace the folder's results with these, all or nothing. Returns what the user should be told."""
        results, units = self.results, self.units
        with closing(job_files(results, Units(units, results.prices.currency), source)) as files:
            return replace_results(
                Path(folder).expanduser(), files, lambda path, digests: write_record(path, results, units, digests)
            )

    def __repr__(self) -> str:
        return f"<Job {self.floor.name!r}: {len(self.layouts)} layouts>"


def load(folder: AnyPath) -> FinishedJob:
    """Open a finished job, of this release or an earlier one."""
    return FinishedJob(*read_record(Path(folder).expanduser()))


def load_layout(folder: AnyPath, number: int) -> RankedLayout:
    """One alternative, counted from 1, without the time that the others take to read."""
    return FinishedJob(*read_record(Path(folder).expanduser(), number)).layouts[0]
