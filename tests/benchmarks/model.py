"""What the model and the quadratic programme add, on floors that training never saw."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from scipy.stats import sem, spearmanr

from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.score.model import OUTCOMES, packaged_model
from qbiq_dagster.engine.score.outcomes import DARK_DESK_LOSS, FLAW_M2, IDLE_LOSS
from qbiq_dagster.readers import read_inputs
from qbiq_dagster.training.formula import Formula
from qbiq_dagster.training.labels import examples, generated_search, layout_loss, table_of
from tests.benchmarks.tables import head, row
from tests.support.solve import solve

BRIEFS = ("usual", "teams", "cellular")  # each floor has one, in turn
BUILT_SEEDS = range(10_100, 10_120)
LARGEST_M2 = 5_000


VARIANTS = {
    "Formula": (Formula, True),
    "Model": (packaged_model, True),
    "Model, no quadratic programme": (packaged_model, False),
}


def _planned(name, inputs):
    predictor, refine = VARIANTS[name]
    start = time.process_time()
    entries = solve(Search(*inputs, 3), predictor(), refine).entries
    designs, losses = [entry.alternative.design for entry in entries], [layout_loss(entry) for entry in entries]
    met = np.mean([entry.brief_met for entry in entries])
    flaws = np.mean([(design.jogs + design.slivers) / max(design.rooms, 1) for design in designs])
    return time.process_time() - start, met, flaws, losses[0], np.mean(losses)


def layouts(pool, shared):
    paths = zip(sorted(shared.glob("floors/**/*.geojson")), cycle(BRIEFS))
    floors = [read_inputs(path, path.with_suffix(f".{kind}.yaml")) for path, kind in paths]
    floors = [(floor, brief) for floor, brief in floors if floor.free.area < LARGEST_M2]
    figures = "CPU s", "Brief met", "Jogs and slivers a room", "Loss of the first", "Loss of the three"
    head(f"On {len(floors)} floors, chosen by", *figures, "Against the formula")
    results = {}
    for name in VARIANTS:
        results[name] = np.array(list(pool.map(partial(_planned, name), floors)))
        change = results[name][:, -1] - results["Formula"][:, -1]
        seconds, *means = results[name].mean(axis=0).tolist()
        row(name, round(seconds, 1), *means, f"{change.mean():+.3f} ± {sem(change):.3f}" if change.any() else "")


def _built(seed):
    return examples(generated_search(seed), packaged_model(), 5, completions=2)


def _with_merit(outcomes):
    """Adds the four as one number, at the prices that the search puts on them when daylight is short."""
    return np.c_[outcomes, outcomes @ (DARK_DESK_LOSS, 0, -IDLE_LOSS, -FLAW_M2)]


def _correlations(predictor, floors):
    built = [example for floor in floors for example in floor]
    features, outcomes = np.concatenate([e.candidates for e in built]), np.concatenate([e.outcomes for e in built])
    pairs = zip(_with_merit(predictor.predict("candidate", features)).T, _with_merit(outcomes).T)
    for name, pair in zip((*OUTCOMES, "merit"), pairs):
        yield f"`{name}` of {len(outcomes):,} candidates", spearmanr(*pair)[0]

    for subject in ("scheme", "assembly"):
        tables = [table_of(floor, subject) for floor in floors if floor]
        within = [spearmanr(predictor.predict(subject, rows)[:, 0], loss)[0] for rows, loss in tables if len(loss) > 3]
        yield f"Loss within one floor, from the {subject}", np.nanmean(within)


def correlations(pool):
    floors = list(pool.map(_built, BUILT_SEEDS))
    head("Rank correlation with what was built", "Model", "Formula")
    for (name, model), (_, formula) in zip(*(_correlations(each, floors) for each in (packaged_model(), Formula()))):
        row(name, f"{model:.2f}", f"{formula:.2f}")


def main(shared: Path) -> None:
    with ProcessPoolExecutor() as pool:
        layouts(pool, shared)
        correlations(pool)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
