"""Briefs that were once misread or refused, with their right values."""

from pathlib import Path

import pytest

from qbiq_dagster.model.brief import Team, Wish
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import read_prices
from qbiq_dagster.readers.briefs import read_brief

CASES = Path(__file__).parent / "briefs"


def read(name):
    return read_brief(CASES / name).brief(1000)


def unused(brief):
    return {ref for finding in brief.findings if finding.kind == "unused" for ref in finding.ids}


@pytest.mark.parametrize(
    ("name", "desks", "rooms", "not_used"),
    [
        ("count-column-total.csv", 24, {"office": 3, "meeting": 2}, "B2"),
        ("count-column-required.csv", 24, {"office": 3, "meeting": 2}, "C2"),
        ("count-in-name.yaml", 20, {"office": 3, "meeting": 2, "phone_booth": 4}, ""),
        ("side-by-side.csv", 24, {"office": 2, "meeting": 2, "pantry": 1}, ""),
        ("existing-proposed.csv", 24, {"office": 1, "meeting": 2}, "B2 B3 B4"),
        ("total-desks.csv", 24, {"meeting": 2, "pantry": 1}, ""),
        ("row-numbers.csv", 0, {"office": 2, "meeting": 1, "pantry": 1}, ""),
        ("desks-multiplied.csv", 24, {"meeting": 1}, "C2"),
        ("lockers.csv", 24, {"meeting": 1}, "A4 B4 A5 B5"),
        ("merged-name.xlsx", 20, {"meeting": 3}, ""),
        ("rows-past-4000.xlsx", 20, {"meeting": 2}, ""),
        ("shared-offices.yaml", 8, {"office": 4}, ""),
        ("style-ignored.yaml", 12, {"office": 12, "meeting": 1}, ""),
        ("utf8-garbled.csv", 24, {"meeting": 1}, "C2"),
        ("refused-pax.csv", 20, {"meeting": 2}, ""),
        ("refused-wc.csv", 24, {"meeting": 1}, "A4 B4"),
        ("refused-location.csv", 24, {"meeting": 2}, "C2 C3"),
        ("refused-total-qty.csv", 24, {"office": 3, "meeting": 2}, ""),
    ],
)
def test_counts(name, desks, rooms, not_used):
    brief = read(name)
    assert (brief.desks, brief.counts, unused(brief)) == (desks, rooms, set(not_used.split()))


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("budget-dropped.csv", (500_000, None, None)),
        ("budget-gbp.csv", (500_000, "GBP", None)),
        ("refused-pounds.yaml", (500_000, "GBP", None)),
        ("refused-weeks.yaml", (1_500_000, None, 12)),
    ],
)
def test_limits(name, limits):
    brief = read(name)
    assert (brief.max_cost, brief.currency, brief.max_weeks) == limits


def test_a_budget_in_another_currency_is_a_question():
    read("budget-gbp.csv").check_currency("GBP")
    read("budget-dropped.csv").check_currency("EUR")
    with pytest.raises(InputError, match="in GBP, but the rates are in USD") as asked:
        read("budget-gbp.csv").check_currency("USD")
    assert asked.value.finding.setting == "prices"


def test_options_on_several_sheets_are_a_question():
    with pytest.raises(InputError, match="20 in Option A!B1 and 60 in Option B!B1"):
        read("sheets-mixed.xlsx")


def test_units_and_text():
    assert [line.area_m2 for line in read("sqft-format.xlsx").spaces] == pytest.approx([11.15, 13.94], abs=0.01)
    assert read("utf8-garbled.csv").spaces[0].label == "Meeting Zürich"
    assert read("refused-pax.csv").spaces[0].seats == 10
    rates = read_prices(CASES / "price-per-m.yaml").rates
    assert (rates["solid_partition"].likely, rates["glazed_partition"].likely) == (400, 950)


def test_a_law_firm():
    brief = read("law.xlsx")
    assert (brief.title, brief.desks) == ("Law firm: space programme", 30)
    assert [(s.source, s.type, s.count, s.area_m2, s.seats, s.window, s.label) for s in brief.spaces] == [
        ("row 5", "office", 24, 10, None, None, "Associate office"),
        ("row 4", "executive", 32, 15, None, "window", "Partner office"),
        ("row 8", "meeting", 6, 24, 8, None, None),
        ("row 11", "print", 1, 18, None, None, "Mail room"),
        ("row 7", "reception", 1, 40, None, None, None),
        ("row 10", "pantry", 2, 25, None, None, None),
        ("row 9", "lounge", 1, 35, None, None, "Library"),
    ]
    assert {ref[0] for ref in unused(brief)} == {"A", "G"}


def test_teams_are_all_counted():
    brief = read("tech.xlsx")
    rooms = {"meeting": 7, "phone_booth": 5, "reception": 1, "pantry": 1, "boardroom": 1, "it": 1}
    assert (brief.desks, brief.counts) == (140, rooms)
    (finding,) = brief.findings
    assert finding.ids == ("E4", "E7")
    assert brief.teams == (Team("Engineering", 70), Team("Sales", 35), Team("Finance", 15, True), Team("Design", 20))
    assert brief.wishes == (Wish("apart", "Sales", "Engineering", "row 4"),)
