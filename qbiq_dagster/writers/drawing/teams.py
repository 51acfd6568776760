"""Each team's colour, the floor that it occupies, and its name on the plan."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.shapes import grown
from qbiq_dagster.model.catalogue import OPEN_OFFICE
from qbiq_dagster.model.layout import Layout, Piece, footprints
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.marks import Label, Shapes
from qbiq_dagster.writers.drawing.shell import BuildingShell
from qbiq_dagster.writers.drawing.style import Style, mixed
from qbiq_dagster.writers.names import counted, legible, shortened

BESIDE_M, BEHIND_M = 0.2, 1.15  # the floor that a desk claims for its team; the first hides under any existing wall
GROUP_M = 6.0  # desks this near share a label
BAND_M = (0.05, 0.18)  # inside the walls of a team's room
LABEL_MM = 2.2
LONGEST_NAME = 24


class TeamLook(NamedTuple):
    name: str
    colour: str
    desks: int  # open-plan

    @property
    def desk(self) -> Style:
        return style.DESK._replace(fill=mixed(self.colour, style.PAPER, 0.45))

    @property
    def tint(self) -> Style:
        return Style(style.TEAM_LAYER, mixed(self.colour, style.PAPER, 0.86))

    @property
    def key(self) -> Style:
        text = shortened(self.name, LONGEST_NAME) + f", {counted(self.desks, 'desk')}" * bool(self.desks)
        return Style(style.TEAM_LAYER, self.desk.fill, self.colour, 0.13, key=text)


def team_looks(layout: Layout, names: Iterable[str] = ()) -> dict[str, TeamLook]:
    """With the `names` of all the brief's teams, each has one colour in every alternative."""
    desks = [piece.team for piece in layout.pieces if piece.team and piece.type == "desk"]
    teams = sorted({*names, *desks, *(space.team for space in layout.spaces if space.team)})
    colours = style.TEAM_COLOURS
    return {
        team: TeamLook(legible(team), colours[number % len(colours)], desks.count(team))
        for number, team in enumerate(teams)
    }


def _desks(layout: Layout, team: str) -> list[Piece]:
    return [piece for piece in layout.pieces if piece.team == team and piece.type == "desk"]


def territories(layout: Layout, looks: Mapping[str, TeamLook]) -> Iterator[Shapes]:
    """These overlap, and lie under the corridors and the rooms."""
    for team, look in looks.items():
        if desks := _desks(layout, team):
            back = (BEHIND_M - BESIDE_M) / 2
            x, y, width, depth, angle = np.array([desk[1:6] for desk in desks]).T
            claims = (
                x + back * np.sin(angle),
                y - back * np.cos(angle),
                width + 2 * BESIDE_M,
                depth + BEHIND_M + BESIDE_M,
            )
            yield Shapes(look.tint, footprints([Piece("", *claim) for claim in zip(*claims, angle)]))


def room_marks(layout: Layout, looks: Mapping[str, TeamLook]) -> Iterator[Shapes]:
    """A team's room keeps the colour of its use, inside a band of the team's."""
    for team, look in looks.items():
        own = [space for space in layout.spaces if space.team == team]
        if enclosures := [space.polygon for space in own if space.type == OPEN_OFFICE]:
            yield Shapes(look.tint, enclosures)
        if own:
            bands = shapely.difference(*(grown([space.polygon for space in own], -by) for by in BAND_M))
            yield Shapes(Style(style.TEAM_LAYER, look.desk.fill), bands)


def name_plates(layout: Layout, looks: Mapping[str, TeamLook], shell: BuildingShell) -> Iterator[tuple[Shapes, Label]]:
    """A team's name and count, on the middle of each group of its desks."""
    size = LABEL_MM * shell.pen
    for team, look in looks.items():
        for group in _grouped(np.array([desk[1:3] for desk in _desks(layout, team)])):
            middle = group[np.hypot(*(group - group.mean(axis=0)).T).argsort()[:2]].mean(axis=0)
            text = f"{shortened(look.name, LONGEST_NAME)} · {len(group)}"
            label = Label(text, middle[0], middle[1], size, shell.sheet.angle, style.PAPER, style.TEAM_LABELS)
            half = label.width / 2 * shell.sheet.axes[0]
            spine = shapely.linestrings([middle - half, middle + half])
            plate = Style(style.TEAM_LABELS, mixed(look.colour, style.INK, 0.25), style.PAPER, 0.25)
            yield Shapes(plate, shapely.buffer(spine, 0.8 * size, quad_segs=5)), label


def _grouped(points: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Not by `geometry.arrays.groups`, whose library takes longer to import than fifty plans take to label."""
    at = points.reshape(-1, 2) @ (1, 1j)
    near, numbers = np.abs(at[:, None] - at) <= GROUP_M, np.arange(len(at))
    while ((least := np.where(near, numbers, len(at)).min(axis=1, initial=len(at))) != numbers).any():
        numbers = least[least]
    return (points[numbers == number] for number in dict.fromkeys(numbers.tolist()))
