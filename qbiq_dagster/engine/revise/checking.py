"""Holds a draft to the same rules as any layout, and chooses among the ways to make one change."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from shapely.errors import GEOSException

from qbiq_dagster.engine.revise.differences import staying
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.engine.revise.following import tidied
from qbiq_dagster.engine.revise.settling import settled
from qbiq_dagster.model.finding import Finding

LEAST_STAYING = 0.8  # of the other spaces and desks
MOST_TRIES = 12
SECOND_THOUGHTS = 2  # tries after the first that is valid, if that one loses desks or disturbs too much


@dataclass(frozen=True, eq=False)
class Checker:
    source: Draft

    @cached_property
    def inherited(self) -> frozenset[Finding]:
        """What was built, or planned by an earlier release, may break a rule before anything is changed."""
        return frozenset(self.source.faults())

    def fault(self, draft: Draft) -> Finding | None:
        """The first that the source did not have."""
        return next((fault for fault in draft.faults() if fault not in self.inherited), None)

    def best(self, before: Draft, ways: Iterable[Draft], named: Collection[str]) -> Draft | None:
        """The first valid way that seats every desk and disturbs little, or else the nearest to that."""
        found: list[tuple[tuple[bool, int], Draft]] = []
        thoughts = 0
        for draft in islice(_settled(before, ways), MOST_TRIES):
            thoughts += bool(found)
            lost = len(draft.unseated) - len(before.unseated)
            stays = staying(before.plan, draft.plan, named)
            standing = stays.least_share < LEAST_STAYING, max(lost, 0)
            is_better = all(standing < other for other, _ in found)
            if is_better and stays.share >= LEAST_STAYING and not self.fault(draft):
                found.append((standing, draft))
            if found and (found[-1][0] == (False, 0) or thoughts >= SECOND_THOUGHTS):
                break
        return found[-1][1] if found else None

    @staticmethod
    def disturbs_little(before: Draft, after: Draft) -> bool:
        return staying(before.plan, after.plan, ()).share >= LEAST_STAYING

    def seating(self, before: Draft, adding: Callable[[int], Draft], count: int) -> tuple[Draft | None, int]:
        """The draft with this many desks more, or else None and a number that does fit."""
        fitting = count
        for _ in range(MOST_TRIES):
            draft = next(_settled(before, [adding(fitting)]), None)
            if draft and not draft.unseated and not self.fault(draft):
                return draft if fitting == count else None, fitting
            fitting -= max(len(draft.unseated) if draft else 0, 1)
            if fitting <= 0:
                break
        return None, 0


def _settled(before: Draft, ways: Iterable[Draft]) -> Iterator[Draft]:
    for way in ways:
        try:
            draft = settled(before, way)
        except GEOSException:  # rounding defeats an overlay now and then, and there are other ways to try
            continue
        if draft:
            yield replace(tidied(draft, before.brief), held=frozenset())
