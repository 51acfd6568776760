"""Each file is opened by a reader other than its writer, and must agree with summary.json."""

import json
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from dataclasses import replace

import dxfgrabber
import ezdxf.recover
import ifclite_geom
import ifcopenshell
import ifcopenshell.validate
import numpy as np
import openpyxl
import pypdfium2
import pytest
import shapely
from python_calamine import CalamineWorkbook
from shapely.geometry import shape

from qbiq_dagster import writers
from qbiq_dagster.assess import evaluate, rank
from qbiq_dagster.jobs.finished import FinishedJob, load_layout
from qbiq_dagster.jobs.record import read_record
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.geojson import floor_from_geojson
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.pdf import choose_sheet
from tests.writers.plans import LABELS, NAME, SOURCE, WIDTH, make_results

POINT_MM = 25.4 / 72


def features(job, number, *kinds):
    collection = json.loads((job / f"layouts/{number:02}.geojson").read_bytes())
    return [each for each in collection["features"] if each["properties"]["kind"] in kinds]


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def by_label(rows):
    return {row[0]: row for row in reversed(rows)}


def page_texts(path):
    with pypdfium2.PdfDocument(path) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def test_the_summary_lists_the_files_and_the_layouts_in_order(job, summary, results):
    assert {str(path.relative_to(job)) for path in job.rglob("[!.]*.*")} == set(summary["files"])
    assert [each["file"] for each in summary["layouts"]] == [f"layouts/0{number}.geojson" for number in (1, 2, 3, 4)]
    assert sorted(each["desks"] for each in summary["layouts"]) == [12, 12, 16, 20]
    for each, entry in zip(summary["layouts"], results.entries):
        assert each["brief_met"] is True
        assert (each["cost"], each["build_weeks"]) == pytest.approx((entry.cost.total.likely, entry.build_time.weeks))


def test_a_layout_file_keeps_the_floor_and_links_its_parts(job, summary, results):
    floor = floor_from_geojson(json.loads((job / "layouts/01.geojson").read_bytes()))
    assert (floor.outline, floor.columns, floor.name) == (results.floor.outline, results.floor.columns, NAME)
    desks = {each["properties"]["id"] for each in features(job, 1, "desk")}
    assert len(desks) == summary["layouts"][0]["seats"]
    assert {each["properties"].get("desk") for each in features(job, 1, "chair")} == desks | {None}
    rooms = {each["properties"]["id"]: shape(each["geometry"]) for each in features(job, 1, "room")}
    for door in features(job, 1, "room_door"):
        assert rooms.pop(door["properties"]["room"]).boundary.distance(shape(door["geometry"])) < 1e-6
    assert not rooms


def test_the_same_layouts_give_the_same_files_with_a_second_process_or_without(job, tmp_path, monkeypatch):
    monkeypatch.setattr("qbiq_dagster.writers.deliver.WORTH_A_PROCESS", 0)
    FinishedJob(make_results(degrees=23)).write(tmp_path)
    for name in ("summary.json", "report.html", "layouts/01.geojson", "layouts/04.geojson", "documents/03.xlsx"):
        assert (tmp_path / name).read_bytes() == (job / name).read_bytes()


def test_the_record_gives_back_what_was_written(job, results):
    stored, units = read_record(job, 4)
    (entry,), original = stored.entries, results.entries[3]
    assert (units, stored.brief, stored.prices, stored.rules) == (
        "metric",
        results.brief,
        results.prices,
        results.rules,
    )
    assert (entry.cost, entry.escape, entry.build_time) == (original.cost, original.escape, original.build_time)
    written = layout_geojson(stored.floor, entry.alternative.layout, entry.alternative.partitions)
    assert written.encode() == (job / "layouts/04.geojson").read_bytes()


@pytest.mark.parametrize("number", [0, 5, -1])
def test_export_refuses_a_layout_that_is_not_there(job, tmp_path, number):
    with pytest.raises(InputError, match="layouts 1 to 4"):
        load_layout(job, number).export(tmp_path / "plan.svg", "svg")
    assert not list(tmp_path.iterdir())


def test_export_names_what_is_wrong_with_a_folder(job, tmp_path):
    def refused(cause, folder=tmp_path, out=tmp_path / "plan.svg"):
        with pytest.raises(InputError, match=cause):
            load_layout(folder, 1).export(out, "svg")

    refused("not the folder of a finished job")
    refused("would be overwritten", job, job / "record.zip")
    (tmp_path / "record.zip").write_bytes((job / "record.zip").read_bytes()[:2000])
    refused("damaged")
    with zipfile.ZipFile(tmp_path / "record.zip", "w") as archive:
        archive.writestr("about.json", '{"version": 99}')
    refused("version 99")


