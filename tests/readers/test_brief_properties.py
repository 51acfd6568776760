"""What holds for any brief and any quantity."""

import csv
import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.briefs import read_brief

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)
NAMES = {"Private office": "office", "Meeting rooms": "meeting", "Phone Booth": "phone_booth", "KITCHEN": "pantry"}
CELLS = [
    *NAMES, "Room", "Qty", "No.", "Area", "Total", "Total m2", "Seats", "Headcount", "Window", "Team", "Type", "Width",
    "Depth", "Unit", "Budget", "Existing", "Proposed", "Desks", "Total desks", "Lockers", "WC", "3 offices", "Notes",
    "max",
    "", "", "", "0", "1", "2", "3", "12", "24", "-1", "2.5", "1.200", "6-8", "10 pax", "3 x 4", "120 sf",
    "TBC", "yes", "£5",
]  # fmt: skip


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("briefs") / "brief.csv"

    def read(rows, delimiter=","):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return read_brief(path).brief(1000)

    return read


@seeded
@given(
    counts=st.dictionaries(st.sampled_from(list(NAMES)), st.integers(1, 40), min_size=1),
    heading=st.sampled_from(["Qty", "Required", "Total Qty", "Number of rooms", "Anzahl"]),
    order=st.permutations(range(4)),
    margin=st.integers(0, 2),
    delimiter=st.sampled_from(",;\t"),
    error=st.sampled_from([0, 0, 1]),
)
def test_the_layout_changes_no_count_and_hides_no_cell(read, counts, heading, order, margin, delimiter, error):
    table = [["Ref", "Room", heading, "Finish"]]
    table += [[at + 1, name, count, "oak"] for at, (name, count) in enumerate(counts.items())]
    table += [["", "Total", sum(counts.values()) + error, ""]]
    rows = [["Our brief"]] * bool(margin) + [[""] * margin + [row[at] for at in order] for row in table]
    if error:
        with pytest.raises(InputError, match="add up to"):
            read(rows, delimiter)
        return
    brief = read(rows, delimiter)
    assert brief.counts == {NAMES[name]: count for name, count in counts.items()}
    finishes = [f"{'ABCDEF'[margin + order.index(3)]}{2 + bool(margin) + at}" for at in range(len(counts))]
    assert [ref for finding in brief.findings if finding.kind == "unused" for ref in finding.ids] == finishes


@seeded
@given(
    header=st.lists(st.sampled_from(CELLS[4:24]), max_size=4),
    rows=st.lists(
        st.tuples(st.sampled_from(CELLS[:4] + CELLS[22:]), st.lists(st.sampled_from(CELLS), max_size=4)), max_size=5
    ),
)
def test_any_cells_give_a_brief_or_a_message(read, header, rows):
    try:
        brief = read([["Room", *header], *([name, *rest] for name, rest in rows)])
    except InputError as error:
        assert "brief.csv: " in str(error)
    else:
        assert all(line.count > 0 for line in brief.spaces)


@seeded
@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["£{}", "{} GBP", "gbp {}"]))
def test_money_however_it_is_grouped(pence, marks, form):
    text = form.format(f"{pence / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert (quantities.money(text), quantities.currency(text)) == (pence / 100, "GBP")


@seeded
@given(st.integers(1, 40), st.integers(1, 40), st.sampled_from(["{0}' x {1}'", "{0} by {1} ft", "{2} SF", "{2:,} ft²"]))
def test_feet_are_never_metres(width, depth, form):
    assert quantities.area_m2(form.format(width, depth, width * depth)) == pytest.approx(width * depth * 0.09290304)


@seeded
@given(st.text("0123456789.,-e x'\"kmft$²", max_size=9))
def test_a_quantity_is_a_number_or_a_value_error(text):
    for read in (quantities.number, quantities.money, quantities.area_m2, quantities.length_m, quantities.weeks):
        with suppress(ValueError):
            assert math.isfinite(read(text))
