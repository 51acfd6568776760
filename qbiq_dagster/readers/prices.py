"""A price book from YAML or JSON. What it leaves out keeps the built-in estimate."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.prices import DEFAULT_MARKUPS, DEFAULT_RATES, PriceBook, Rate
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.files import check_file, naming, unknown
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES, load_structured
from qbiq_dagster.readers.words import plain

_USUAL = PriceBook()


def _share(given: object) -> float:
    text = str(given).strip()
    if (share := quantities.number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)) > 1:
        raise ValueError(f"{text} is more than the whole. Write a share such as 0.15 or 15%.")
    return share


def _currency(given: str) -> str:
    return _USUAL.currency if plain(given) == plain(_USUAL.currency) else given


Money = Annotated[float, BeforeValidator(quantities.money), Field(ge=0)]
Amount = Annotated[float, BeforeValidator(quantities.number), Field(ge=0)]


class _Rate(Settings):
    likely: Money | None = Field(default=None, validation_alias="default")
    low: Money | None = None
    high: Money | None = None
    hours: Amount | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_one_price(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"likely": given}

    def rate(self, usual: Rate) -> Rate:
        """A price with no range of its own is taken as firm."""
        prices = (usual.low, usual.likely, usual.high) if self.likely is None else (self.likely,) * 3
        own = (self.low, self.likely, self.high, self.hours)
        rate = Rate(*(default if value is None else value for value, default in zip(own, (*prices, usual.hours))))
        if not rate.low <= rate.likely <= rate.high:
            raise InputError("low, likely and high should rise in that order")
        return rate


class _Book(Settings):
    currency: Annotated[str, AfterValidator(_currency)] = Field(_USUAL.currency, min_length=1, max_length=8)
    rates: dict[str, _Rate] = Field(default_factory=dict)
    markups: dict[str, Annotated[float, BeforeValidator(_share), Field(ge=0)]] = Field(default_factory=dict)
    hours_per_week: Annotated[Amount, Field(ge=1, le=168)] = _USUAL.hours_per_week
    setup_weeks: Amount = _USUAL.setup_weeks
    handover_weeks: Amount = _USUAL.handover_weeks

    @field_validator("rates", "markups")
    @classmethod
    def _known_lines(cls, given: dict[str, Any], about: Any) -> dict[str, Any]:
        known = DEFAULT_RATES if about.field_name == "rates" else DEFAULT_MARKUPS
        for name in given:
            if name not in known:
                raise ValueError(unknown("line", name, known))
        return given


def read_prices(path: Path) -> PriceBook:
    with naming(path):
        check_file(path, STRUCTURED_SUFFIXES, limits.BRIEF_BYTES)
        book = _Book.model_validate(load_structured(path))
        missing = [item for item in DEFAULT_RATES if item not in book.rates or book.rates[item].likely is None]
        if missing and book.currency not in (_USUAL.currency, "$"):
            raise InputError(
                f"the built-in rates are in {_USUAL.currency}, so a book in {book.currency} must also price: "
                + ", ".join(missing)
            )
        rates = dict(DEFAULT_RATES)
        for item, given in book.rates.items():
            with naming(item):
                rates[item] = given.rate(DEFAULT_RATES[item])
    weeks = (book.hours_per_week, book.setup_weeks, book.handover_weeks)
    return PriceBook(book.currency, rates, DEFAULT_MARKUPS | book.markups, *weeks)
