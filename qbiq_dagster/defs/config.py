"""What the launchpad offers. The command line fills in the same classes."""

from typing import Any, Literal

import dagster as dg
from pydantic import Field, create_model

from qbiq_dagster.defs.environment import usual_alternatives
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.results import Weights
from qbiq_dagster.model.standards import SPACES

MOST_ALTERNATIVES = 500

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
    layers: list[str] = Field(default=[], description="What a layer holds, each as NAME=ROLE.")
    entrances: list[str] = Field(default=[], description="Main doors, each as X,Y in metres.")
    exits: list[str] = Field(default=[], description="Escape doors, each as X,Y in metres.")
    region: str | None = Field(default=None, description="The part to plan, as X0,Y0,X1,Y1 in metres.")
    keep_walls: bool = Field(default=False, description="Keep the partitions that the drawing shows.")


class PlanConfig(dg.Config):
    floor_file: str | None = Field(
        default=None,
        description="Path of a floor file or drawing. By default the plan's upload, or the file last planned.",
    )
    brief_file: str | None = Field(
        default=None,
        description="Path of a brief. By default the one that came with the floor, or one derived from its area.",
    )
    brief: BriefConfig | None = Field(default=None, description="A brief stated here, in place of any file.")
    alternatives: int = Field(default=usual_alternatives(), description="How many different layouts to look for.")
    seed: int = Field(default=0, description="The same seed gives the same layouts. 0 or more.")
    drawing: DrawingConfig | None = Field(default=None, description="Corrections to how the drawing is read.")

    def check(self) -> None:
        if not 1 <= self.alternatives <= MOST_ALTERNATIVES:
            raise InputError(f"The number of alternatives must be from 1 to {MOST_ALTERNATIVES}.")
        if self.seed < 0:
            raise InputError("The seed must be 0 or more.")


class WeightsConfig(dg.Config):
    design: float = Field(
        default=Weights.design, description="Looking designed: little idle floor, few jogs and slivers."
    )
    utilisation: float = Field(default=Weights.utilisation, description="The share of the floor that is put to use.")
    cost: float = Field(default=Weights.cost, description="A low cost.")
    build_time: float = Field(default=Weights.build_time, description="A short build.")
    efficiency: float = Field(default=Weights.efficiency, description="Little floor spent on getting around.")
    daylight: float = Field(default=Weights.daylight, description="Desks near a window.")


class DeliveryConfig(dg.Config):
    weights: WeightsConfig = Field(
        default=WeightsConfig(), description="How much each criterion counts in the ranking. Only the ratios matter."
    )
    prices_file: str | None = Field(
        default=None, description="Path of a price book. By default the built-in estimates."
    )
    escape_rules: Literal["ibc", "ibc-unsprinklered", "adb"] = Field(default="ibc", description="The rules for escape.")
    units: Literal["metric", "imperial"] = Field(default="metric", description="The units of reports and drawings.")
    out: str | None = Field(default=None, description="A folder to write to, in place of results/PLAN/.")
    check_again: int | None = Field(
        default=None,
        description="Every layout passes the checker when it is built. This many of the best pass it again as "
        "stored, for the asset check. By default all.",
    )
