"""The terms of each floor on a shortlist, from YAML, JSON, CSV or XLSX."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from qbiq_dagster.model.brief import same_currency
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.leasing import Lease
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs import BRIEF_SUFFIXES
from qbiq_dagster.readers.briefs.sheets import read_sheets
from qbiq_dagster.readers.files import check_file, naming, unknown
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES, load_structured

MOST_RATE = 5_000  # a larger figure with no unit is the rent of the whole floor
MOST_YEARS = 30  # a longer term with no unit may be in months
_PER = r"(?:/|\bper\b|\ba\b)?\s*"
_MONTHLY = re.compile(rf"{_PER}(?<![a-z])(?:month(?:ly)?|mo|pcm)\b\.?")
_YEARLY = re.compile(rf"{_PER}(?<![a-z])(?:year(?:ly)?|yr|annum|annual(?:ly)?|p\.?a)\b\.?")
_AREA = re.compile(r"\s*(?:/|\bper\b|\ba\b|(?=psf|psm))\s*(.+)$")
_HEADINGS = {"free": "rent_free", "area|rentable|rsf|nia|size": "rentable", "term|years": "term", "rent|rate": "rent"}


def _months(given: Any, usual: float) -> float:
    """`usual` is the months in a figure with no unit."""
    found = re.fullmatch(r"(.*?\d) ?(?:(y|yrs?|years?)|(m|mos?|mths?|months?))?\.?", quantities.tidied(given))
    if not found:
        raise ValueError(f"{given!r} is not a time such as 10 years or 6 months")
    figure = quantities.number(found[1])
    if usual > 1 and figure > MOST_YEARS and not (found[2] or found[3]):
        raise ValueError(f"{given!r} could be years or months; add the unit")
    return figure * (12 if found[2] else 1 if found[3] else usual)


class StatedRent(Settings):
    rentable: str = Field(validation_alias="rentable_area")
    rent: str
    term: Annotated[float, BeforeValidator(lambda given: _months(given, 12)), Field(gt=0)]
    rent_free: Annotated[float, BeforeValidator(lambda given: _months(given, 1)), Field(ge=0)] = 0

    @model_validator(mode="after")
    def _makes_a_lease(self) -> Self:
        if self.rent_free >= self.term:
            raise ValueError("the rent-free time is as long as the term")
        if self.lease.rentable_m2 <= 0 or self.lease.yearly_rent <= 0:
            raise ValueError("the rentable area and the rent must be above 0")
        return self

    @property
    def lease(self) -> Lease:
        """A rate with no unit is for a year, and for the unit that the area is given in."""
        area_m2, text = quantities.area_m2(self.rentable), quantities.tidied(self.rent)
        times = 12 if _MONTHLY.search(text) else 1
        text = _YEARLY.sub("", _MONTHLY.sub("", text)).strip()
        if per := _AREA.search(text):
            unit = {"psf": "ft", "psm": "m"}.get(per[1].strip()) or quantities.area_unit(per[1])
            if not unit:
                raise ValueError(f"{self.rent!r} is not a rent such as 450 per m2, 45 per sf or 900,000 a year")
        amount = quantities.money(text[: per.start()] if per else text)
        if not per:
            unit = None if amount > MOST_RATE else quantities.area_unit(self.rentable) or "m"
        units = area_m2 / quantities.METRES_PER_UNIT[unit] ** 2 if unit else 1
        if unit and not per and amount * units * times > MOST_RATE * area_m2:
            raise ValueError(f"{self.rent!r} could be a rate or the whole rent. Add its unit, or give a year's rent.")
        return Lease(area_m2, amount * units * times, self.term / 12, self.rent_free)


def read_rents(given: Path | Mapping[str, Any], names: Sequence[Sequence[str]], currency: str) -> list[Lease | None]:
    """For each floor, which answers to any of its `names`. A name goes to the first floor that has it."""
    leases: list[Lease | None] = [None] * len(names)
    with naming(given if isinstance(given, Path) else "the rents"):
        by_floor = _loaded(given) if isinstance(given, Path) else given
        if not isinstance(by_floor, Mapping):
            raise InputError("it should give the rentable area, rent and term under each floor's name")
        for name, stated in by_floor.items():
            matches = [number for number, its in enumerate(names) if str(name).lower() in map(str.lower, its)]
            if not matches:
                raise InputError(unknown("floor", name, [its[0] for its in names]))
            if leases[matches[0]]:
                raise InputError(f"{names[matches[0]][0]!r} is given twice")
            with naming(str(name)):
                terms = StatedRent.model_validate(stated)
                if (its := quantities.currency(terms.rent)) and not same_currency(its, currency):
                    sentence = (
                        f"the rent is in {its}, but the fit-out's rates are in {currency}, and currencies are not "
                        f"converted. State the rent in {currency}, or give a price book in {its}."
                    )
                    raise question("rent_currency", sentence, "prices")
            leases[matches[0]] = terms.lease
    return leases


def _loaded(path: Path) -> Any:
    check_file(path, BRIEF_SUFFIXES, limits.BRIEF_BYTES)
    if path.suffix.lower() in STRUCTURED_SUFFIXES:
        return load_structured(path)
    sheets = [sheet for sheet in read_sheets(path) if sheet.rows]
    if len(sheets) != 1 or len(rows := [row for row in sheets[0].rows.values() if len(row) > 1]) < 2:
        raise InputError("it should be one table, with a row of headings and a row for each floor")
    headings, by_floor = rows[0], {}
    first = min(headings)
    for row in rows[1:]:
        if first not in row or row[first].text in by_floor:
            raise InputError(f"{next(iter(row.values())).ref}: each row needs a floor of its own in the first column")
        cells = [
            (headings[at].text if at in headings else cell.ref, cell.text) for at, cell in row.items() if at != first
        ]
        by_floor[row[first].text] = dict(_under(*cell) for cell in cells)
        if len(by_floor[row[first].text]) < len(cells):
            raise InputError("two of its headings mean the same")
    return by_floor


def _under(heading: str, text: str) -> tuple[str, str]:
    """A cell's key, and its text with any unit or currency that only its heading gives."""
    tidy = quantities.tidied(heading)
    is_rate = re.search(r"\b(rent|rate)\b", tidy) and "free" not in tidy
    key = "rent" if is_rate else next((key for words, key in _HEADINGS.items() if re.search(words, tidy)), heading)
    if re.search("[a-z]", quantities.without_currency(text)):
        return key, text
    area = {"ft": "sf", "m": "m2", None: ""}["ft" if "psf" in tidy else quantities.area_unit(tidy)]
    if key == "rent":
        sign = "" if quantities.currency(text) else quantities.currency(tidy) or ""
        return key, f"{sign} {text}" + f" per {area}" * bool(area) + " a month" * bool(_MONTHLY.search(tidy))
    time = re.search("year|month", tidy)
    return key, f"{text} {area if key == 'rentable' else time[0] if time else ''}"
