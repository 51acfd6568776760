"""Briefs as brokers and architects lay them out. A reading is written as "desks; count type m² seats-p wish; ..."."""

# ruff: noqa: E501
from datetime import date

import openpyxl
import pytest
from openpyxl.styles import Font

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.briefs import read_brief


def reading(brief):
    def line(each):
        stated = (each.area_m2 and f"{each.area_m2:.1f}", each.seats and f"{each.seats}p", each.window)
        return " ".join([str(each.count), each.type, *filter(None, stated)])

    limits = (
        brief.max_cost and f"{brief.max_cost:.0f} {brief.currency}",
        brief.max_weeks and f"{brief.max_weeks:g} weeks",
    )
    return "; ".join([str(brief.desks), *map(line, brief.spaces), *filter(None, limits)])


def read(folder, text, suffix="csv"):
    (path := folder / f"brief.{suffix}").write_text(text.replace(" / ", "\n"), encoding="utf-8")
    return read_brief(path).brief(1000)


READ = {
    "sections and subtotals": (
        "Acme Ltd - Schedule of accommodation / Prepared by,The agent / Date,12/03/2027 /  / Ref,Space,Qty,Unit area (m2),Total area (m2)"
        " / ,WORKSPACE / 1.1,Open plan desks,60,4.5,270 / 1.2,Private offices,4,12,48 / ,Subtotal,64,,318 / ,MEETING"
        " / 2.1,8 person meeting room,2,20,40 / 2.2,Phone booths,4,2,8 / ,Subtotal,6,,48 / ,Circulation @ 30%,,,110 / ,Grand total,70,,476",
        "60; 4 phone_booth 2.0; 4 office 12.0; 2 meeting 20.0 8p",
    ),
    "an American programme": (
        "Space Type,Size,SF Each,Qty,Total SF / Private Office,10' x 12',120,8,960 / Workstation,6' x 6',36,40,\"1,440\""
        " / Conference Room (12 seats),15' x 20',300,1,300 / Net Total,,,49,\"2,700\" / Circulation (35%),,,,945 / Total USF,,,,\"3,645\"",
        "40; 8 office 11.1; 1 conference 27.9 12p",
    ),
    "only total areas": ("Room,Qty,Total m2 / Office,5,60 / Meeting,2,40", "0; 5 office 12.0; 2 meeting 20.0"),
    "areas that are totals": ("Room,Qty,Area m2 / Office,5,60 / Meeting,2,40 / Total,7,100", "0; 5 office 12.0; 2 meeting 20.0"),
    "areas for each": ("Room,Qty,Area m2 / Office,5,12 / Meeting,2,20 / Total,7,100", "0; 5 office 12.0; 2 meeting 20.0"),
    "a plain sum of areas for each": ("Room,Qty,Area / Office,5,12 / Meeting,2,20 / Total,7,32", "0; 5 office 12.0; 2 meeting 20.0"),
    "counts from areas": ("Room,Size,Total / Office,12,36 / Meeting,20,40", "0; 3 office 12.0; 2 meeting 20.0"),
    "unit in the total": ("Room,Qty,Size,Total (sq ft) / Office,2,120,240", "0; 2 office 11.1"),
    "unit in a legend": ("All areas in sq ft / Room,Qty,Area / Lounge,1,150", "0; 1 lounge 13.9"),
    "existing and proposed": (
        ",Existing,,Proposed, / Room,Qty,Area,Qty,Area / Desks,30,,45, / Office,6,14,2,11 / Meeting,1,25,3,18",
        "45; 2 office 11.0; 3 meeting 18.0",
    ),
    "current and future": ("Space,Current,Future,Change / Desks,30,45,15 / Meeting,1,3,2", "45; 3 meeting"),
    "existing section": ("Existing / Room,Qty / Desks,10 / Office,5 /  / Proposed / Room,Qty / Desks,20 / Office,1", "20; 1 office"),
    "units under the header": ("Room,Qty,Area / ,no.,sq ft / Office,2,120", "0; 2 office 11.1"),
    "stacked tables": (
        "Workspace / Type,Number / Desks,40 / Offices,3 /  / Meeting rooms / Name,Seats,Qty / Everest,10,1 / K2,6,2",
        "40; 3 office; 1 meeting 10p; 2 meeting 6p",
    ),
    "ranges and words": (
        "Room,Qty,Seats,Area / Desks,30 no.,n/a,- / Meeting,x2,6-8,TBC / Boardroom,1,up to 14 people,approx. 40 sqm / Office,2,,10-12 m2 / Wellness,n/a",
        "30; 2 office 11.0; 2 meeting 8p; 1 boardroom 40.0 14p",
    ),
    "what is not a room": (
        "Item,Qty / Desks,20 / Task chairs,20 / Lockers,30 / MFD printers,2 / Male WC,1 / Accessible toilet,1 / Showers,2"
        " / Locker room,1 / Print area,1 / Meeting room with screen,2 / Total,80",
        "20; 2 meeting; 1 storage; 1 print",
    ),
    "a place for lockers": ("Room,Qty,Area / Lockers,1,12", "0; 1 storage 12.0"),
    "team blocks": (
        "Room,Qty / Sales / Desks,20 / Meeting room,1 / Sales total,21 / Finance / Desks,10 / Office,2 / Finance total,12 / Total,33",
        "30; 2 office; 1 meeting",
    ),
    "teams across": (
        "Department,Headcount,Offices,Workstations,Meeting rooms / Sales,22,2,20,1 / Legal,9,4,5,- / Total,31,6,25,1",
        "25; 2 office; 4 office; 1 meeting",
    ),
    "teams and then rooms": (
        "Team,Headcount / Sales,20 / IT,6 / Finance,10 / Total,36 /  / Room,Qty / Office,2 / Kitchen,1",
        "34; 2 office; 1 pantry",
    ),
    "one row across": ("Desks,Offices,Meeting rooms / 24,3,2", "24; 3 office; 2 meeting"),
    "room numbers": ("No.,Room,Area / 101,Office,12 / 102,Office,12 / 110,Meeting,20", "0; 1 office 12.0; 1 office 12.0; 1 meeting 20.0"),
    "room numbers after the name": ("Room,Number,Area / Office,201,12 / Kitchen,205,15", "0; 1 office 12.0; 1 pantry 15.0"),
    "numbers and counts": ("#,Room,No. / 1,Desks,24 / 2,Office,3 / 3,Meeting,2", "24; 3 office; 2 meeting"),
    "counts first": ("No.,Room / 24,Desks / 3,Office / 1,Kitchen", "24; 3 office; 1 pantry"),
    "unknown headings": ("Locale,Pezzi / Postazioni,24 / Ufficio,3 / Sala riunioni,2", "24; 3 office; 2 meeting"),
    "German": (
        "Raumprogramm;; / Pos.;Raum;Anzahl;Fläche (m²);Gesamt / 1;Arbeitsplätze;30;; / 2;Einzelbüro;4;12,5;50 / 3;Teeküche;1;15;15 / Budget;750.000,00 €",
        "30; 4 office 12.5; 1 pantry 15.0; 750000 EUR",
    ),
    "notes that state": (
        "Room,Qty,Notes / Office,2,Must have a window / Meeting,1,\"10 people, near reception\" / Huddle,2,internal; 9 m2 / Lounge,1,not by the window",
        "0; 2 office window; 2 huddle 9.0 inside; 1 meeting 10p; 1 lounge",
    ),
    "seats in all": ("Room,Qty,Seats / Workstations,40,40 / Office,6,6 / Meeting,2,8", "40; 6 office 1p; 2 meeting 8p"),
    "seats each and in all": (
        "Room,Qty,Seats,Total seats / Bench,5,6,30 / Meeting,2,8,16 / Total,7,,46",
        "30; 2 meeting 8p",
    ),
    "headcount on lines": ("Space,Qty,Headcount / Office,6,6 / Shared office,3,6 / Workstations,20,20 / Total,29,32", "20; 6 office 1p; 3 office 2p"),
    "benches by name": ("Item,Qty / 6-person bench,4 / Hot desks,6 / Office (2 desks),3", "30; 3 office 2p"),
    "an open area": ("Room,Qty,Capacity,Area m2 / Open plan,1,48,300 / Kitchen,1,,30", "48; 1 pantry 30.0"),
    "category and name": (
        "Category,Room,Qty / Office,Workstations,30 / Office,CEO,1 / Meeting,Phone booth,3 / Meeting,Boardroom,1 / Support,Kitchen,1",
        "30; 3 phone_booth; 1 office; 1 boardroom; 1 pantry",
    ),
    "sums on the section's row": (
        "Space,Qty / Work areas,23 / Desks,20 / Office,3 / Meeting spaces,5 / Meeting room,2 / Huddle,3 / Total,28",
        "20; 3 office; 3 huddle; 2 meeting",
    ),
    "totals by type": ("Room,Qty / Sales desks,10 / Legal desks,14 / Total desks,24 / Meeting,2 / Total rooms,2", "24; 2 meeting"),
    "a list": ("40 desks / 3 offices / 2 x meeting room for 8 / Kitchen", "40; 3 office; 2 meeting 8p; 1 pantry"),
    "a list with colons": ("Desks: 40 / Offices: 3 / Budget: $1.2m", "40; 3 office; 1200000 $"),
    "settings beside the table": (
        "Room,Qty,,Fit-out budget,£750k / Desks,20,,Programme,14 weeks / Meeting,1",
        "20; 1 meeting; 750000 GBP; 14 weeks",
    ),
    "settings under the table": ("Room,Qty,Area / Office,2,12 /  / Number of staff,30 / Budget,400000,EUR", "28; 2 office 12.0; 400000 EUR"),
    "costs beside": ("Room,Qty,Cost each,Total / Desks,20,900,18000 / Office,2,5000,10000 / Total,22,,28000", "20; 2 office"),
    "side by side, no header": ("Desks,24,,Meeting,2 / Office,2,,Kitchen,1", "24; 2 office; 2 meeting; 1 pantry"),
    "side by side, no gap": ("Qty,Room,Qty,Room / 24,Desks,2,Meeting / 2,Office,1,Kitchen", "24; 2 office; 2 meeting; 1 pantry"),
    "ticks": ("Room,Required,Window / Desks,20, / Office,3,✓ / Reception,yes,n/a / Wellness,no,", "20; 3 office window; 1 reception"),
    "the name left out": ("Room,Qty,Seats / Meeting room,2,4 / ,1,10", "0; 2 meeting 4p; 1 meeting 10p"),
    "a floor column": ("Floor,Room,Qty / 3,Desks,20 / 3,Meeting,2", "20; 2 meeting"),
    "existing beside proposed": ("Existing,,,Proposed, / Room,Qty,,Room,Qty / Desks,9,,Desks,20 / Office,4,,Meeting,1", "20; 1 meeting"),
    "a title that names a level": ("Space budget, level 3 / Level 3 / Room,Qty / Desks,9 / Legal / Room,Qty / Desks,4", "13"),
    "a remark that names the present": ("Room,Qty / Desks,9 / Current lease ends soon / Meeting,1", "9; 1 meeting"),
    "a column of desks": ("Space,Rooms,Desks / Open plan,,40 / Offices,4,4 / Meeting,2,", "40; 4 office 1p; 2 meeting"),
    "offices that repeat their count": ("Room,Qty,Seats / Office,10,10 / Meeting,2,8", "0; 10 office 1p; 2 meeting 8p"),
    "desks and visitors": ("Room,Qty,Seats / Office,3,1+2 / 2 desk office,two,", "0; 3 office 1p; 2 office 2p"),
    "areas of the floor": ("Room,Qty,Area / Meeting,2,20 / Net area,,400 / Rentable area,,5000", "0; 2 meeting 20.0"),
    "a checklist": ("Room,Qty,Required? / Desks,20,yes / Meeting,2,no", "20"),
    "roles": ("Position,Space type,Qty / Director,Office,2 / Analyst,Workstation,20", "20; 2 office"),
    "a total with no count column": ("Room,Area (m2) / Office,12 / Office,12 / Meeting,20 / Total desks,24", "24; 1 office 12.0; 1 office 12.0; 1 meeting 20.0"),
    "desks and seats, no counts": ("Room,Seats / Open plan,40 / Meeting 1,8 / Meeting 2,6", "40; 1 meeting 8p; 1 meeting 6p"),
    "a count in the name and none beside": ("Room,Qty,Area / Offices x3,,12 / Meeting,2,20 / Total,5", "0; 3 office 12.0; 2 meeting 20.0"),
}  # fmt: skip


