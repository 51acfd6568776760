"""Compiles the search ahead of its first use, or loads it: `python -m qbiq_dagster.engine.warming [STAGE]`."""

import sys
from collections.abc import Collection

import numpy as np
import shapely

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.partition.blocks import first_anchors
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor


def warm(stages: Collection[str]) -> None:
    if "optimise" in stages:
        from qbiq_dagster.engine.optimise.rectangles import largest_rectangles  # only that stage's image can import it

        next(largest_rectangles(shapely.box(0, 0, 2, 2), np.empty((0, 4)), 1, 1))
    search = Search(Floor(shapely.box(0, 0, 12, 10), entrances=(shapely.Point(0, 5),)), Brief(4))
    scheme, site, programme, random = (
        partition(search, 0),
        site_of(search.floor),
        programme_of(search),
        search.random(0, 0),
    )
    assert scheme
    frontage = Frontage(site, scheme)
    Board(site, frontage, programme, first_anchors(frontage.stations, programme, random), random).settle(1.0, 0)


if __name__ == "__main__":
    warm(sys.argv[1:] or ["score", "optimise"])
