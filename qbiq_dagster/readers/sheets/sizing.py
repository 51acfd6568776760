"""A sheet's scale: from the user, or from evidence that agrees with itself and with the sizes of doors and stairs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

import numpy as np

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers.cad import symbols
from qbiq_dagster.readers.sheets.evidence import PAPER_MM, USUAL_RATIOS, Evidence, Source, stated_ratios
from qbiq_dagster.readers.sheets.rulers import dimensions, scale_bars
from qbiq_dagster.readers.sheets.sheet import MM_PER_INCH, Sheet

# The ranges are narrow enough to catch a sheet that was printed one paper size up or down.
LEAF_M, USUAL_LEAF_M = (0.68, 1.17), 0.9
GOING_M, USUAL_GOING_M = (0.225, 0.35), 0.28
ALIKE = (0.85, 1.15)
USUAL_SHEET_M = 70.0  # across, for a guess with nothing to go on
SHEET_M = (5.0, 2_000.0)  # evidence that makes a sheet narrower or wider than this is of something else
AGREE = 0.03
MEASURED = 0.006  # how far off a traced length may be
RIVAL_SHARE = 0.25  # of the doors; a second scale that suits so many is that of a second plan
USUAL_DPI = (100, 150, 200, 300, 400, 600)


class Scale(NamedTuple):
    metres: float  # in a sheet unit
    why: str  # a sentence


@dataclass(frozen=True)
class Sizing:
    sheet: Sheet

    @cached_property
    def evidence(self) -> list[Evidence]:
        sheet = self.sheet
        measures = [Evidence("own measure", scale, len(sheet.measures) == 1) for scale in sheet.measures]
        bars = scale_bars(sheet)
        lengths = [each for each in dimensions(sheet) if not any(bar.drawn.intersects(each.drawn) for bar in bars)]
        found = [*lengths, *bars, *measures, *stated_ratios(sheet)]
        return [each for each in found if SHEET_M[0] < each.scale * max(sheet.size) < SHEET_M[1]]

    @cached_property
    def doors(self) -> Array:
        """The width of each leaf. Arcs that are far smaller than the others are furniture, or noise."""
        swings = symbols.swings(self.sheet.lines)
        widths = swings.widths[swings.has_leaf.any(axis=1)]
        return widths[widths > 0.4 * np.percentile(widths, 75)] if len(widths) else widths

    @cached_property
    def goings(self) -> Array:
        return np.array([flight.going for flight in symbols.flights(self.sheet.lines)])

    def suits(self, scale: float, *, is_firm: bool) -> bool:
        """Whether doors and stairs are of their usual sizes. Hatching can pass for a stair, so doors count for more."""
        doors = _share(self.doors * scale, LEAF_M) >= 0.5 if len(self.doors) else None
        if doors is False and len(self.doors) > 2 and _share(self.doors / np.median(self.doors), ALIKE) < 0.6:
            return is_firm and _share(self.goings * scale, GOING_M) >= 0.5  # arcs of all sizes are no doors
        if doors is False or (doors and is_firm):
            return doors
        return _share(self.goings * scale, GOING_M) > 0 if len(self.goings) else bool(doors) or is_firm

    def sizes(self, scale: float) -> str:
        """What doors and stairs measure, as a clause; empty if none is drawn."""
        goings = self.goings * scale
        said = [f"doors are {np.median(self.doors) * scale:.2f} m wide"] if len(self.doors) else []
        if len(goings):
            said.append(f"stair treads are {goings[np.argmin(np.abs(goings - USUAL_GOING_M))]:.2f} m deep")
        return " and ".join(said)

    def spoken(self, scale: float) -> str:
        if self.sheet.paper_mm:
            return f"1:{1000 * scale / self.sheet.paper_mm:,.0f}"
        return f"{1 / scale:.3g} pixels to the metre"

    def rounded(self, scale: float, within: float) -> float:
        """To a usual ratio, if one is as near as this."""
        usual = np.multiply(USUAL_RATIOS, (self.sheet.paper_mm or 0) / 1000)
        nearest = usual[np.abs(usual - scale).argmin()]
        return nearest if abs(nearest / scale - 1) < within else scale

    def stated(self, scale: float, source: str) -> Scale:
        sizes = self.sizes(scale)
        checked = f"By it, {sizes}." if sizes else "No door or stair was found to check it against."
        return Scale(scale, f"The scale is {self.spoken(scale)}, {source}. {checked}")

    def from_evidence(self) -> Scale:
        """Raises if it disagrees, or is too weak."""
        sources = {each.source for each in self.evidence}
        groups = [[each for each in self.evidence if _agree(each.scale, one.scale)] for one in self.evidence]
        whole = [group for group in groups if {each.source for each in group} == sources]
        for group in whole:
            # A ratio is exact, where a drawn length has been measured.
            scale = min(group, key=lambda each: each.source in ("dimensions", "scale bar")).scale
            scale = self.rounded(scale, MEASURED)
            rivals = [each[0].scale for each in whole if not _agree(each[0].scale, scale)]
            is_firm = (len(sources) > 1 or any(each.is_firm for each in group)) and not rivals
            has_rival = any(_share(self.doors * rival, LEAF_M) > RIVAL_SHARE for rival in rivals)
            if self.suits(scale, is_firm=is_firm) and not has_rival:
                return self.stated(scale, f"from its {' and '.join(sorted(sources))}")
        said = list(dict.fromkeys(f"{self.spoken(each.scale)} by its {each.source}" for each in self.evidence))
        if len(said) > 1 and not (whole and len(whole) == len(groups) and len(sources) > 1):
            raise self.asking("scale_disagrees", f"its scale is not clear: it is {', and '.join(said[:5])}.")
        sizes = self.sizes(self.evidence[0].scale)
        doubt = f"{sizes} at that scale" if sizes else "no door or stair shows that the page was not resized"
        raise self.asking("scale_doubted", f"its scale is {' and '.join(said)}, but {doubt}.")

    def from_ratio(self, ratio: float) -> Scale:
        if self.sheet.paper_mm:
            return self.stated(ratio * self.sheet.paper_mm / 1000, "as given")
        # A picture that does not state its resolution is most often a whole sheet at a usual one.
        pixels = max(self.sheet.size)
        papers = [
            mm for mm in PAPER_MM.values() for dpi in USUAL_DPI if abs(mm * dpi / MM_PER_INCH / pixels - 1) < 0.01
        ]
        scales = [(ratio * mm / pixels / 1000, mm) for mm in dict.fromkeys(papers)]
        if len(fitting := [each for each in scales if self.suits(each[0], is_firm=False)]) == 1:
            paper = next(name for name, mm in PAPER_MM.items() if mm == fitting[0][1])
            return self.stated(
                fitting[0][0], f"from the given 1:{ratio:g} if the picture is a whole {paper.upper()} sheet"
            )
        raise self.asking("paper_unknown", f"it does not say how large its paper is, so 1:{ratio:g} cannot be used.")

    @cached_property
    def guess(self) -> float:
        """The evidence that doors and stairs bear out, or else what they suggest by themselves."""
        ranked = sorted(self.evidence, key=lambda each: get_args(Source).index(each.source))
        for each in ranked:
            if self.suits(each.scale, is_firm=each.is_firm) or not self.sizes(each.scale):
                return each.scale
        # Treads vary less than doors do, but are more easily mistaken.
        if len(self.goings) and self.suits(by_stairs := USUAL_GOING_M / np.median(self.goings), is_firm=True):
            return by_stairs
        if len(self.doors):
            return USUAL_LEAF_M / np.median(self.doors)
        return USUAL_SHEET_M / max(self.sheet.size)

    def asking(self, code: str, problem: str, guess: float | None = None) -> InputError:
        """The question, with the best guess in the form that would answer it."""
        guess = guess or self.guess
        if self.sheet.paper_mm:
            ratio = max(1, round(1000 * self.rounded(guess, AGREE) / self.sheet.paper_mm))
            setting, answer, guess = "scale", f"1:{ratio}", ratio * self.sheet.paper_mm / 1000
        else:
            setting, answer = "distance", f"0,0,{self.sheet.size[0]:.0f},0,{guess * self.sheet.size[0]:.2f}"
        sizes = self.sizes(guess)
        by = f"at which {sizes}" if sizes else "with no door or stair to go by"
        ways = "its scale, " * bool(self.sheet.paper_mm) + "its area, or the distance between two points"
        sentence = f"{problem} The best guess is {self.spoken(guess)}, {by}. What is {ways}?"
        return question(code, sentence, setting, guess=answer)


def _agree(one: float, other: float) -> bool:
    return abs(math.log(one / other)) < AGREE


def _share(values: Array, within: tuple[float, float]) -> float:
    return float(np.mean((values > within[0]) & (values < within[1]))) if len(values) else 0.0
