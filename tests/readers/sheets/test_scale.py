"""A floor comes out at its true size, or there is a question."""

from dataclasses import replace

import pypdf
import pytest
from pypdf.generic import ArrayObject, DictionaryObject, FloatObject, NameObject, TextStringObject

import qbiq_dagster as qbiq
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.corrections import Corrections
from tests.support.sheets import draw_sheet

pytestmark = pytest.mark.usefixtures("in_process")


def assert_true_size(path, floor, **drawing):
    assert qbiq.read_floor(path, **drawing).outline.area == pytest.approx(floor.outline.area, rel=0.015)


def asked(path, **drawing):
    with pytest.raises(qbiq.InputError) as error:
        qbiq.read_floor(path, **drawing)
    return error.value.finding


@pytest.mark.parametrize(
    "style",
    [
        {"note": "Scale 1:{ratio}"},
        {"note": "1:100 @ A1, 1:200 @ A3", "ratio": 200},
        {"note": "1:100 at A1", "ratio": 200},
        {"note": '1/16" = 1\'-0"', "ratio": 192},
        {"note": "Ramp 1:20\nM 1:{ratio}"},
        {"note": "Gross area 792 m²"},
        {"note": "Net area 7,325 sq ft"},
        {"dimensions": True, "turn": 12},
    ],
)
def test_each_kind_of_evidence_gives_the_scale(tmp_path, floor, style):
    draw_sheet(path := tmp_path / "a.pdf", floor, bar=None, **style)
    assert_true_size(path, floor)


def test_a_pdfs_own_measure_gives_the_scale(tmp_path, floor):
    draw_sheet(path := tmp_path / "a.pdf", floor, bar=None, ratio=200)

    def entries(**given):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in given.items()})

    writer = pypdf.PdfWriter(clone_from=path)
    per_point = entries(U=TextStringObject(" "), C=FloatObject(200 * 25.4 / 72))
    writer.pages[0].update(entries(VP=ArrayObject([entries(Measure=entries(X=ArrayObject([per_point])))])))
    writer.write(path)
    assert_true_size(path, floor)


@pytest.mark.parametrize(
    ("style", "code"),
    [
        ({"bar": None}, "scale_missing"),
        ({"bar_times": 2}, "scale_doubted"),
        ({"bar_times": 0.5, "dimensions": True}, "scale_disagrees"),
        ({"bar_times": 1.1, "note": "Scale 1:200"}, "scale_disagrees"),
        ({"bar": None, "note": "Scale 1:141"}, "scale_doubted"),  # printed one size down
        ({"bar": None, "note": "Scale 1:283"}, "scale_doubted"),
        ({"note": "Floor area 1,600 m²"}, "scale_disagrees"),
        ({"bar": None, "note": "792 m²"}, "scale_doubted"),  # net or gross
        ({"bar": None, "note": "Gross area 3,000 m²"}, "scale_doubted"),
    ],
)
def test_doubt_is_a_question_whose_best_guess_answers_it(tmp_path, floor, style, code):
    draw_sheet(path := tmp_path / "a.pdf", floor, ratio=200, **style)
    finding = asked(path)
    assert (finding.code, finding.setting) == (code, "scale")
    assert finding.guess in finding.sentence
    read = qbiq.read_floor(path, scale=finding.guess)
    assert read.outline.area == pytest.approx(floor.outline.area, rel=0.2 if style.get("bar_times") == 1.1 else 0.015)


def test_a_ratio_with_nothing_to_check_it_stands_only_on_its_own_paper(tmp_path, floor):
    bare = replace(floor, entrances=(), exits=(), core_doors=())
    draw_sheet(path := tmp_path / "a.pdf", bare, bar=None, note="Scale 1:{ratio}")
    assert asked(path).code == "scale_doubted"
    draw_sheet(path, bare, bar=None, note="Scale 1:{ratio} at A3")
    assert_true_size(path, floor)


def test_the_user_overrules_the_sheet(tmp_path, floor):
    draw_sheet(path := tmp_path / "a.pdf", floor, ratio=200, bar_times=2)
    for answer in ({"scale": "1:200"}, {"area": "8525 sf"}, {"distance": "10,10,40,50,10 m"}):
        assert_true_size(path, floor, **answer)
    assert "scale_odd" in [each.code for each in qbiq.read_floor(path, scale=300).findings]
    assert asked(path, scale=200, area=792).code == "size_given_twice"


def test_a_picture_with_no_resolution_is_answered_in_pixels(tmp_path, floor):
    draw_sheet(path := tmp_path / "a.jpg", floor, paper="A4", bar=None)
    finding = asked(path)
    assert finding.setting == "distance"
    assert qbiq.read_floor(path, distance=finding.guess).outline.area == pytest.approx(floor.outline.area, rel=0.1)


def test_a_size_in_the_options_replaces_any_in_the_brief():
    both = Corrections.checked(area=800).over(Corrections.checked(scale="1:100", page=2))
    assert (both.area, both.scale, both.page) == (800, None, 2)


@pytest.mark.parametrize(
    ("written", "ratio"),
    [("1:200", 200), ("1 / 50", 50), (125, 125), ('1/8" = 1\'-0"', 96), ("1 in to 20 ft", 240), ("1 1/2\"=1'", 8)],
)
def test_ratios_as_people_write_them(written, ratio):
    assert quantities.ratio(written) == ratio


@pytest.mark.parametrize("given", [{"scale": "200:1"}, {"scale": "1:0"}, {"area": -3}, {"distance": "1,1,1,1,5"}])
def test_a_size_that_cannot_be_is_refused(given):
    with pytest.raises(qbiq.InputError, match=next(iter(given))):
        Corrections.checked(**given)


@pytest.mark.parametrize("ratio", [50, 200])
def test_an_unquoted_ratio_in_a_brief_is_no_time_of_day(tmp_path, ratio):
    (path := tmp_path / "a.yaml").write_text(f"desks: 6\ndrawing:\n  scale: 1:{ratio}\n")
    assert qbiq.read_brief(path).drawing.scale == ratio
