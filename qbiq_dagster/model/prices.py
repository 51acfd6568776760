"""The price book, and the cost and build time that follow from it. The default rates are estimates."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from qbiq_dagster.model.brief import same_currency
from qbiq_dagster.model.errors import question

Unit = Literal["m", "m2", "each"]
Quantities = Mapping[str, float]  # by the keys of ITEMS


class Range(NamedTuple):
    low: float
    likely: float
    high: float


@dataclass(frozen=True)
class Item:
    """A line of the bill of quantities."""

    label: str
    unit: Unit
    phase: str  # a key of PHASES
    by_layout: bool = True  # False where the quantity is the same for every layout of a floor


ITEMS: dict[str, Item] = {
    "solid_partition": Item("Solid partition", "m", "partitions"),
    "glazed_partition": Item("Glazed partition", "m", "partitions"),
    "solid_door": Item("Solid door", "each", "partitions"),
    "glass_door": Item("Glass door", "each", "partitions"),
    "finishes": Item("Carpet and ceiling", "m2", "finishes", by_layout=False),
    "services": Item("Lighting, power, air and sprinklers", "m2", "services", by_layout=False),
    "room_services": Item("Extra services, per closed room", "each", "services"),
    "pantry_joinery": Item("Pantry joinery", "m", "finishes"),
    "reception_desk": Item("Reception desk", "each", "furniture"),
    "workstation": Item("Desk, chair and data", "each", "furniture"),
    "office_set": Item("Office furniture set", "each", "furniture"),
    "meeting_seat": Item("Meeting furniture, per seat", "each", "furniture"),
    "av": Item("AV, per meeting room", "each", "furniture"),
    "loose_seat": Item("Lounge, pantry and booth furniture, per seat", "each", "furniture"),
    "storage": Item("Cabinets, shelving and lockers", "m", "furniture"),
    "partition_removal": Item("Demolition of partitions and their doors", "m", "partitions"),
    "desk_move": Item("Moving a desk, with its data", "each", "furniture"),
}


@dataclass(frozen=True)
class Rate:
    """The installed price of one unit of an item, and the hours of labour in it."""

    low: float
    likely: float
    high: float
    hours: float = 0.0


DEFAULT_RATES: dict[str, Rate] = {
    "solid_partition": Rate(280, 400, 650, 3.5),
    "glazed_partition": Rate(700, 1100, 1900, 3),
    "solid_door": Rate(1600, 2500, 3800, 8),
    "glass_door": Rate(2400, 3500, 5500, 8),
    "finishes": Rate(100, 145, 260, 0.5),
    "services": Rate(370, 600, 960, 2),
    "room_services": Rate(2000, 3500, 6000),
    "pantry_joinery": Rate(1500, 2500, 4500),
    "reception_desk": Rate(5000, 12000, 30000),
    "workstation": Rate(1550, 2750, 5400, 2.5),
    "office_set": Rate(3000, 5500, 12000),
    "meeting_seat": Rate(600, 1000, 2200),
    "av": Rate(4000, 12000, 45000),
    "loose_seat": Rate(400, 800, 1800),
    "storage": Rate(300, 600, 1200),
}
# Only work on a fit-out has these, so a price book need not.
ALTERATION_RATES = {"partition_removal": Rate(50, 100, 200, 1.0), "desk_move": Rate(200, 400, 800, 1.5)}
# Shares, each charged on the subtotal and the markups before it.
DEFAULT_MARKUPS = {"contractor": 0.15, "fees": 0.10, "contingency": 0.10}


@dataclass(frozen=True)
class Trade:
    """Who works in a phase, and when they can start."""

    label: str
    crew: float  # people, on a floor of 1,000 m2
    after: float  # the share of the phase before that must be done first


PHASES: dict[str, Trade] = {
    "partitions": Trade("Partitions and doors", 5, 1.0),
    "services": Trade("Services", 8, 0.4),
    "finishes": Trade("Ceilings, floors and joinery", 5, 0.7),
    "furniture": Trade("Furniture", 5, 0.8),
}


@dataclass(frozen=True)
class PriceBook:
    currency: str = "USD"
    rates: Mapping[str, Rate] = field(default_factory=DEFAULT_RATES.copy)  # by the keys of ITEMS
    markups: Mapping[str, float] = field(default_factory=DEFAULT_MARKUPS.copy)
    hours_per_week: float = 40.0
    setup_weeks: float = 2.0
    handover_weeks: float = 1.0

    @property
    def estimated(self) -> bool:
        """Whether any rate is still one of the project's own estimates."""
        return any(rate == (DEFAULT_RATES | ALTERATION_RATES)[item] for item, rate in self.rates.items())

    def for_alterations(self) -> "PriceBook":
        """With the estimates for work on a fit-out, where it has no rates of its own. Raises InputError."""
        if (missing := ALTERATION_RATES.keys() - self.rates.keys()) and not same_currency(
            self.currency, PriceBook.currency
        ):
            sentence = (
                f"To price work on a fit-out, a book in {self.currency} must also price: {', '.join(sorted(missing))}."
            )
            raise question("rates_missing", sentence, "prices")
        return replace(self, rates={**ALTERATION_RATES, **self.rates})


@dataclass(frozen=True)
class CostLine:
    item: str  # a key of ITEMS
    quantity: float
    amount: Range  # quantity times rate


@dataclass(frozen=True)
class Cost:
    lines: tuple[CostLine, ...]  # one for each of its quantities, in the order of ITEMS
    subtotal: Range
    markups: Mapping[str, Range]
    total: Range
    by_layout: Range  # the part of the total that depends on the layout, with its markups
    per_m2: Range  # of free floor
    per_seat: Range | None  # None when there is no seat


@dataclass(frozen=True)
class Phase:
    label: str
    start_week: float
    weeks: float
    hours: float = 0.0
    crew: int = 0


@dataclass(frozen=True)
class BuildTime:
    phases: tuple[Phase, ...]  # they overlap; set-up is first and handover last
    weeks: float
