"""What the model and the quadratic programme add, on floors that training never saw."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from scipy.stats import sem, spearmanr

from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.score.model import OUTCOMES, packaged_model
from qbiq_dagster.engine.score.outcomes import DARK_DESK_LOSS, FLAW_M2, IDLE_LOSS
from qbiq_dagster.readers import read_inputs
from qbiq_dagster.training.formula import Formula
from qbiq_dagster.training.labels import examples, generated_search, layout_loss
from tests.benchmarks.tables import head, row
from tests.support.solve import solve

PLANNED_SEEDS, BUILT_SEEDS = range(10_000, 10_008), range(10_100, 10_120)
LARGEST_M2 = 5_000


class Chance:
    """Predictions that say nothing of their subject."""

    def __init__(self):
        self.random = np.random.default_rng(0)

    def predict(self, subject, features):
        means = (12, 2, 10, 0.4) if subject == "candidate" else (1,)
        return self.random.exponential(means, (len(features), len(means)))


class Halved(Search):
    @property
    def schemes(self):
        return super().schemes // 2

    @property
    def shortlist(self):
        return super().shortlist // 2

    @property
    def spare_builds(self):
        return (super().spare_builds - self.alternatives) // 2


VARIANTS = {
    "Formula": (Search, Formula, True),
    "Model": (Search, packaged_model, True),
    "Random": (Search, Chance, True),
    "Formula, half the effort": (Halved, Formula, True),
    "Model, half the effort": (Halved, packaged_model, True),
    "Model, no quadratic programme": (Search, packaged_model, False),
}


def _planned(name, inputs):
    effort, predictor, refine = VARIANTS[name]
    start = time.process_time()
    entries = solve(effort(*inputs, 3), predictor(), refine).entries
    designs, losses = [entry.alternative.design for entry in entries], [layout_loss(entry) for entry in entries]
    met = np.mean([entry.brief_met for entry in entries])
    flaws = np.mean([(design.jogs + design.slivers) / max(design.rooms, 1) for design in designs])
    return time.process_time() - start, met, flaws, losses[0], np.mean(losses)


def layouts(pool, shared):
    floors = [read_inputs(path, path.with_suffix(".tight.yaml")) for path in sorted(shared.glob("floors/**/*.geojson"))]
    floors += [(search.floor, search.brief) for search in map(generated_search, PLANNED_SEEDS)]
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
    return examples(generated_search(seed), packaged_model(), 10)


def _with_merit(outcomes):
    """Adds the four as one number, at the prices that the search puts on them when daylight is short."""
    return np.c_[outcomes, outcomes @ (DARK_DESK_LOSS, 0, -IDLE_LOSS, -FLAW_M2)]


def _correlations(predictor, floors):
    built = [example for floor in floors for example in floor]
    features, outcomes = np.concatenate([e.candidates for e in built]), np.concatenate([e.outcomes for e in built])
    pairs = zip(_with_merit(predictor.predict("candidate", features)).T, _with_merit(outcomes).T)
    for name, pair in zip((*OUTCOMES, "merit"), pairs):
        yield f"`{name}` of {len(outcomes):,} candidates", spearmanr(*pair)[0]

    def of_losses(subject, group):
        predicted = predictor.predict(subject, np.array([getattr(example, subject) for example in group]))
        return spearmanr(predicted[:, 0], [example.loss for example in group])[0]

    for subject in ("scheme", "assembly"):
        yield f"Loss of {len(built)} layouts, from the {subject}", of_losses(subject, built)
        within = [of_losses(subject, floor) for floor in floors if len(floor) > 4]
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
