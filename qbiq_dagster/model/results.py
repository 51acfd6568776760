"""The ranked, priced outcome of a job: all that a writer needs, as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from math import isfinite
from typing import Literal

from qbiq_dagster.model.alternative import Alternative, AsBuilt, Design, Figures, Organisation, Partition
from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.changes import Revision, Totals
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import RuleSet, Verdict
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.prices import BuildTime, Cost, PriceBook

__all__ = ["Alternative", "BriefLine", "Design", "Entry", "Figures", "Organisation", "Partition", "Results", "Weights"]

WISH_KINDS = ("near", "apart", "wish")  # of a brief's lines


@dataclass(frozen=True)
class Weights:
    """How much each criterion counts. Only their ratios matter."""

    design: float = 4.0
    utilisation: float = 1.0
    cost: float = 1.0
    build_time: float = 0.5
    efficiency: float = 1.0
    daylight: float = 1.0

    def __post_init__(self) -> None:
        weights = asdict(self).values()
        if not all(isfinite(weight) and weight >= 0 for weight in weights) or not any(weights):
            raise InputError("Weights must be numbers of 0 or more, and at least one must be above 0.")


@dataclass(frozen=True)
class BriefLine:
    """One row of asked against placed. For cost and weeks, `asked` is the limit and `placed` the estimate.

    For near and apart they are the limit and the walk, in metres. A wish with no walk to measure is a count of one.
    """

    kind: Literal[
        "desks", "space", "size", "seats", "window", "cost", "weeks", "team_desks", "enclosed", "near", "apart", "wish"
    ]
    label: str
    asked: float | None  # None for as many desks as fit
    placed: float
    met: bool
    doubt: str | None = None  # the guess that meeting it rests on
    team: str | None = None

    @property
    def unit(self) -> str:
        """What its two figures are."""
        return {"cost": "money", "weeks": "weeks", "near": "m", "apart": "m"}.get(self.kind, "count")


@dataclass(frozen=True, eq=False)
class Entry:
    number: int  # its rank, from 1
    alternative: Alternative
    brief: Brief  # that it answers: the job's, or the same headcount's in another style
    cost: Cost
    build_time: BuildTime
    escape: Verdict  # under the job's rule set
    unsprinklered: Verdict
    brief_lines: tuple[BriefLine, ...]
    tier: int  # by fit to the brief and then escape, from 0; weights order entries only within a tier
    scores: Mapping[str, float]  # from 0 to 1, higher is better, by the fields of Weights
    score: float  # their weighted mean
    pareto: bool  # no other entry has at least its seats for at most its cost, and is better in one
    trade: str  # one sentence, with no unit of length in it
    name: str = ""  # a few words for its idea; empty where an earlier release planned the job

    @property
    def brief_outcome(self) -> Literal["met", "missed", "unverified"]:
        if not all(line.met for line in self.brief_lines):
            return "missed"
        return "unverified" if any(line.doubt for line in self.brief_lines) else "met"

    @property
    def totals(self) -> Totals:
        figures = self.alternative.figures
        return Totals(figures.seats, figures.desks, self.cost.total.likely, self.build_time.weeks)

    @property
    def brief_met(self) -> bool:
        return self.brief_outcome == "met"


@dataclass(frozen=True, eq=False)
class Results:
    floor: Floor
    brief: Brief
    entries: tuple[Entry, ...]  # best first; never empty
    asked: int  # how many alternatives were asked for
    weights: Weights
    prices: PriceBook
    rules: RuleSet
    seed: int | None = None  # that of the search, where it is known
    notes: tuple[Finding, ...] = ()  # what the user must be told: the brief did not fit, fewer alternatives than asked
    brand: Brand = field(default_factory=Brand)
    date: str | None = None  # that of its documents, as 2027-01-31
    revision: int = 1  # each change to a finished job gives the next
    changes: Revision | None = None  # from the revision before
    as_built: AsBuilt | None = None

    @property
    def assumptions(self) -> tuple[Finding, ...]:
        """How the inputs were read, and what in them was not used."""
        return self.floor.findings + self.brief.findings
