"""Makes candidates for a scheme's subplans: place the whole brief, then clear and refill a few subplans at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.arrangement import Arrangement
from qbiq_dagster.engine.score.features import Features
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.losses import SPARE_STORE_LOSS
from qbiq_dagster.engine.score.model import Predictor
from qbiq_dagster.engine.score.options import Options
from qbiq_dagster.engine.score.outcomes import FLAW_M2, MISSING_SPACE_LOSS, outcome_loss
from qbiq_dagster.engine.score.placement import Candidate, Placement
from qbiq_dagster.geometry.shapes import Array

ONE_LIT_DESK = np.array([1, 0, 0, 0, 0])
STATED_WINDOW_HARDNESS = 8  # so that those who asked for the glass get it first
MOST_CLEARED = 7
SUBPLANS_A_TRIAL = 4
SWAY_SLICES = 11  # noise is constant over this many slices, so that it moves rooms without prising runs apart


@dataclass(frozen=True)
class Assembly:
    """One candidate for each subplan, with the outcomes predicted for each."""

    candidates: tuple[Candidate, ...]
    outcomes: Array
    loss: float


class LocalSearch:
    def __init__(
        self, site: Site, frontage: Frontage, programme: Programme, model: Predictor, random: np.random.Generator
    ) -> None:
        self.programme, self.model, self.random = programme, model, random
        self.arrangement, self.features = Arrangement(frontage, programme), Features(frontage, programme)
        self.options = [Options(site, frontage, programme, required) for required in range(len(programme.requirements))]
        self.subplan_of = frontage.strips.subplan
        self.subplans = len(self.arrangement.rows)
        self.sizes = np.diff(frontage.strips.first)
        self.scored: dict[tuple[int, Candidate], Array] = {}
        self.outcomes = np.empty(0)
        self.loss = np.inf
        self.desk_price = 0.0  # what one more daylit desk would be worth

    def _hardest_first(self, requirements: Sequence[int]) -> list[int]:
        def hardness(number: int) -> float:
            required = self.programme.requirements[number]
            for_window = (
                (STATED_WINDOW_HARDNESS if required.window_stated else 2) if required.standard.window == "window" else 1
            )
            return required.standard.area_m2 * required.standard.siting.precedence * for_window

        return sorted(requirements, key=lambda required: -hardness(required) * self.random.uniform(0.6, 1.4))

    def _fill(self, subplans: Sequence[int], sway: float) -> list[Placement]:
        """Places what the brief still wants in these subplans."""
        arrangement, added = self.arrangement, []
        lit_price = self.random.uniform(0.2, 1.1) * max(self.desk_price / 4, 1)
        wanted = [required for required in range(len(self.options) - 1) if arrangement.wanting(required) > 0]
        for required in [*self._hardest_first(wanted), self.programme.store]:
            options = self.options[required]
            among = arrangement.within_gaps(options, subplans)
            if not len(among):
                continue
            noise = np.repeat(self.random.normal(0, sway, len(self.subplan_of) // SWAY_SLICES + 1), SWAY_SLICES)
            while arrangement.wanting(required) > 0 or required == self.programme.store:
                if (placement := arrangement.best(options, among, lit_price, noise)) is None:
                    break
                arrangement.add(placement)
                added.append(placement)
        return added

    def _predict(self, subplans: Sequence[int]) -> Array:
        keys = [(subplan, self.arrangement.candidate(subplan)) for subplan in subplans]
        if new := [key for key in keys if key not in self.scored]:
            predicted = self.model.predict("candidate", np.array([self.features.of(*key) for key in new]))
            unbroken = [[self.arrangement.unbroken_desks(subplan)] for subplan, _ in new]
            self.scored.update(zip(new, np.hstack([predicted, unbroken])))
        return np.array([self.scored[key] for key in keys])

    def _loss(self, outcomes: Array) -> float:
        arrangement = self.arrangement
        loss = (
            arrangement.loss
            + MISSING_SPACE_LOSS * arrangement.missing
            + outcome_loss(self.programme, outcomes.sum(axis=0))
        )
        return loss + SPARE_STORE_LOSS / 2 * max(-arrangement.wanting(self.programme.store), 0)

    def start(self) -> None:
        self._fill(range(self.subplans), 1.0)
        self.outcomes = self._predict(range(self.subplans))
        self.loss = self._loss(self.outcomes)

    def trial(self) -> None:
        """Clears some spaces and places them afresh; keeps the change if the model thinks it better."""
        arrangement, random = self.arrangement, self.random
        totals = self.outcomes.sum(axis=0)
        self.desk_price = outcome_loss(self.programme, totals) - outcome_loss(self.programme, totals + ONE_LIT_DESK)
        trouble = np.array([sum(each.loss + 3 for each in row) for row in arrangement.rows], dtype=float)
        trouble += FLAW_M2 / 2 * self.outcomes[:, 3] + 0.5 * self.outcomes[:, 2] + 1e-3
        worst = np.argsort(random.exponential(size=self.subplans) / trouble)[:2].tolist()
        others = np.argsort(random.exponential(size=self.subplans) / self.sizes)[: SUBPLANS_A_TRIAL - 1].tolist()
        subplans = list(dict.fromkeys(worst + others))
        cleared: list[Placement] = []
        for subplan in subplans[: random.integers(1, 4)]:
            row = arrangement.rows[subplan]
            count = int(random.integers(1, 5))
            first = int(random.integers(1 - count, max(len(row), 1)))
            cleared += row[max(first, 0) : first + count]
        cleared = cleared[:MOST_CLEARED]
        for placement in cleared:
            arrangement.remove(placement)
        added = self._fill(subplans, random.choice([0.3, 2.0]))
        changed = sorted({int(self.subplan_of[each.start]) for each in {*cleared} ^ {*added}})
        if not changed:
            return
        outcomes = self.outcomes.copy()
        outcomes[changed] = self._predict(changed)
        if (loss := self._loss(outcomes)) < self.loss:
            self.outcomes, self.loss = outcomes, loss
            return
        for placement in added:
            arrangement.remove(placement)
        for placement in cleared:
            arrangement.add(placement)

    @property
    def assembly(self) -> Assembly:
        return Assembly(tuple(map(self.arrangement.candidate, range(self.subplans))), self.outcomes, self.loss)
