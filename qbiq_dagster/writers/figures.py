"""The figures that every document shows: their names, their kinds and where each comes from."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from qbiq_dagster.model.results import Entry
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


def _measured(name: str, *about: Any) -> tuple[str, Figure]:
    label, kind, *rest = about
    return name, Figure(label, kind, attrgetter(f"alternative.figures.{name}"), *rest)


GROUPS: dict[str, dict[str, Figure]] = {
    "Space": dict(
        [
            _measured("gross_m2", "Gross area", "m2", 0, "All that lies inside the outer wall."),
            _measured("free_m2", "Free area", "m2", 0, "The gross area less cores and existing walls."),
            _measured("seats", "Seats", "count", 1, "Open-plan desks and desks in offices."),
            _measured("desks", "Open-plan desks", "count"),
            _measured("offices", "Desks in offices", "count"),
            _measured("m2_per_seat", "Area per seat", "m2_fine", 0, "The free area over the seats."),
            _measured("meeting_rooms", "Meeting rooms", "count"),
            _measured("meeting_seats", "Meeting seats", "count", 1),
            _measured("meeting_seats_per_desk", "Meeting seats per desk", "ratio", 1),
            _measured(
                "other_seats",
                "Informal seats",
                "count",
                1,
                "In lounges, pantries, booths and the like, and for guests in offices.",
            ),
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
                "Seats within 7.5 m of a window and in sight of it. It is unverified where the glazing is presumed.",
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
        "cost_per_seat": Figure("Cost per seat", "money", lambda e: e.cost.per_seat and e.cost.per_seat.likely, -1),
        "build_weeks": Figure("Build time", "weeks", attrgetter("build_time.weeks"), -1),
    },
}
FIGURES = {name: figure for group in GROUPS.values() for name, figure in group.items()}
HEADLINES = ("seats", "meeting_rooms", "m2_per_seat", "daylight", "cost", "build_weeks")


def headlines(entry: Entry, units: Units) -> dict[str, str]:
    """The few figures that stand beside a plan, by their names."""
    texts = {name: FIGURES[name].text(entry, units) for name in HEADLINES}
    texts["cost"] = units.short_money(entry.cost.total.likely)
    return {FIGURES[name].name(units): text for name, text in texts.items()}
