"""What a client asks to have changed in a layout, and what came of it.

A name is a space's tag or label. Where desks are allowed, it may be a desk's id.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from shapely import Polygon

from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.catalogue import SPACES


@dataclass(frozen=True)
class Swap:
    one: str
    other: str

    def __str__(self) -> str:
        return f"swap {self.one} and {self.other}"


@dataclass(frozen=True)
class Retype:
    name: str
    type: str
    seats: int | None = None

    def __str__(self) -> str:
        return f"retype {self.name} as {self.type}" + (f" for {self.seats}" if self.seats else "")


@dataclass(frozen=True)
class Remove:
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"remove {', '.join(self.names)}"


@dataclass(frozen=True)
class Add:
    type: str | None  # None for open-plan desks
    count: int
    team: str | None = None
    label: str | None = None  # the user's own name for it
    seats: int | None = None

    def __str__(self) -> str:
        what = f"× {self.label or SPACES[self.type].label}" if self.type else "desk" + "s" * (self.count > 1)
        return f"add {self.count:,} {what}" + (f" for {self.team}" if self.team else "")


@dataclass(frozen=True)
class Resize:
    name: str
    area_m2: float

    def __str__(self) -> str:
        return f"resize {self.name} to {round(self.area_m2, 1):g} m²"


@dataclass(frozen=True)
class Move:
    name: str
    to: tuple[float, float]

    def __str__(self) -> str:
        return f"move {self.name} to ({self.to[0]:.1f}, {self.to[1]:.1f})"


@dataclass(frozen=True)
class Pin:
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"pin {', '.join(self.names)}"


@dataclass(frozen=True)
class Unpin:
    names: tuple[str, ...] | None  # None for all

    def __str__(self) -> str:
        return f"unpin {', '.join(self.names or ['all'])}"


@dataclass(frozen=True)
class Replan:
    region: Box | None  # None for the whole floor

    def __str__(self) -> str:
        return "replan " + ("({:.1f}, {:.1f}) to ({:.1f}, {:.1f})".format(*self.region) if self.region else "all")


Change = Swap | Retype | Remove | Add | Resize | Move | Pin | Unpin | Replan
Fate = Literal["added", "removed", "moved", "resized", "retyped", "refurnished"]


@dataclass(frozen=True)
class Difference:
    """A space or an open-plan desk that is not as it was."""

    fate: Fate
    id: str
    type: str  # "desk", or that of a space
    tag: str  # of a space
    label: str
    before: Polygon | None
    after: Polygon | None
    former_tag: str | None = None  # where a new type gave it another


@dataclass(frozen=True)
class Totals:
    seats: int
    desks: int  # open-plan
    cost: float
    weeks: float


@dataclass(frozen=True, eq=False)
class Revision:
    """How a job's layouts differ from the one that they were made from."""

    layout: int  # the number of the layout that was revised
    asked: tuple[str, ...]  # each change, in words
    before: Totals  # as they were quoted
    differences: Mapping[int, tuple[Difference, ...]]  # by the number of each new layout
    issued: Mapping[str, int]  # the highest number ever given to a space, a desk and each kind of tag
