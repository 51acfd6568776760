"""Stage 2: candidate layouts for each subplan of a scheme, ranked by the model."""

from dataclasses import dataclass, replace

from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score.explore import Assembly, Explorer
from qbiq_dagster.engine.score.model import Predictor
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.search import Note, Search
from qbiq_dagster.engine.site import site_of

STAGE = 2


@dataclass(frozen=True)
class Scored:
    note: Note
    scheme: Scheme
    assembly: Assembly


def score(search: Search, scheme: Scheme, model: Predictor, trials: int | None = None) -> Scored:
    site, programme = site_of(search.floor), programme_of(search)
    explorer = Explorer(site, Survey(site, scheme), programme, model, search.random(STAGE, scheme.note.scheme))
    explorer.start()
    for _ in range(search.trials if trials is None else trials):
        explorer.trial()
    loss = scheme.corridor_loss + explorer.loss / programme.area_m2
    return Scored(replace(scheme.note, loss=float(loss), candidates=len(explorer.scored)), scheme, explorer.assembly)
