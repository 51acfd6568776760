"""Makes candidates for a scheme's subplans: place the whole brief, then clear and refill a few subplans at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.features import Features
from qbiq_dagster.engine.score.losses import SPARE_STORE_LOSS
from qbiq_dagster.engine.score.model import Predictor
from qbiq_dagster.engine.score.options import Options
from qbiq_dagster.engine.score.placement import Candidate, Placement
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.score.worth import FLAW_LOSS, MISSING_SPACE_LOSS, outcome_loss
from qbiq_dagster.engine.site import Site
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


class Explorer:
    def __init__(
        self, site: Site, survey: Survey, programme: Programme, model: Predictor, random: np.random.Generator
    ) -> None:
        self.programme, self.model, self.random = programme, model, random
        self.board, self.features = Board(survey, programme), Features(survey, programme)
        self.options = [Options(site, survey, programme, need) for need in range(len(programme.needs))]
        self.subplan_of = survey.strips.subplan
        self.subplans = len(self.board.rows)
        self.sizes = np.diff(survey.strips.first)
        self.scored: dict[tuple[int, Candidate], Array] = {}
        self.outcomes = np.empty(0)
        self.loss = np.inf
        self.desk_price = 0.0  # what one more daylit desk would be worth

    def _hardest_first(self, needs: Sequence[int]) -> list[int]:
        def hardness(number: int) -> float:
            need = self.programme.needs[number]
            fussy = {"reception": 50, "phone_booth": 7, "focus": 1.8, "lounge": 0.2, "pantry": 0.6, "storage": 0.1}
            for_window = (STATED_WINDOW_HARDNESS if need.wish_stated else 2) if need.standard.wish == "window" else 1
            return need.standard.area_m2 * fussy.get(need.type, 1) * for_window

        return sorted(needs, key=lambda need: -hardness(need) * self.random.uniform(0.6, 1.4))

    def _fill(self, subplans: Sequence[int], sway: float) -> list[Placement]:
        """Places what the brief still wants in these subplans."""
        board, added = self.board, []
        lit_price = self.random.uniform(0.2, 1.1) * max(self.desk_price / 4, 1)
        wanted = [need for need in range(len(self.options) - 1) if board.wanting(need) > 0]
        for need in [*self._hardest_first(wanted), self.programme.store]:
            options = self.options[need]
            among = board.within_gaps(options, subplans)
            if not len(among):
                continue
            noise = np.repeat(self.random.normal(0, sway, len(self.subplan_of) // SWAY_SLICES + 1), SWAY_SLICES)
            while board.wanting(need) > 0 or need == self.programme.store:
                if (placement := board.best(options, among, lit_price, noise)) is None:
                    break
                board.add(placement)
                added.append(placement)
        return added

    def _predict(self, subplans: Sequence[int]) -> Array:
        keys = [(subplan, self.board.candidate(subplan)) for subplan in subplans]
        if new := [key for key in keys if key not in self.scored]:
            predicted = self.model.predict("candidate", np.array([self.features.of(*key) for key in new]))
            unbroken = [[self.board.unbroken_desks(subplan)] for subplan, _ in new]
            self.scored.update(zip(new, np.hstack([predicted, unbroken])))
        return np.array([self.scored[key] for key in keys])

    def _loss(self, outcomes: Array) -> float:
        board = self.board
        loss = board.loss + MISSING_SPACE_LOSS * board.missing + outcome_loss(self.programme, outcomes.sum(axis=0))
        return loss + SPARE_STORE_LOSS / 2 * max(-board.wanting(self.programme.store), 0)

    def start(self) -> None:
        self._fill(range(self.subplans), 1.0)
        self.outcomes = self._predict(range(self.subplans))
        self.loss = self._loss(self.outcomes)

    def trial(self) -> None:
        """Clears some spaces and places them afresh; keeps the change if the model thinks it better."""
        board, random = self.board, self.random
        totals = self.outcomes.sum(axis=0)
        self.desk_price = outcome_loss(self.programme, totals) - outcome_loss(self.programme, totals + ONE_LIT_DESK)
        trouble = np.array([sum(each.loss + 3 for each in row) for row in board.rows], dtype=float)
        trouble += FLAW_LOSS / 2 * self.outcomes[:, 3] + 0.5 * self.outcomes[:, 2] + 1e-3
        worst = np.argsort(random.exponential(size=self.subplans) / trouble)[:2].tolist()
        others = np.argsort(random.exponential(size=self.subplans) / self.sizes)[: SUBPLANS_A_TRIAL - 1].tolist()
        subplans = list(dict.fromkeys(worst + others))
        cleared: list[Placement] = []
        for subplan in subplans[: random.integers(1, 4)]:
            row = board.rows[subplan]
            count = int(random.integers(1, 5))
            first = int(random.integers(1 - count, max(len(row), 1)))
            cleared += row[max(first, 0) : first + count]
        cleared = cleared[:MOST_CLEARED]
        for placement in cleared:
            board.remove(placement)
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
            board.remove(placement)
        for placement in cleared:
            board.add(placement)

    @property
    def assembly(self) -> Assembly:
        return Assembly(tuple(map(self.board.candidate, range(self.subplans))), self.outcomes, self.loss)
