"""Made-up briefs, from dense open plans to spacious cellular ones, some of them written by team."""

from dataclasses import replace

import numpy as np

from qbiq_dagster.model.brief import Brief, SpaceRequest, Style, Team, Wish
from qbiq_dagster.model.catalogue import OFFICE, OFFICE_TYPES, PANTRY
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import DESK_M
from qbiq_dagster.readers.briefs.headcount import people_for, spaces_for

STYLES: tuple[Style, ...] = (*("open",) * 6, "mixed", "cellular", "cellular", "cellular")
M2_A_PERSON = {"open": (8.0, 11.5), "mixed": (9.5, 13.0), "cellular": (13.0, 17.0)}
DESK_SIZES_M = (*(DESK_M,) * 5, (1.6, 0.8), (1.524, 0.762), (1.8, 0.8))
WITH_TRAINING, WITH_TEAMS = 0.15, 0.5  # of the large briefs, and of those that are not cellular
TEAM_ROOMS = (OFFICE, "huddle", "meeting")
LEAST_TEAM, MOST_TEAMS = 12, 6


def _by_team(brief: Brief, random: np.random.Generator) -> Brief:
    """Its desks and smaller rooms dealt out to teams of unlike sizes, with a wish or three."""
    desks = brief.desks or 0
    count = int(random.integers(2, max(min(desks // LEAST_TEAM, MOST_TEAMS), 2) + 1))
    shares, names = random.dirichlet(np.full(count, 6.0)), [f"Team {letter}" for letter in "ABCDEF"[:count]]

    def dealt(total: int) -> list[int]:
        return np.diff(np.rint(np.r_[0, shares.cumsum()] * total)).astype(int).tolist()

    spaces = [line for line in brief.spaces if line.type not in TEAM_ROOMS]
    for line in (line for line in brief.spaces if line.type in TEAM_ROOMS):
        spaces += [replace(line, count=rooms, team=name) for name, rooms in zip(names, dealt(line.count)) if rooms]
    wishes = [Wish("near", names[0], names[1])] + [Wish("near", names[-1], PANTRY)] * bool(brief.counts[PANTRY])
    wishes += [Wish("apart", names[0], names[-1])] * (count > 3)
    return replace(brief, spaces=tuple(spaces), teams=tuple(map(Team, names, dealt(desks))), wishes=tuple(wishes))


def generate_brief(floor: Floor, seed: int) -> Brief:
    random = np.random.default_rng([seed, 1])
    style, desk = STYLES[random.integers(len(STYLES))], DESK_SIZES_M[random.integers(len(DESK_SIZES_M))]
    m2_per_person = random.uniform(*M2_A_PERSON[style]) + 2 * (desk[0] - DESK_M[0])
    people = people_for(floor.free.area, style, m2_per_person)
    counts = spaces_for(people, style, m2_per_person)
    counts |= {"training": 1} if people > 100 and random.random() < WITH_TRAINING else {}
    desks = people - sum(counts.get(name, 0) for name in OFFICE_TYPES)
    brief = Brief(desks, tuple(SpaceRequest(name, count) for name, count in counts.items()), desk)
    has_teams = style != "cellular" and desks >= 2 * LEAST_TEAM and random.random() < WITH_TEAMS
    return _by_team(brief, random) if has_teams else brief
