"""A sentence on what each alternative gains and gives up against the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from statistics import median

from qbiq_dagster.assess.variety import LEADING
from qbiq_dagster.model.results import Entry


@dataclass(frozen=True)
class Aspect:
    of: Callable[[Entry], float | None]  # more is better
    notable: float  # the least difference that is worth a mention
    more: str  # given the difference `by`, and that as a `share` of the others' figure
    less: str


def _less(figure: float | None) -> float | None:
    return None if figure is None else -figure


ASPECTS = (
    Aspect(lambda e: e.scores["design"], 0.06, "a tidier plan", "a less tidy plan"),
    Aspect(lambda e: e.alternative.figures.seats, 2, "{by:.0f} more workplaces", "{by:.0f} fewer workplaces"),
    Aspect(
        lambda e: None if e.alternative.figures.glass_assumed else 100 * e.alternative.figures.daylight,
        2,
        "more workplaces in daylight",
        "fewer workplaces in daylight",
    ),
    Aspect(
        lambda e: 100 * e.alternative.figures.efficiency,
        1,
        "{by:.0f}% less of the floor in corridors",
        "{by:.0f}% more of the floor in corridors",
    ),
    Aspect(lambda e: 100 * e.alternative.figures.utilisation, 1.5, "less unused floor", "more unused floor"),
    Aspect(
        lambda e: e.alternative.figures.meeting_seats, 6, "{by:.0f} more meeting seats", "{by:.0f} fewer meeting seats"
    ),
    Aspect(
        lambda e: e.alternative.figures.other_seats, 15, "{by:.0f} more informal seats", "{by:.0f} fewer informal seats"
    ),
    Aspect(
        lambda e: None if e.alternative.figures.glass_assumed else 100 * e.alternative.design.offices_on_glass,
        10,
        "more offices on a window",
        "fewer offices on a window",
    ),
    Aspect(
        lambda e: _less(e.alternative.figures.pantry_walk_m),
        6,
        "{share:.0%} shorter walks to the pantry",
        "{share:.0%} longer walks to the pantry",
    ),
    Aspect(
        lambda e: _less(e.alternative.figures.meeting_walk_m),
        2.5,
        "{share:.0%} shorter walks to meetings",
        "{share:.0%} longer walks to meetings",
    ),
    Aspect(
        lambda e: _less(e.escape.longest_walk.value),
        5,
        "a shorter way out from the farthest place",
        "a longer way out from the farthest place",
    ),
    Aspect(lambda e: -e.cost.total.likely, 0, "{share:.1%} lower cost", "{share:.1%} higher cost"),
)
# Scores are relative to a style, and what a style is chosen for is its offices.
ACROSS_STYLES = (
    Aspect(
        lambda e: e.alternative.figures.offices,
        1,
        "{by:.0f} more people in offices",
        "{by:.0f} fewer people in offices",
    ),
    *ASPECTS[1:],
)
NOTABLE_COST_SHARE = 0.007


def trade_sentence(entry: Entry, entries: Sequence[Entry], idea: str) -> str:
    """Its idea, and what that trades. The first is set against the next two, and every other against the first."""
    others = entries[1:LEADING] if entry is entries[0] else entries[:1]
    idea = idea[0].upper() + idea[1:]
    if not others:
        return f"{idea}: the only alternative, so it trades nothing against another."
    differences = []
    is_like_for_like = all(other.brief.style == entry.brief.style for other in others)
    for aspect in ASPECTS if is_like_for_like else ACROSS_STYLES:
        ours, theirs = aspect.of(entry), [figure for other in others if (figure := aspect.of(other)) is not None]
        if ours is None or not theirs:
            continue
        usual = median(theirs)
        by, notable = ours - usual, aspect.notable or NOTABLE_COST_SHARE * abs(usual)
        if abs(by) >= notable > 0:
            words = (aspect.more if by > 0 else aspect.less).format(by=abs(by), share=abs(by) / max(abs(usual), 1))
            differences.append((by / notable, words))
    if others[0].brief_outcome != entry.brief_outcome == "missed":
        differences.append((-inf, "a shortfall on the brief"))
    if entry.escape.failures > others[0].escape.failures:
        differences.append((-inf, "an escape rule that it fails"))
    gains = " and ".join([words for size, words in sorted(differences, reverse=True) if size > 0][:2])
    losses = " and ".join([words for size, words in sorted(differences) if size < 0][:2])
    against = "the average of the next two" if len(others) > 1 else f"alternative {others[0].number}"
    if not differences:
        return f"{idea}, with much the same figures as {against}."
    return f"{idea}: against {against}, it has {', but '.join(filter(None, (gains, losses)))}."
