"""The desks and rooms that a number of people need."""

from collections import Counter
from itertools import accumulate

from qbiq_dagster.model.brief import Style
from qbiq_dagster.model.catalogue import OFFICE, SPACES

M2_PER_PERSON = {"dense": 8.5, "balanced": 11.0, "spacious": 14.5}  # of free floor
PEOPLE_PER_OFFICE: dict[Style, int] = {"open": 20, "mixed": 7, "cellular": 2}
SHARING = (0.7, 1.3)  # the least and most that density scales the shared rooms by


def spaces_for(people: int, style: Style, m2_per_person: float) -> dict[str, int]:
    """Counts by type. A denser floor gives up shared rooms, and a more spacious one gains them."""
    sharing = min(SHARING[1], max(SHARING[0], m2_per_person / M2_PER_PERSON["balanced"]))
    counts = {OFFICE: round(people / PEOPLE_PER_OFFICE[style])}
    for type_, each in SPACES.items():
        if each.from_people and people >= each.from_people:
            users = people * (1 if each.purpose == "office" else sharing)
            counts[type_] = max(1, round(users / each.one_per)) if each.one_per else 1
    return {type_: count for type_, count in counts.items() if count}


def people_for(free_m2: float, style: Style, m2_per_person: float) -> int:
    """The headcount that a floor holds. Each office beyond an open plan's takes more floor than a desk."""
    extra_office_m2 = 8 * (1 / PEOPLE_PER_OFFICE[style] - 1 / PEOPLE_PER_OFFICE["open"])
    return max(1, int(free_m2 / (m2_per_person + extra_office_m2)))


def shared_out(desks: int, staff: Counter[str]) -> Counter[str]:
    """In proportion to each team's staff, in whole numbers that add up."""
    ends = [round(desks * people / staff.total()) for people in accumulate(staff.values())]
    return Counter({team: end - start for team, start, end in zip(staff, [0, *ends], ends)})
