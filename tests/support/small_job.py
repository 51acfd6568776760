"""A whole job that takes a few seconds. As a program, it runs the job with the settings given as JSON."""

import json
import sys
from pathlib import Path

from shapely import Point, box

from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.floor import Floor

FLOOR = Floor(box(0, 0, 22, 13), entrances=(Point(11, 0),), name="small")
BRIEF = Brief(desks=12, spaces=(SpaceRequest("meeting", 1), SpaceRequest("office", 1)))


def submit(session, plan="small", seed=0):
    return session.submit(plan, Search(FLOOR, BRIEF, alternatives=2, seed=seed))


def run(session, plan="small", on_progress=None):
    """The manifest of each stage."""
    job = session.open(submit(session, plan))
    partitioned = job.partition(on_progress)
    scored = job.score(partitioned, on_progress)
    return partitioned, scored, job.optimise(scored, on_progress)


def alternatives(session, optimised):
    return session.open(optimised.job).alternatives(optimised)


def exactly(alternatives):
    """Every number in some layouts, to the last bit."""
    return [
        (
            [corridor.wkb for corridor in each.layout.corridors],
            [
                (space.type, space.polygon.wkb, [door.opening.wkb for door in space.doors])
                for space in each.layout.spaces
            ],
            each.layout.pieces,
        )
        for each in alternatives
    ]


if __name__ == "__main__":
    home, plan, settings = sys.argv[1:]
    with Session(ComputeSettings(Path(home), **json.loads(settings))) as session:
        run(session, plan, lambda progress: print(progress.stage, progress.done, flush=True))
