"""Finds another place for a space that could not be built where it was put."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.annealing import ALL, Schedule
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.local_search import Assembly
from qbiq_dagster.engine.score.placement import Placement


def repaired(
    site: Site,
    programme: Programme,
    scheme: Scheme,
    assembly: Assembly,
    failed: Collection[Placement],
    random: np.random.Generator,
) -> Assembly:
    standing = [each for candidate in assembly.candidates for each in candidate if each not in failed]
    board = Board(site, Frontage(site, scheme), programme, assembly.anchors, random, standing, failed)
    board.anneal()  # finds where the teams sit
    board.anneal(Schedule(ALL))
    return replace(assembly, candidates=board.candidates)
