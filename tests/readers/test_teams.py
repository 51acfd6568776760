import pytest

from qbiq_dagster.model.brief import Team
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.briefs import read_brief
from qbiq_dagster.writers.brief import brief_as_understood
from qbiq_dagster.writers.units import Units

TEAMS = """
desks: 10
spaces: {pantry: 1, it: 1, Partner offices: 2, meeting: [{count: 2, visitors: yes}]}
teams:
  Sales: {desks: 35, spaces: {huddle: 2}}
  Finance: {desks: 15, enclosed: yes}
  IT: 4
"""


@pytest.fixture
def read(tmp_path):
    def read(text, suffix="yaml"):
        path = tmp_path / f"brief.{suffix}"
        path.write_text(text, encoding="utf-8")
        return read_brief(path).brief(1000)

    return read


def wishes(brief):
    return [(wish.kind, wish.one, wish.other) for wish in brief.wishes]


def owners(brief):
    return {(line.standard.label, line.team) for line in brief.spaces}


def test_teams_add_to_what_is_shared(read):
    brief = read(TEAMS + "module: 1350\nnear: [Sales, pantry]")
    assert (brief.desks, brief.module_m) == (64, 1.35)
    assert brief.teams == (Team("Sales", 35), Team("Finance", 15, True), Team("IT", 4))
    rows = [row[:3] for row in brief_as_understood(brief, Units())]
    assert ("Sales: Huddle room", "2", "") in rows
    assert ("Meeting room", "2", "for visitors") in rows
    assert ("Finance: Desks", "15", "of the open-plan desks, in a room of their own") in rows
    assert ("Sales near Pantry", "", "a walk of at most 10.0 m") in rows


@pytest.mark.parametrize(
    ("written", "exact"),
    [
        ("the finance team", "Finance"),
        ("Kitchens", "pantry"),
        ("Meeting rooms", "meeting"),
        ("partners", "Partner office"),
        ("the lifts", "entrance"),
        ("IT", "IT"),
        ("IT room", "it"),
        ("server room", "it"),
    ],
)
def test_names_are_made_exact(read, written, exact):
    assert wishes(read(f"{TEAMS}near: [[sales, {written}]]")) == [("near", "Sales", exact)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("near: [[Sales, Finanse]]", "Did you mean 'Finance'"),
        ("near: [[Sales, boardroom]]", "names no team or room"),
        ("near: [[Sales, goods lift]]", "names no team or room"),
        ("near: [[Sales, IT]]\napart: [[IT, sales]]", "both near and apart"),
        ("apart: [[Sales, sales]]", "mean the same"),
        ("apart: [[Sales, huddle]]", "include the line 'Huddle room'"),
        ("near: [[Sales, IT, pantry]]", "a pair of names"),
        ("  Legal: {desks: max}", "needs a number of desks"),
        ("  Legal: {}", "no desks and no rooms"),
        ("  Legal: {enclosed: yes, spaces: {office: 1}}", "no desks to enclose"),
        ("  Legal: {spaces: {team room: 1, open_ofice: 1}}", "unknown room type"),
        ("  sales: 3", "given twice"),
        ("module: 5", "add the unit"),
    ],
)
def test_what_cannot_be_planned_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(TEAMS + text)


def test_a_headcount_with_no_style_comes_in_three(read):
    brief = read("headcount: 140")
    styles = [(each.style, each.desks, each.counts["office"]) for each in (brief, *brief.other_styles)]
    assert styles == [("open", 132, 7), ("mixed", 119, 20), ("cellular", 69, 70)]
    for more in ("style: open", "desks: 100", "spaces: {pantry: 1}"):
        assert not read(f"headcount: 140\n{more}").other_styles


def test_a_teams_headcount_less_its_offices_is_its_desks(read):
    brief = read("teams: {Sales: {headcount: 30, spaces: {office: 2}}, Legal: {headcount: 10}}")
    assert (brief.desks, brief.teams) == (38, (Team("Sales", 28), Team("Legal", 10)))


