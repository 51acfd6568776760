"""Teams, spare floor, the brand and the model in every format, each made from the job's folder alone."""

import json
import struct
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import ezdxf
import ifcopenshell
import numpy as np
import openpyxl
import pypdfium2
import pytest
import shapely
import trimesh

from qbiq_dagster.jobs.finished import load_layout
from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.results import BriefLine
from qbiq_dagster.writers import Units
from qbiq_dagster.writers.advice import advice, lacks
from qbiq_dagster.writers.letterhead import letterhead
from qbiq_dagster.writers.seal import is_ours
from tests.writers.plans import DEPTH, ODD_TEAM, WIDTH
from tests.writers.test_documents import by_label, page_texts, sheets

HEAD = ("New offices", "Firm & <Co>", "=Client", "desk@example.com", "5 January 2027 · Revision 3")
ON_THE_PLAN = ("Sales · 8", f"{ODD_TEAM} · 4", "Sales, 8 desks", "Spare floor", "room for 7 desks", "34 desks short")


@pytest.fixture
def export(team_job, tmp_path):
    def made(format):
        load_layout(team_job, 1).export(tmp_path / f"plan.{format}")
        return tmp_path / f"plan.{format}"

    return made


@pytest.fixture(scope="module")
def first(team_job):
    return json.loads((team_job / "summary.json").read_bytes())["layouts"][0]


def missing(text, *wanted):
    return [each for each in wanted if each not in text]


def test_the_summary_counts_teams_and_spare_floor_exactly(first):
    counts = [(team["name"], team["desks_asked"], team["desks"], team["rooms"]) for team in first["teams"]]
    assert counts == [("Sales", 8, 8, ["O1"]), (ODD_TEAM, 4, 4, [])]
    assert (first["spare_desks"], first["spare_m2"]) == (7, 35)
    assert (first["rentable_m2"], first["load_factor"]) == (385, 1.25)
    assert first["rentable_m2_per_seat"] == pytest.approx(385 / 13, abs=1e-3)


def test_no_rentable_area_is_invented(job, summary):
    assert not [key for key in summary["layouts"][0] if "rentable" in key]
    assert "entable" not in " ".join(page_texts(job / "report.pdf"))


def test_the_pdf(export, first):
    path = export("pdf")
    cover, sheet, _, rooms, cost, brief = page_texts(path)
    assert not missing(cover, *HEAD, "34 desks short", "385 m² rentable", "Floor is left spare for 7 more desks")
    assert "RECOMMENDED" not in cover.replace(" ", "")
    assert not missing(sheet, *HEAD, *ON_THE_PLAN)
    walk = next(line["placed"] for line in first["brief"] if line["kind"] == "apart")
    assert not missing(rooms, "Sales 8 1", f"Sales away from {ODD_TEAM} ≥ 15.0 m {walk:.1f} m (too near)")
    assert "Rentable area per workplace 29.6 m²" in cost
    assert "Move in by June." in brief
    with pypdfium2.PdfDocument(path) as document:
        assert all(list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])) for page in document)  # the logo


def test_the_svg(export, first):
    root = ElementTree.parse(export("svg")).getroot()
    assert not missing(" ".join(root.itertext()), *HEAD, *ON_THE_PLAN)
    tops = {f"#{group.get('id')}": group[0].get("fill") for group in root.iterfind(".//{*}g[@class='desk']")}
    used = (use.get("{http://www.w3.org/1999/xlink}href") for use in root.iterfind(".//{*}use"))
    assert sorted(Counter(tops[each] for each in used if each in tops).values()) == [1, 4, 8]
    assert root.find("{*}image") is not None


def test_the_dxf(export, first):
    space = ezdxf.readfile(export("dxf")).modelspace()
    assert not missing(" ".join(text.dxf.text for text in space.query("TEXT")), *HEAD, *ON_THE_PLAN)
    colours = Counter(desk.rgb.to_hex() for desk in space.query('INSERT[layer=="A-FURN-WKSF"]') if desk.rgb)
    assert colours == {team["colour"]: team["desks"] for team in first["teams"]}
    (spare,) = space.query('LWPOLYLINE[layer=="A-AREA-SPAR"]')
    assert shapely.Polygon(spare.get_points("xy")).area == pytest.approx(35e6)


