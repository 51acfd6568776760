"""What the app stores, and turns one form of input into another."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import xlsxwriter

import qbiq_dagster
from qbiq_dagster.app.briefs import form_of
from qbiq_dagster.app.planning import as_typed
from qbiq_dagster.app.projects import Amendment, Project, Projects
from qbiq_dagster.app.shelf import Conflict, replacing
from qbiq_dagster.app.spreadsheets import CellChange, write_corrected
from qbiq_dagster.defs.assets.config import stated_in_full
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.briefs.sheets import read_sheets
from qbiq_dagster.readers.corrections import Corrections

TEAMS = {"Sales": {"desks": 35, "spaces": {"meeting": 2}}, "Finance": {"desks": 15, "enclosed": True}}


def test_the_scripts_pass_the_linter():
    package = Path(qbiq_dagster.__file__).parent
    linter = [Path(sys.executable).with_name("oxlint"), "--deny-warnings", package / "app", package / "writers"]
    linted = subprocess.run(linter, capture_output=True, text=True, cwd=package.parent)
    assert linted.returncode == 0, linted.stdout


@pytest.mark.parametrize(
    "written",
    [
        {"headcount": 120, "density": "dense", "budget": "£500k", "max_weeks": "3 months", "title": "Level 3"},
        {"desks": "max", "desk_size": "60 x 30 in", "spaces": {"Partner offices": 3, "Kitchen": 1}},
        {"desks": 20, "teams": TEAMS, "spaces": {"pantry": 1}, "near": [["sales", "kitchen"]], "module": 1.5},
        {"headcount": 60, "teams": {"Design": {"headcount": 12, "spaces": {"office": 1}}}, "spaces": {"huddle": 2}},
        {"spaces": {"Workstations": 40, "meeting": [{"count": 2, "seats": 8, "size": 24, "window": "yes"}]}},
    ],
)
def test_a_brief_means_the_same_once_it_is_in_the_form(written):
    document = BriefDocument.model_validate(written)
    again = BriefDocument.model_validate(form_of(document))
    assert replace(again.brief(1700), findings=()) == replace(document.brief(1700), findings=())


def test_corrections_reach_a_run_as_they_were_pointed(tmp_path):
    pointed = {
        "entrances": [[0, 7]],
        "exits": [[24, 7], [3, 0]],
        "cores": [[[1, 1], [4, 3]], [[9, 9], [12, 9], [12, 11]]],
        "voids": [[[5, 5], [6, 6]]],
        "columns": [[[7, 7]], [[8, 8]]],
        "windows": [[[2, 0], [9, 0]]],
        "outline": [[0, 0], [24, 0], [24, 14]],
        "distance": [0, 0, 600.5, 0, 30],
        "layers": {"X-*": "core"},
        "page": 2,
        "level": 0,
        "reuse": True,
    }
    options = stated_in_full(tmp_path, None, tmp_path, as_typed(pointed))[0].options()
    assert Corrections.checked(**options["drawing"], reuse=options["reuse"]) == Corrections.checked(**pointed)


def test_a_corrected_spreadsheet_differs_in_one_cell(tmp_path):
    with xlsxwriter.Workbook(given := tmp_path / "given.xlsx") as book:
        page = book.add_worksheet("Level 3")
        page.merge_range("A1:A2", "Sales")
        for row, cells in enumerate([("Desks", 10), ("Meeting room", 2), ("Office", 9)]):
            page.write_row(row, 1, cells)
        page.set_row(2, options={"hidden": True})
        book.add_worksheet("Notes").write_string("A1", "=1+1")
    write_corrected(given, CellChange(sheet="Level 3", row=2, column=3, text="=3"), tmp_path / "corrected.xlsx")
    sheets = read_sheets(given)
    sheets[0].add(2, 3, "=3")
    assert read_sheets(tmp_path / "corrected.xlsx") == sheets


def test_amendments_are_kept_together_or_not_at_all(tmp_path):
    projects = Projects(tmp_path, Project)
    id = projects.put(Project(name="Tower", brief={"headcount": 20})).id
    with pytest.raises(Conflict):
        projects.amend(
            id, [Amendment(part="name", was="Tower", now="Loft"), Amendment(part="brief", key="headcount", now=9)]
        )
    assert projects.get(id).name == "Tower"


def test_a_write_that_fails_leaves_the_file_as_it_was(tmp_path):
    (path := tmp_path / "about.json").write_text("whole")
    with pytest.raises(OSError), replacing(path) as draft:
        draft.write_text("ha")
        raise OSError("No space left on device")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("about.json", "whole")]


def test_a_later_releases_project_is_left_alone_and_hides_no_other(tmp_path):
    projects = Projects(tmp_path, Project)
    later, other = (projects.put(Project(name=name)) for name in ("Later", "Other"))
    path = projects.folder(later.id) / "about.json"
    path.write_text(path.read_text().replace('"version":1', '"version":2'))
    with pytest.raises(InputError, match="later release"):
        projects.amend(later.id, [])
    assert projects.all() == [other]
