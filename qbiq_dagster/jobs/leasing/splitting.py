"""Which suites: one floor cut into several, each with its own plan."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from typing import Any, Unpack

from qbiq_dagster import assess
from qbiq_dagster.assess.storey import storey_escape
from qbiq_dagster.engine import suites
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.engine.suites.dividing import LEAST_SUITE_M2, SuiteAsked
from qbiq_dagster.engine.suites.floors import suite_floor, walled_floor
from qbiq_dagster.jobs.inputs import AnyBrief
from qbiq_dagster.jobs.leasing.finished import LeasingJob
from qbiq_dagster.jobs.leasing.planner import Planner, brief_for, brief_once, check_any_planned
from qbiq_dagster.jobs.leasing.shortage import what_would_fit
from qbiq_dagster.jobs.options import AnyPath, LeasingOptions
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import PANTRY, RECEPTION, SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import RuleSet
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import SHARE_TOLERANCE, Premises, Split, SuiteCut, lines_short
from qbiq_dagster.readers.briefs.document import BriefDocument

TWO_DOORS_M2 = 190.0  # with its usual share of meeting rooms, a suite not much larger counts as 50 people
USUAL_LET = 0.9  # of the free floor, until it is cut
LEAST_POCKET_M2 = 1.0  # that is worth a sentence
FEWER = 0.85  # of the people, where a derived brief does not fit
OWN = (RECEPTION, PANTRY)


def split(
    floor: AnyPath | Floor,
    suites: str | Sequence[float],
    briefs: Mapping[int, AnyBrief] | Sequence[AnyBrief] = (),
    *,
    progress: OnProgress | None = None,
    **options: Unpack[LeasingOptions],
) -> LeasingJob:
    """The floor cut into suites in these proportions, and each planned. Nothing is written until `write` is called.

    `briefs` are in the suites' order, or by their numbers from 1. A suite with none gets one for its area.
    """
    planner, shares = Planner(LeasingOptions, options, progress), shares_of(suites)
    asked = _briefs(briefs, len(shares))
    whole = planner.read(floor)
    if whole.fit_out:
        raise InputError(
            f"{whole.name}: a floor is split bare, so its built walls cannot be kept. Read it without them."
        )
    assess.check_plannable(whole)
    for each in filter(None, asked):
        brief_for(each, whole.free.area).check_currency(planner.terms.prices.currency)
    rules = planner.terms.rules
    cut = cut_floor(whole, shares, rules, asked)
    premises = [
        _planned(planner, suite_floor(whole, cut, number, f"Suite {number + 1}"), its)
        for number, its in enumerate(asked)
    ]
    check_any_planned(premises, "suite")
    walled = walled_floor(whole, cut)
    escape = storey_escape(walled, cut, [each.best for each in premises], rules)
    premises = [_told_of_stairs(each, walk_m, escape.verdict.outcome) for each, walk_m in zip(premises, escape.walks_m)]
    study = Split(tuple(premises), whole, walled, cut, shares, *escape, findings=())
    return LeasingJob(replace(study, findings=(*whole.findings, *_findings(study))), planner.terms.units)


def shares_of(given: str | Sequence[float]) -> tuple[float, ...]:
    """Proportions such as 40,30,30, as shares that add up to 1."""
    parts: Sequence[Any] = re.split(r"[\s,;:/%]+", given.strip(" ,%")) if isinstance(given, str) else given
    try:
        figures = [float(part) for part in parts]
    except (TypeError, ValueError):
        figures = []
    if (
        not 2 <= len(figures) <= suites.MOST_SUITES
        or not all(each > 0 for each in figures)
        or not isfinite(sum(figures))
    ):
        raise InputError(
            f"The suites must be 2 to {suites.MOST_SUITES} numbers above 0, such as 40,30,30, not {given!r}."
        )
    return tuple(each / sum(figures) for each in figures)


def _briefs(given: Mapping[int, AnyBrief] | Sequence[AnyBrief], count: int) -> list[BriefDocument | Brief | None]:
    if isinstance(given, str) or not isinstance(given, Mapping | Sequence):
        raise InputError("Give the suites' briefs as a list, or by the suites' numbers.")
    by_number = dict(given if isinstance(given, Mapping) else enumerate(given, 1))
    for number in by_number.keys() - range(1, count + 1):
        raise InputError(f"There is a brief for suite {number!r}, but the suites are numbered from 1 to {count}.")
    return [None if (its := by_number.get(number)) is None else brief_once(its) for number in range(1, count + 1)]


def cut_floor(
    floor: Floor, shares: Sequence[float], rules: RuleSet, asked: Sequence[BriefDocument | Brief | None] = ()
) -> SuiteCut:
    """Raises InputError, which says how many suites would do, if the floor will not take these."""

    def wanted(share: float, brief: BriefDocument | Brief | None = None) -> SuiteAsked:
        area_m2 = USUAL_LET * share * floor.free.area
        is_crowded = brief is not None and rules.exits_for_people(2 * (brief_for(brief, area_m2).desks or 0)) > 1
        return SuiteAsked(share, area_m2 >= TWO_DOORS_M2 or is_crowded)

    if cut := suites.cut(floor, list(map(wanted, shares, asked or [None] * len(shares))), rules):
        return cut
    fewer = (count for count in range(len(shares), 1, -1) if suites.cut(floor, [wanted(1 / count)] * count, rules))
    instead = f"It would take {count} of equal size." if (count := next(fewer, None)) else "It can be let only whole."
    raise InputError(
        f"{floor.name}: no way was found to cut its {floor.free.area:,.0f} m² into these {len(shares)} suites, each "
        f"with {LEAST_SUITE_M2:g} m² or more, a window, and a door on a common corridor. {instead}"
    )


def _planned(planner: Planner, floor: Floor, asked: BriefDocument | Brief | None) -> Premises:
    """A brief that nobody asked for is not worth missing, so it is tried once more, for fewer people."""
    area_m2 = floor.free.area
    first = planner.plan(floor, _self_contained(brief_for(asked or BriefDocument(), area_m2), asked is not None))
    if asked or (first.best and not lines_short(first.best)):
        return first
    lighter = brief_for(BriefDocument(), FEWER * area_m2)
    sentence = "The brief is worked out from the suite's area, for fewer people than usual, since more did not fit."
    lighter = replace(lighter, findings=(Finding("assumption", "brief_derived", sentence),))
    second = planner.plan(floor, _self_contained(lighter, False))
    return second if second.best else first


def _self_contained(brief: Brief, is_given: bool) -> Brief:
    lacking = [each for each in OWN if not brief.counts[each]]
    sentence = f"Added, since each suite has its own: {' and '.join(SPACES[each].label.lower() for each in lacking)}."
    told = (Finding("assumption", "added_for_suite", sentence),) * (is_given and bool(lacking))
    spaces = (*brief.spaces, *(SpaceRequest(each, 1) for each in lacking))
    return replace(brief, spaces=spaces, findings=brief.findings + told)


def _told_of_stairs(suite: Premises, walk_m: float | None, outcome: str) -> Premises:
    """A suite's report may be read on its own."""
    if not suite.results:
        return suite
    walk = f"its longest walk is {walk_m:.1f} m" if walk_m else "no walk was measured"
    sentence = (
        f"Escape is checked here as far as the suite's doors. To the building's ways out {walk}, and the whole floor "
        f"{'is unverified' if outcome == 'unverified' else outcome}."
    )
    notes = (*suite.results.notes, Finding("note", "escape_to_stairs", sentence))
    return replace(suite, results=replace(suite.results, notes=notes))


