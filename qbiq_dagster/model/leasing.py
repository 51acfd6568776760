"""The answers to the leasing questions: which building, which floors, which suites."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from shapely import LineString, Point, Polygon

from qbiq_dagster.model.brief import Brief, Wish
from qbiq_dagster.model.escape import Outcome, Verdict
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import WISH_KINDS, BriefLine, Entry, Results

SHARE_TOLERANCE = 0.04  # between a suite's share of what is let, and the share asked for


def lines_short(entry: Entry) -> list[BriefLine]:
    """What did not fit on the floor. A wish, a budget or a date is no matter of room."""
    return [line for line in entry.brief_lines if not line.met and line.kind not in ("cost", "weeks", *WISH_KINDS)]


def told_apart(names: Iterable[str]) -> list[str]:
    """A name that has been used gains a number."""
    distinct: list[str] = []
    numbers: Counter[str] = Counter()
    for name in names:
        candidate = name
        while candidate in distinct:
            numbers[name] += 1
            candidate = f"{name} ({numbers[name] + 1})"
        distinct.append(candidate)
    return distinct


@dataclass(frozen=True, eq=False)
class Premises:
    """A floor or a suite, with its job, or else the reason that it has none."""

    name: str
    results: Results | None
    problem: Finding | None = None

    @property
    def best(self) -> Entry | None:
        return self.results.entries[0] if self.results else None


@dataclass(frozen=True)
class Lease:
    rentable_m2: float
    yearly_rent: float  # for the whole floor
    years: float
    free_months: float = 0.0

    @property
    def rent(self) -> float:
        """Over the term, with no increases and no discounting."""
        return self.yearly_rent * (self.years - self.free_months / 12)

    def cost_per_seat(self, entry: Entry) -> float | None:
        """Rent and fit-out over the term, for each workplace."""
        seats = entry.alternative.figures.seats
        return (self.rent + entry.cost.total.likely) / seats if seats else None

    def cost_per_seat_a_year(self, entry: Entry) -> float | None:
        """By which leases of different terms compare."""
        whole = self.cost_per_seat(entry)
        return whole and whole / self.years


@dataclass(frozen=True, eq=False)
class Comparison:
    premises: tuple[Premises, ...]
    leases: tuple[Lease | None, ...]
    order: tuple[int, ...]  # of those that were planned, best first
    decided_by: Literal["alone", "brief", "escape", "lease", "fit_out"]  # between the first two
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class StackedWish:
    wish: Wish
    floors_apart: int  # 0 where its ends share a floor
    met: bool


@dataclass(frozen=True, eq=False)
class Stacking:
    premises: tuple[Premises, ...]
    brief: Brief  # of all the floors together
    storeys: tuple[int, ...]  # each floor's height in the stack
    wishes: tuple[StackedWish, ...]
    brief_met: bool
    enough: tuple[int, ...]  # the fewest floors that would hold the brief, by area; empty if all are needed
    rounds: int  # of sharing out and planning
    exact: bool  # whether the assignment was proved the best
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Demise:
    """A suite's floor: to the face of the corridor's wall, and the middle of the walls between suites."""

    polygon: Polygon
    doors: tuple[Point, ...]  # on the corridor; the entrance is first


@dataclass(frozen=True, eq=False)
class SuiteCut:
    """The corridor, the suites and the pockets tile the free floor."""

    corridor: Polygon
    corridor_m: float  # its length
    suites: tuple[Demise, ...]
    pockets: tuple[Polygon, ...]

    @property
    def let_m2(self) -> float:
        return sum(suite.polygon.area for suite in self.suites)

    @property
    def shares(self) -> list[float]:
        return [suite.polygon.area / self.let_m2 for suite in self.suites]


@dataclass(frozen=True, eq=False)
class Split:
    premises: tuple[Premises, ...]
    floor: Floor
    walled: Floor  # with the walls of the suites, and gaps for their doors
    cut: SuiteCut
    asked: tuple[float, ...]  # shares, which add up to 1
    escape: Verdict  # of the whole floor, from its seats to its stairs
    unsprinklered: Verdict
    routes: tuple[LineString | None, ...]  # each suite's longest walk to a stair
    walks_m: tuple[float | None, ...]
    findings: tuple[Finding, ...]

    @property
    def let_share(self) -> float:
        return self.cut.let_m2 / self.floor.free.area

    @property
    def shares_met(self) -> bool:
        return all(abs(share - asked) <= SHARE_TOLERANCE for share, asked in zip(self.cut.shares, self.asked))

    @property
    def escape_outcome(self) -> Outcome:
        """The worst of the whole floor's and each suite's own."""
        outcomes = {self.escape.outcome, *(each.best.escape.outcome for each in self.premises if each.best)}
        return "fails" if "fails" in outcomes else "passes" if outcomes == {"passes"} else "unverified"


Study = Comparison | Stacking | Split