@pytest.mark.parametrize("name", READ)
def test_what_anyone_understands_is_read(tmp_path, name):
    text, expected = READ[name]
    assert reading(read(tmp_path, text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Room,Qty / Desks,24 / Office,3 / Total,30", "total in B4 is 30, but .* 27"),
        ("Room,Qty / Desks,24 / Total desks,30", "is 30, but their lines add up to 24"),
        ("Room,Area / Office,12 / Meeting,20 / Total,76", "total in B4 is 76"),
        ("Room,Qty,Area,Total area / Office,3,12,48", "do not make the total"),
        ("Room,Option A,Option B / Desks,24,30 / Office,3,1", "'Option A' or the column 'Option B'"),
        ("Room,2027,2029 / Desks,24,30 / Office,3,1", "'2027' or the column '2029'"),
        ("Room,Min qty,Max qty / Desks,24,30", "is the count in"),
        ("Option A / Room,Qty / Desks,20 / Option B / Room,Qty / Desks,30", "both 'Option A' and 'Option B'"),
        ("Room,Figure / Office,12 / Meeting,20", "counts or areas"),
        ("Room,Qty / Desks,TBC", "leaves the count open"),
        ("Room,Qty / Desks,20 / Meeting,2-3", "leaves the count open"),
        ("Room,Qty / Desks,20 / Meeting,?", "row 3"),
        ("Room,Qty,Seats / Desks,24,30", "could be 24, 30 or 720"),
        ("Room,Qty,Area / Lounge,1,150 / Pantry,1,120", "look like square feet"),
        ("Room,Qty / Desks,20 / ,3", "names no room"),
        ("Room,Qty / Desks,20 / Budget per sq ft,120", "the most that the whole fit-out may cost"),
        ("The budget is about 500k all in / Room,Qty / Desks,20", "the most that the whole fit-out may cost"),
        ("Room,Qty / Sauna,1 / Gym,1", "unknown room type 'Sauna'"),
        ("Room,Qty / Desks,20 / Sauna,TBC", "row 3"),
    ],
)
def test_real_doubt_is_a_question(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("spaces: [10 person meeting room, 2 x 6-8 pax meeting rooms, 12 m2 office, Offices (3), 20 desks]", "20; 1 office 12.0; 3 office; 1 meeting 10p; 2 meeting 8p"),
        ("desks: 20 / spaces: {lockers: 24, wc: 2, Harbour: {type: meeting, seats: 8 pax}}", "20; 1 meeting 8p"),
        ("headcount: 30 people / style: open / spaces: {meeting: 1}", "30; 1 meeting"),
        ("headcount: 30 / style: cellular / spaces: {office: 2}", "28; 2 office"),
        ("desks: 9 / budget: 1.2 million / currency: eur / max_weeks: 3 months", "9; 1200000 EUR; 13 weeks"),
        ("desks: 9 / max_cost: CAD $400k", "9; 400000 CAD"),
    ],
)  # fmt: skip
def test_yaml_as_people_write_it(tmp_path, text, expected):
    assert reading(read(tmp_path, text, "yaml")) == expected


