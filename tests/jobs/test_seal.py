import json
import shutil

import pytest
from PIL import Image

from qbiq_dagster import readers, writers
from qbiq_dagster.jobs.finished import load_layout
from qbiq_dagster.jobs.importing import import_drawing
from qbiq_dagster.model.errors import InputError


@pytest.mark.parametrize("format", writers.FORMATS)
def test_an_export_replaces_an_earlier_export_until_someone_changes_it(job, tmp_path, format):
    out = tmp_path / f"plan.{format}"
    load_layout(job, 1).export(out, format)
    first = out.read_bytes()
    load_layout(job, 2).export(out, format)
    second = out.read_bytes()
    assert second != first
    middle = len(second) // 2
    out.write_bytes(edited := second[:middle] + b"!" + second[middle:])
    with pytest.raises(InputError, match="would be overwritten"):
        load_layout(job, 1).export(out, format)
    assert out.read_bytes() == edited


@pytest.mark.parametrize("name", ["plan.dxf", "record.zip", "summary.json", "layouts/01.geojson", "report.html"])
def test_an_export_leaves_the_users_drawing_and_the_jobs_own_files(job, tmp_path, name):
    folder = shutil.copytree(job, tmp_path / "job")
    (folder / "plan.dxf").write_text("  0\nEOF\n")
    before = (folder / name).read_bytes()
    with pytest.raises(InputError, match="would be overwritten"):
        load_layout(folder, 1).export(folder / name, "dxf")
    assert (folder / name).read_bytes() == before


@pytest.mark.parametrize("theirs", ["floor.png", "floor.geojson"])
def test_an_import_writes_nothing_over_or_beside_the_users_own_file(tmp_path, theirs):
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(InputError, match=f"{theirs}: this would be overwritten"):
        import_drawing(readers.EXAMPLE_FLOOR, tmp_path / "floor.geojson")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {theirs: "mine"}


def test_importing_twice_gives_files_that_others_can_read(tmp_path):
    for _ in range(2):
        import_drawing(readers.EXAMPLE_FLOOR, tmp_path / "floor.geojson")
    assert json.loads((tmp_path / "floor.geojson").read_text())["type"] == "FeatureCollection"
    with Image.open(tmp_path / "floor.png") as picture:
        picture.verify()  # the checksum of every chunk
