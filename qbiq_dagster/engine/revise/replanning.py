"""A new arrangement of all that is not pinned, or of a region."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import Point

from qbiq_dagster.assess import check_plannable
from qbiq_dagster.assess.site import site_of
from qbiq_dagster.assess.variety import LEAST_DIFFERENCE, use_difference, use_map
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.revise.checking import Checker
from qbiq_dagster.engine.revise.draft import Draft, refusal
from qbiq_dagster.engine.revise.placing import as_large, belonging, placings
from qbiq_dagster.engine.revise.remainder import Remainder
from qbiq_dagster.engine.revise.settling import settled
from qbiq_dagster.geometry.shapes import Array, Box
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.catalogue import OPEN_OFFICE
from qbiq_dagster.model.changes import Change, Replan
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor

LEAST_NOVELTY = LEAST_DIFFERENCE / 2  # the share of the floor that is put to another use than before
SHUFFLES, SHUFFLED_SPACES = 4, 60  # the most tries, and about the most spaces placed in all of them
SCATTER_LOSS_M = (
    0.15  # for each metre from the spot that a space draws: enough to vary, and less than a wall out of line
)


@dataclass(frozen=True)
class Replanner:
    solve: Callable[[Search], Sequence[Contender]]
    alternatives: int = 1
    seed: int = 0

    def replanned(self, checker: Checker, draft: Draft, region: Box | None) -> list[Draft]:
        remainder = Remainder(draft, region)
        place = remainder.window.centroid.coords[0]
        if not remainder.spaces and not remainder.desks:
            x0, y0, x1, y1 = draft.floor.outline.bounds
            sentence = (
                "there is nothing there that is not pinned. Unpin something, or give a rectangle over the middles of "
                f"some spaces or benches, between ({x0:.1f}, {y0:.1f}) and ({x1:.1f}, {y1:.1f})."
            )
            raise refusal("nothing_to_replan", sentence, place=place)
        cells = _cells(draft.floor, region)
        was = use_map(draft.scene)[cells]

        def novelty(way: Draft) -> float:
            return float(use_difference(was, use_map(way.scene)[None, cells])[0])

        found = [way for way in self._searched(remainder) if not checker.fault(way)]
        whole = sum(_holds_as_much(way, draft) and novelty(way) > LEAST_NOVELTY for way in found)
        if not remainder.is_whole or whole < self.alternatives:
            found += [way for way in self._reshuffled(remainder) if not checker.fault(way)]
        if new := [way for way in found if novelty(way) > LEAST_NOVELTY] or [way for way in found if novelty(way)]:
            return new
        sentence = "no other valid arrangement was found round what stays. Give a larger rectangle, or pin less."
        raise refusal("no_arrangement", sentence, place=place)

    def _searched(self, remainder: Remainder) -> Iterator[Draft]:
        """With new corridors."""
        floor = remainder.floor()
        try:
            check_plannable(floor)
        except InputError:  # what stays leaves no way for a new corridor
            return
        for answer in self.solve(Search(floor, remainder.brief(), self.alternatives + 1, self.seed)):
            joined = remainder.joined(answer.layout)
            # The search took the walls that stay for the faces of a core, and they are half a partition thicker.
            unaware = joined.without([space.id for space in remainder.kept.plan.spaces if space.enclosed])
            if draft := settled(unaware, replace(joined, within=remainder.ground)):
                yield replace(draft, unseated=(), within=None)

    def _reshuffled(self, remainder: Remainder) -> Iterator[Draft]:
        """On the corridors that there are, as if each space were moved in turn, the largest first."""
        if any(space.type == OPEN_OFFICE for space in remainder.spaces):
            return
        before = remainder.cleared
        spaces = sorted(
            (each for each in remainder.spaces if each.request is not None), key=lambda each: -each.polygon.area
        )
        spots = before.site.samples[shapely.contains_xy(remainder.ground, *before.site.samples.T)]
        start = replace(before, within=remainder.ground, unseated=(*before.unseated, *remainder.desks))
        for number in range(min(SHUFFLES, 1 + SHUFFLED_SPACES // (len(spaces) + 1), len(spots))):
            random, draft = np.random.default_rng([self.seed, number]), start
            drawn = {type_: Point(random.choice(spots)) for type_ in sorted({space.type for space in spaces})}
            for space in spaces:
                wanted = replace(
                    as_large(draft, space), near=drawn[space.type], distance_loss=SCATTER_LOSS_M, evicts=False
                )
                if not (placed := next(placings(draft, space, belonging(draft, space, wanted)), None)):
                    break
                draft = placed
            else:
                if done := settled(before, draft):
                    yield replace(done, within=None, held=frozenset())

    def compared(self, floor: Floor, changes: Sequence[Change], alternatives: list[Contender]) -> list[Contender]:
        """Alternatives need only differ where the last replan had a free hand."""
        regions = [change.region for change in changes if isinstance(change, Replan)]
        cells = _cells(floor, regions[-1] if regions else None)
        return [replace(each, use=each.use[cells]) for each in alternatives]


def _holds_as_much(way: Draft, draft: Draft) -> bool:
    spaces = [sum(space.request is not None for space in each.plan.spaces) for each in (way, draft)]
    return spaces[0] >= spaces[1] and len(way.desks) >= min(len(draft.desks), draft.brief.desks or 0)


def _cells(floor: Floor, region: Box | None) -> Array:
    """Which cells of a map of uses are in the region."""
    site = site_of(floor)
    return site.use_grid.inside(shapely.box(*region) if region else floor.outline.envelope)[site.use_cells]
