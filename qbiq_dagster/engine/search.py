"""What is searched for, how hard, and which schemes go on from each stage to the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

REFERENCE_M2 = 1900
REPEAT_LOSS = 0.03


@dataclass(frozen=True, eq=False)
class Search:
    floor: Floor
    brief: Brief
    alternatives: int = 50
    seed: int = 0

    @property
    def _breadth(self) -> float:
        """A small floor is quick to plan, so more of its schemes are tried in the same time."""
        return min(max(REFERENCE_M2 / self.floor.free.area, 1.0), 1.6)

    @property
    def schemes(self) -> int:
        """How many corridor schemes stage 1 samples, numbered from 0."""
        return round(
            self._breadth * min(38 + 4 * self.alternatives, max(68 + 0.7 * self.alternatives, 2 * self.alternatives))
        )

    @property
    def shortlist(self) -> int:
        """How many of them stage 2 scores."""
        return round(
            self._breadth * min(6 + 2 * self.alternatives, max(14 + 0.88 * self.alternatives, 1.1 * self.alternatives))
        )

    @property
    def spare_builds(self) -> int:
        """How many more than were asked for stage 3 builds, so that the ranking has a choice."""
        return round(self._breadth * min(2 + self.alternatives, max(2, 8 - self.alternatives // 8)))

    @property
    def trials(self) -> int:
        """How many times stage 2 clears and refills part of a scheme."""
        spaces = min(self.brief.counts.total(), int(self.floor.free.area / 12))
        return spaces + (25 + min(spaces, 60) if self.alternatives < 30 else 8)

    def random(self, stage: int, scheme: int) -> np.random.Generator:
        """A task's randomness comes from its identity, so the number of workers changes nothing."""
        return np.random.default_rng([self.seed, stage, scheme])


@dataclass(frozen=True)
class Note:
    """The plain numbers about a scheme that are needed to choose among schemes without loading them."""

    scheme: int
    loss: float  # expected; lower is better
    shape: str  # equal for schemes with much the same corridors
    subplans: int
    corridor_m: float
    candidates: int = 0
    features: list[float] = field(default_factory=list)  # from stage 1, for the model; the estimated loss is first


def _best_first(notes: Sequence[Note]) -> list[int]:
    """By loss, with a handicap for each better scheme of the same shape."""
    seen: Counter[str] = Counter()
    handicapped = []
    for note in sorted(notes, key=lambda note: (note.loss, note.scheme)):
        handicapped.append((note.loss + REPEAT_LOSS * seen[note.shape], note.scheme))
        seen[note.shape] += 1
    return [scheme for _, scheme in sorted(handicapped)]


def to_score(search: Search, partitioned: Sequence[Note]) -> list[int]:
    """The schemes that go on to stage 2, best first."""
    return _best_first(partitioned)[: search.shortlist]


def to_build(search: Search, scored: Sequence[Note], tried: Sequence[int], usable: int) -> list[int]:
    """The schemes for the next round of stage 3, given those tried and how many distinct layouts they gave.

    Empty when the search is over.
    """
    wanting = search.alternatives - usable
    if wanting <= 0:
        return []
    waiting = [scheme for scheme in _best_first(scored) if scheme not in tried]
    return waiting[: 2 * wanting if tried else wanting + search.spare_builds]
