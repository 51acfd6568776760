"""A price book from YAML or JSON. What it leaves out keeps the built-in estimate."""

import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from qbiq_dagster.model.brief import same_currency
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.prices import ALTERATION_RATES, DEFAULT_MARKUPS, DEFAULT_RATES, ITEMS, PriceBook, Rate
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.files import check_file, naming, unknown
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES, load_structured

_USUAL = PriceBook()
_PRICED_BY = {"m": "the metre or the foot", "m2": "the square metre or the square foot", "each": "number"}


def _share(given: object) -> float:
    text = str(given).strip()
    if (share := quantities.number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) > 1:
        raise ValueError(f"{text} is more than the whole. Write a share such as 0.15 or 15%.")
    return share


def _currency(given: str) -> str:
    return quantities.currency(given) or given


def _price(given: str, item: str) -> tuple[float, float]:
    """The price of one of the item's own units, and how many of the stated units that is. An "m" is never a million."""
    found = re.fullmatch(
        r"([-+]?[\d.,' ]*\d(?: ?k\b)?)\s*(?:/|per\b|an?\b)?\s*(.*)", quantities.without_currency(given)
    )
    if not found:
        raise InputError(f"{given!r} is not a price")
    unit, per = ITEMS[item].unit, found[2].rstrip(".")
    try:
        if not per or (unit == "each" and re.fullmatch(r"each|ea|unit|item|piece|no|nr|seat|room|door|desk|set", per)):
            units = 1.0
        elif unit == "m2" and quantities.area_unit(per):
            units = 1 / quantities.area_m2(f"1 {per}")
        elif unit == "m":
            units = 1 / quantities.length_m(
                "1 " + re.sub(r"^(lin(ear|eal)?\b\.?|running|l(?=m|ft)) ?", "", per).replace("lf", "ft")
            )
        else:
            raise ValueError(per)
    except ValueError as error:
        raise question("rate_unit", f"it is priced by {_PRICED_BY[unit]}, which {given!r} is not") from error
    try:
        price = quantities.money(found[1])
    except ValueError as error:
        raise InputError(str(error)) from error
    if price < 0:
        raise InputError("a price should be greater than or equal to 0")
    return price * units, units


Amount = Annotated[float, BeforeValidator(quantities.number), Field(ge=0)]
Weeks = Annotated[float, BeforeValidator(quantities.weeks), Field(ge=0)]


class _Rate(Settings):
    likely: str | None = Field(default=None, validation_alias="default")
    low: str | None = None
    high: str | None = None
    hours: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_one_price(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"likely": given}

    @property
    def stated(self) -> dict[str, str]:
        return {key: text for key in ("low", "likely", "high") if (text := getattr(self, key)) is not None}

    def rate(self, item: str) -> Rate:
        """A price with no range of its own is taken as firm. Hours are for the unit that the prices are for."""
        usual, read = (
            (DEFAULT_RATES | ALTERATION_RATES)[item],
            {key: _price(text, item) for key, text in self.stated.items()},
        )
        if len(units := {units for _, units in read.values()} or {1.0}) > 1:
            raise question("rate_unit", "its prices are for different units. Write the same unit after each.")
        low, likely, high = (read[key][0] if key in read else None for key in ("low", "likely", "high"))
        prices = (usual.low, usual.likely, usual.high) if likely is None else (likely,) * 3
        own = (low, likely, high, self.hours and self.hours * units.pop())
        rate = Rate(*(default if value is None else value for value, default in zip(own, (*prices, usual.hours))))
        if not rate.low <= rate.likely <= rate.high:
            raise InputError("low, likely and high should rise in that order")
        return rate


class _Book(Settings):
    currency: Annotated[str, AfterValidator(_currency), Field(min_length=1, max_length=8)] | None = None
    rates: dict[str, _Rate] = Field(default_factory=dict)
    markups: dict[str, Annotated[float, BeforeValidator(_share), Field(ge=0)]] = Field(default_factory=dict)
    hours_per_week: Annotated[Amount, Field(ge=1, le=168)] = _USUAL.hours_per_week
    setup_weeks: Weeks = _USUAL.setup_weeks
    handover_weeks: Weeks = _USUAL.handover_weeks

    @field_validator("rates", "markups")
    @classmethod
    def _known_lines(cls, given: dict[str, Any], about: Any) -> dict[str, Any]:
        known = ITEMS if about.field_name == "rates" else DEFAULT_MARKUPS
        for name in given:
            if name not in known:
                raise ValueError(unknown("line", name, known))
        return given

    @model_validator(mode="after")
    def _one_currency(self) -> Self:
        if others := [each for each in self._currencies if not same_currency(each, self.stated_currency)]:
            raise ValueError(f"it has both {self.stated_currency} and {others[0]}. Give every price in one currency.")
        return self

    @property
    def _currencies(self) -> list[str]:
        signs = {quantities.currency(text) for rate in self.rates.values() for text in rate.stated.values()}
        return sorted(filter(None, signs))

    @property
    def stated_currency(self) -> str:
        return self.currency or next((each for each in self._currencies if each != "$"), _USUAL.currency)


def read_prices(path: Path) -> PriceBook:
    with naming(path):
        check_file(path, STRUCTURED_SUFFIXES, limits.BRIEF_BYTES)
        book = _Book.model_validate(load_structured(path))
        missing = [item for item in DEFAULT_RATES if item not in book.rates or book.rates[item].likely is None]
        if missing and not same_currency(book.stated_currency, _USUAL.currency):
            raise InputError(
                f"the built-in rates are in {_USUAL.currency}, so a book in {book.stated_currency} must also price: "
                + ", ".join(missing)
            )
        rates = dict(DEFAULT_RATES)
        for item, given in book.rates.items():
            with naming(item):
                rates[item] = given.rate(item)
    weeks = (book.hours_per_week, book.setup_weeks, book.handover_weeks)
    return PriceBook(book.stated_currency, rates, DEFAULT_MARKUPS | book.markups, *weeks)
