"""Locked, empty, broken and oversized sheets, and SVGs that point elsewhere."""

import io

import pypdf
import pytest
from PIL import Image

import qbiq_dagster as qbiq
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.sheets.loading import load_sheet
from tests.support.sheets import draw_sheet

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300">{}</svg>'


def pdf(pages=1, password=None):
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.add_blank_page(595, 842)
    if password:
        writer.encrypt(password)
    writer.write(data := io.BytesIO())
    return data.getvalue()


def png(size, tone=1):
    Image.new("1", size, tone).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def doubling(times):
    groups = "".join(f'<g id="a{n + 1}"><use href="#a{n}"/><use href="#a{n}"/></g>' for n in range(times))
    return SVG.format(f'<path id="a0" d="M0 0h9"/>{groups}').encode()


CASES = {
    "empty.pdf": (lambda: b"", "empty"),
    "locked.pdf": (lambda: pdf(password="secret"), "locked with a password"),
    "cut.pdf": (lambda: pdf()[:90], "damaged"),
    "blank.pdf": (pdf, "no lines"),
    "long.pdf": (lambda: pdf(limits.SHEET_PAGES + 1), "over the limit of 500"),
    "cut.png": (lambda: png((900, 600))[:120], "damaged"),
    "text.jpg": (lambda: b"hello", "not a PNG or a JPEG"),
    "blank.png": (lambda: png((300, 200)), "no lines"),
    "icon.png": (lambda: png((16, 16)), "too few"),
    "huge.png": (lambda: png((10_000, 9_000)), "limit of 80 million"),
    "cut.svg": (lambda: SVG.encode()[:70], "damaged"),
    "page.svg": (lambda: b"<html/>", "not an SVG"),
    "entity.svg": (lambda: b'<!DOCTYPE svg [<!ENTITY a "b">]>' + SVG.format("&a;").encode(), "entities"),
    "doubling.svg": (lambda: doubling(25), "over the limit of 300,000"),
    "loop.svg": (lambda: SVG.format('<g id="a"><use href="#a"/></g>').encode(), "nest deeper"),
    "plan.dxf": (pdf, "Rename it to end in .pdf"),
}


@pytest.mark.usefixtures("in_process")
@pytest.mark.parametrize("name", CASES)
def test_the_cause_is_named(tmp_path, name):
    contents, cause = CASES[name]
    (path := tmp_path / name).write_bytes(contents())
    with pytest.raises(qbiq.InputError, match=cause):
        qbiq.read_floor(path)


def test_a_refusal_comes_back_from_the_other_process(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(pdf(password="secret"))
    with pytest.raises(qbiq.InputError) as error:
        qbiq.read_floor(path)
    assert error.value.finding.code == "locked"


def test_too_many_paths_are_refused(tmp_path, floor, monkeypatch):
    draw_sheet(path := tmp_path / "a.pdf", floor)
    monkeypatch.setattr(limits, "SHEET_PATHS", 20)
    with pytest.raises(qbiq.InputError, match="limit of 20"):
        load_sheet(path, None)


def test_an_svgs_links_are_named_and_not_followed(tmp_path, floor, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draw_sheet(other := tmp_path / "other.svg", floor)
    links = f'<image href="other.svg" width="400" height="300"/><use href="{other}#figure_1"/>'
    (path := tmp_path / "a.svg").write_text(SVG.format(links))
    sheet = load_sheet(path, None)
    assert (sheet.marks, [each.code for each in sheet.findings]) == ([], ["references_missing"])


def test_illustrators_names_for_namespaces_are_no_obstacle(tmp_path):
    head = '<!DOCTYPE svg [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]><svg xmlns="&ns_svg;" viewBox="0 0 99 99">'
    (path := tmp_path / "a.svg").write_text(f'{head}<path d="M9 9h70" stroke="black" stroke-width=".3"/></svg>')
    assert len(load_sheet(path, None).marks) == 1
