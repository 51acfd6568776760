"""Metric or imperial: figures are held in metres, and turned into the user's units only here."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from qbiq_dagster.model.errors import InputError

Kind = Literal["count", "m", "m2", "m2_fine", "share", "ratio", "weeks", "money", "money_each", "money_per_m2"]

FOOT_M = 0.3048
SYSTEMS = ("metric", "imperial")
SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
NOTHING = "–"
_POWERS = {"m": 1, "m2": 2, "m2_fine": 2, "money_per_m2": -2}  # of length
_DECIMALS = {"m": 1, "m2_fine": 1, "ratio": 2, "weeks": 1}
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_MEASURE = re.compile(rf"(?<![\w.])(?:({_NUMBER})( (?:×|x|by|to) ))?({_NUMBER}) (m²|m2|m)(?!\w)")


@dataclass(frozen=True)
class Units:
    system: str = "metric"
    currency: str = "USD"

    def __post_init__(self) -> None:
        if self.system not in SYSTEMS:
            raise InputError(f"Units must be {' or '.join(SYSTEMS)}, not {self.system!r}.")

    @property
    def imperial(self) -> bool:
        return self.system == "imperial"

    @property
    def metres(self) -> float:
        """The metres in one unit of length."""
        return FOOT_M if self.imperial else 1.0

    @property
    def sign(self) -> str:
        return SIGNS.get(self.currency, f"{self.currency}\u00a0")

    def name(self, kind: str) -> str:
        """The unit of length or area that this kind of figure is given in, if any."""
        length = "ft" if self.imperial else "m"
        return {1: length, 2: f"{length}²"}.get(_POWERS.get(kind, 0), "")

    def convert(self, kind: str, value: float) -> float:
        return value / self.metres ** _POWERS.get(kind, 0)

    def decimals(self, kind: str) -> int:
        return 0 if self.imperial and kind == "m2_fine" else _DECIMALS.get(kind, 0)

    @cached_property
    def _forms(self) -> dict[str, tuple[float, int, str, str]]:
        """For each kind: what it is divided by, its decimals, and what comes before and after it."""
        forms = {}
        for kind in get_args(Kind):
            unit = "weeks" if kind == "weeks" else self.name(kind)
            around = (self.sign, "") if kind.startswith("money") else ("", f" {unit}".rstrip())
            forms[kind] = (self.metres ** _POWERS.get(kind, 0), self.decimals(kind), *around)
        return forms

    def text(self, kind: str, value: float | None, decimals: int | None = None) -> str:
        if value is None:
            return NOTHING
        if kind == "share":
            return f"{value:.0%}"
        unit, usual, before, after = self._forms.get(kind) or self._forms["count"]
        return f"{before}{value / unit:,.{usual if decimals is None else decimals}f}{after}"

    def area(self, square_metres: float) -> str:
        return self.text("m2", square_metres)

    def size(self, *metres: float) -> str:
        """The sides of a piece of furniture."""
        if self.imperial:
            return " × ".join(f"{12 * side / FOOT_M:.0f}" for side in metres) + " in"
        return " × ".join(f"{1000 * side:.0f}" for side in metres) + " mm"

    def sides(self, *metres: float) -> str:
        """Dimensions on a plan."""
        if self.imperial:
            return " × ".join("{}'-{}\"".format(*divmod(round(12 * side / FOOT_M), 12)) for side in metres)
        return " × ".join(f"{side:.1f}" for side in metres) + " m" * bool(metres)

    def estimate(self, kind: str, value: float | None, figures: int = 3) -> str:
        """As `text`, but money keeps this many figures, and a total none below its thousands."""
        if value is None or not kind.startswith("money"):
            return self.text(kind, value)
        amount = self.convert(kind, value)
        rounded = round(amount, min(-3 if kind == "money" else 0, figures - len(f"{abs(amount):.0f}")))
        return f"under {self.sign}1,000" if amount and not rounded and kind == "money" else self.text("money", rounded)

    def short_money(self, amount: float) -> str:
        if amount < 1e6:
            return self.estimate("money", amount)
        digits = len(f"{amount / 1e6:.0f}")
        return f"{self.sign}{round(amount / 1e6, 3 - digits):,.{max(0, 3 - digits)}f}M"

    def prose(self, sentence: str) -> str:
        """A sentence that was written in metres, with its lengths and areas in these units."""

        def converted(match: re.Match[str]) -> str:
            first, joint, last, unit = match.groups()
            kind = "m" if unit == "m" else "m2"
            *before, after = (self.text(kind, float(number.replace(",", ""))) for number in (first, last) if number)
            return "".join(text.split()[0] + joint for text in before) + after

        return _MEASURE.sub(converted, sentence) if self.imperial else sentence
