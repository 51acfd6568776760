"""Rule sets for escape, what is measured for them, and the verdict. A planning aid, and no code review."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Literal

from shapely import LineString

from qbiq_dagster.model.catalogue import types_for

Outcome = Literal["passes", "fails", "unverified"]
Fault = Literal["layout", "building"]
Rule = Literal[
    "longest_walk",
    "common_path",
    "dead_end",
    "corridor",
    "open_doors",
    "exits",
    "exits_apart",
    "room_doors",
    "room_doors_apart",
]

TABLE_TYPES = types_for("meeting", "social")  # where people sit at tables
DOORS_APART = 1 / 3  # of the diagonal of a floor or a large room, with sprinklers
LEFT_BY_DOORS = 0.5  # of a corridor's required width


@dataclass(frozen=True)
class Use:
    """Floor that is counted at one density."""

    at_tables: bool
    m2: float
    seats: int
    core_m2: float = 0.0  # its share of the cores and walls


@dataclass(frozen=True)
class RuleSet:
    """None stands for a rule that the set does not have."""

    name: str
    longest_walk_m: float
    common_path_m: float  # the walk before there is a choice of ways
    more_exits_from: tuple[int, ...]  # each of these numbers of people calls for one more exit
    dead_end_m: float | None = None
    exits_apart: float | None = None  # as a share of the diagonal of the floor, or of a large room
    corridor_m: float | None = None
    small_corridor_m: float | None = None  # where one exit is enough
    corridor_m_per_person: float = 0.0
    m2_per_person: float = 13.9
    table_m2_per_person: float = 1.4
    counts_cores: bool = True
    one_exit_by_level: tuple[int, ...] = ()  # the most people on a whole storey with one exit, from the ground up
    not_checked: tuple[str, ...] = ()

    def people(self, *uses: Use) -> int:
        """The occupant load: each use at its density, or by its seats where they are more."""
        return ceil(round(sum(max(self._by_area(use), use.seats) for use in uses), 6))

    def _by_area(self, use: Use) -> float:
        density = self.table_m2_per_person if use.at_tables else self.m2_per_person
        return (use.m2 + use.core_m2 * self.counts_cores) / density

    def exits_for_people(self, people: int) -> int:
        return 1 + sum(people >= threshold for threshold in self.more_exits_from)

    def exits_for(self, room: Use) -> int:
        return self.exits_for_people(self.people(room))

    def needs_two_doors(self, room_type: str, m2: float, seats: int) -> bool:
        return self.exits_for(Use(room_type in TABLE_TYPES, m2, seats)) > 1

    def corridor_for(self, people: int, exits: int) -> float | None:
        """The clear width that is required, with the people shared equally among the exits."""
        least_m = self.corridor_m if self.exits_for_people(people) > 1 else self.small_corridor_m
        return least_m and max(least_m, self.corridor_m_per_person * people / max(exits, 1))


_NEVER_CHECKED = (
    "the widths of exit doors and stairs",
    "the swing of exit doors",
    "the way on from each exit to the street",
    "fire ratings, alarms, signs and emergency lighting",
    "escape for disabled people",
)


IBC_SPRINKLERED = RuleSet(
    "IBC 2021 Group B, sprinklered",
    longest_walk_m=91.4,
    common_path_m=30.5,
    more_exits_from=(50, 501, 1001),
    dead_end_m=15.2,
    exits_apart=DOORS_APART,
    corridor_m=1.118,
    small_corridor_m=0.914,
    corridor_m_per_person=0.0051,
    one_exit_by_level=(49, 29),
    not_checked=(*_NEVER_CHECKED, "aisles between seats", "how far a fully open door projects"),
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
    "England, Approved Document B",
    longest_walk_m=45.0,
    common_path_m=18.0,
    more_exits_from=(61, 601),
    m2_per_person=6.0,
    table_m2_per_person=1.0,
    counts_cores=False,
    not_checked=(
        *_NEVER_CHECKED,
        "the widths of corridors",
        "the angle between two ways out",
        "inner rooms, and the protection of dead ends",
        "the height up to which one stair is enough",
    ),
)
RULE_SETS = {"ibc": IBC_SPRINKLERED, "ibc-unsprinklered": IBC_UNSPRINKLERED, "adb": APPROVED_DOCUMENT_B}
DEFAULT_RULES = IBC_SPRINKLERED


@dataclass(frozen=True)
class Suite:
    """One connected part of the floor, which must have its own ways out. Most floors are one suite."""

    exits: int
    exits_apart_m: float  # the two that are furthest apart, in a straight line
    diagonal_m: float
    corridor_m: float | None  # the least clear width on the way between its exits
    past_doors_m: float | None = None  # the least that open doors leave of a corridor; None if none swings into one
    dead_end_m: float | None = None
    uses: tuple[Use, ...] = ()
    asked_uses: tuple[Use, ...] = ()  # without what nobody asked for
    core_left_out: bool = False  # whether some of its cores were taken for other people's floor
    on_common_corridor: bool | None = None  # False for a whole storey; None where nothing tells
    level: int | None = None
    inner_exits: int = 0  # those of its exits that lead only into another part of the floor


@dataclass(frozen=True)
class LargeRoom:
    """A room for which some rule set asks more than one door."""

    use: Use
    doors: int  # that swing outward, and can be walked to
    doors_apart_m: float
    diagonal_m: float


@dataclass(frozen=True)
class Escape:
    """What is measured on walked routes, whatever the rule set. None stands for what could not be measured."""

    longest_walk_m: float | None
    worst_route: LineString | None  # from the most remote point to its nearest way out
    common_path_m: float | None
    suites: tuple[Suite, ...]
    # The same walks over the empty floor: no layout that uses those places can do better.
    bare_longest_walk_m: float | None
    bare_common_path_m: float | None
    large_rooms: tuple[LargeRoom, ...] = ()
    by_read_doors: "Escape | None" = None  # the same without the ways out that were guessed, if any was


@dataclass(frozen=True)
class EscapeCheck:
    rule: Rule
    label: str
    value: float | None  # None where it could not be measured
    limit: float
    unit: Literal["m", "count"]
    bound: Literal["most", "least"]  # the limit is the most, or the least, that passes
    fault: Fault | None  # None unless it fails
    doubt: str | None = None  # the guess that its outcome rests on, or why it was not measured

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
    def longest_walk(self) -> EscapeCheck:
        return next(check for check in self.checks if check.rule == "longest_walk")

    @property
    def failures(self) -> int:
        return sum(check.outcome == "fails" for check in self.checks)

    @property
    def outcome(self) -> Outcome:
        return "fails" if self.failures else "passes" if all(check.passed for check in self.checks) else "unverified"

    @property
    def passed(self) -> bool:
        return self.outcome == "passes"
