"""Each option of a job, declared once: the API's keywords, the command line's flags and Dagster's config.

Nothing slow is imported here, so that the command line's help is instant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypedDict, get_args, get_type_hints, is_typeddict

from qbiq_dagster.model.errors import InputError

if TYPE_CHECKING:
    from qbiq_dagster.model.prices import PriceBook
else:
    PriceBook = object

AnyPath = str | PathLike[str]
ALTERNATIVES = 50
_AREA = "X0,Y0,X1,Y1"
IN_PROCESS = "in-process"  # a back end of the API alone
CRITERIA = {
    "design": "Looking designed: little idle floor, few jogs and slivers.",
    "utilisation": "The share of the floor that the brief puts to use.",
    "cost": "A low cost.",
    "build_time": "A short build.",
    "efficiency": "Little floor spent on getting around.",
    "daylight": "Desks near a window.",
}


@dataclass(frozen=True)
class Option:
    help: str
    kind: Any = str  # as typed: int, float, bool, str, a Literal, list if it may be repeated, PathLike, or a group
    default: Any = None
    within: tuple[int, int | None] | None = None
    flag: str | None = None  # on the command line, where that is not its name
    shape: str | None = None  # how its value is written
    variable: str | None = None  # of the environment, which takes the place of the default outside the API

    @property
    def members(self) -> dict[str, "Option"]:
        return declared(self.kind) if is_typeddict(self.kind) else {}

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind)

    @property
    def typed_choices(self) -> list[str]:
        return [choice for choice in self.choices if choice != IN_PROCESS]

    def check(self, name: str, value: Any) -> None:
        if self.choices and value not in self.choices:
            raise InputError(f"The {name.replace('_', ' ')} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.within:
            least, most = self.within
            if not hasattr(value, "__index__") or value < least or (most is not None and value > most):
                allowed = f"{least} or more" if most is None else f"from {least} to {most:,}"
                raise InputError(f"The {'number of ' * name.endswith('s')}{name} must be {allowed}.")


class DrawingOptions(TypedDict, total=False):
    """Corrections to how a drawing is read. They win over those in the brief."""

    units: Annotated[str, Option("The drawing's units: mm, cm, dm, m, in or ft.", shape="U")]
    storey: Annotated[str, Option("The storey to read, by name or number.", shape="NAME")]
    level: Annotated[int, Option("How many storeys above the ground it is; 0 for the ground floor.", int, shape="N")]
    layers: Annotated[
        Mapping[str, str] | Sequence[str], Option("What a layer holds.", list, flag="--layer", shape="NAME=ROLE")
    ]
    entrances: Annotated[Sequence[Any], Option("A main door, in metres.", list, flag="--entrance", shape="X,Y")]
    exits: Annotated[Sequence[Any], Option("An escape door, in metres.", list, flag="--exit", shape="X,Y")]
    core_doors: Annotated[
        Sequence[Any], Option("Add a door that a corridor must reach.", list, flag="--core-door", shape="X,Y")
    ]
    outline: Annotated[str | Sequence[Any], Option("The inner face of the outer wall.", shape="X,Y,X,Y,...")]
    cores: Annotated[Sequence[Any], Option("Add a core: a rectangle or a polygon.", list, flag="--core", shape=_AREA)]
    voids: Annotated[
        Sequence[Any], Option("An atrium, a courtyard or outside ground.", list, flag="--void", shape=_AREA)
    ]
    floor_areas: Annotated[Sequence[Any], Option("An area that is free floor.", list, flag="--floor", shape=_AREA)]
    columns: Annotated[
        Sequence[Any], Option("Add a column, by its middle or its corners.", list, flag="--column", shape="X,Y")
    ]
    windows: Annotated[Sequence[Any], Option("Add a window, by its ends.", list, flag="--window", shape=_AREA)]
    confirm: Annotated[Sequence[Any], Option("The reading is right where it is in doubt here.", list, shape="X,Y")]
    remove: Annotated[Sequence[Any], Option("Remove the door, column or window here.", list, shape="X,Y")]
    region: Annotated[str | Sequence[Any], Option("Use only this part of the floor, in metres.", shape="X0,Y0,X1,Y1")]
    keep_walls: Annotated[
        bool, Option("Keep every wall and door that is built, and give its rooms to the brief.", bool)
    ]
    page: Annotated[int, Option("The page of a PDF, counted from 1.", int, shape="N")]
    scale: Annotated[str | float, Option("The scale of a PDF or a picture, on its paper.", shape="1:200")]
    area: Annotated[str | float, Option("The area inside the outer wall, which sets a sheet's scale.", shape="M2")]
    distance: Annotated[
        str | Sequence[Any],
        Option("Two points on a sheet (mm, or a picture's pixels) and their true distance.", shape="X0,Y0,X1,Y1,M"),
    ]


class SearchOptions(TypedDict, total=False):
    alternatives: Annotated[
        int,
        Option("How many different layouts to look for.", int, ALTERNATIVES, (1, 500), variable="QBIQ_ALTERNATIVES"),
    ]
    seed: Annotated[int, Option("The same seed gives the same layouts.", int, 0, (0, None))]


EscapeRules = Literal["ibc", "ibc-unsprinklered", "adb"]
Units = Literal["metric", "imperial"]


class DeliveryOptions(TypedDict, total=False):
    """These change the ranking and the documents, and need no new search."""

    weights: Annotated[
        Mapping[str, float],
        Option("How much each criterion counts in the ranking.", dict, flag="--weight --weights", shape="NAME=NUMBER"),
    ]
    prices: Annotated[AnyPath | PriceBook, Option("A price book, in place of the built-in estimates.", PathLike)]
    brand: Annotated[AnyPath, Option("The firm, client, logo, colour and contact for the documents.", PathLike)]
    escape_rules: Annotated[EscapeRules, Option("The rules that escape is checked against.", EscapeRules, "ibc")]
    units: Annotated[
        Units, Option("The units of the reports and drawings.", Units, "metric", flag="--imperial/--metric")
    ]


Backend = Literal["local", "lambda", "in-process"]


class ComputeOptions(TypedDict, total=False):
    workers: Annotated[int, Option("Processes, or tasks at once on Lambda.", int, within=(1, 10_000))]
    backend: Annotated[Backend, Option("Where the tasks run. By default QBIQ_BACKEND, or local.", Backend)]
    stack: Annotated[str, Option("The stack on AWS. By default QBIQ_STACK, or qbiq.", shape="NAME")]


class InputOptions(SearchOptions, total=False):
    """These need a new search."""

    reuse: Annotated[bool, Option("Meet the brief by the least building work on the fit-out that is there.", bool)]
    drawing: Annotated[DrawingOptions, Option("Corrections to how the drawing is read.", DrawingOptions)]


class PlanOptions(InputOptions, DeliveryOptions, ComputeOptions, total=False):
    pass


class ReplanOptions(ComputeOptions, total=False):
    seed: Annotated[int, Option("That of a replan. By default the one after the job's.", int, within=(0, None))]


class ReviseOptions(ReplanOptions, total=False):
    layout: Annotated[int, Option("The number of the layout to change, counted from 1.", int, 1, (1, None))]
    alternatives: Annotated[int, Option("How many different layouts a replan looks for.", int, 1, (1, 50))]


class LeasingOptions(DeliveryOptions, ComputeOptions, total=False):
    alternatives: Annotated[int, Option("How many different layouts to look for in each plan.", int, 3, (1, 500))]
    seed: Annotated[int, Option("The same seed gives the same layouts.", int, 0, (0, None))]
    drawing: Annotated[DrawingOptions, Option("Corrections to how every drawing is read.", DrawingOptions)]


class CompareOptions(LeasingOptions, total=False):
    rents: Annotated[AnyPath | Mapping[str, Any], Option("Each floor's rentable area, rent and term.", PathLike)]


@cache
def declared(group: type) -> dict[str, Option]:
    return {name: get_args(hint)[1] for name, hint in get_type_hints(group, include_extras=True).items()}


def settled(group: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every option of the group, checked, with its default where it is not given or is None."""
    options = declared(group)
    if unknown := sorted(given.keys() - options.keys()):
        raise TypeError(f"There is no option {unknown[0]!r}. Use one of: {', '.join(options)}.")
    for name, value in given.items():
        if value is not None:
            options[name].check(name, value)
    return {name: option.default if given.get(name) is None else given[name] for name, option in options.items()}


def those_of(group: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """The group's own options among those given, settled."""
    return settled(group, {name: given.get(name) for name in declared(group)})
