"""What is searched for and how hard, and the summary by which one scheme is preferred to another."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

# The effort for so many alternatives, on a floor of REFERENCE_M2 or more. Even one needs a choice of schemes.
ALTERNATIVES = (1, 3, 10, 50, 500)
SCHEMES = (42, 50, 75, 103, 1000)
SHORTLIST = (8, 12, 23, 58, 550)
SPARE_BUILDS = (3, 5, 7, 2, 2)
REFERENCE_M2, MOST_BREADTH = 1900, 1.6
REUSE_SCHEMES = (5, 12)  # a fit-out leaves few choices: the fewest that are tried beyond those asked for, and the most
TRIALS_A_SPACE, LEAST_SPACES, MOST_SPACES = 14, 20, 150  # past the last, each trial takes long enough
LEAST_M2_A_SPACE = 12  # more spaces than that allows will not be placed
TRIALS_WITH_TEAMS = 1.8  # times as many: whole teams are much harder to find than tidy rooms
STYLE_TURNS = (0, 1, 0, 2)  # of a brief's styles among the schemes: the first alternative's gets half of the search


@dataclass(frozen=True, eq=False)
class Search:
    floor: Floor
    brief: Brief
    alternatives: int = 50
    seed: int = 0
    effort: float = 1.0  # the share of the usual schemes, shortlist and spare builds

    @property
    def _breadth(self) -> float:
        """A small floor is quick to plan, so more of its schemes are tried in the same time."""
        return min(max(REFERENCE_M2 / self.floor.free.area, 1.0), MOST_BREADTH)

    def _effort(self, counts: tuple[int, ...]) -> int:
        return round(self.effort * self._breadth * float(np.interp(self.alternatives, ALTERNATIVES, counts)))

    @property
    def schemes(self) -> int:
        """How many corridor schemes stage 1 samples, numbered from 0."""
        if self.floor.fit_out:
            return min(REUSE_SCHEMES[0] + 2 * self.alternatives, round(self._breadth * REUSE_SCHEMES[1]))
        return self._effort(SCHEMES)

    @property
    def shortlist(self) -> int:
        """How many of them stage 2 scores."""
        if self.floor.fit_out:
            return self.schemes
        return self._effort(SHORTLIST)

    @property
    def spare_builds(self) -> int:
        """How many more than were asked for stage 3 builds, so that the ranking has a choice."""
        if self.floor.fit_out:
            return REUSE_SCHEMES[0] - 1
        return self._effort(SPARE_BUILDS)

    @property
    def trials(self) -> int:
        """How many times stage 2 clears and refills part of a scheme."""
        spaces = min(self.brief.counts.total(), int(self.floor.free.area / LEAST_M2_A_SPACE))
        return round(
            TRIALS_A_SPACE * min(spaces + LEAST_SPACES, MOST_SPACES) * (TRIALS_WITH_TEAMS if self.brief.teams else 1)
        )

    def of_scheme(self, scheme: int) -> "Search":
        """The search as a scheme's tasks see it: with the one brief that the scheme is planned to."""
        turn = STYLE_TURNS[scheme % len(STYLE_TURNS)]
        return _in_style(self, turn if turn < min(self.alternatives, 1 + len(self.brief.other_styles)) else 0)

    def random(self, stage: int, scheme: int) -> np.random.Generator:
        """A task's randomness comes from its identity, so the number of workers changes nothing."""
        return np.random.default_rng([self.seed, stage, scheme])


@lru_cache(maxsize=6)  # the same object each time, as the engine caches by identity
def _in_style(search: Search, turn: int) -> Search:
    others = search.brief.other_styles
    return replace(search, brief=(replace(search.brief, other_styles=()), *others)[turn]) if others else search


@dataclass(frozen=True)
class SchemeSummary:
    """The plain numbers about a scheme that are needed to choose among schemes without loading them."""

    scheme: int
    loss: float  # expected; lower is better
    shape: str  # equal for schemes with much the same corridors
    subplans: int
    corridor_m: float
    candidates: int = 0
    features: list[float] = field(default_factory=list)  # from stage 1, for the model; the estimated loss is first
    on_arcs: bool = False  # whether it has subplans that follow a curve
