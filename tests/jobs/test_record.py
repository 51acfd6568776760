"""`version1` holds what release 0924e65 wrote for a small suite, less its documents."""

import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import box

from qbiq_dagster.jobs.finished import load
from qbiq_dagster.jobs.record import json_schema, read_record, write_record
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.layout import PIECE_KINDS, Layout, Piece, Space
from qbiq_dagster.writers import FORMATS

VERSION_1 = Path(__file__).parent / "version1"
SCHEMA = Path(__file__).parents[2] / "docs" / "record.schema.json"


def holds(new, old):
    """Whether all that is in `old` is in `new`, unchanged."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def test_a_job_of_version_1_is_written_again_with_every_figure_and_shape_that_it_had(tmp_path):
    job = load(VERSION_1)
    assert (job.units, job.brief.spaces[1].label, job.findings[-1].code) == ("imperial", "Zoë", "earlier_checks")
    job.write(tmp_path)
    old, new = (json.loads((folder / "summary.json").read_text()) for folder in (VERSION_1, tmp_path))
    assert holds(new["layouts"], old["layouts"])
    assert set(old["assumptions"]) <= set(new["assumptions"])
    for name in ("layouts/01.geojson", "layouts/02.geojson"):
        assert holds(*(json.loads((folder / name).read_text())["features"] for folder in (tmp_path, VERSION_1)))
    assert [layout.cost for layout in load(tmp_path).layouts] == [layout.cost for layout in job.layouts]


@pytest.mark.parametrize("format", FORMATS)
def test_a_job_of_version_1_exports(format):
    assert len(load(VERSION_1).layouts[1].document(format)) > 5000


def test_new_results_replace_those_of_version_1(tmp_path, job):
    load(job).write(shutil.copytree(VERSION_1, tmp_path / "old"))
    assert len(load(tmp_path / "old").layouts) == 4
    assert not (tmp_path / "old/kept").exists()


def test_the_published_schema_is_the_one_in_use(job):
    assert json.loads(SCHEMA.read_text()) == json_schema()
    with zipfile.ZipFile(job / "record.zip") as archive:
        assert json.loads(archive.read("about.json"))["version"] == 2
        assert json.loads(archive.read("1.json")).keys() == json_schema()["$defs"]["Alternative"]["properties"].keys()


metres, text, types = st.floats(0.1, 1e4), st.text(max_size=12), st.sampled_from(list(SPACES))
numbers = st.none() | st.integers(1, 500)
findings = st.builds(Finding, st.just("unused"), text, text, st.tuples(text), st.none() | st.tuples(metres, metres))
lines = st.builds(SpaceRequest, types, st.integers(0, 99), st.none() | metres, numbers, label=st.none() | text)
briefs = st.builds(Brief, numbers, st.tuples(lines), findings=st.tuples(findings), title=st.none() | text)
pieces = st.builds(Piece, st.sampled_from(list(PIECE_KINDS)), metres, metres, metres, metres, metres, numbers)
outlines = st.builds(box, st.just(0), st.just(0), metres, metres)
spaces = st.builds(Space, text, types, outlines, st.booleans(), text, numbers, tag=st.just("X9"))


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(briefs, st.lists(pieces, max_size=4), spaces, st.frozensets(text, max_size=2))
def test_whatever_is_stored_comes_back_exactly(results, tmp_path_factory, brief, pieces, space, pins):
    folder, first = tmp_path_factory.mktemp("record"), results.entries[0]
    layout = Layout((space.polygon,), (space,), tuple(pieces), pins)
    entry = replace(first, alternative=replace(first.alternative, layout=layout))
    write_record(folder / "record.zip", replace(results, brief=brief, entries=(entry,)), "metric", {})
    stored, _ = read_record(folder)
    found = stored.entries[0].alternative.layout
    assert (found.corridors, found.spaces, found.pieces, found.pins) == (
        layout.corridors,
        (space,),
        layout.pieces,
        pins,
    )
    assert (stored.brief, stored.entries[0].cost, stored.entries[0].escape) == (brief, first.cost, first.escape)
