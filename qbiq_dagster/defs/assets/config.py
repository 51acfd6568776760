"""What the launchpad offers. The command line fills in the same classes.

The launchpad fills in a config's defaults, so each setting's is None, which stands for "as the plan has it".
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field, create_model

from qbiq_dagster.defs.environment import usual_alternatives
from qbiq_dagster.jobs.options import CRITERIA, DeliveryOptions, InputOptions, Option, declared, those_of
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.results import Weights
from qbiq_dagster.readers import Corrections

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


def _key(name: str, option: Option) -> str:
    return f"{name}_file" if option.kind is os.PathLike else name


def _field(name: str, option: Option) -> tuple[Any, Any]:
    words = [option.help]
    kind: Any = option.kind
    if option.members:
        kind = config_of(f"{name.title()}Config", option.members)
    elif kind is dict:
        kind, words = WeightsConfig, [option.help, "Only the ratios matter."]
    elif kind is list:
        kind, words = list[str], [option.help, f"Each as {option.shape}."]
    elif kind is os.PathLike:
        kind, words = str, [option.help, "Give its path."]
    elif option.choices:
        kind, words = str, [option.help, f"One of {', '.join(option.choices)}."]
    elif "," in (option.shape or ""):
        words.append(f"As {option.shape}.")
    if option.default is not None:
        words.append(f"At first {usual_alternatives() if name == 'alternatives' else option.default}.")
    return kind | None, Field(default=None, description=" ".join(words))


def config_of(title: str, options: Mapping[str, Option]) -> Any:
    fields: dict[str, Any] = {_key(name, option): _field(name, option) for name, option in options.items()}
    return create_model(title, __base__=dg.Config, **fields)


def as_options(config: dg.Config, group: type) -> dict[str, Any]:
    stated = config.model_dump(exclude_none=True)
    return {name: stated[key] for name, option in declared(group).items() if (key := _key(name, option)) in stated}


def as_config(options: Mapping[str, Any], group: type) -> dict[str, Any]:
    return {
        _key(name, option): str(Path(options[name]).absolute()) if option.kind is os.PathLike else options[name]
        for name, option in declared(group).items()
        if name in options
    }


WeightsConfig = config_of(
    "WeightsConfig", {name: Option(meaning, float, getattr(Weights, name)) for name, meaning in CRITERIA.items()}
)
_InputConfig = config_of("InputConfig", declared(InputOptions))
_TermsConfig = config_of("TermsConfig", declared(DeliveryOptions))


class PlanConfig(_InputConfig):  # type: ignore[misc, valid-type]
    floor_file: str | None = Field(default=None, description="Path of a floor file or drawing. At first the upload.")
    brief_file: str | None = Field(
        default=None, description="Path of a brief. At first the upload's, or one derived from the floor's area."
    )
    brief: BriefConfig | None = Field(default=None, description="A brief stated here, in place of any file.")
    reset: list[str] = Field(default=[], description=_RESET.format("brief or drawing.exits"))

    def options(self) -> dict[str, Any]:
        """As the API takes them. Raises InputError."""
        return those_of(InputOptions, {"alternatives": usual_alternatives()} | as_options(self, InputOptions))

    def check(self) -> None:
        """Refuse a slip before it is kept."""
        Corrections.checked(**self.options()["drawing"] or {})
        for path in (self.floor_file, self.brief_file):
            if path and not os.path.exists(os.path.expanduser(path)):
                raise InputError(f"{path}: there is no such file.")


class DeliveryConfig(_TermsConfig):  # type: ignore[misc, valid-type]
    reset: list[str] = Field(default=[], description=_RESET.format("prices_file or weights.cost"))
    out: str | None = Field(default=None, description="A folder for this run to write to, in place of results/PLAN/.")
    check_again: int | None = Field(
        default=None,
        description="Every layout passes the checker when it is built. In this run, this many of the best pass it "
        "again as stored, for the asset check. By default all.",
    )

    def options(self) -> dict[str, Any]:
        """As the API takes them."""
        return as_options(self, DeliveryOptions)


def stated_in_full(
    floor: Path, brief: Path | None, out: Path, options: Mapping[str, Any]
) -> tuple[PlanConfig, DeliveryConfig]:
    """The config of a job that inherits nothing from the plan's last run."""
    files = {"floor_file": str(floor.absolute()), "brief_file": str(brief.absolute()) if brief else None}
    return (
        PlanConfig(**files, **as_config(options, InputOptions), reset=[ALL]),
        DeliveryConfig(**as_config(options, DeliveryOptions), out=str(out.absolute()), check_again=1, reset=[ALL]),
    )
