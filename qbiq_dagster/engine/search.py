"""The search loop: which schemes go on from each stage to the next. A `Runner` does the work, wherever it likes."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from qbiq_dagster.assess import count_usable, is_whole
from qbiq_dagster.engine.problem import STYLE_TURNS, SchemeSummary, Search
from qbiq_dagster.engine.score import screened
from qbiq_dagster.engine.score.model import Predictor
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.brief import Style

REPEAT_LOSS = 0.06  # added for each better scheme of the same shape, so that the alternatives differ
RETRIES_A_ROUND = 2  # for the styles that have no layout yet


@dataclass(frozen=True)
class Progress:
    """Counts of a stage's tasks. The total of stage 3 grows with each round."""

    stage: str  # "partition", "score" or "optimise"
    done: int
    running: int
    failed: int
    total: int
    found: tuple[Contender, ...] = field(default=(), repr=False, compare=False)  # by stage 3 so far, not yet ranked


OnProgress = Callable[[Progress], None]


class Runner(Protocol):
    """Runs the tasks of one search, and keeps what each stage makes of a scheme for the next."""

    @property
    def search(self) -> Search: ...

    @property
    def model(self) -> Predictor: ...

    def run(self, stage: str, schemes: Sequence[int], on_progress: OnProgress | None) -> list[SchemeSummary]:
        """Put schemes through a stage. Gives, in any order, the summaries of those that came out of it."""

    def alternative(self, scheme: int) -> Contender:
        """What stage 3 made of a scheme."""


def run_search(runner: Runner, on_progress: OnProgress | None = None) -> list[Contender]:
    """All three stages. The alternatives are valid but not yet ranked, and may be more or fewer than were asked for."""
    scored = score_stage(runner, partition_stage(runner, on_progress), on_progress)
    return [runner.alternative(each.scheme) for each in optimise_stage(runner, scored, on_progress)]


def partition_stage(runner: Runner, on_progress: OnProgress | None = None) -> list[SchemeSummary]:
    return _by_loss(runner.run("partition", range(runner.search.schemes), on_progress))


def score_stage(
    runner: Runner, partitioned: Sequence[SchemeSummary], on_progress: OnProgress | None = None
) -> list[SchemeSummary]:
    shortlist = to_score(runner.search, screened(runner.search, partitioned, runner.model))
    return _by_loss(runner.run("score", shortlist, on_progress))


def optimise_stage(
    runner: Runner, scored: Sequence[SchemeSummary], on_progress: OnProgress | None = None
) -> list[SchemeSummary]:
    """Builds in rounds, until there are enough distinct layouts or no scheme is left."""
    tried: list[int] = []
    built: list[SchemeSummary] = []
    usable, settled = 0, set[Style | None]()
    while schemes := to_build(runner.search, scored, tried, usable, settled):
        tried += schemes
        built = _by_loss(built + runner.run("optimise", schemes, on_progress))
        contenders, brief = [runner.alternative(each.scheme) for each in built], runner.search.brief
        usable, settled = count_usable(contenders, brief), {each.style for each in contenders if is_whole(each, brief)}
    return built


def _by_loss(summaries: Sequence[SchemeSummary]) -> list[SchemeSummary]:
    """An order that does not depend on the runner's batches or timing."""
    return sorted(summaries, key=lambda each: (each.loss, each.scheme))


def _best_first(summaries: Sequence[SchemeSummary]) -> list[int]:
    """By loss, with a handicap for each better scheme of the same shape.

    Schemes on arcs and the others each keep their share of every place, since the model compares the two poorly.
    """
    seen: Counter[str] = Counter()
    handicapped: dict[bool, list[tuple[float, int]]] = {False: [], True: []}
    for each in _by_loss(summaries):
        handicapped[each.on_arcs].append((each.loss + REPEAT_LOSS * seen[each.shape], each.scheme))
        seen[each.shape] += 1
    places = [
        ((place + 1) / len(kind), *each) for kind in handicapped.values() for place, each in enumerate(sorted(kind))
    ]
    return [scheme for *_, scheme in sorted(places)]


def _in_turn(search: Search, summaries: Sequence[SchemeSummary]) -> list[int]:
    """Best first within each style, since losses under different briefs do not compare. The styles take turns."""
    queues: dict[Search, list[int]] = {}
    for scheme in _best_first(summaries):
        queues.setdefault(search.of_scheme(scheme), []).append(scheme)
    turns = (queues.get(search.of_scheme(turn)) for turn in range(len(STYLE_TURNS) * len(summaries)))
    return [queue.pop(0) for queue in turns if queue]


def to_score(search: Search, partitioned: Sequence[SchemeSummary]) -> list[int]:
    """The schemes that go on to stage 2, best first."""
    return _in_turn(search, partitioned)[: search.shortlist]


def to_build(
    search: Search,
    scored: Sequence[SchemeSummary],
    tried: Sequence[int],
    usable: int,
    settled: Collection[Style | None] | None = None,
) -> list[int]:
    """The schemes for the next round of stage 3, given those tried and how many distinct layouts they gave.

    Of a brief with several styles, each needs a layout that meets it: `settled` are those that have one.
    Empty when the search is over.
    """
    wanting = search.alternatives - usable
    waiting = [scheme for scheme in _in_turn(search, scored) if scheme not in tried]
    if wanting <= 0:
        unsettled = (each for each in waiting if settled and search.of_scheme(each).brief.style not in settled)
        return list(islice(unsettled, RETRIES_A_ROUND))
    return waiting[: 2 * wanting if tried else wanting + search.spare_builds]
