"""The drawing's true units, from what it declares and from the sizes of things in it."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from qbiq_dagster.model.errors import question
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import clusters, hull, sides
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, UNIT_NAMES

CANDIDATES = ("mm", "cm", "m", "in", "ft")
IMPERIAL = ("in", "ft")
# All in natural logarithms of odds.
FOR_DECLARED = 2.0
FOR_DECLARED_INCHES = 0.7  # they are what a template declares when nobody chose
FOR_DECLARED_SYSTEM = 1.0  # a wrong declaration is usually of the right system
CLEAR_MARGIN = 2.0
MOST_DOUBT = 9.0  # beyond this no unit makes sense of the drawing


@dataclass(frozen=True)
class Clue:
    """Measurements of one kind of thing, and the size that such things have."""

    saying: str
    measures: np.ndarray
    usual_m: float
    spread: float  # of the logarithm of the true size
    most_doubt: float  # the clue may be misread, so it counts for no more than this

    def fits(self, unit: str) -> np.ndarray:
        return np.exp(-0.5 * (np.log(self.measures * METRES_PER_UNIT[unit] / self.usual_m) / self.spread) ** 2)

    def doubt(self, unit: str) -> float:
        return -math.log(self.fits(unit).mean() + math.exp(-self.most_doubt))

    def said(self, unit: str) -> str:
        likely = self.measures[self.fits(unit) >= self.fits(unit).max() / 10]
        return self.saying.format(_metres(float(np.median(likely)), unit))


def true_units(sketch: Sketch, declared: str | None) -> tuple[str, str]:
    """The units, and a clause on why. Raises when the evidence is not clear."""
    (short, long), clues = _clues(sketch)
    size = Clue("", np.array([math.sqrt(max(short, long / 10) * long)]), 38, 0.7, 12)  # the side of as large a square
    doubts = {unit: sum(clue.doubt(unit) for clue in (size, *clues)) for unit in {*CANDIDATES, declared or "m"}}

    def odds_against(unit: str) -> float:
        same_system = declared is not None and (unit in IMPERIAL) == (declared in IMPERIAL)
        for_declared = FOR_DECLARED_INCHES if unit == "in" else FOR_DECLARED
        return doubts[unit] - for_declared * (unit == declared) - FOR_DECLARED_SYSTEM * same_system

    def reading(unit: str) -> str:
        plan = f"the plan is about {_metres(long, unit)} by {_metres(short, unit)}"
        return f"In {UNIT_NAMES[unit]}: {', '.join([plan, *(clue.said(unit) for clue in clues)])}."

    best, second = sorted(sorted(doubts), key=odds_against)[:2]
    declares = f"declares {UNIT_NAMES[declared]}" if declared else "declares none"
    if odds_against(second) - odds_against(best) < CLEAR_MARGIN or doubts[best] > MOST_DOUBT:
        cause = f"its units are not clear (it {declares}). {reading(best)} {reading(second)}"
        raise question("units_unclear", f"{cause} Which of {', '.join(CANDIDATES)} are they?", "units")
    why = "as declared" if best == declared else f"although the file {declares}"
    sizes = ", ".join(clue.said(best) for clue in clues if clue.doubt(best) < 2)
    return best, f"{why}: {sizes}" if sizes else why


def _metres(length: float, unit: str) -> str:
    metres = length * METRES_PER_UNIT[unit]
    return f"{metres:,.0f} m" if metres >= 10 else f"{metres:.2g} m"


def _clues(sketch: Sketch) -> tuple[tuple[float, float], list[Clue]]:
    """The short and long sides of the plan, and the other clues."""
    named = sketch.of(*WALLS, "outline", "window")
    lines = named if len(named) else sketch.of(UNKNOWN, "slab")
    walls = Segments.of(sketch.of(*WALLS) if len(sketch.of(*WALLS)) else lines).longest(1500)
    goings = np.array([flight.going for flight in sketch.flights])
    short, long = _extent(Segments.of(lines))
    doors = sketch.swings.widths[
        sketch.swings.widths > math.sqrt(short * long) / 500
    ]  # smaller arcs are hinges and handles
    clues = [
        Clue("doors are {} wide", doors, 0.9, 0.2, min(7, 3 + len(doors))),
        Clue("walls are {} thick", _thicknesses(walls), 0.19, 0.55, 4),
        Clue("stair treads are {} deep", goings, 0.28, 0.12, 2.5),
    ]
    return (short, long), [clue for clue in clues if len(clue.measures)]


def _extent(segments: Segments) -> tuple[float, float]:
    """The sides of the main cluster of lines, which leaves out strays and other plans."""
    main = segments.longest(1500)
    main = main[main.lengths < 1000 * np.median(main.lengths)]
    group = max(
        clusters(main.lines, float(np.percentile(main.lengths, 75))), key=lambda each: shapely.length(each).sum()
    )
    return sides(hull(group))


def _thicknesses(walls: Segments) -> np.ndarray:
    """For each long line that has others close beside it, the distance to the farthest of them."""
    walls = walls[walls.lengths >= np.median(walls.lengths)]
    first, _, apart = walls.beside(walls.lengths / 8)
    farthest = np.zeros(len(walls))
    np.maximum.at(farthest, first, apart)
    farthest = farthest[farthest > walls.lengths / 1000]
    return farthest if len(farthest) >= 4 else farthest[:0]
