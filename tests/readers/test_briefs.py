import openpyxl
import pytest

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.prices import DEFAULT_RATES, Rate
from qbiq_dagster.readers import EXAMPLE_BRIEF, EXAMPLE_FLOOR, limits, quantities, read_inputs, read_prices

ASKED = {"conference": 2, "pantry": 1, "phone_booth": 6}


@pytest.fixture
def read(tmp_path):
    def read(suffix, text, encoding="utf-8"):
        path = tmp_path / f"brief.{suffix}"
        path.write_bytes(text.encode(encoding))
        return read_inputs(EXAMPLE_FLOOR, path)[1]

    return read


def test_the_example():
    brief = read_inputs(EXAMPLE_FLOOR, EXAMPLE_BRIEF)[1]
    assert (brief.desks, brief.counts["office"], brief.counts.total(), brief.findings) == (184, 10, 53, ())


def test_no_brief_gives_a_balanced_one():
    floor, brief = read_inputs(EXAMPLE_FLOOR)
    assert 10 <= floor.free.area / (brief.desks + brief.counts["office"] + brief.counts["executive"]) <= 12
    assert brief.counts["reception"] == brief.counts["pantry"] == 1


@pytest.mark.parametrize(("style", "offices"), [("open", 7), ("Mixed", 20), ("cellular", 70)])
def test_a_headcount_is_seated_in_its_style(read, style, offices):
    brief = read("yaml", f"headcount: 140\nstyle: {style}")
    assert (brief.desks, brief.counts["office"], brief.counts["executive"]) == (139 - offices, offices, 1)


def test_density_sets_the_shared_rooms_or_the_headcount(read):
    assert (
        read("yaml", "{headcount: 140, density: dense}").counts
        < read("yaml", "{headcount: 140, density: spacious}").counts
    )
    assert "194 people" in read("yaml", "density: 108 sf per person").findings[0].sentence


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("yaml", "desks: 40\nspaces: {conference: 2, pantry: 1, phone_booth: 6, it: 0}"),
        ("yml", "spaces: [{name: Conf. Room, count: 2}, Kitchen, Phone Booths: 6, Workstations: 40]"),
        ("json", '{"Desks": 40.0, "rooms": {"conference": [1, {"count": 1}], "pantry": 1, "booths": "6"}}'),
        ("csv", "Room,Qty\nWorkstations,40\nConf. Room,2\nKitchen,1\nPhone Booths,6\n"),
        ("csv", "Workstations,40\nConf. Room,2\nKitchen,1\nPhone Booths,6\n"),
        (
            "csv",
            "Brief, level 3;;\r\n;;\r\nNo.;Space;Quantity\r\n1;Desks;40,0\r\n;;\r\n"
            "2;Conference;2\r\n3;Kitchen;1\r\n4;Booths;6\r\n;Total;49",
        ),
        (
            "csv",
            "Qty\tRoom type\tSeats\n10\tBench\t4\n\tMeeting spaces\n"
            "2\tConference\n1\tKitchen\n6\tBooths\n-\tIT\n19\t\t",
        ),
        ("csv", "Raum;Anzahl\nArbeitsplätze;40\nKonferenzraum;2\nTeeküche;1\nTelefonbox;6\nSumme;49"),
        ("csv", "Name,Type,Count\nSales,desks,40\nEverest,conference,2\nHub,pantry,1\nNooks,phone_booth,6"),
    ],
)
def test_one_brief_in_many_forms(read, suffix, text):
    brief = read(suffix, text)
    assert (brief.desks, brief.counts) == (40, ASKED)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-8"])
def test_sizes_seats_and_wishes(read, encoding):
    (line,) = read("csv", "Room;Count;Area (m²);Total m²;Seats;Window\nBüro Süd;3;13,5;40,5;2;no", encoding).spaces
    assert (line.type, line.count, line.area_m2, line.seats, line.window, line.label) == (
        "office",
        3,
        13.5,
        2,
        "inside",
        "Büro Süd",
    )


@pytest.mark.parametrize(
    "text",
    [
        "Room,Qty,Size\nOffice,1,10' x 12'-6\"",
        "Room,Qty,Area (sq ft)\nOffice,1,125",
        "Room,Qty,Size (ft)\nOffice,1,10 x 12.5",
        "Room,Qty,Width in mm,Depth in mm\nOffice,1,3048,3810",
        "Room,Qty,Size,Unit\nOffice,1,125,SF",
        "Room,Size\nOffice,11.613 m2",
    ],
)
def test_units_of_size(read, text):
    assert read("csv", text).spaces[0].area_m2 == pytest.approx(11.613, abs=0.001)


@pytest.mark.parametrize("size", ["[1.524, 0.762]", "60 x 30 in", "60x30", "762 x 1524", "5' x 2' 6\""])
def test_desk_sizes(read, size):
    brief = read("yaml", f"desks: max\ndesk_size: {size}\nmax_cost: $2.5M")
    assert (brief.desks, brief.desk_size_m, brief.max_cost) == (None, (1.524, 0.762), 2.5e6)


@pytest.mark.parametrize(
    ("text", "value"), [("1,200", 1200), ("1 200,5", 1200.5), ("1.200,5", 1200.5), ("0,125", 0.125)]
)
def test_numbers(text, value):
    assert quantities.number(text) == value


@pytest.mark.parametrize(
    "text",
    ["Setting,Value,Note\nHeadcount,140,by May\nStyle,mixed", "Headcount;Style\n140;mixed", "Staff: 140\nStyle: mixed"],
)
def test_a_headcount_in_a_spreadsheet(read, text):
    assert read("csv", text).counts == read("yaml", "{headcount: 140, style: mixed}").counts


