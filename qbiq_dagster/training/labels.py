"""Labels schemes and candidates with what they really come to, by building them out and measuring them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely.errors import GEOSException

from qbiq_dagster.assess import rank
from qbiq_dagster.assess.composition import idle_points, jogs, room_blocks, slivers
from qbiq_dagster.assess.design import FLAW_LOSS, LONE_ROOM_LOSS, ROOM_BLOCK_LOSS, design_loss
from qbiq_dagster.assess.fit import shortfall
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise import completed
from qbiq_dagster.engine.optimise.build import Built
from qbiq_dagster.engine.optimise.desks import capacity
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score import Scored, score
from qbiq_dagster.engine.score.features import Features
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.model import Predictor, Subject
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.model.results import Entry
from qbiq_dagster.training.briefs import generate_brief
from qbiq_dagster.training.floors import generate_floor

SAMPLED_PER_BUILT = 1.6
SEEDS_APART = 100_000  # more than there are floors
UNMET_LOSS = 0.8  # more than any one target
ESCAPE_LOSS = 0.5  # for each rule that a layout fails


class Example(NamedTuple):
    """One scheme, built out."""

    scheme: Array  # features
    assembly: Array
    loss: float
    candidates: Array  # the features of each subplan's
    outcomes: Array


def layout_loss(entry: Entry) -> float:
    """The design's loss, and more for what the ranking puts first: the brief, and the escape rules."""
    unmet = 0 if entry.brief_met else UNMET_LOSS + min(shortfall(entry.brief_lines), 0.5)
    return design_loss(entry.alternative) + unmet + ESCAPE_LOSS * sum(c.fault == "layout" for c in entry.escape.checks)


def _outcomes(search: Search, scored: Scored, built: Built, layout: Layout) -> Array:
    """One row of OUTCOMES for each subplan."""
    scene = Scene(search.floor, search.brief, layout)
    tree = shapely.STRtree([subplan.polygon for subplan in scored.scheme.subplans])

    def by_subplan(points: Array, weights: Array | float = 1.0) -> Array:
        point, subplan = tree.query_nearest(shapely.points(np.reshape(points, (-1, 2))), all_matches=False)
        return np.bincount(subplan, np.broadcast_to(weights, len(point))[point], minlength=len(tree))

    seating = capacity(site_of(search.floor), programme_of(search), built.open_floor, built.baselines)
    spacing, benches = seating.spacing, seating.benches
    desks = np.array([centre for bench in benches for centre in bench.centres(spacing)])
    lit = np.array([bench.lit / bench.desks for bench in benches for _ in range(bench.desks)])
    (idle, cell_m2), (blocks, lone) = idle_points(scene), room_blocks(scene)
    flaws = by_subplan(np.concatenate([jogs(scene), slivers(scene)]))
    flaws = flaws + by_subplan(blocks, (ROOM_BLOCK_LOSS + LONE_ROOM_LOSS * lone) / FLAW_LOSS)
    return np.c_[by_subplan(desks, lit), by_subplan(desks, 1 - lit), by_subplan(idle[::5], 5 * cell_m2), flaws]


def _example(search: Search, scored: Scored) -> Example | None:
    try:
        built, alternative = completed(search, scored)
    except GEOSException:
        return None
    if not alternative:
        return None
    loss = layout_loss(rank(search.floor, search.brief, [alternative], count=1).entries[0])
    features = Features(Frontage(site_of(search.floor), scored.scheme), programme_of(search))
    candidates = np.array([features.of(*each) for each in enumerate(scored.assembly.candidates)])
    scheme, assembly = np.array(scored.scheme.summary.features), np.array(scored.features)
    return Example(scheme, assembly, loss, candidates, _outcomes(search, scored, built, alternative.layout))


def examples(
    search: Search, model: Predictor, count: int, completions: int = 1, trials: int | None = None
) -> list[Example]:
    """The valid layouts that `model` leads to from the `count` likeliest of a few schemes, each with several seeds."""
    sampled = (partition(search, number) for number in range(round(SAMPLED_PER_BUILT * count)))
    unlike = {scheme.summary.shape: scheme for scheme in sampled if scheme}
    likeliest = sorted(unlike.values(), key=lambda scheme: scheme.summary.loss)[:count]
    searches = [replace(search, seed=search.seed + SEEDS_APART * turn) for turn in range(completions)]
    built = (_example(each, score(each, scheme, model, trials)) for each in searches for scheme in likeliest)
    return [example for example in built if example]


def table_of(floor: Sequence[Example], subject: Subject) -> tuple[Array, Array]:
    """Features and losses. A scheme's loss is the mean of its completions."""
    features, row = np.unique([getattr(each, subject) for each in floor], axis=0, return_inverse=True)
    return features, np.bincount(row, [each.loss for each in floor]) / np.bincount(row)


def generated_search(seed: int) -> Search:
    floor = generate_floor(seed)
    return Search(floor, generate_brief(floor, seed), 3, seed)
