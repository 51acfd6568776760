"""The main job: a floor and a brief to ranked layouts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any, Self, Unpack

from qbiq_dagster import assess
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.reuse.as_built import as_built, as_built_findings
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.jobs.inputs import AnyBrief, floor_and_brief, read_prices
from qbiq_dagster.jobs.options import CRITERIA, AnyPath, DeliveryOptions, InputOptions, PlanOptions, settled, those_of
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import RULE_SETS, RuleSet
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.prices import PriceBook
from qbiq_dagster.model.results import Weights
from qbiq_dagster.readers.brand import read_brand
from qbiq_dagster.readers.files import unknown


@dataclass(frozen=True)
class Terms:
    """What the layouts of a search are priced, checked, ranked and shown by."""

    weights: Weights
    prices: PriceBook
    rules: RuleSet
    units: str
    brand: Brand

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """From those of the options that are DeliveryOptions. Raises InputError."""
        its = those_of(DeliveryOptions, options)
        weights, prices = its["weights"] or {}, its["prices"] or PriceBook()
        for name in weights.keys() - CRITERIA.keys():
            raise InputError(f"weights: {unknown('criterion', name, CRITERIA)}")
        prices = prices if isinstance(prices, PriceBook) else read_prices(prices)
        brand = read_brand(Path(its["brand"]).expanduser()) if its["brand"] else Brand()
        return cls(Weights(**weights), prices, RULE_SETS[its["escape_rules"]], its["units"], brand)

    def check(self, search: Search) -> None:
        """Raises InputError, before any search, if its layouts could not be priced."""
        search.brief.check_currency(self.prices.currency)
        if search.floor.fit_out:
            self.prices.for_alterations()

    def finish(self, search: Search, contenders: Sequence[Contender], lost: Sequence[Finding] = ()) -> FinishedJob:
        self.check(search)
        results = assess.rank(
            search.floor,
            search.brief,
            contenders,
            count=search.alternatives,
            weights=self.weights,
            prices=self.prices,
            rules=self.rules,
            seed=search.seed,
        )
        issue: dict[str, Any] = {"brand": self.brand, "date": date.today().isoformat()}
        if search.floor.fit_out:
            issue["as_built"] = built = as_built(search.floor)
            lost = [*lost, *as_built_findings(built)]
        return FinishedJob(replace(results, notes=(*results.notes, *lost), **issue), self.units)


def search_for(floor: AnyPath | Floor, brief: AnyBrief, options: Mapping[str, Any]) -> Search:
    """Reads the inputs, by those of the options that are InputOptions. Raises InputError."""
    its = those_of(InputOptions, options)
    drawing = {**(its["drawing"] or {}), **({"reuse": True} if its["reuse"] else {})}
    return Search(*floor_and_brief(floor, brief, drawing), int(its["alternatives"]), int(its["seed"]))


def plan(
    floor: AnyPath | Floor,
    brief: AnyBrief = None,
    *,
    progress: OnProgress | None = None,
    **options: Unpack[PlanOptions],
) -> FinishedJob:
    """Furnished, checked and priced layouts of a floor, best first. Nothing is written until `write` is called.

    `progress` is called with the counts of each stage's tasks as they change. Raises InputError for bad input or a
    question, and ComputeError if the tasks cannot be run.
    """
    given = settled(PlanOptions, options)
    terms = Terms.of(given)
    return planned(search_for(floor, brief, given), terms, given, progress)


def planned(search: Search, terms: Terms, given: Mapping[str, Any], progress: OnProgress | None) -> FinishedJob:
    """On the back end that the settled ComputeOptions name."""
    terms.check(search)
    assess.check_plannable(search.floor)
    settings = read_settings(stack=given["stack"])
    solution = solve(search, given["backend"] or settings.backend, given["workers"], settings.stack, progress)
    return terms.finish(search, *solution)
