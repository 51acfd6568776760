"""Stage 2: the model picks the schemes worth working on, and ranks candidate layouts for each of their subplans."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.partition.blocks import first_anchors
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score.assembly_features import assembly_features
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.local_search import Assembly, LocalSearch
from qbiq_dagster.engine.score.model import Predictor, Subject

STAGE = 2


@dataclass(frozen=True)
class Scored:
    summary: SchemeSummary
    scheme: Scheme
    assembly: Assembly
    features: list[float]  # of the assembly and its scheme


def _losses(search: Search, model: Predictor, subject: Subject, features: Sequence[list[float]]) -> list[float]:
    """The model learnt what makes a good design, so where only the count of desks matters the estimate stands."""
    if search.brief.desks is None or not features:
        return [estimate for estimate, *_ in features]
    return model.predict(subject, np.array(features))[:, 0].tolist()


def screened(search: Search, partitioned: Sequence[SchemeSummary], model: Predictor) -> list[SchemeSummary]:
    """Stage 1's summaries, with the model's losses in place of the estimates."""
    if search.floor.fit_out:
        return list(partitioned)
    losses = _losses(search, model, "scheme", [summary.features for summary in partitioned])
    return [replace(summary, loss=loss) for summary, loss in zip(partitioned, losses)]


def score(search: Search, scheme: Scheme, model: Predictor, trials: int | None = None) -> Scored:
    site, programme, random = site_of(search.floor), programme_of(search), search.random(STAGE, scheme.summary.scheme)
    frontage = Frontage(site, scheme)
    board = Board(site, frontage, programme, first_anchors(frontage.stations, programme, random), random)
    improving = LocalSearch(board, model)
    assembly = improving.run(search.trials if trials is None else trials)
    loss = float(scheme.corridor_loss + assembly.loss / programme.area_m2)
    features = [loss, *assembly_features(board, assembly), *scheme.summary.features]
    (loss,) = _losses(search, model, "assembly", [features])
    summary = replace(scheme.summary, loss=loss, candidates=len(improving.scored), features=[])
    return Scored(summary, scheme, assembly, features)