def test_the_workbook(export, first):
    path = export("xlsx")
    book = sheets(path)
    assert not missing(" ".join(str(row[0]) for row in book["Summary"]), *HEAD, "Move in by June.")
    assert [row[1:5] for row in book["Teams"][-3:-1]] == [["Sales", "O1", 8, 8], [ODD_TEAM, "", 4, 4]]
    assert by_label(book["Rooms"])["SP1"][4:6] == [35, 7]
    assert by_label(book["Summary"])["Cost per rentable m²"][1] == pytest.approx(first["cost"] / 385)
    assert openpyxl.load_workbook(path)["Teams"]["A4"].fill.fgColor.rgb[2:].lower() == first["teams"][0]["colour"][1:]


def test_the_ifc(export):
    model = ifcopenshell.open(export("ifc"))
    (project,) = model.by_type("IfcProject")
    assert not missing(project.Name + project.Description, *HEAD)
    groups = {each.Name: len(each.IsGroupedBy[0].RelatedObjects) for each in model.by_type("IfcGroup")}
    assert groups == {"Sales": 9, ODD_TEAM: 4}
    assert "Spare floor, for 7 desks" in [space.LongName for space in model.by_type("IfcSpace")]


def test_the_glb_stands_on_the_floor_with_every_desk_in_its_place(export, team_job):
    path = export("glb")
    content = path.read_bytes()
    assert struct.unpack_from("<4sII", content) == (b"glTF", 2, len(content)) and is_ours(path)
    scene = trimesh.load(path)
    assert not missing(scene.metadata["title"] + " ".join(scene.metadata["about"]), *HEAD)
    assert scene.bounds == pytest.approx(np.array([[-0.3, -0.2, -DEPTH - 0.3], [WIDTH + 0.3, 2.7, 0.3]]), abs=0.02)
    desks = [each for each in scene.dump() if each.metadata["name"].startswith("Desk, Sales") and each.volume > 0.035]
    tops = sorted((round(x, 2), round(-z, 2)) for x, y, z in (each.centroid for each in desks) if y > 0.7)
    pieces = load_layout(team_job, 1).entry.alternative.layout.pieces
    assert tops == sorted((round(each.x, 2), round(each.y, 2)) for each in pieces if each.team == "Sales")


def test_a_pale_brand_colour_is_darkened_for_text_only():
    pale, dark = (letterhead("floor", Brand(colour=colour), None) for colour in ("#ffe600", "#14284b"))
    assert (pale.colour, dark.accent) == ("#ffe600", "#14284b")
    assert max(bytes.fromhex(pale.accent[1:])) < 0x90


def test_what_is_lacking_is_said_once(results):
    lines = (
        BriefLine("space", "Legal: Office", 5, 4, False, team="Legal"),
        BriefLine("size", "Legal: Office, of the size asked", 5, 4, False, team="Legal"),
        BriefLine("window", "Legal: Office, with a window", 5, 2, False, team="Legal"),
        BriefLine("cost", "Cost, at most", 300_000, 421_400, False),
    )
    assert lacks(replace(results.entries[0], brief_lines=lines), Units()) == [
        "$121,000 over budget",
        "Office (Legal): 1 short",
        "Office, with a window (Legal): 3 short",
    ]


def test_advice_claims_nothing_that_rests_on_a_guess(results):
    def said(glass_assumed):
        first = results.entries[0]
        figures = replace(first.alternative.figures, daylight=1.0, glass_assumed=glass_assumed)
        entry = replace(first, alternative=replace(first.alternative, figures=figures))
        return " ".join(text for text, _ in advice(results, entry, Units()).reasons)

    assert "window" in said(False)
    assert "window" not in said(True) and "daylight" not in said(True)


@pytest.mark.parametrize(
    ("kind", "amount", "text"),
    [
        ("money", 4_067_250, "$4,070,000"),
        ("money", 86_480, "$86,000"),
        ("money", 320, "under $1,000"),
        ("money", 0, "$0"),
        ("money_each", 20_751, "$20,800"),
    ],
)
def test_money_is_rounded_as_an_estimate(kind, amount, text):
    assert Units().estimate(kind, amount) == text