def test_a_law_firm(read):
    brief = read(
        """Department,Room,Qty,Adjacency / notes
Legal,Partner office,32,Equal size
Legal,Associate office,24,Near partners
Legal,Open desks,30,Outside partner offices
Client suite,Reception,1,By the lifts
Client suite,Meeting room,6,"By the lifts, off reception"
Support,Pantry,2,Legal
Support,Mail room,1,By goods lift
""",
        "csv",
    )
    assert brief.teams == (Team("Legal", 30),)
    assert wishes(brief) == [
        ("near", "Associate office", "Partner office"),
        ("near", "reception", "entrance"),
        ("near", "meeting", "entrance"),
        ("near", "meeting", "reception"),
        ("near", "pantry", "Legal"),
    ]
    assert [line.type for line in brief.spaces if line.standard.visitors] == ["meeting"]
    unused = {each.code: each.ids for each in brief.findings if each.kind == "unused"}
    assert unused == {
        "remark_unused": ("D2",),
        "wish_needless": ("D4",),
        "team_unused": ("A7", "A8"),
        "wish_unknown": ("D8",),
    }


def test_a_note_is_about_its_own_rooms_and_no_others_of_the_type(read):
    brief = read(
        """Team,Room,Qty,Notes
Sales,Desks,20,not near Research and Development
Sales,Meeting room,1,"client-facing, near reception and pantry"
Research and Development,Desks,20,own room
Research and Development,Meeting room,2,
,Reception,1,
,Pantry,1,
""",
        "csv",
    )
    assert wishes(brief) == [
        ("apart", "Sales", "Research and Development"),
        ("near", "Sales meeting room", "reception"),
        ("near", "Sales meeting room", "pantry"),
    ]
    assert [line.label for line in brief.spaces if line.visitors] == ["Sales meeting room"]
    assert brief.teams[1].enclosed
    assert not brief.findings


@pytest.mark.parametrize(
    "text",
    [
        "Room,Qty\nSales\nDesks,20\nHuddle,1\nLegal\nDesks,8\nOffice,2\nShared\nReception,1\nPantry,1",
        "Room,Qty\nSales team\nDesks,20\nHuddle,1\n\nTeam: Legal\nDesks,8\nOffice,2\n\n"
        "Support spaces\nReception,1\nPantry,1",
        "Team,Room,Qty\nSales,Desks,20\n,Huddle,1\nLegal,Desks,8\n,Office,2\n,Reception,1\n,Pantry,1",
        "Dept,Room,Qty\nSales,Desks,20\nsales,Huddle,1\nLegal,Desks,8\nLegal,Office,2\n,Pantry,1\n-,Reception,1",
        "Team,Desks,Huddle,Offices,Pantry,Reception\nSales,20,1,0,0,0\nLegal,8,0,2,0,0\nShared,0,0,0,1,1",
        "Team,Headcount,Huddle,Offices,Pantry,Reception\nSales,20,1,0,0,0\nLegal,10,0,2,0,0\nShared,0,0,0,1,1",
    ],
)
def test_teams_however_they_are_laid_out(read, text):
    brief = read(text, "csv")
    assert (brief.desks, brief.teams) == (28, (Team("Sales", 20), Team("Legal", 8)))
    assert owners(brief) == {("Huddle room", "Sales"), ("Office", "Legal"), ("Reception", None), ("Pantry", None)}


@pytest.mark.parametrize(
    "text",
    [
        "Room,Qty\nWork\nDesks,20\nOffice,2\nMeet\nHuddle,1",
        "Zone,Room,Qty\nQuiet,Desks,20\nQuiet,Office,2\nLoud,Huddle,1",
    ],
)
def test_sorts_of_space_are_not_teams(read, text):
    assert not read(text, "csv").teams


def test_notes_on_a_table_of_headcounts(read):
    brief = read("Team,Headcount,Notes\nSales,30,away from Finance\nFinance,10,enclosed", "csv")
    assert wishes(brief) == [("apart", "Sales", "Finance")]
    assert [team.enclosed for team in brief.teams] == [False, True]
    assert sum(team.desks for team in brief.teams) == brief.desks == 40 - brief.counts["office"]


def test_notes_that_contradict_each_other_are_refused(read):
    with pytest.raises(InputError, match=r"row 3.*both near and apart"):
        read("Team,Room,Qty,Notes\nSales,Desks,9,near Legal\nLegal,Desks,9,away from Sales", "csv")
