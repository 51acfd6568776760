"""The whole search in this process, with no Dagster and no pool."""

from qbiq_dagster.assess import count_usable, rank
from qbiq_dagster.engine.optimise import optimise
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.score import score, screened
from qbiq_dagster.engine.score.model import packaged_model
from qbiq_dagster.engine.search import to_build, to_score


class Brisk(Search):
    """A search with a fraction of the usual effort."""

    schemes, shortlist, trials = 8, 3, 20


def scored_schemes(search, model=None):
    schemes = {number: scheme for number in range(search.schemes) if (scheme := partition(search, number))}
    model = model or packaged_model()
    numbers = to_score(search, screened(search, [scheme.summary for scheme in schemes.values()], model))
    return {number: score(search, schemes[number], model) for number in numbers}


def solve(search, model=None, refine=True):
    scored = scored_schemes(search, model)
    notes, tried, alternatives = [each.summary for each in scored.values()], [], []
    while numbers := to_build(search, notes, tried, count_usable(alternatives, search.brief)):
        tried += numbers
        alternatives += filter(None, (optimise(search, scored[number], refine) for number in numbers))
    return rank(search.floor, search.brief, alternatives, count=search.alternatives)
