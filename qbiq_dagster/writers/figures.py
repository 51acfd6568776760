"""The figures that every document shows: their names, their kinds and where each comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from qbiq_dagster.model.fitout import Work, length_m
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.units import Kind, Units

UNVERIFIED = "unverified"


@dataclass(frozen=True)
class Figure:
    label: str  # {area} stands for the unit of area
    kind: Kind
    of: Callable[[Entry], float | None]
    better: int = 0  # 1 where more is better, -1 where less is, 0 where that is a matter of taste
    meaning: str = ""
    is_guess: Callable[[Entry], bool] = lambda _: False

    def name(self, units: Units) -> str:
        return self.label.format(area=units.name("m2"))

    def text(self, entry: Entry, units: Units) -> str:
        return units.text(self.kind, self.of(entry)) + f" ({UNVERIFIED})" * self.is_guess(entry)

    def estimate(self, entry: Entry, units: Units) -> str:
        """As a client reads it, with money rounded."""
        return units.estimate(self.kind, self.of(entry)) + f" ({UNVERIFIED})" * self.is_guess(entry)


def spare_desks(entry: Entry) -> int:
    return sum(spare.desks for spare in entry.alternative.layout.spare)


def _measured(name: str, *about: Any) -> tuple[str, Figure]:
    label, kind, *rest = about
    return name, Figure(label, kind, attrgetter(f"alternative.figures.{name}"), *rest)


GROUPS: dict[str, dict[str, Figure]] = {
    "Space": dict(
        [
            _measured("gross_m2", "Gross area", "m2", 0, "All that lies inside the outer wall."),
            _measured("free_m2", "Free area", "m2", 0, "The gross area less cores and existing walls."),
            _measured(
                "seats", "Workplaces", "count", 1, "Open-plan desks and desks in offices. A seat is any place to sit."
            ),
            _measured("desks", "Open-plan desks", "count"),
            _measured("offices", "Desks in offices", "count"),
            _measured("m2_per_seat", "Area per workplace", "m2_fine", 0, "The free area over the workplaces."),
            _measured("meeting_rooms", "Meeting rooms", "count"),
            _measured("meeting_seats", "Meeting seats", "count", 1),
            _measured("meeting_seats_per_desk", "Meeting seats per workplace", "ratio", 1),
            _measured(
                "other_seats",
                "Informal seats",
                "count",
                1,
                "In lounges, pantries, booths and the like, and for guests in offices.",
            ),
            ("spare_desks", Figure("Desks that spare floor would hold", "count", spare_desks)),
        ]
    ),
    "Quality": dict(
        [
            _measured(
                "utilisation",
                "Utilisation",
                "share",
                1,
                "Of the floor outside corridors, the share that the brief puts to use.",
            ),
            _measured("efficiency", "Efficiency", "share", 1, "The share of the free area that is not corridor."),
            _measured(
                "daylight",
                "Daylight",
                "share",
                1,
                "Workplaces within 7.5 m of a window and in sight of it. Unverified where the glazing is presumed.",
                attrgetter("alternative.figures.glass_assumed"),
            ),
            _measured("privacy", "Privacy", "share", 1, "Of the places to work, the share behind a door."),
            _measured("pantry_walk_m", "Mean walk to the pantry", "m", -1),
            _measured("meeting_walk_m", "Mean walk to a meeting room", "m", -1),
            (
                "exit_walk_m",
                Figure(
                    "Longest walk to an exit",
                    "m",
                    lambda e: e.escape.longest_walk.value,
                    -1,
                    "",
                    lambda e: bool(e.escape.longest_walk.doubt),
                ),
            ),
        ]
    ),
    "Cost and time": {
        "cost": Figure("Cost", "money", attrgetter("cost.total.likely"), -1),
        "cost_low": Figure("Cost, low end", "money", attrgetter("cost.total.low")),
        "cost_high": Figure("Cost, high end", "money", attrgetter("cost.total.high")),
        "cost_by_layout": Figure("Cost that depends on the layout", "money", attrgetter("cost.by_layout.likely"), -1),
        "cost_per_m2": Figure("Cost per {area}", "money_per_m2", attrgetter("cost.per_m2.likely"), -1),
        "cost_per_seat": Figure(
            "Cost per workplace", "money_each", lambda e: e.cost.per_seat and e.cost.per_seat.likely, -1
        ),
        "build_weeks": Figure("Build time", "weeks", attrgetter("build_time.weeks"), -1),
    },
}
FIGURES = {name: figure for group in GROUPS.values() for name, figure in group.items()}
HEADLINES = ("seats", "meeting_rooms", "m2_per_seat", "daylight", "cost", "build_weeks")


def _of_work(measure: Callable[[Work], float]) -> Callable[[Entry], float | None]:
    return lambda entry: measure(work) if (work := entry.alternative.work) else None


WORK = {
    "walls_kept": Figure(
        "Partitions kept",
        "share",
        _of_work(attrgetter("walls_kept")),
        1,
        "The share, by length, of those that are built.",
    ),
    "walls_removed_m": Figure("Partitions removed", "m", _of_work(lambda work: length_m(work.removed)), -1),
    "walls_new_m": Figure("New partitions", "m", _of_work(lambda work: length_m(work.new)), -1),
    "doors_widened": Figure("Doors widened", "count", _of_work(lambda work: len(work.doors_widened)), -1),
}


def _rentable(area_m2: float) -> dict[str, Figure]:
    def per_seat(entry: Entry) -> float | None:
        return area_m2 / seats if (seats := entry.alternative.figures.seats) else None

    return {
        "rentable_m2": Figure("Rentable area", "m2", lambda _: area_m2),
        "load_factor": Figure(
            "Load factor",
            "ratio",
            lambda e: area_m2 / e.alternative.figures.free_m2,
            0,
            "The rentable area over the free area.",
        ),
        "rentable_m2_per_seat": Figure("Rentable area per workplace", "m2_fine", per_seat),
        "cost_per_rentable_m2": Figure(
            "Cost per rentable {area}", "money_per_m2", lambda e: e.cost.total.likely / area_m2, -1
        ),
    }


def groups_of(results: Results) -> dict[str, dict[str, Figure]]:
    """GROUPS, and the rentable figures if the brief gives that area."""
    rentable = results.brief.rentable_m2
    work = {"Building work": WORK} if results.floor.fit_out else {}
    return GROUPS | work | ({"Rentable": _rentable(rentable)} if rentable else {})


def figures_of(results: Results) -> dict[str, Figure]:
    return {name: figure for group in groups_of(results).values() for name, figure in group.items()}


def headlines(results: Results, entry: Entry, units: Units) -> dict[str, str]:
    """The few figures that stand beside a plan, by their names."""
    texts = {FIGURES[name].name(units): FIGURES[name].text(entry, units) for name in HEADLINES}
    texts[FIGURES["cost"].label] = units.short_money(entry.cost.total.likely)
    if not (rentable := results.brief.rentable_m2):
        return texts
    per_seat = ("Rentable per workplace", _rentable(rentable)["rentable_m2_per_seat"].text(entry, units))
    return dict(per_seat if name == "m2_per_seat" else each for name, each in zip(HEADLINES, texts.items()))
