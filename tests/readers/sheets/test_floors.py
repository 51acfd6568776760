"""A drawn floor is read back, from every format."""

import io
import json

import numpy as np
import pypdfium2 as pdfium
import pytest
import shapely
from PIL import Image

import qbiq_dagster as qbiq
from qbiq_dagster.jobs.importing import import_drawing
from qbiq_dagster.readers.sheets.loading import load_sheet
from tests.support.sheets import draw_sheet, likeness, meets_target


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize(
    ("name", "style"),
    [
        ("a.pdf", {"walls": "outlined", "turn": 23}),
        ("a.pdf", {"walls": "hatched", "labels": False}),
        ("a.svg", {}),
        ("a.svg", {"text_as_outlines": True, "frame": False}),
        ("a.png", {"paper": "A4", "font": "DejaVu Serif"}),
        ("a.jpg", {"paper": "A4", "walls": "outlined", "skew": 1.3, "noise": 6}),
        ("a.scan.pdf", {"paper": "A4", "skew": -0.7, "noise": 4, "bar": "ft"}),
    ],
)
def test_a_sheet_gives_the_floor_that_it_shows(tmp_path, floor, name, style):
    draw_sheet(tmp_path / name, floor, **style)
    read = qbiq.read_floor(tmp_path / name)
    figures = likeness(read, floor, style.get("turn", 0))
    assert meets_target(figures), figures
    assert read.outline.area == pytest.approx(floor.outline.area, rel=0.015)
    assert len(read.walls) == 1


@pytest.mark.usefixtures("in_process")
def test_a_picture_that_was_scanned_on_its_side(tmp_path, floor):
    draw_sheet(path := tmp_path / "a.png", floor, paper="A4")
    Image.open(path).transpose(Image.Transpose.ROTATE_90).save(path)
    before = path.read_bytes()
    assert meets_target(likeness(import_drawing(path, tmp_path / "a.geojson"), floor, 90))
    assert path.read_bytes() == before and (tmp_path / "a.read.png").exists()


def test_the_picture_of_a_turned_and_cropped_page_lies_under_its_floor(tmp_path, floor):
    draw_sheet(tmp_path / "plain.pdf", floor)
    document = pdfium.PdfDocument(tmp_path / "plain.pdf")
    document[0].set_rotation(90)
    document[0].set_cropbox(12, 7, 1180, 830)
    document.save(path := tmp_path / "a.pdf")
    read, picture = import_drawing(path, tmp_path / "a.geojson"), qbiq.read_sheet_picture(path, pixels=1500)
    assert meets_target(likeness(read, floor, -90))
    assert json.loads((tmp_path / "a.geojson").read_text())["features"]
    a, _, _, d, e, f = picture.matrix(qbiq.read_floor(tmp_path / "a.geojson").source.sheet_scale)
    x, y = shapely.get_coordinates(shapely.centroid(read.columns)).T
    tones = np.asarray(Image.open(io.BytesIO(picture.png)).convert("L"))
    assert (picture.height, picture.unit) == (1500, "mm")
    assert tones[((y - f) / d).astype(int), ((x - e) / a).astype(int)].max() < 80


@pytest.mark.usefixtures("in_process")
def test_two_plans_on_a_page_are_asked_about(tmp_path, floor):
    other = qbiq.read_floor(qbiq.readers.EXAMPLE_FLOOR)
    draw_sheet(path := tmp_path / "a.pdf", floor, other)
    with pytest.raises(qbiq.InputError, match="2 plans"):
        qbiq.read_floor(path)
    assert meets_target(likeness(qbiq.read_floor(path, storey="2"), other))


@pytest.mark.usefixtures("in_process")
def test_the_page_is_asked_for_unless_only_one_holds_a_plan(tmp_path, floor):
    draw_sheet(tmp_path / "plan.pdf", floor)
    brochure = pdfium.PdfDocument.new()
    brochure.new_page(595, 842)
    brochure.import_pages(pdfium.PdfDocument(tmp_path / "plan.pdf"))
    brochure.save(path := tmp_path / "one.pdf")
    assert any("only page 2" in each.sentence for each in qbiq.read_floor(path).findings)
    brochure.import_pages(pdfium.PdfDocument(tmp_path / "plan.pdf"))
    brochure.save(path := tmp_path / "two.pdf")
    with pytest.raises(qbiq.InputError) as asked:
        qbiq.read_floor(path)
    assert (asked.value.finding.setting, asked.value.finding.guess) == ("page", "2")
    assert meets_target(likeness(qbiq.read_floor(path, page=3), floor))
    with pytest.raises(qbiq.InputError, match="no page 4"):
        qbiq.read_floor(path, page=4)


@pytest.mark.usefixtures("in_process")
def test_what_is_clipped_or_covered_is_not_read(tmp_path, floor):
    draw_sheet(path := tmp_path / "a.svg", floor, frame=False)
    wing = '<path d="M300 120h300v-110h-300z M306 114h288v-98h-288z" fill="none" stroke="black"/>'
    covered = f'{wing}<rect x="290" width="320" height="125" fill="white"/>'
    clipped = f'<clipPath id="c"><rect width="1" height="1"/></clipPath><g clip-path="url(#c)">{wing}</g>'
    path.write_text(path.read_text().replace("</svg>", f"{covered}{clipped}</svg>"))
    assert meets_target(likeness(qbiq.read_floor(path), floor))


def test_a_pdfs_layers_keep_their_names_and_a_hidden_one_is_left_out(tmp_path):
    layers = "/OCProperties << /OCGs [5 0 R 6 0 R] /D << /OFF [6 0 R] >> >>"
    lines = "/OC /a BDC 20 20 m 180 20 l S EMC /OC /b BDC 20 90 m 180 90 l S EMC"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {layers} >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 /MediaBox [0 0 200 200] >>",
        "<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Properties << /a 5 0 R /b 6 0 R >> >> >>",
        f"<< /Length {len(lines)} >> stream\n{lines}\nendstream",
        "<< /Type /OCG /Name (A-WALL) >>",
        "<< /Type /OCG /Name (A-FURN) >>",
    ]
    body = "".join(f"{number} 0 obj {each} endobj\n" for number, each in enumerate(objects, 1))
    (path := tmp_path / "a.pdf").write_text(f"%PDF-1.5\n{body}trailer << /Root 1 0 R >>")
    assert [mark.layer for mark in load_sheet(path, None).marks] == ["A-WALL"]
