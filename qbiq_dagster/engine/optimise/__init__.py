"""Stage 3: refines the chosen candidates with a quadratic programme, furnishes them, and has the result checked."""

from shapely.errors import GEOSException

from qbiq_dagster.assess import evaluate
from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.build import Built, build
from qbiq_dagster.engine.optimise.furnish import furnish
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score import Scored
from qbiq_dagster.model.alternative import Contender

STAGE = 3


def completed(search: Search, scored: Scored, refine: bool = True) -> tuple[Built, Contender | None]:
    site, programme, number = site_of(search.floor), programme_of(search), scored.summary.scheme
    built = build(site, programme, scored, search.random(STAGE, number), refine)
    return built, evaluate(search.floor, search.brief, furnish(site, programme, built.plan, built.open_floor), number)


def optimise(search: Search, scored: Scored, refine: bool = True) -> Contender | None:
    """The finished layout with its measures, or None if it fails the checker or cannot be checked."""
    try:
        return completed(search, scored, refine)[1]
    except GEOSException:  # rounding defeats an overlay now and then, and a retry would only repeat it
        return None
