"""Finds another place for a space that could not be built where it was put."""

from collections.abc import Collection, Sequence

import numpy as np

from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.options import Options
from qbiq_dagster.engine.score.placement import Candidate, Placement
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.site import Site

LIT_PRICE = 0.6


def repaired(
    site: Site, programme: Programme, scheme: Scheme, candidates: Sequence[Candidate], failed: Collection[Placement]
) -> tuple[Candidate, ...]:
    survey = Survey(site, scheme)
    board = Board(survey, programme)
    for candidate in candidates:
        for placement in candidate:
            if placement not in failed:
                board.add(placement)
    for need in [need for need in range(len(programme.needs)) if board.wanting(need) > 0]:
        options = Options(site, survey, programme, need)
        allowed = np.ones(len(options.start), dtype=bool)
        for placement in failed:
            allowed &= (options.stop <= placement.start) | (options.start >= placement.stop)
        calm = np.zeros(len(survey.begin))
        while board.wanting(need) > 0 and (found := board.best(options, np.flatnonzero(allowed), LIT_PRICE, calm)):
            board.add(found)
    return tuple(map(board.candidate, range(len(candidates))))
