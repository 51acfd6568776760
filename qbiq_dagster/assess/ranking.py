"""Price the alternatives, put them in order, and keep those that differ."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from qbiq_dagster.assess.design import design_loss, target_loss
from qbiq_dagster.assess.doubts import with_doubts
from qbiq_dagster.assess.extras import without_extras
from qbiq_dagster.assess.fit import count_lines, limit_lines, shortfall
from qbiq_dagster.assess.ideas import ideas
from qbiq_dagster.assess.measure import evaluate
from qbiq_dagster.assess.outcome import outcome_findings
from qbiq_dagster.assess.pricing import estimate_build_time, estimate_cost
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.trades import trade_sentence
from qbiq_dagster.assess.variety import REUSED_DIFFERENCE, distinct, leaders
from qbiq_dagster.assess.verdict import judge
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import DEFAULT_RULES, IBC_UNSPRINKLERED, RuleSet
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.prices import PriceBook
from qbiq_dagster.model.results import Entry, Results, Weights

DEFAULT_WEIGHTS, DEFAULT_PRICES = Weights(), PriceBook()
# Each score runs from 0 at the first of these figures to 1 at the second.
UTILISATION, EFFICIENCY, DAYLIGHT = (0.5, 1.0), (0.7, 0.95), (0.5, 1.0)
OVER_THE_LEAST = (1.25, 1.0)  # cost and build time, over the least of any candidate
MOST_LEADER_CANDIDATES = 120
DESKS_WORTH = 3.0  # in score, of all the desks, where as many as fit are asked for


def rank(
    floor: Floor,
    brief: Brief,
    alternatives: Sequence[Contender],
    *,
    count: int,
    weights: Weights = DEFAULT_WEIGHTS,
    prices: PriceBook = DEFAULT_PRICES,
    rules: RuleSet = DEFAULT_RULES,
    seed: int | None = None,
    as_they_are: bool = False,  # for a layout that the user has had a hand in: it keeps its extras, whatever they cost
) -> Results:
    """The best `count` that differ: by fit to the brief, then by passing the escape rules, then by the weights."""
    if not alternatives:
        raise InputError(
            f"{floor.name}: no valid layout was found. Check that the floor has room for a corridor from its "
            "entrance to every other door, and that its size is in metres."
        )
    prices = prices.for_alterations() if floor.fit_out else prices
    terms = _Terms(brief, weights, prices, rules)
    chosen = terms.chosen([each if as_they_are else terms.within_limits(floor, each) for each in alternatives], count)
    kept = [replace(with_doubts(entry, floor), number=number) for number, entry in enumerate(chosen, 1)]
    entries = tuple(
        replace(entry, pareto=_on_front(entry, kept), name=idea.name, trade=trade_sentence(entry, kept, idea.clause))
        for entry, idea in zip(kept, ideas(floor, kept))
    )
    notes = tuple(outcome_findings(entries, count))
    return Results(floor, entries[0].brief, entries, count, weights, prices, rules, seed, notes)


def is_whole(alternative: Contender, brief: Brief) -> bool:
    """Whether it meets every line of its brief that needs no prices."""
    return not shortfall(count_lines(alternative, brief.in_style(alternative.style)))


def count_usable(alternatives: Sequence[Contender], brief: Brief) -> int:
    """How many would be kept, of those that have all the desks and spaces asked for."""
    whole = [each for each in alternatives if is_whole(each, brief)]
    prices = DEFAULT_PRICES.for_alterations()
    return len(_Terms(brief, prices=prices).chosen(whole, len(whole))) if whole else 0


@dataclass(frozen=True)
class _Terms:
    """All that an alternative is judged by."""

    brief: Brief
    weights: Weights = DEFAULT_WEIGHTS
    prices: PriceBook = DEFAULT_PRICES
    rules: RuleSet = DEFAULT_RULES

    def entry(self, alternative: Contender) -> Entry:
        """Priced and checked, but not yet set against the others."""
        cost, time = estimate_cost(alternative, self.prices), estimate_build_time(alternative, self.prices)
        brief = self.brief.in_style(alternative.style)
        lines = count_lines(alternative, brief) + limit_lines(brief, cost.total.likely, time.weeks)
        escape, unsprinklered = (judge(alternative.escape, rules) for rules in (self.rules, IBC_UNSPRINKLERED))
        return Entry(0, alternative, brief, cost, time, escape, unsprinklered, tuple(lines), 0, {}, 0.0, False, "")

    def within_limits(self, floor: Floor, alternative: Contender) -> Contender:
        """Without what nobody asked for, if that is what breaks the budget, the time or an escape rule."""
        entry = self.entry(alternative)
        over = any(line.kind in ("cost", "weeks") and not line.met for line in entry.brief_lines)
        if not over and not any(check.fault == "layout" and check.rule != "dead_end" for check in entry.escape.checks):
            return alternative
        layout = without_extras(Scene(floor, entry.brief, alternative.layout))
        lean = evaluate(floor, entry.brief, layout, alternative.scheme)
        is_better = lean and _standing(self.entry(lean)) < _standing(entry)
        return lean if lean and is_better else alternative

    def chosen(self, alternatives: Sequence[Contender], count: int) -> list[Entry]:
        ordered, uses = self._ordered(alternatives), {id(each): each.use for each in alternatives}
        rows = _chosen(self.brief, ordered, np.array([uses[id(entry.alternative)] for entry in ordered]), count)
        return [ordered[row] for row in rows]

    def _ordered(self, alternatives: Sequence[Contender]) -> list[Entry]:
        entries, weight = [self.entry(each) for each in alternatives], asdict(self.weights)
        # A layout is set against those of its own style. The targets that all of them miss tell none apart, and
        # would flatten the design score's curve.
        sums = np.array([(e.cost.total.likely, e.build_time.weeks, target_loss(e.alternative)) for e in entries])
        styles = np.array([entry.brief.style for entry in entries], dtype=object)
        least = {style: sums[styles == style].min(axis=0).tolist() for style in set(styles)}
        standings = sorted({_standing(entry) for entry in entries})

        def scored(entry: Entry) -> Entry:
            figures = entry.alternative.figures
            least_cost, least_weeks, unavoidable = least[entry.brief.style]
            scores = {
                "design": 1 / (1 + design_loss(entry.alternative) - unavoidable) ** 2,
                "utilisation": _scaled(figures.utilisation, UTILISATION),
                "cost": _scaled(entry.cost.total.likely / least_cost if least_cost else 1, OVER_THE_LEAST),
                "build_time": _scaled(entry.build_time.weeks / least_weeks if least_weeks else 1, OVER_THE_LEAST),
                "efficiency": _scaled(figures.efficiency, EFFICIENCY),
                "daylight": _scaled(figures.daylight, DAYLIGHT),
            }
            score = sum(weight[name] * each for name, each in scores.items()) / sum(weight.values())
            return replace(entry, tier=standings.index(_standing(entry)), scores=scores, score=score)

        return sorted(map(scored, entries), key=lambda entry: (entry.tier, -entry.score, entry.alternative.scheme))


def _scaled(figure: float, scale: tuple[float, float]) -> float:
    worst, best = scale
    return min(1.0, max(0.0, (figure - worst) / (best - worst)))


def _standing(entry: Entry) -> tuple[float, int, int]:
    """Lower is better. A fault of the building is in every layout, so what counts is how many rules fail."""
    desks = entry.alternative.figures.desks if entry.brief.desks is None else 0
    return round(shortfall(entry.brief_lines), 9), -desks, entry.escape.failures


def _chosen(brief: Brief, ordered: Sequence[Entry], uses: Array, count: int) -> list[int]:
    """The best of the brief's own style, then two that differ from it: one of each other style, if it has any."""
    if ordered[0].alternative.work:
        return distinct(uses, count, least=REUSED_DIFFERENCE)
    by_style = [
        rows
        for style in (brief.style, *(other.style for other in brief.other_styles))
        if (rows := [row for row, entry in enumerate(ordered) if entry.brief.style == style])
    ]
    found = [_peers(ordered, rows[: MOST_LEADER_CANDIDATES // len(by_style)]) for rows in by_style]
    peers = [row for regrets in found for row in regrets]
    regret = np.array([each for regrets in found for each in regrets.values()])
    style = np.repeat(np.arange(len(found)), list(map(len, found)))
    return distinct(uses, count, [peers[row] for row in leaders(uses[peers], regret, style)])


def _peers(ordered: Sequence[Entry], rows: Sequence[int]) -> dict[int, float]:
    """Those that may pass better ones so as to differ in structure, each with the score that this gives up.

    None passes one that meets what it misses."""
    best, regrets = ordered[rows[0]], {}
    for row, entry in ((row, ordered[row]) for row in rows):
        if entry.tier == best.tier or (
            entry.brief_outcome != "missed" and entry.escape.failures <= best.escape.failures
        ):
            fewer_desks = 1 - entry.alternative.figures.desks / max(1, best.alternative.figures.desks)
            regrets[row] = best.score - entry.score + DESKS_WORTH * fewer_desks * (best.brief.desks is None)
    return regrets


def _on_front(entry: Entry, entries: Sequence[Entry]) -> bool:
    ours = entry.alternative.figures.seats, -entry.cost.total.likely
    theirs = ((other.alternative.figures.seats, -other.cost.total.likely) for other in entries)
    return not any(other != ours and other[0] >= ours[0] and other[1] >= ours[1] for other in theirs)
