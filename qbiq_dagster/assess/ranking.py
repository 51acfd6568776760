"""Price the alternatives, put them in order, and keep those that differ."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np

from qbiq_dagster.assess.design import design_loss
from qbiq_dagster.assess.escape import judge
from qbiq_dagster.assess.fit import count_lines, limit_lines, shortfall
from qbiq_dagster.assess.pricing import estimate_build_time, estimate_cost
from qbiq_dagster.assess.trades import trade_sentence
from qbiq_dagster.assess.variety import distinct, leaders
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import DEFAULT_RULES, IBC_UNSPRINKLERED, RuleSet
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.prices import PriceBook
from qbiq_dagster.model.results import Entry, Results, Weights

DEFAULT_WEIGHTS, DEFAULT_PRICES = Weights(), PriceBook()
# Each score runs from 0 at the first of these figures to 1 at the second.
UTILISATION, EFFICIENCY, DAYLIGHT = (0.7, 1.0), (0.7, 0.95), (0.5, 1.0)
OVER_THE_LEAST = (1.25, 1.0)  # cost and build time, over the least of any candidate
MOST_LEADER_CANDIDATES = 120
DESKS_WORTH = 3.0  # in score, of all the desks, where as many as fit are asked for


def rank(
    floor: Floor,
    brief: Brief,
    alternatives: Sequence[Alternative],
    *,
    count: int,
    weights: Weights = DEFAULT_WEIGHTS,
    prices: PriceBook = DEFAULT_PRICES,
    rules: RuleSet = DEFAULT_RULES,
) -> Results:
    """The best `count` that differ: by fit to the brief, then by passing the escape rules, then by the weights."""
    if not alternatives:
        raise InputError(
            f"{floor.name}: no valid layout was found. Check that the floor has room for a corridor from its "
            "entrance to every other door, and that its size is in metres."
        )
    ordered = _ordered(brief, alternatives, weights, prices, rules)
    kept = [replace(ordered[row], number=number) for number, row in enumerate(_chosen(brief, ordered, count), 1)]
    entries = tuple(replace(entry, pareto=_on_front(entry, kept), trade=trade_sentence(entry, kept)) for entry in kept)
    return Results(
        floor,
        brief,
        entries,
        count,
        weights,
        prices,
        rules,
        tuple(Finding("note", "outcome", each) for each in _notes(entries, count)),
    )


def count_usable(alternatives: Sequence[Alternative], brief: Brief) -> int:
    """How many would be kept, of those that have all the desks and spaces asked for."""
    whole = [each for each in alternatives if not shortfall(count_lines(each, brief))]
    if not whole:
        return 0
    return len(_chosen(brief, _ordered(brief, whole, DEFAULT_WEIGHTS, DEFAULT_PRICES, DEFAULT_RULES), len(whole)))


def _ordered(
    brief: Brief, alternatives: Sequence[Alternative], weights: Weights, prices: PriceBook, rules: RuleSet
) -> list[Entry]:
    costs = [estimate_cost(alternative, prices) for alternative in alternatives]
    times = [estimate_build_time(alternative, prices) for alternative in alternatives]
    least_cost, least_weeks = min(cost.total.likely for cost in costs), min(time.weeks for time in times)
    weight, entries = asdict(weights), []
    for alternative, cost, time in zip(alternatives, costs, times):
        figures = alternative.figures
        scores = {
            "design": 1 / (1 + design_loss(alternative)) ** 2,
            "utilisation": _scaled(figures.utilisation, UTILISATION),
            "cost": _scaled(cost.total.likely / least_cost if least_cost else 1, OVER_THE_LEAST),
            "build_time": _scaled(time.weeks / least_weeks if least_weeks else 1, OVER_THE_LEAST),
            "efficiency": _scaled(figures.efficiency, EFFICIENCY),
            "daylight": _scaled(figures.daylight, DAYLIGHT),
        }
        entry = Entry(
            number=0,
            alternative=alternative,
            cost=cost,
            build_time=time,
            escape=judge(alternative.escape, rules),
            unsprinklered=judge(alternative.escape, IBC_UNSPRINKLERED),
            brief_lines=(*count_lines(alternative, brief), *limit_lines(brief, cost.total.likely, time.weeks)),
            tier=0,
            scores=scores,
            score=sum(weight[name] * score for name, score in scores.items()) / sum(weight.values()),
            pareto=False,
            trade="",
        )
        entries.append(entry)
    standings = [_standing(entry, brief) for entry in entries]
    tiers = {standing: tier for tier, standing in enumerate(sorted(set(standings)))}
    entries = [replace(entry, tier=tiers[standing]) for entry, standing in zip(entries, standings)]
    return sorted(entries, key=lambda entry: (entry.tier, -entry.score, entry.alternative.scheme))


def _scaled(figure: float, scale: tuple[float, float]) -> float:
    worst, best = scale
    return min(1.0, max(0.0, (figure - worst) / (best - worst)))


def _standing(entry: Entry, brief: Brief) -> tuple[float, int, int]:
    """Lower is better. A fault of the building is in every layout, so what counts is how many rules fail."""
    desks = entry.alternative.figures.desks if brief.desks is None else 0
    return round(shortfall(entry.brief_lines), 9), -desks, entry.escape.failures


def _chosen(brief: Brief, ordered: Sequence[Entry], count: int) -> list[int]:
    """To differ in structure, the second and third may pass better ones, but none that meet what they miss."""
    uses, best = np.array([entry.alternative.use for entry in ordered]), ordered[0]
    peers = [
        row
        for row, entry in enumerate(ordered[:MOST_LEADER_CANDIDATES])
        if entry.tier == best.tier or (entry.brief_met and entry.escape.failures <= best.escape.failures)
    ]
    regret = best.score - np.array([ordered[row].score for row in peers])
    if brief.desks is None:
        desks = np.array([ordered[row].alternative.figures.desks for row in peers])
        regret += DESKS_WORTH * (1 - desks / max(1, desks[0]))
    return distinct(uses, count, [peers[row] for row in leaders(uses[peers], regret)])


def _on_front(entry: Entry, entries: Sequence[Entry]) -> bool:
    ours = entry.alternative.figures.seats, -entry.cost.total.likely
    theirs = ((other.alternative.figures.seats, -other.cost.total.likely) for other in entries)
    return not any(other != ours and other[0] >= ours[0] and other[1] >= ours[1] for other in theirs)


def _notes(entries: Sequence[Entry], count: int) -> Iterator[str]:
    best = entries[0]
    missed = [line for line in best.brief_lines if not line.met]
    if short := [line for line in missed if line.kind in ("desks", "space")]:
        lines = "; ".join(f"{line.label}, {line.placed:g} of {line.asked:g}" for line in short)
        yield f"The brief did not fit. These are the nearest valid layouts, and the first is short of: {lines}."
    for line in missed:
        if line.kind == "cost":
            yield f"The first layout is over the brief's cost limit: {line.placed:,.0f} against {line.asked:,.0f}."
        elif line.kind == "weeks":
            yield f"The first layout is over the brief's time limit: {line.placed:g} weeks against {line.asked:g}."
    if best.brief_met and (met := sum(entry.brief_met for entry in entries)) < len(entries):
        which, meet = (f"first {met}", "meet") if met > 1 else ("first", "meets")
        yield f"Only the {which} of the {len(entries)} alternatives {meet} the brief."
    if len(entries) < count:
        yield (
            f"Fewer alternatives than asked: {len(entries)} of {count}. "
            "The search found no more for this floor that are valid and not near copies of these."
        )
    for fault in ("building", "layout"):
        if failed := [check.label.lower() for check in best.escape.checks if check.fault == fault]:
            rules, checks = best.escape.rules.name, " and ".join(failed)
            yield f"The first layout fails the escape check ({rules}) on {checks}: a fault of the {fault}."
