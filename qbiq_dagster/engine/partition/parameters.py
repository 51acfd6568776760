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
TIGHT_CORRIDOR_M, USUAL_CORRIDOR_M, AMPLE_CORRIDOR_M = 1.3, 1.6, 1.8  # between the middles of its walls
CROWDED_SPARE, SMALL_FLOOR_M2 = 0.05, 450  # with less spare floor, or less floor, corridors are tight
AMPLE_SPARE, AMPLE_ODDS = 0.2, 0.3  # with more, some schemes try ample ones
BENCHES_M = (4.2, 5.6, 7.0, 8.4)  # three to six usual desks
OFFICE_DEPTH_M = 4.2
BLOCKS_M = (4.2, 7.4, 8.4, 9.2)  # one row of rooms, or two
CLOSENESS, MOST_CLOSENESS = 2.7, 0.55  # how much of their reach corridors lose, for the share of floor in rooms
LEAVE_DOORS, MOST_LEAVE_DOORS = 2.5, 0.4  # likewise, the odds that they step aside for offices
TRIM_ODDS = 0.7  # most schemes cut dead ends back; the rest keep the frontage
CORE_PULL_SPREAD = 0.3  # of its logarithm: either may be the cheaper, but seldom by half
# Ranges that are sampled evenly. They are wide, since the model screens what comes of them.
CLOSENESS_KEPT = (0.3, 1)
DESKS_ONLY_BELOW = (0.05, 0.22)  # the share of floor in spaces
OFFICE_FRONTAGE = (0.6, 1.3)  # of what the offices need
CROSS_LINK_M = (14, 26)
TURN_M = (5, 9)
LIT_REACH_M = (8, 11)  # a bench, or a bench behind a row of rooms
DARK_REACH_M = (5.5, 9)  # one row of rooms, or two
LEAST_GAIN_M2_PER_M = (2.5, 5)  # about one row of rooms
DETOUR = (1.8, 4)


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
    crowded = programme.desks is None or programme.spare_share < CROWDED_SPARE or programme.area_m2 < SMALL_FLOOR_M2
    ample = not crowded and programme.spare_share > AMPLE_SPARE and random.random() < AMPLE_ODDS
    usual = TIGHT_CORRIDOR_M if crowded else AMPLE_CORRIDOR_M if ample else USUAL_CORRIDOR_M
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
    closeness = 1 - min(CLOSENESS * programme.cellular_share, MOST_CLOSENESS) * random.uniform(*CLOSENESS_KEPT)
    return Parameters(
        corridor_m=_corridor_m(programme, ways_out, random),
        bench_bands_m=tuple(desk * round(depth / desk) + BENCH_END_M for depth in BENCHES_M),
        desks_only_m=desk if programme.spaces_m2 / programme.area_m2 < random.uniform(*DESKS_ONLY_BELOW) else None,
        office_frontage_m=offices_m2 / OFFICE_DEPTH_M * random.uniform(*OFFICE_FRONTAGE),
        symmetry=int(random.choice(4, p=[0.25, 0.25, 0.25, 0.25])),
        core_pull=float(np.exp(random.normal(0, CORE_PULL_SPREAD))),
        block_m=float(random.choice(BLOCKS_M)),
        cross_link_m=random.uniform(*CROSS_LINK_M),
        turn_m=random.uniform(*TURN_M),
        lit_reach_m=closeness * random.uniform(*LIT_REACH_M),
        dark_reach_m=closeness * random.uniform(*DARK_REACH_M),
        least_gain_m2_per_m=closeness * random.uniform(*LEAST_GAIN_M2_PER_M),
        detour=random.uniform(*DETOUR),
        trim_dead_ends=random.random() < TRIM_ODDS,
        leave_doors=random.random() < min(LEAVE_DOORS * programme.cellular_share, MOST_LEAVE_DOORS),
    )