def _findings(study: Split) -> Iterator[Finding]:
    cut = study.cut
    if not study.shares_met:
        sentence = (
            f"No cut was found within {100 * SHARE_TOLERANCE:g} points of the shares asked for. The nearest that "
            f"works is {', '.join(f'{100 * share:.0f}' for share in cut.shares)}, which is shown."
        )
        if min(study.asked) * cut.let_m2 < LEAST_SUITE_M2:
            sentence += f" A suite needs at least {LEAST_SUITE_M2:g} m²."
        yield Finding("missed", "shares_missed", sentence)
    for pocket in cut.pockets:
        if pocket.area >= LEAST_POCKET_M2:
            at = pocket.point_on_surface()
            sentence = f"No suite can take a pocket of {pocket.area:,.0f} m² at ({at.x:.1f}, {at.y:.1f})."
            yield Finding("note", "pocket", sentence, place=(at.x, at.y))
    for each in study.premises:
        if each.problem:
            yield replace(each.problem, kind="missed", sentence=f"{each.name} was not planned. {each.problem.sentence}")
        elif each.best and (failed := [check.label.lower() for check in each.best.escape.checks if check.fault]):
            yield Finding("fault", "escape_suite", f"{each.name} fails escape on {' and '.join(failed)}.", (each.name,))
    if failed := [check.label.lower() for check in study.escape.checks if check.fault]:
        yield Finding("fault", "escape_floor", f"On the way to the stairs, the floor fails on {' and '.join(failed)}.")
    yield from what_would_fit(study.premises)
