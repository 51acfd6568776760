"""Made-up briefs, from dense open plans to spacious cellular ones."""

import numpy as np

from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import OFFICE_TYPES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import DESK_M
from qbiq_dagster.readers.briefs.headcount import Style, people_for, spaces_for

STYLES: tuple[Style, ...] = (*("open",) * 6, "mixed", "mixed", "cellular", "cellular")
DESK_SIZES_M = (*(DESK_M,) * 5, (1.6, 0.8), (1.524, 0.762), (1.8, 0.8))


def generate_brief(floor: Floor, seed: int) -> Brief:
    random = np.random.default_rng([seed, 1])
    style, desk = STYLES[random.integers(len(STYLES))], DESK_SIZES_M[random.integers(len(DESK_SIZES_M))]
    m2_per_person = random.uniform(8, 11) + 2 * (desk[0] - DESK_M[0]) + {"open": 0, "mixed": 1, "cellular": 2.5}[style]
    people = people_for(floor.free.area, style, m2_per_person)
    counts = spaces_for(people, style, m2_per_person) | (
        {"training": 1} if people > 100 and random.random() < 0.15 else {}
    )
    desks = people - sum(counts.get(name, 0) for name in OFFICE_TYPES)
    return Brief(desks, tuple(SpaceRequest(name, count) for name, count in counts.items()), desk)
