"""The hyperparameters of a corridor scheme."""

import math
from dataclasses import dataclass

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.model.escape import DEFAULT_RULES, LEFT_BY_DOORS, TABLE_TYPES, Use
from qbiq_dagster.model.standards import DOOR_M, PARTITION_M

WIDEST_CORRIDOR_M = 2.3
LOAD_MARGIN = 1.15  # for cores, guests' chairs and rooms that come out larger
BENCH_END_M = 0.35  # left over at the two ends of a bench that fills its band


@dataclass(frozen=True)
class Parameters:
    corridor_m: float
    bench_bands_m: tuple[float, ...]  # depths that hold whole desks
    desks_only_m: float | None  # the width of a desk, where the inner bands are for desks too
    office_frontage_m: float  # the length of shallow band to aim for
    symmetry: int  # which walls get the same band
    core_pull: float  # how much dearer it is to follow the glass than the core
    block_m: float  # the depth of two rows of rooms between corridors
    cross_link_m: float
    turn_m: float  # what a turn costs, in metres of corridor
    lit_reach_m: float  # how far daylit floor may be from a corridor
    dark_reach_m: float
    least_gain_m2_per_m: float  # the floor that a new corridor must bring within reach
    detour: float  # a loop is closed where the way round is this many times longer
    trim_dead_ends: bool
    leave_doors: bool  # corridors step aside from the doors' own lines, to give offices their band


def _corridor_m(programme: Programme, ways_out: int, random: np.random.Generator) -> float:
    crowded = programme.desks is None or programme.spare_share < 0.05 or programme.area_m2 < 450
    usual = 1.3 if crowded else 1.8 if programme.spare_share > 0.2 and random.random() < 0.3 else 1.6
    at_tables = [
        Use(True, required.count * required.aim_m2, 0)
        for required in programme.requirements
        if required.type in TABLE_TYPES
    ]
    seats = sum(
        required.count * required.standard.seats
        for required in programme.requirements
        if required.type not in TABLE_TYPES
    )
    others = Use(False, programme.area_m2 - sum(use.m2 for use in at_tables), seats + programme.desks_sought)
    people = round(LOAD_MARGIN * DEFAULT_RULES.people(others, *at_tables))
    required = DEFAULT_RULES.corridor_m_per_person * people / max(ways_out, 1)
    for_escape = required + PARTITION_M
    if any(
        required.standard.enclosed
        and DEFAULT_RULES.needs_two_doors(required.type, required.most_m2, required.standard.seats)
        for required in programme.requirements
    ):
        past_doors = LEFT_BY_DOORS * (DEFAULT_RULES.corridor_for(people, ways_out) or 0)
        for_escape = max(for_escape, DOOR_M + past_doors + PARTITION_M)
    return max(usual, min(math.ceil(for_escape * 10) / 10, WIDEST_CORRIDOR_M))


def sample_parameters(programme: Programme, ways_out: int, random: np.random.Generator) -> Parameters:
    desk = programme.desk_size_m[0]
    offices_m2 = sum(
        required.count * required.aim_m2 for required in programme.requirements if required.standard.window == "window"
    )
    # Rooms need frontage and desks do not, so the more rooms there are, the closer the corridors.
    closeness = 1 - min(2.7 * programme.cellular_share, 0.55) * random.uniform(0.3, 1)
    return Parameters(
        corridor_m=_corridor_m(programme, ways_out, random),
        bench_bands_m=tuple(desk * round(depth / desk) + BENCH_END_M for depth in (4.2, 5.6, 7.0, 8.4)),
        desks_only_m=desk if programme.spaces_m2 / programme.area_m2 < random.uniform(0.05, 0.22) else None,
        office_frontage_m=offices_m2 / 4.2 * random.uniform(0.6, 1.3),
        symmetry=int(random.choice(4, p=[0.25, 0.25, 0.25, 0.25])),
        core_pull=float(np.exp(random.normal(0, 0.3))),
        block_m=float(random.choice([4.2, 7.4, 8.4, 9.2])),
        cross_link_m=random.uniform(14, 26),
        turn_m=random.uniform(5, 9),
        lit_reach_m=closeness * random.uniform(8, 11),
        dark_reach_m=closeness * random.uniform(5.5, 9),
        least_gain_m2_per_m=closeness * random.uniform(2.5, 5),
        detour=random.uniform(1.8, 4),
        trim_dead_ends=random.random() < 0.7,
        leave_doors=random.random() < min(2.5 * programme.cellular_share, 0.4),
    )
