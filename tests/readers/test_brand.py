import io
from base64 import b64decode

import pytest
from PIL import Image

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.brand import read_brand
from qbiq_dagster.readers.briefs.document import BriefDocument

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><rect width="10" height="10" fill="red"/></svg>'


@pytest.fixture
def brand(tmp_path):
    def read(text):
        (tmp_path / "brand.yaml").write_text(text, encoding="utf-8")
        return read_brand(tmp_path / "brand.yaml")

    return read


@pytest.mark.parametrize("line", ["colour: #000080", "color: '#000080'", "Colour: navy", "colour: 000080"])
def test_a_colour_reads_as_people_write_it(brand, line):
    assert brand(f"firm: A\n{line}\n").colour == "#000080"


def test_a_contact_may_be_a_list_or_have_parts(brand):
    assert brand("contact: [a, b]").contact == brand("contact: {desk: a, phone: b}").contact == "a\nb"


@pytest.mark.parametrize("name", ["logo.jpg", "logo.png", "logo.svg"])
def test_a_logo_beside_the_file_becomes_a_small_png(brand, tmp_path, name):
    if name.endswith("svg"):
        (tmp_path / name).write_text(SVG)
    else:
        Image.new("RGB", (1000, 1000), "red").save(tmp_path / name)
    logo = Image.open(io.BytesIO(b64decode(brand(f"logo: {name}").logo)))
    assert (logo.format, logo.size) == ("PNG", (300, 300))
    assert logo.getpixel((150, 150)) == pytest.approx((255, 0, 0, 255), abs=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frim: A", "Did you mean 'firm'"),
        ("colour: sunset", "not a colour"),
        ("logo: gone.png", "gone.png: it cannot be read"),
        ("logo: brand.yaml", "is not one of PNG"),
        ("logo: bad.svg", "cannot be drawn"),
        (f"firm: {'x' * 500}", "at most 120"),
    ],
)
def test_what_is_wrong_is_named(brand, tmp_path, text, cause):
    (tmp_path / "bad.svg").write_text("<svg")
    with pytest.raises(InputError, match=cause):
        brand(text)


@pytest.mark.parametrize(
    ("keys", "area", "codes"),
    [
        ({}, None, []),
        ({"rentable": "1180"}, 1180, []),
        ({"rentable": "12,701 sf"}, 1180, []),
        ({"rentable": "12701"}, None, ["rentable_unused"]),
        ({"rentable": "1180", "load_factor": "1.5"}, 1180, ["load_factor_unused"]),
        *(({"load_factor": each}, 1180, ["rentable_derived"]) for each in ("1.18", "0.18", "18", "18 %")),
    ],
)
def test_the_rentable_area_is_given_and_never_invented(keys, area, codes):
    brief = BriefDocument.model_validate({"desks": 10} | keys).brief(1000)
    assert brief.rentable_m2 == pytest.approx(area, abs=0.1)
    assert [finding.code for finding in brief.findings] == codes
