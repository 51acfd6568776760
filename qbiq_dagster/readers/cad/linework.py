"""A drawing with its format taken away: lines and labels, flat and in one coordinate system."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding


class Mark(NamedTuple):
    points: NDArray[np.float64]  # a closed one ends where it starts
    layer: str
    blocks: tuple[str, ...] = ()  # the names of those that it is in, outermost first
    dashed: bool = False
    width: float = 0.0  # a polyline that has one is marked twice: by its centre line, and by its edges
    is_edge: bool = False


class Caption(NamedTuple):
    text: str
    x: float
    y: float
    layer: str = ""


@dataclass(frozen=True)
class Linework:
    marks: list[Mark]
    labels: list[Caption]
    declared_units: str | None
    findings: tuple[Finding, ...] = ()
    is_model: bool = False  # a section of one storey, whose units are part of its geometry
    level: int | None = None  # storeys above the ground

    def question(self, code: str, sentence: str, setting: str | None = None) -> InputError:
        """With what was left out of the drawing, which is often the cause."""
        unused = (finding.sentence for finding in self.findings if finding.kind == "unused")
        return question(code, " ".join([sentence, *unused]), setting)
