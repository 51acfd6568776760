"""The small records that the stages hand to each other, and that the assets store and show."""

from typing import Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from qbiq_dagster.compute.versions import fingerprint
from qbiq_dagster.engine.problem import SchemeSummary

USD_PER_GB_SECOND = 0.0000166667  # Lambda's list prices on x86
USD_PER_REQUEST = 0.20 / 1e6


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="constants")


class Job(Stored):
    """One search of one plan."""

    format: Literal[1] = 1
    plan: str
    id: str  # a hash of the floor, the brief, the number of alternatives, the seed and the three below
    code: str
    model: str
    backend: str

    @property
    def folder(self) -> str:
        return f"{self.plan}/{self.id}"


class Usage(Stored):
    """What some tasks took. GB-seconds and dollars are zero on the local back end."""

    tasks: int = 0
    resumed: int = 0  # finished by an earlier run that was killed
    failed: int = 0
    invocations: int = 0
    retries: int = 0
    peak_concurrency: int = 0
    busy_s: float = 0.0
    gb_seconds: float = 0.0
    dollars: float = 0.0

    def priced(self) -> "Usage":
        dollars = self.gb_seconds * USD_PER_GB_SECOND + self.invocations * USD_PER_REQUEST
        return self.model_copy(update={"dollars": dollars})

    def __add__(self, other: "Usage") -> "Usage":
        sums = {name: value + getattr(other, name) for name, value in self}
        return Usage(**sums | {"peak_concurrency": max(self.peak_concurrency, other.peak_concurrency)})


class Preview(Stored):
    """A corridor scheme as WKT, for a picture."""

    scheme: int
    corridors: str
    subplans: tuple[str, ...]


class Manifest(Stored):
    """What a stage made."""

    job: Job
    stage: str
    tried: int  # schemes put through this stage
    # Of those that came out of it, lowest expected loss first. The first release stored them as "notes".
    summaries: tuple[SchemeSummary, ...] = Field(validation_alias=AliasChoices("summaries", "notes"))
    previews: tuple[Preview, ...] = ()  # stage 1 only
    model: str | None = None  # the model's version, from stage 2 on
    lost: tuple[str, ...] = ()  # a sentence for each stage so far that lost tasks
    usage: Usage
    record: str  # where the job's record of tasks is stored

    @property
    def version(self) -> str:
        """Equal for manifests that stand for the same results."""
        return fingerprint(self.job.id, self.stage, self.summaries)
