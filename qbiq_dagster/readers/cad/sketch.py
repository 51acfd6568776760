"""Linework with a role for each line, as shapely arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.cad import patterns, symbols
from qbiq_dagster.readers.cad.linework import Linework
from qbiq_dagster.readers.cad.omissions import listing
from qbiq_dagster.readers.cad.roles import PATTERN, UNKNOWN, WALLS, mapped_role, role_of
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import inked
from qbiq_dagster.readers.files import unknown

GOING_M = (0.21, 0.37)
FARTHEST = 1e11  # coordinates beyond this are damage
_SOLID = (*WALLS, "column", "window", UNKNOWN)  # the roles of what a polyline's width may be the thickness of


@dataclass(frozen=True)
class Sketch:
    lines: NDArray[Any]
    roles: NDArray[np.str_]
    is_given: NDArray[np.bool_]  # whether the user chose the role
    texts: NDArray[Any]
    text_points: NDArray[Any]
    swings: symbols.Swings
    flights: list[symbols.Flight]
    findings: tuple[Finding, ...] = ()

    @classmethod
    def read(cls, linework: Linework, mapping: Mapping[str, str], least_width: float = np.inf) -> Self:
        """A polyline narrower than `least_width` is only a bold line."""
        _check_names(linework, mapping)

        @cache
        def role_for(layer: str, blocks: tuple[str, ...], dashed: bool) -> tuple[str, bool]:
            if given := mapped_role((layer, *blocks), mapping):
                return ("structure" if given == "wall" else given), True
            role = role_of(layer, blocks)
            return ("ignore" if dashed and role in (UNKNOWN, *WALLS) else role), False  # a grid, or overhead

        marks = [
            mark
            for mark in linework.marks
            if not mark.width
            or mark.is_edge
            == (mark.width >= least_width and role_for(mark.layer, mark.blocks, mark.dashed)[0] in _SOLID)
        ]
        points = np.concatenate([mark.points for mark in marks])
        owner = np.repeat(np.arange(len(marks)), [len(mark.points) for mark in marks])
        is_sound = np.all(np.abs(points) < FARTHEST, axis=1)
        lines = shapely.linestrings(np.where(is_sound[:, None], points, 0), indices=owner)
        keep = (np.bincount(owner, ~is_sound) == 0) & (shapely.length(lines) > 0)
        roles, is_given = map(np.array, zip(*(role_for(mark.layer, mark.blocks, mark.dashed) for mark in marks)))
        lines, roles = lines[keep], roles[keep].astype("U16")
        layers = np.array([mark.layer for mark in marks], dtype=object)[keep]
        if not np.isin(roles, (*WALLS, "outline", "slab", "window", UNKNOWN)).any():
            cause = f"it shows no walls. Which layer holds them? It has: {', '.join(sorted(set(layers))[:40])}."
            raise linework.question("no_walls", cause, "layers")
        roles, findings = _with_patterns(lines, roles, layers)
        labels = [label for label in linework.labels if abs(label.x) + abs(label.y) < FARTHEST]
        named, bare = (
            symbols.swings(lines[roles == "door"]),
            symbols.swings(lines[np.isin(roles, (UNKNOWN, "window", *WALLS))]),
        )
        return cls(
            lines,
            roles,
            is_given[keep],
            np.array([label.text for label in labels], dtype=object),
            shapely.points(np.array([(label.x, label.y) for label in labels]).reshape(-1, 2)),
            symbols.Swings._make(map(np.concatenate, zip(named, bare.where(bare.has_leaf.any(axis=1))))),
            symbols.flights(lines[np.isin(roles, (UNKNOWN, "stair", "slab", "railing", *WALLS))]),
            findings,
        )

    def of(self, *roles: str) -> NDArray[Any]:
        return self.lines[np.isin(self.roles, roles)]

    @cached_property
    def wall_ink(self) -> BaseGeometry:
        """The walls and windows, once in metres."""
        return inked(self.of(*WALLS, "window"))

    @property
    def stairs(self) -> NDArray[Any]:
        """The flights whose treads are the size of a stair's, once in metres."""
        return np.array([shape for shape, going in self.flights if GOING_M[0] < going < GOING_M[1]], dtype=object)

    def moved(self, scale: float, origin: tuple[float, float]) -> Self:
        """In coordinates that are (these - origin) * scale."""

        def move(points: NDArray[np.float64]) -> NDArray[np.float64]:
            return (points - origin) * scale

        return replace(
            self,
            lines=shapely.transform(self.lines, move),
            text_points=shapely.transform(self.text_points, move),
            swings=self.swings._replace(hinges=move(self.swings.hinges), tips=move(self.swings.tips)),
            flights=[symbols.Flight(shapely.transform(shape, move), going * scale) for shape, going in self.flights],
        )

    def within(self, area: BaseGeometry) -> Self:
        """What touches the area."""
        shapely.prepare(area)
        rows, texts = shapely.intersects(area, self.lines), shapely.intersects(area, self.text_points)
        return type(self)(
            self.lines[rows],
            self.roles[rows],
            self.is_given[rows],
            self.texts[texts],
            self.text_points[texts],
            self.swings.where(shapely.intersects_xy(area, *self.swings.hinges.T)),
            [flight for flight in self.flights if area.intersects(flight.shape)],
        )


def _with_patterns(lines: NDArray[Any], roles: NDArray[Any], layers: NDArray[Any]) -> tuple[Any, tuple[Finding, ...]]:
    """The roles with tiles and hatching set apart. Raises if lines that may be walls are too dense to read."""
    is_crowded = np.zeros(len(lines), dtype=bool)
    for role in set(roles) - {"ignore", "furniture"}:
        is_crowded[roles == role] = patterns.crowded(lines[roles == role])
    findings: tuple[Finding, ...] = ()
    if is_crowded.any():
        what = f"{len(Segments.of(lines[is_crowded])):,} lines on layer {listing(set(layers[is_crowded]))}"
        if np.any(roles[is_crowded] != UNKNOWN) or not np.isin(roles, (*WALLS, "outline")).any():
            cause = f"{what} lie too densely to be read. If they are hatching, delete them or have the layer ignored."
            raise question("lines_too_dense", cause, "layers")
        findings = (
            Finding("unused", "dense_lines", f"{what} are taken for hatching, and left out.", setting="layers"),
        )
    roles = np.where(is_crowded, PATTERN, roles)
    unnamed = np.flatnonzero(np.isin(roles, (UNKNOWN, "slab")))
    roles[unnamed[patterns.tiling(lines[unnamed])]] = PATTERN
    return roles, findings


def _check_names(linework: Linework, mapping: Mapping[str, str]) -> None:
    layers = {mark.layer for mark in linework.marks}
    names = (*layers, *{block for mark in linework.marks for block in mark.blocks})
    for pattern, role in mapping.items():
        if not mapped_role(names, {pattern: role}):
            raise question("unknown_layer", unknown("layer", pattern, sorted(layers)), "layers")
