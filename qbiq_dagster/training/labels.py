"""Labels candidates with what they really come to, by building them out and measuring them."""

import numpy as np
import shapely

from qbiq_dagster.engine.evaluate.composition import idle_points, jogs, slivers
from qbiq_dagster.engine.evaluate.scene import Scene
from qbiq_dagster.engine.geometry import Array
from qbiq_dagster.engine.optimise import STAGE
from qbiq_dagster.engine.optimise.build import build
from qbiq_dagster.engine.optimise.desks import capacity
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score import Scored, score
from qbiq_dagster.engine.score.features import FEATURES, Features
from qbiq_dagster.engine.score.model import OUTCOMES, Predictor
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.search import Search
from qbiq_dagster.engine.site import site_of
from qbiq_dagster.training.briefs import generate_brief
from qbiq_dagster.training.floors import generate_floor

SCHEMES_SAMPLED = 12
SCHEMES_BUILT = 4


def built_outcomes(search: Search, scored: Scored) -> Array:
    """One row of OUTCOMES for each subplan."""
    site, programme = site_of(search.floor), programme_of(search)
    built = build(site, programme, scored, search.random(STAGE, scored.note.scheme))
    scene = Scene(search.floor, search.brief, built.layout)
    tree = shapely.STRtree([subplan.polygon for subplan in scored.scheme.subplans])

    def by_subplan(points: Array, weights: Array | float = 1.0) -> Array:
        point, subplan = tree.query_nearest(shapely.points(np.reshape(points, (-1, 2))), all_matches=False)
        return np.bincount(subplan, np.broadcast_to(weights, len(point))[point], minlength=len(tree))

    seating = capacity(site, programme, built.open_floor, built.rails)
    spacing, benches = seating.spacing, seating.benches
    desks = np.array([piece[1:3] for bench in benches for piece in bench.pieces(spacing) if piece.type == "desk"])
    lit = np.array([bench.lit / bench.desks for bench in benches for _ in range(bench.desks)])
    idle, cell_m2 = idle_points(scene)
    flaws = np.concatenate([jogs(scene), slivers(scene)])
    return np.stack(
        [by_subplan(desks, lit), by_subplan(desks, 1 - lit), by_subplan(idle, cell_m2), by_subplan(flaws)], axis=1
    )


def examples(seed: int, model: Predictor) -> tuple[Array, Array]:
    """Features and outcomes of the candidates that `model` leads to on one generated floor."""
    floor = generate_floor(seed)
    search = Search(floor, generate_brief(floor, seed), seed=seed)
    schemes = [scheme for number in range(SCHEMES_SAMPLED) if (scheme := partition(search, number))]
    features, outcomes = [np.empty((0, len(FEATURES)))], [np.empty((0, len(OUTCOMES)))]
    for order, scheme in enumerate(sorted(schemes, key=lambda scheme: scheme.note.loss)[:SCHEMES_BUILT]):
        # Half are left unpolished, so that the model also meets poor candidates.
        scored = score(search, scheme, model, trials=None if order % 2 else 0)
        of = Features(Survey(site_of(floor), scheme), programme_of(search)).of
        features.append(np.array([of(*each) for each in enumerate(scored.assembly.candidates)]))
        outcomes.append(built_outcomes(search, scored))
    return np.concatenate(features), np.concatenate(outcomes)
