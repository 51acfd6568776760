"""The whole search in this process, with no Dagster and no pool."""

from functools import partial
from unittest.mock import patch

from qbiq_dagster.assess import rank
from qbiq_dagster.compute.solve import InProcessRunner
from qbiq_dagster.engine import optimise
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.search import run_search


class Brisk(Search):
    """A search with a fraction of the usual effort."""

    schemes, shortlist, trials = 8, 3, 300


def solve(search, model=None, refine=True):
    """The ranked results. A crash in the engine fails the test; `--log-level=DEBUG` shows its traceback."""
    runner = InProcessRunner(search, model)
    with patch.object(optimise, "optimise", partial(optimise.optimise, refine=refine)):
        alternatives = run_search(runner)
    assert not (lost := runner.tally.lost(any_left=True)), lost
    return rank(search.floor, search.brief, alternatives, count=search.alternatives)
