"""Rule sets for escape, what is measured for them, and the verdict. A planning aid, and no code review."""

from dataclasses import dataclass, replace
from typing import Literal

from shapely import LineString

Outcome = Literal["passes", "fails", "unverified"]

GROSS_M2_PER_PERSON = 13.9
MEETING_M2_PER_PERSON = 1.4


@dataclass(frozen=True)
class RuleSet:
    """None stands for a rule that the set does not have."""

    name: str
    longest_walk_m: float
    common_path_m: float  # the walk before there is a choice of ways
    more_exits_from: tuple[int, ...]  # each of these numbers of people calls for one more exit
    dead_end_m: float | None = None
    exits_apart: float | None = None  # as a share of the floor's diagonal
    corridor_m: float | None = None
    small_corridor_m: float | None = None  # where one exit is enough
    corridor_m_per_person: float = 0.0


IBC_SPRINKLERED = RuleSet(
    "IBC 2021 Group B, sprinklered",
    longest_walk_m=91.4,
    common_path_m=30.5,
    more_exits_from=(50, 501, 1001),
    dead_end_m=15.2,
    exits_apart=1 / 3,
    corridor_m=1.118,
    small_corridor_m=0.914,
    corridor_m_per_person=0.0051,
)
IBC_UNSPRINKLERED = replace(
    IBC_SPRINKLERED,
    name="IBC 2021 Group B, not sprinklered",
    longest_walk_m=61.0,
    common_path_m=22.9,
    dead_end_m=6.1,
    exits_apart=1 / 2,
)
APPROVED_DOCUMENT_B = RuleSet(
    "England, Approved Document B", longest_walk_m=45.0, common_path_m=18.0, more_exits_from=(61,)
)
RULE_SETS = {"ibc": IBC_SPRINKLERED, "ibc-unsprinklered": IBC_UNSPRINKLERED, "adb": APPROVED_DOCUMENT_B}
DEFAULT_RULES = IBC_SPRINKLERED


@dataclass(frozen=True)
class Suite:
    """One connected part of the floor, which must have its own ways out. Most floors are one suite."""

    people: int  # the occupant load of this layout
    least_people: int  # the load with no desk beyond the brief, and each meeting room at its least size
    exits: int
    exits_apart_m: float  # the two that are furthest apart, in a straight line
    diagonal_m: float
    corridor_m: float | None  # the least clear width on the way between its exits; None with no corridor


@dataclass(frozen=True)
class Escape:
    """What is measured on walked routes, whatever the rule set."""

    longest_walk_m: float
    worst_route: LineString  # from the furthest seat or door to its nearest way out
    common_path_m: float
    dead_end_m: float
    suites: tuple[Suite, ...]
    # The same walks over the empty floor: no layout that uses those places can do better.
    bare_longest_walk_m: float
    bare_common_path_m: float


@dataclass(frozen=True)
class EscapeCheck:
    rule: Literal["longest_walk", "common_path", "dead_end", "corridor", "exits", "exits_apart"]
    label: str
    value: float | None  # None where it could not be measured
    limit: float
    unit: Literal["m", "count"]
    bound: Literal["most", "least"]  # the limit is the most, or the least, that passes
    fault: Literal["layout", "building"] | None  # None unless it fails
    doubt: str | None = None  # the guess that a pass would rest on

    @property
    def outcome(self) -> Outcome:
        return "fails" if self.fault else "unverified" if self.doubt else "passes"

    @property
    def passed(self) -> bool:
        return self.outcome == "passes"


@dataclass(frozen=True)
class Verdict:
    rules: RuleSet
    people: int
    checks: tuple[EscapeCheck, ...]
    not_checked: tuple[str, ...] = ()  # what the rules also ask, of which nothing is known

    @property
    def failures(self) -> int:
        return sum(check.outcome == "fails" for check in self.checks)

    @property
    def outcome(self) -> Outcome:
        return "fails" if self.failures else "passes" if all(check.passed for check in self.checks) else "unverified"

    @property
    def passed(self) -> bool:
        return self.outcome == "passes"