def test_a_spreadsheet_states_the_level(tmp_path):
    (path := tmp_path / "brief.csv").write_text("Level,0\nRoom,Qty\nDesks,9")
    assert read_brief(path).drawing.level == 0


def test_keys_that_change_nothing_are_named(tmp_path):
    text = "{desks: 9, headcount: 50, style: mixed, density: dense, currency: EUR, spaces: {office: 1, lockers: 9}}"
    codes = {finding.code for finding in read(tmp_path, text, "yaml").findings if finding.kind == "unused"}
    assert codes == {f"{key}_unused" for key in ("headcount", "style", "density", "currency", "furniture")}


def test_names_titles_and_notes_are_kept(tmp_path):
    text = "title: Level 3 / notes: [By May, No carpet] / spaces: [3 Partner offices, Meeting rooms x2, phone_booth]"
    brief = read(tmp_path, text, "yaml")
    assert (brief.title, brief.notes) == ("Level 3", "By May\nNo carpet")
    assert [line.label for line in brief.spaces] == [None, "Partner office", None]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_other_encodings_are_refused_by_name(tmp_path, suffix, encoding):
    (path := tmp_path / f"brief.{suffix}").write_text("Büro: 2", encoding=encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        read_brief(path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
def test_a_csv_is_read_as_excel_saves_it(tmp_path, encoding):
    (path := tmp_path / "brief.csv").write_text("Room;Qty;Size\r\nMeeting Zürich;2;20 m²\r\n", encoding=encoding)
    brief = read_brief(path).brief(500)
    assert [(line.label, line.count, line.area_m2) for line in brief.spaces] == [("Meeting Zürich", 2, 20)]
    assert ("encoding_assumed" in [each.code for each in brief.findings]) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis"])
def test_a_csv_in_another_script_is_not_garbled(tmp_path, encoding):
    name = {"cp1251": "Москва", "shift_jis": "会議室大"}[encoding]
    (path := tmp_path / "brief.csv").write_text(f"Room,Qty\nMeeting {name},2", encoding=encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        read_brief(path)


def test_seats_are_desks_only_where_the_catalogue_says_so(tmp_path):
    rows = "Room,Qty,Seats / Headcount,30, / Executive office,2,4 / Office,3,2 / Focus room,1,1+2"
    brief = read(tmp_path, rows, "csv")
    assert {line.type: line.seats for line in brief.spaces} == {"executive": 4, "office": 2, "focus": 1}
    assert brief.desks == 30 - 2 - 3 * 2


def workbook(folder, sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(folder / "brief.xlsx")
    return read_brief(folder / "brief.xlsx").brief(1000)


HEAD = ["Room", "Qty"]


def test_sheets_add_up_unless_they_repeat(tmp_path):
    sheets = {
        "Cover": [["Acme fit-out"], ["Office", "London"], ["Revision", 3]],
        "Existing": [HEAD, ["Desks", 9]],
        "Summary": [HEAD, ["Desks", 20], ["Meeting", 2]],
        "Work": [HEAD, ["Desks", 20]],
        "Shared": [HEAD, ["Meeting", 2]],
    }
    brief = workbook(tmp_path, sheets)
    assert (reading(brief), brief.title, brief.spaces[0].source) == ("20; 2 meeting", "Acme fit-out", "Shared row 2")
    assert {"Cover!B3", "Existing!B2", "Summary!B2"} <= {ref for finding in brief.findings for ref in finding.ids}
    with pytest.raises(InputError, match="both 'A' and 'B' ask for desks"):
        workbook(tmp_path, {"A": sheets["Work"], "B": sheets["Existing"]})


def test_what_is_hidden_or_struck_through_is_named_and_not_planned(tmp_path):
    def hide(book):
        book["S"].row_dimensions[3].hidden = True
        book["S"]["A4"].font = Font(strike=True)
        book["Old"].sheet_state = "hidden"

    brief = workbook(tmp_path, {"S": [HEAD, ["Desks", 20], ["Office", 3], ["Meeting", 1]], "Old": [["Desks", 5]]}, hide)
    assert reading(brief) == "20"
    assert [finding.ids for finding in brief.findings] == [("S!A3", "S!B3", "S!A4", "S!B4", "Old!A1", "Old!B1")]


def test_merged_cells_formulas_and_number_formats(tmp_path):
    def dress(book):
        sheet = book["S"]
        for cells in ("A1:E1", "A3:A4", "B3:B4", "C3:C4", "D3:E3", "A5:A6"):
            sheet.merge_cells(cells)
        sheet["B2"].number_format = "[$€-407] #,##0.00"
        sheet["D5"].number_format = sheet["D6"].number_format = r"0\ \s\q\ \f\t"

    rows = [
        ["Brief"],
        ["Budget", 800000],
        ["Team", "Room", "Qty", "Area"],
        [None, None, None, "Each", "Total"],
        ["Legal", "Office", 2, 120, "=C5*D5"],
        [None, "Meeting", 1, 200, "=C6*D6"],
        [None, "Total", "=SUM(C5:C6)", None, "=SUM(E5:E6)"],
    ]
    assert reading(workbook(tmp_path, {"S": rows}, dress)) == "0; 2 office 11.1; 1 meeting 18.6; 800000 EUR"


def test_a_range_that_became_a_date_is_a_question(tmp_path):
    with pytest.raises(InputError, match="row 2"):
        workbook(tmp_path, {"S": [[*HEAD, "Seats"], ["Meeting", 2, date(2027, 6, 8)]]})
