"""What the launchpad offers. The command line fills in the same classes.

The launchpad fills in a config's defaults, so each setting's is None, which stands for "as the plan has it".
"""

import os
from typing import Any

import dagster as dg
from pydantic import Field, create_model

from qbiq_dagster import readers
from qbiq_dagster.defs.environment import usual_alternatives
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.results import Weights

MOST_ALTERNATIVES = 500
ALL = "all"
_RESET = f"Settings to put back to their defaults: names such as {{}}, or {ALL}. A plan keeps all others."

_COUNTS: dict[str, Any] = {
    kind: (int, Field(default=0, description=f"{space.label}, about {space.area_m2:g} m²: how many."))
    for kind, space in SPACES.items()
}
SpacesConfig = create_model("SpacesConfig", __base__=dg.Config, **_COUNTS)


class BriefConfig(dg.Config):
    desks: int | None = Field(default=None, description="Open-plan desks. Leave it out for as many as fit.")
    spaces: SpacesConfig = Field(default=SpacesConfig(), description="How many of each type of space.")  # type: ignore[valid-type]
    desk_size: list[float] | None = Field(default=None, description="A desk's width and depth in metres.")
    max_cost: float | None = Field(default=None, description="The most that it may cost, in the price book's currency.")
    max_weeks: float | None = Field(default=None, description="The longest that it may take to build.")

    def as_document(self) -> dict[str, Any]:
        """The same brief as a brief file would state it."""
        spaces = {kind: count for kind, count in self.spaces.model_dump().items() if count}  # type: ignore[attr-defined]
        return {"desks": "max"} | self.model_dump(exclude_none=True) | {"spaces": spaces}


class DrawingConfig(dg.Config):
    units: str | None = Field(default=None, description="The drawing's units: mm, cm, dm, m, in or ft.")
    storey: str | None = Field(default=None, description="The storey to plan, by name or number.")
    level: int | None = Field(default=None, description="Storeys above the ground: 0 for the ground floor.")
    layers: list[str] | None = Field(default=None, description="What a layer holds, each as NAME=ROLE.")
    entrances: list[str] | None = Field(default=None, description="Main doors, each as X,Y in metres.")
    exits: list[str] | None = Field(default=None, description="Escape doors, each as X,Y in metres.")
    region: str | None = Field(default=None, description="The part to plan, as X0,Y0,X1,Y1 in metres.")
    keep_walls: bool | None = Field(default=None, description="Keep the partitions that the drawing shows.")


class PlanConfig(dg.Config):
    floor_file: str | None = Field(default=None, description="Path of a floor file or drawing. At first the upload.")
    brief_file: str | None = Field(
        default=None, description="Path of a brief. At first the upload's, or one derived from the floor's area."
    )
    brief: BriefConfig | None = Field(default=None, description="A brief stated here, in place of any file.")
    alternatives: int | None = Field(
        default=None, description=f"How many different layouts to look for. At first {usual_alternatives()}."
    )
    seed: int | None = Field(default=None, description="The same seed gives the same layouts. 0, as at first, or more.")
    drawing: DrawingConfig | None = Field(default=None, description="Corrections to how the drawing is read.")
    reset: list[str] = Field(default=[], description=_RESET.format("brief or drawing.exits"))

    @property
    def count(self) -> int:
        return usual_alternatives() if self.alternatives is None else self.alternatives

    def corrections(self) -> readers.Corrections:
        return readers.Corrections.checked(**self.drawing.model_dump(exclude_none=True) if self.drawing else {})

    def check(self) -> None:
        """Refuse a slip before it is kept."""
        if not 1 <= self.count <= MOST_ALTERNATIVES:
            raise InputError(f"The number of alternatives must be from 1 to {MOST_ALTERNATIVES}.")
        if (self.seed or 0) < 0:
            raise InputError("The seed must be 0 or more.")
        for path in (self.floor_file, self.brief_file):
            if path and not os.path.exists(os.path.expanduser(path)):
                raise InputError(f"{path}: there is no such file.")
        self.corrections()


def _weight(meaning: str, usual: float) -> Any:
    return Field(default=None, description=f"{meaning} At first {usual:g}.")


class WeightsConfig(dg.Config):
    design: float | None = _weight("Looking designed: little idle floor, few jogs and slivers.", Weights.design)
    utilisation: float | None = _weight("The share of the floor that is put to use.", Weights.utilisation)
    cost: float | None = _weight("A low cost.", Weights.cost)
    build_time: float | None = _weight("A short build.", Weights.build_time)
    efficiency: float | None = _weight("Little floor spent on getting around.", Weights.efficiency)
    daylight: float | None = _weight("Desks near a window.", Weights.daylight)


class DeliveryConfig(dg.Config):
    weights: WeightsConfig = Field(
        default=WeightsConfig(), description="How much each criterion counts in the ranking. Only the ratios matter."
    )
    prices_file: str | None = Field(default=None, description="Path of a price book. At first the built-in estimates.")
    escape_rules: str | None = Field(
        default=None, description=f"The rules for escape: {', '.join(RULE_SETS)}. At first ibc."
    )
    units: str | None = Field(
        default=None, description="The units of reports and drawings: metric, as at first, or imperial."
    )
    reset: list[str] = Field(default=[], description=_RESET.format("prices_file or weights.cost"))
    out: str | None = Field(default=None, description="A folder for this run to write to, in place of results/PLAN/.")
    check_again: int | None = Field(
        default=None,
        description="Every layout passes the checker when it is built. In this run, this many of the best pass it "
        "again as stored, for the asset check. By default all.",
    )
