"""Finds another place for a space that could not be built where it was put."""

from collections.abc import Collection, Sequence

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.arrangement import Arrangement
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.options import Options
from qbiq_dagster.engine.score.placement import Candidate, Placement

LIT_PRICE = 0.6


def repaired(
    site: Site, programme: Programme, scheme: Scheme, candidates: Sequence[Candidate], failed: Collection[Placement]
) -> tuple[Candidate, ...]:
    frontage = Frontage(site, scheme)
    arrangement = Arrangement(frontage, programme)
    for candidate in candidates:
        for placement in candidate:
            if placement not in failed:
                arrangement.add(placement)
    for required in [required for required in range(len(programme.requirements)) if arrangement.wanting(required) > 0]:
        options = Options(site, frontage, programme, required)
        allowed = np.ones(len(options.start), dtype=bool)
        for placement in failed:
            allowed &= (options.stop <= placement.start) | (options.start >= placement.stop)
        calm = np.zeros(len(frontage.begin))
        while arrangement.wanting(required) > 0 and (
            found := arrangement.best(options, np.flatnonzero(allowed), LIT_PRICE, calm)
        ):
            arrangement.add(found)
    return tuple(map(arrangement.candidate, range(len(candidates))))