def test_a_row_that_is_passed_over_is_named(read):
    assert "'Reception'" in read("csv", "Room,Qty\nDesks,9\nReception,").findings[0].sentence


def workbook(path, count):
    book = openpyxl.Workbook()
    book.active.append(["Prepared for the tenant", "by us", "in May"])
    sheet = book.create_sheet("Rooms")
    for row in [["Brief"], [], [None, "Room", "Qty", "Area"], [None, "Desks", 40], [None, "Conf. Room", count, 30.125]]:
        sheet.append(row)
    sheet.append([None, "Total", "=SUM(C4:C5)"])
    book.save(path)
    return path


def test_a_workbook(tmp_path, monkeypatch):
    brief = read_inputs(EXAMPLE_FLOOR, workbook(tmp_path / "brief.xlsx", 2))[1]
    assert (brief.desks, brief.counts, brief.spaces[0].area_m2) == (40, {"conference": 2}, 30.125)
    with pytest.raises(InputError, match="Rooms row 5: it has a formula with no saved value"):
        read_inputs(EXAMPLE_FLOOR, workbook(tmp_path / "brief.xlsx", "=1+1"))
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked, it is over the limit"):
        read_inputs(EXAMPLE_FLOOR, tmp_path / "brief.xlsx")


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        ("yaml", "spaces: {meetng: 2}", "unknown room type 'meetng'. Did you mean 'meeting'"),
        ("yaml", "spaces: {office: -2}", "office.*negative"),
        ("yaml", "spaces: {office: 1001}", "limit of 1,000"),
        ("yaml", "spaces: {office: 2.5}", "not a whole number"),
        ("yaml", "spaces: {office: true}", "not a number"),
        ("yaml", "spaces: {office: 1, office: 2}", "given twice"),
        ("yaml", "desks: 10001", "limit of 10,000"),
        ("yaml", "desks: .nan", "not a number"),
        ("yaml", "deks: 10", "Did you mean 'desks'"),
        ("yaml", "desk_size: [1.2, 0.6]", "a desk must be"),
        ("yaml", "max_cost: 250.000", "units or thousands"),
        ("yaml", "a: &a [1]\nb: *a", "aliases"),
        ("yaml", "desks: [", "not valid YAML"),
        ("yaml", "# nothing", "empty"),
        ("yaml", "- 1", "keys and values"),
        ("json", '{"desks": 1, "desks": 2}', "given twice"),
        ("csv", "Room,Qty\nOffice,2\nSauna,1", "row 3: unknown room type 'Sauna'"),
        ("csv", "Room,Qty,Area\nOffice,2,120", "Add the unit"),
        ("csv", "Room,Qty,Area\nOffice,2,12,5", "more cells than the header"),
        ("csv", "Office,2,12", "no header"),
        ("csv", "Room,Qty\n" + "Office,0\n" * 2000, "2,000 rows"),
        ("xlsx", "Room,Qty", "not an XLSX"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_briefs_name_the_file_and_the_cause(read, suffix, text, cause):
    with pytest.raises(InputError, match=rf"brief\.{suffix}: .*{cause}"):
        read(suffix, text)


@pytest.fixture
def prices(tmp_path):
    def prices(text):
        (tmp_path / "prices.yaml").write_text(text)
        return read_prices(tmp_path / "prices.yaml")

    return prices


def test_a_price_book_overrides_only_what_it_names(prices):
    book = prices("rates: {av: 9000, solid_door: {low: 1, likely: 2, high: 3, hours: 4}}\nmarkups: {fees: 8%}")
    assert book.rates == DEFAULT_RATES | {"av": Rate(9000, 9000, 9000), "solid_door": Rate(1, 2, 3, 4)}
    assert list(book.markups.values()) == [0.15, 0.08, 0.10]
    assert prices(f"currency: EUR\nrates: {dict.fromkeys(DEFAULT_RATES, 5)}").currency == "EUR"
    assert prices("currency: ' usd '").currency == "USD"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("currency: EUR\nrates: {av: 9000}", "must also price: solid_partition"),
        ("rates: {solid_dor: 1}", "Did you mean 'solid_door'"),
        ("rates: {av: {low: 5, likely: 2}}", "rise in that order"),
        ("rates: {av: -1}", "greater than or equal to 0"),
        ("markups: {fees: 8}", "more than the whole"),
    ],
)
def test_bad_price_books(prices, text, cause):
    with pytest.raises(InputError, match=cause):
        prices(text)


@pytest.mark.parametrize(
    ("item", "text", "price"),
    [
        ("solid_partition", "$400/m", 400),
        ("solid_partition", "1.2k per linear metre", 1200),
        ("solid_partition", "120 per LF", 393.7),
        ("finishes", "12/sf", 129.17),
        ("finishes", "USD 145 per m²", 145),
        ("workstation", "2,100 each", 2100),
    ],
)
def test_a_rate_is_read_in_its_own_unit(prices, item, text, price):
    assert prices(f"rates:\n  {item}: {text}").rates[item].likely == pytest.approx(price, abs=0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rates: {finishes: 145 m}", "priced by the square metre"),
        ("rates: {solid_partition: 40/sf}", "priced by the metre"),
        ("rates: {av: €9000}", "a book in EUR must also price"),
        ("currency: USD\nrates: {av: £9000}", "both USD and GBP"),
        ("rates: {storage: {low: 90/ft, likely: 600/m}}", "different units"),
    ],
)
def test_a_rate_in_another_unit_or_currency_is_a_question(prices, text, cause):
    with pytest.raises(InputError, match=cause):
        prices(text)
