"""A new arrangement of all that is not pinned, or of a region.

What stays is made part of the building, with doors that a corridor must reach, and the ordinary search plans the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.revise.checking import Checker
from qbiq_dagster.engine.revise.draft import Draft, refusal
from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.changes import Change
from qbiq_dagster.model.floor import Floor


@dataclass(frozen=True)
class Replanner:
    solve: Callable[[Search], Sequence[Contender]]
    alternatives: int = 1
    seed: int = 0

    def replanned(self, checker: Checker, draft: Draft, region: Box | None) -> list[Draft]:
        raise refusal("not_yet", "this release cannot replan. Plan the floor again.")

    def compared(self, floor: Floor, changes: Sequence[Change], alternatives: list[Contender]) -> list[Contender]:
        return alternatives
