"""What the client asks for."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from qbiq_dagster.model.catalogue import SPACES, SpaceType, Window
from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.standards import DESK_M

Style = Literal["open", "mixed", "cellular"]

SIZE_TOLERANCE = 0.25  # of a valid room
STATED_SIZE = (0.95, 1.10)  # of a room that meets the size that its brief states
STATED_SIZE_SLACK_M2 = 1.0  # over it, for rooms so small that a tenth is less than a wall can move
ENTRANCE = "entrance"  # as a wish names it
NEAR_M, APART_M = 10.0, 15.0  # of walking
DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN")  # what "$" alone may stand for


def same_currency(one: str, other: str) -> bool:
    return one == other or any({one, other} == {"$", dollar} for dollar in DOLLARS)


@dataclass(frozen=True)
class SpaceRequest:
    """One line of a brief. What it leaves out comes from the standard for its type."""

    type: str
    count: int
    area_m2: float | None = None
    seats: int | None = None
    window: Window | None = None
    label: str | None = None  # the user's own name for it
    source: str | None = None  # where the brief says so: "row 5"
    team: str | None = None  # None where all share it
    visitors: bool | None = None

    def answers_to(self, name: str) -> bool:
        """Whether a wish that names no team means these spaces."""
        return name in (self.type, self.standard.label)

    @property
    def size_range_m2(self) -> tuple[float, float] | None:
        """The areas that meet the stated size, if there is one."""
        if self.area_m2 is None:
            return None
        least, most = (share * self.area_m2 for share in STATED_SIZE)
        return least, min(max(most, self.area_m2 + STATED_SIZE_SLACK_M2), self.standard.most_m2)

    @property
    def standard(self) -> SpaceType:
        """The type's standard, with this line's own figures in place of the defaults."""
        usual = SPACES[self.type]
        seats = self.seats or usual.seats
        fewest = seats if usual.enclosed else usual.seats  # an open space that is short of seats is better than none
        standard = replace(usual, label=self.label or usual.label, seats=fewest, window=self.window or usual.window)
        standard = standard if self.visitors is None else replace(standard, visitors=self.visitors)
        if self.area_m2 is None and seats == usual.seats:
            return standard
        for_seats = usual.area_m2 + usual.m2_per_seat * (seats - usual.seats)
        area = self.area_m2 or max(for_seats, usual.least_m2 / (1 - SIZE_TOLERANCE / 2))
        return replace(
            standard,
            area_m2=area,
            least_m2=area * (1 - SIZE_TOLERANCE),
            most_m2=area * (1 + SIZE_TOLERANCE),
            least_width_m=min(usual.least_width_m, 0.9 * area**0.5),
        )


@dataclass(frozen=True)
class Team:
    """People who sit together. Its rooms are the lines of the brief that name it."""

    name: str
    desks: int = 0  # open-plan
    enclosed: bool = False  # its desks stand in a room of their own


@dataclass(frozen=True)
class Wish:
    """Each end is ENTRANCE, a team's name, or else a type or label of spaces."""

    kind: Literal["near", "apart"]
    one: str
    other: str
    source: str | None = None

    @property
    def limit_m(self) -> float:
        return NEAR_M if self.kind == "near" else APART_M

    def holds(self, walk_m: float) -> bool:
        """For this walk between their nearest points."""
        return walk_m <= NEAR_M if self.kind == "near" else walk_m >= APART_M


@dataclass(frozen=True)
class Brief:
    desks: int | None  # open-plan desks, the teams' among them; None asks for as many as fit
    spaces: tuple[SpaceRequest, ...] = ()
    desk_size_m: tuple[float, float] = DESK_M
    max_cost: float | None = None
    max_weeks: float | None = None
    findings: tuple[Finding, ...] = ()
    currency: str | None = None  # that of max_cost, where the brief states one: an ISO code, or "$"
    title: str | None = None
    notes: str | None = None  # the author's own, to be printed as they are
    teams: tuple[Team, ...] = ()
    wishes: tuple[Wish, ...] = ()
    module_m: float | None = None  # between the facade's mullions
    style: Style | None = None  # where its rooms are worked out from a headcount
    other_styles: tuple["Brief", ...] = ()  # where the user chose none: the briefs of the second and third alternatives
    rentable_m2: float | None = None  # as the brief states it, or its load factor times the free floor

    def in_style(self, style: Style | None) -> "Brief":
        """The one brief that a layout of this style is judged against."""
        return next((other for other in self.other_styles if other.style == style), replace(self, other_styles=()))

    @property
    def counts(self) -> Counter[str]:
        """Spaces asked for, by type."""
        counts: Counter[str] = Counter()
        for request in self.spaces:
            counts[request.type] += request.count
        return counts

    def wording(self, wish: Wish) -> str:
        """Such as "Sales away from Engineering"."""

        def called(name: str) -> str:
            if name == ENTRANCE:
                return "the entrance"
            return SPACES[name].label if name in SPACES and all(team.name != name for team in self.teams) else name

        words = f"{called(wish.one)} {'near' if wish.kind == 'near' else 'away from'} {called(wish.other)}"
        return words[0].upper() + words[1:]

    def check_currency(self, currency: str) -> None:
        """Ask, if the budget cannot be compared with prices in this currency."""
        if self.max_cost is not None and self.currency and not same_currency(self.currency, currency):
            raise question(
                "budget_currency",
                f"The budget is in {self.currency}, but the rates are in {currency}, and currencies are not converted. "
                f"State the budget in {currency}, or give a price book in {self.currency}.",
                "prices",
            )