def test_the_pdf_recommends_compares_and_gives_each_of_the_best_three_a_sheet(job, summary):
    cover, comparison, *plans, escape, rooms, cost, understood = page_texts(job / "report.pdf")
    best = summary["layouts"][:3]
    costs = " ".join(f"${round(each['cost'], -3):,.0f}" for each in best)
    assert "Alternative 1" in cover and f"It holds all of the brief, with {best[0]['seats']} workplaces" in cover
    assert "Workplaces " + " ".join(str(each["seats"]) for each in best) in comparison
    assert f"Cost {costs}" in comparison
    assert f"Total {costs}" in cost
    assert all("tax, IT, moving and the landlord's works" in page for page in (cover, comparison, *plans, cost))
    assert "Open-plan desks 12 1400 × 700 mm" in understood
    assert "Office O1 4.2 × 3.2 m 13.4 m² 1" in rooms
    assert escape.count("IBC 2021 Group B, sprinklered") == escape.count("Without sprinklers") == len(plans) == 3
    for text, each in zip(plans, best):
        assert all(words in text for words in (f"Alternative {each['number']}", "22.0 m", "14.0 m", "4.2 × 3.2 m"))
        assert "Longest walk" not in text


def test_the_pdf_keeps_names_in_other_scripts_as_text(job):
    _, comparison, plan, *_ = page_texts(job / "report.pdf")
    assert "=1+1</script><b>#strong[東京]" in comparison.replace(" ", "")
    assert set("מגדל") <= set(comparison)
    assert "会議室" in plan


@pytest.mark.parametrize(("units", "stated"), [(None, r"Scale 1:(\d+) on A3"), ("imperial", r'Scale (\d+)/(\d+)" = 1')])
def test_the_pdf_is_vector_landscape_square_and_at_its_stated_scale(exported, units, stated):
    path = exported("pdf", 4, units)
    numbers = [int(each) for each in re.search(stated, page_texts(path)[1]).groups()]
    scale = 12 * numbers[1] / numbers[0] if units else numbers[0]
    with pypdfium2.PdfDocument(path) as document:
        page = document[1]
        assert page.get_width() > page.get_height()
        assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        left, _, right, _ = next(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])).get_bounds()  # the floor
    assert (right - left) * POINT_MM * scale / 1000 == pytest.approx(WIDTH, rel=1e-3)


def test_a_large_floor_gets_larger_paper_and_not_smaller_labels():
    assert [choose_sheet(width, 0.7 * width, "metric")[::4] for width in (14, 55, 80, 190)] == [
        ("A3", 50),
        ("A3", 200),
        ("A2", 200),
        ("A0", 200),
    ]


def test_the_workbook_agrees_with_the_summary_and_the_layout(job, summary):
    book, first = sheets(job / "documents/01.xlsx"), summary["layouts"][0]
    figures, spaces = by_label(book["Summary"]), features(job, 1, "room", "zone")
    assert [figures[label][1] for label in ("Workplaces", "Open-plan desks", "Cost", "Build time")] == pytest.approx(
        [first[name] for name in ("seats", "desks", "cost", "build_weeks")]
    )
    assert by_label(book["Take-off"])["Total"][7] == pytest.approx(first["cost"])
    assert by_label(book["Rooms"])["Total"][4] == pytest.approx(sum(shape(each["geometry"]).area for each in spaces))
    assert {each["properties"]["tag"] for each in spaces} < set(by_label(book["Rooms"]))
    assert by_label(book["Furniture"])["Desk"][2] == first["seats"]
    assert by_label(book["Furniture"])["Total"][2] == len(features(job, 1, "desk", "chair", "furniture"))


def test_names_in_the_workbook_are_never_formulas(job):
    book = openpyxl.load_workbook(job / "documents/01.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row if str(cell.value).startswith(("=1+1", "=A1"))]
    assert {cell.value for cell in cells} == {f"{NAME}: alternative 1", LABELS["meeting"]}
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_changed_rate_changes_the_total(exported, summary, program, tmp_path):
    first, book = summary["layouts"][0], openpyxl.load_workbook(exported("xlsx", units="imperial"))
    unit, _, _, rate = next(row[1:5] for row in book["Take-off"] if row[0].value == "Solid partition")
    assert unit.value == "ft"
    rate.value += 100
    book.save(tmp_path / "changed.xlsx")  # openpyxl stores no values, so every formula must be worked out afresh
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", "--convert-to", "xlsx", "--outdir", "new", "changed.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=600)
    figures = by_label(sheets(tmp_path / "new/changed.xlsx")["Summary"])
    rise = 100 * first["quantities"]["solid_partition"] / 0.3048 * 1.15 * 1.1 * 1.1
    assert figures["Cost"][1] == pytest.approx(first["cost"] + rise)
    assert figures["Cost that depends on the layout"][1] == pytest.approx(first["cost_by_layout"] + rise)
    assert figures["Cost per workplace"][1] == pytest.approx((first["cost"] + rise) / first["seats"])
    assert figures["Cost per ft²"][1] == pytest.approx((first["cost"] + rise) / first["free_m2"] * 0.3048**2)
    assert (figures["Cost, low end"][1], figures["Cost, high end"][1]) == pytest.approx(
        (first["cost_low"], first["cost_high"])
    )


