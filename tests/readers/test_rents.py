"""Rents as brokers write them."""

import pytest

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.leasing import Lease
from qbiq_dagster.readers.rents import read_rents

NAMES = [("North", "north.dxf"), ("South",)]


def lease(**terms):
    return read_rents({"north.dxf": {"rentable": 1000, "rent": 480, "term": 5, **terms}}, NAMES, "USD")[0]


@pytest.mark.parametrize(
    "rent",
    [
        480,
        "$480/m²",
        "480 per sq m per year",
        "40 per m2 a month",
        "480,000 a year",
        "$40k/month",
        "480000",
        "480 psm pa",
    ],
)
def test_one_rent_in_many_words(rent):
    assert lease(rent=rent) == Lease(1000, 480_000, 5)


@pytest.mark.parametrize("rent", [45, "$45/sf/yr", "45 psf", "3.75 per RSF per month"])
def test_a_rate_is_for_the_unit_of_the_area(rent):
    assert lease(rentable="10,000 sf", rent=rent).yearly_rent == pytest.approx(450_000)


def test_free_months_are_taken_off():
    assert lease(term="60 months", rent_free=6).rent == 480_000 * 4.5


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"rent": "£480"}, "not converted"),
        ({"rent": "480 per desk"}, "is not a rent"),
        ({"rent": "4000 a month"}, "a rate or the whole rent"),
        ({"rent": 0}, "above 0"),
        ({"term": 60}, "years or months"),
        ({"rent_free": "5 years"}, "as long as the term"),
        ({"service_charge": 90}, "unknown key"),
    ],
)
def test_what_cannot_be_used_is_refused(terms, cause):
    with pytest.raises(InputError, match=cause):
        lease(**terms)


def test_a_misspelt_floor_is_refused():
    with pytest.raises(InputError, match="Did you mean 'South'"):
        read_rents({"Suoth": {}}, NAMES, "USD")


def test_a_table_takes_its_units_from_its_headings(tmp_path):
    (file := tmp_path / "rents.csv").write_text(
        "Building;Rentable area (sf);Rent ($/m²/month);Term (months);Rent-free\nsouth;10,000;40;120;3\n"
    )
    none, south = read_rents(file, NAMES, "USD")
    assert (none, south.years, south.free_months) == (None, 10, 3)
    assert south.yearly_rent == pytest.approx(929.03 * 480, rel=1e-4)
