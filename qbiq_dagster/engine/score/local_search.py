"""Makes candidates for a scheme's subplans: the block plan first, then the formula's search, then the model's."""

from dataclasses import dataclass

import numpy as np

from qbiq_dagster.engine.partition.blocks import Anchors
from qbiq_dagster.engine.score.annealing import ALL, FIRST, NOTHING, Schedule
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.features import Features
from qbiq_dagster.engine.score.model import Predictor
from qbiq_dagster.engine.score.outcomes import FLAW_M2, IDLE_LOSS, desk_loss
from qbiq_dagster.engine.score.placement import Candidate
from qbiq_dagster.engine.score.tables import Losses
from qbiq_dagster.geometry.shapes import Array

# The slack falls from the loss of a missed target to that of a sliver. Before the rooms stand, a team claims floor for
# them too.
BLOCKS = Schedule(FIRST, slack=120.0, team_moves=0.4, fullness=1.5)
ROUGH = Schedule(ALL, slack=60.0, team_moves=0.2)
FINE = Schedule(ALL, slack=40.0)
PROPOSAL = Schedule(NOTHING, slack=28.0, most_changes=1)
BLOCKS_SHARE, ROUGH_SHARE, FINE_SHARE = 0.35, 0.25, 0.4  # of the trials
FRONT_OF_HOUSE_TRIALS = 60  # with no teams, there is little else to the block plan
BLOCK_MOVES = 150  # for each team
PROPOSAL_TRIALS = 12  # the most that are tried to find a change for the model to judge
PROPOSALS_A_TRIAL = 0.04


@dataclass(frozen=True)
class Assembly:
    """One candidate for each subplan, with the outcomes predicted for each."""

    candidates: tuple[Candidate, ...]
    anchors: Anchors
    outcomes: Array
    losses: Losses
    loss: float


class LocalSearch:
    def __init__(self, board: Board, model: Predictor) -> None:
        self.board, self.model = board, model
        self.features = Features(board.frontage, board.programme)
        self.scored: dict[tuple[int, Candidate], Array] = {}

    def _predict(self, subplans: list[int]) -> Array:
        keys = [(subplan, self.board.candidate(subplan)) for subplan in subplans]
        if new := [key for key in keys if key not in self.scored]:
            predicted = self.model.predict("candidate", np.array([self.features.of(*key) for key in new]))
            unbroken = [[self.board.unbroken_desks(*key)] for key in new]
            self.scored.update(zip(new, np.hstack([predicted, unbroken])))
        return np.array([self.scored[key] for key in keys])

    def _loss(self, losses: Losses, outcomes: Array) -> float:
        """With the model's predictions in place of the formula's."""
        tables, (lit, dark, idle, flaws, unbroken) = self.board.tables, outcomes.sum(axis=0).tolist()
        craft = (IDLE_LOSS * idle + FLAW_M2 * flaws) / (2 if tables.as_many_as_fit else 1)
        desks = desk_loss(tables.desks, tables.as_many_as_fit, lit, dark, unbroken)
        return losses.siting + losses.blocks + losses.sealed + craft + desks

    def _predict_all(self) -> Array:
        return self._predict(list(range(len(self.board.tables.walled_ends))))

    def _by_formula(self, trials: int) -> Losses:
        """The front of house and the hub, then the teams, then the other spaces, and then all of them together."""
        board, moves = self.board, BLOCK_MOVES * len(self.board.programme.teams)
        board.anneal(BLOCKS)
        board.settle(BLOCKS.fullness, moves)
        board.anneal(BLOCKS, round(BLOCKS_SHARE * trials) if moves else FRONT_OF_HOUSE_TRIALS)
        board.anneal(ROUGH, round(ROUGH_SHARE * trials))
        board.calibrate(self._predict_all()[:, :2].sum(axis=1))
        board.settle(FINE.fullness, moves)
        return board.anneal(FINE, round(FINE_SHARE * trials))

    def run(self, trials: int) -> Assembly:
        """The formula proposes changes that it finds about as good, and each stands if the model thinks it better."""
        board, losses = self.board, self._by_formula(trials)
        outcomes = self._predict_all()
        least = self._loss(losses, outcomes)
        for _ in range(round(PROPOSALS_A_TRIAL * trials)):
            before = [part.copy() for part in board.changeable]
            proposed = board.anneal(PROPOSAL, PROPOSAL_TRIALS)
            changed = np.unique(board.frontage.strips.subplan[board.arrangement.option != before[0]]).tolist()
            predicted = outcomes.copy()
            if changed:
                predicted[changed] = self._predict(changed)
            if (loss := self._loss(proposed, predicted)) < least:
                losses, outcomes, least = proposed, predicted, loss
                continue
            for part, was in zip(board.changeable, before):
                part[:] = was
        return Assembly(board.candidates, board.anchors, outcomes, losses, least)