def test_the_dxf_lies_on_the_source_drawing(job, summary, results):
    drawing = dxfgrabber.readfile(str(job / "documents/01.dxf"))
    entities = list(drawing.modelspace())
    assert drawing.header["$INSUNITS"] == 4
    (outline,) = (shapely.Polygon(each.points) for each in entities if each.layer == "A-FLOR-OTLN")
    in_source = shapely.transform(results.floor.outline, lambda points: 1000 * points + SOURCE.origin)
    assert outline.hausdorff_distance(in_source) < 0.01
    desks = [each for each in entities if each.dxftype == "INSERT" and each.name == "DESK_1400X700"]
    assert len(desks) == summary["layouts"][0]["seats"]
    assert np.ptp(next(iter(drawing.blocks["DESK_1400X700"])).points, axis=0)[:2] == pytest.approx((1400, 700))
    counts = Counter((each.dxftype, each.layer) for each in entities)
    assert counts["ARC", "A-DOOR"] == len(features(job, 1, "room_door"))
    assert counts["INSERT", "A-FURN-CHAR"] == len(features(job, 1, "chair"))
    assert counts["LWPOLYLINE", "A-AREA"] == len(features(job, 1, "room", "zone"))
    assert counts["LWPOLYLINE", "A-WALL"]
    assert counts["LWPOLYLINE", "A-GLAZ"]
    assert all(re.fullmatch(r"[AS](-[A-Z]{4})+", layer) for _, layer in counts)


def test_the_dxf_passes_an_audit_and_keeps_names_as_text(job):
    document, auditor = ezdxf.recover.readfile(job / "documents/01.dxf")
    assert (auditor.errors, auditor.fixes) == ([], [])
    desks = [shape(each["geometry"]) for each in features(job, 1, "desk")]
    for insert in document.modelspace().query('INSERT[name=="DESK_1400X700"]'):
        top = shapely.Polygon((np.array(next(insert.virtual_entities()).get_points("xy")) - SOURCE.origin) / 1000)
        assert shapely.hausdorff_distance(desks, top).min() < 1e-4
    assert int(document.header["$HANDSEED"], 16) > max(int(each.dxf.handle, 16) for each in document.modelspace())
    texts = " ".join(text.dxf.text for text in document.modelspace().query("TEXT"))
    assert NAME in texts
    assert "50%%%%%%d" in texts  # as it stood, %%d would be shown as a degree sign


def test_the_ifc_is_valid_and_holds_what_the_layout_does(exported, job):
    model = ifcopenshell.open(exported("ifc", 4))
    log = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log, express_rules=True)
    assert log.statements == []
    assert model.schema == "IFC4"
    assert model.by_type("IfcBuildingStorey")[0].Name == NAME
    assert len(model.by_type("IfcFurniture")) == len(features(job, 4, "desk", "chair", "furniture"))
    doors = features(job, 4, "room_door", "entrance", "exit", "core_door")
    assert [len(door.FillsVoids) for door in model.by_type("IfcDoor")] == [1] * len(doors)
    partitions = [wall for wall in model.by_type("IfcWall") if wall.Name.endswith("partition")]
    assert len(partitions) == len(features(job, 4, "partition"))


def test_another_reader_builds_the_ifc_where_the_plan_is(exported, job):
    elements = ifclite_geom.geometry_data_buffers(exported("ifc", 4).read_bytes())["elements"].values()

    def plans_of(name):
        corners = (np.frombuffer(each["vertices"]).reshape(-1, 3) for each in elements if each["name"] == name)
        return [shapely.multipoints(points[:, :2] - np.array(SOURCE.origin) / 1000).convex_hull for points in corners]

    for each in features(job, 4, "room", "zone", "desk"):
        built = plans_of(each["properties"].get("tag", "Desk"))
        assert shapely.hausdorff_distance(built, shape(each["geometry"])).min() < 1e-3


def test_imperial_documents_show_no_metres(results, tmp_path):
    FinishedJob(results, "imperial").write(tmp_path / "job")
    shutil.copy(tmp_path / "job/record.zip", tmp_path)
    load_layout(tmp_path, 2).export(tmp_path / "plan.svg", "svg")
    texts = [
        " ".join(page_texts(tmp_path / "job/report.pdf")),
        " ".join(
            str(cell) for rows in sheets(tmp_path / "job/documents/01.xlsx").values() for row in rows for cell in row
        ),
        " ".join(re.findall(r">([^<]+)</text>", (tmp_path / "plan.svg").read_text("utf-8"))),
    ]
    for text in texts:
        assert "ft²" in text
        assert not re.findall(r"\bm²|\d mm?\b", text)
    assert "A wall 10.0 ft long" in texts[0]


def test_a_layout_with_nothing_but_a_corridor_is_written_in_every_format(results, tmp_path):
    floor, brief = replace(results.floor, windows=()), Brief(0)
    empty = evaluate(floor, brief, Layout(results.entries[0].alternative.layout.corridors, (), ()), 0)
    FinishedJob(rank(floor, brief, [empty], count=3)).write(tmp_path)
    for format in writers.FORMATS:
        load_layout(tmp_path, 1).export(tmp_path / f"plan.{format}", format)
    assert by_label(sheets(tmp_path / "plan.xlsx")["Summary"])["Cost per workplace"][1] == "–"
    assert "Fewer alternatives than asked" in page_texts(tmp_path / "report.pdf")[0]
