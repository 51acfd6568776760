"""Compare, stack and split, from end to end on small floors."""

import json
from dataclasses import replace

import pytest
from pypdf import PdfReader
from shapely import Point, box

import qbiq_dagster as qbiq
from qbiq_dagster.assess.storey import storey_escape
from qbiq_dagster.engine import stacking
from qbiq_dagster.jobs.leasing.comparing import compared
from qbiq_dagster.model.escape import DEFAULT_RULES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import Lease

QUICK = {"alternatives": 1, "backend": "in-process"}
BRIEF = {"desks": 20, "spaces": {"huddle": 1}}


def floor(name, width, depth=10):
    return Floor(box(0, 0, width, depth), entrances=(Point(0, 5),), exits=(Point(width, 5),), name=name)


def written(job, folder):
    job.write(folder)
    summary = json.loads((folder / "summary.json").read_text())
    assert all(qbiq.load(folder / each["folder"]).layouts for each in summary["plans"] if each["folder"])
    words = " ".join(" ".join(page.extract_text() for page in PdfReader(folder / "report.pdf").pages).split())
    return summary, (folder / "report.html").read_text(), words


@pytest.fixture(scope="module")
def comparison():
    rents = {"<b>Roomy": {"rentable": 230, "rent": 500, "term": 5}}
    return qbiq.compare([floor("Tiny", 7), "nowhere.dxf", floor("<b>Roomy", 20)], BRIEF, rents=rents, **QUICK)


@pytest.fixture(scope="module")
def split():
    return qbiq.split(floor("Bar", 26, 14), "50,50", {2: {"desks": 6, "title": "Acme"}}, **QUICK)


def test_a_comparison_recommends_the_floor_that_fits_and_passes_over_a_bad_one(comparison, tmp_path):
    summary, html, words = written(comparison, tmp_path)
    tiny, missing, roomy = summary["plans"]
    assert (summary["recommended"], summary["decided_by"]) == ("<b>Roomy", "brief")
    assert (tiny["brief_met"], missing["folder"], "nowhere.dxf" in missing["error"]) == (False, None, True)
    assert roomy["lease"]["cost_per_seat"] == pytest.approx((230 * 500 * 5 + roomy["cost"]) / roomy["seats"])
    assert "<b>Roomy" in words
    assert "<b>Roomy" not in html
    assert "Not planned" in words


def test_leases_of_different_terms_are_compared_by_the_year(comparison):
    same = [comparison.study.premises[2]] * 2
    assert compared(same, [Lease(230, 100_000, 3), Lease(230, 100_000, 10)]).order == (1, 0)
    assert compared(same, [None, Lease(230, 100_000, 10)]).decided_by == "fit_out"


def test_a_shortlist_with_no_usable_floor_is_refused():
    with pytest.raises(qbiq.InputError, match=r"No floor could be planned.*nowhere"):
        qbiq.compare(["nowhere.dxf"], BRIEF, **QUICK)


def test_a_rentable_area_in_the_wrong_unit_is_refused():
    with pytest.raises(qbiq.InputError, match="Check the figure and its unit"):
        qbiq.compare([floor("A", 20)], BRIEF, rents={"A": {"rentable": 2400, "rent": 45, "term": 5}}, **QUICK)


def test_a_stack_shares_out_again_when_a_floor_does_not_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(stacking, "FULL_LOAD", 3.0)  # so that the first guess keeps the team whole, and is wrong
    job = qbiq.stack([floor("Low", 18), floor("Low", 18)], {"teams": {"All": {"desks": 60}}}, **QUICK)
    summary, _, words = written(job, tmp_path)
    assert summary["rounds"] > 1
    assert [each["name"] for each in summary["plans"]] == ["Low", "Low (2)"]
    assert sum(each["desks"] for each in summary["plans"]) >= 60
    assert sum(each["asked"]["spaces"].get("reception", 0) for each in summary["plans"]) == 1
    assert "All is divided" in words


def test_a_stack_that_cannot_fit_says_what_would():
    job = qbiq.stack([floor("Only", 12)], {"desks": 60, "max_cost": 1000}, **QUICK)
    assert not job.summary["brief_met"]
    assert {"stack_short", "does_not_fit", "over_budget"} <= {each.code for each in job.findings}


def test_each_suite_is_a_job_of_its_own(split, tmp_path):
    summary, _, words = written(split, tmp_path)
    features = json.loads((tmp_path / "suites.geojson").read_text())["features"]
    assert [each["properties"]["name"] for each in features if each["properties"]["kind"] == "suite"] == [
        "Suite 1",
        "Suite 2",
    ]
    assert "Suite 2: Acme" in words
    for plan, shown in zip(split.plans, summary["plans"]):
        assert plan.job.brief.counts["reception"] == plan.job.brief.counts["pantry"] == 1
        assert plan.job.floor.free.area == pytest.approx(shown["usable_m2"], rel=0.02)
        assert shown["walk_to_stair_m"] > plan.job.layouts[0].escape.longest_walk.value - 1


def test_escape_runs_to_the_stairs_and_is_no_pass_on_a_guess(split):
    study = split.study

    def judged(walled=study.walled, entries=tuple(each.best for each in study.premises), rules=DEFAULT_RULES):
        return storey_escape(walled, study.cut, entries, rules).verdict.longest_walk.outcome

    assert judged() == "passes"
    assert judged(rules=replace(DEFAULT_RULES, longest_walk_m=max(study.walks_m) - 1)) == "fails"
    assert judged(entries=(study.premises[0].best, None)) == "unverified"
    assert judged(walled=replace(study.walled, assumed=study.walled.ways_out)) == "unverified"


def test_a_folder_is_replaced_whole_but_never_a_strangers_file(comparison, split, tmp_path):
    split.write(tmp_path)
    (tmp_path / "plans/02/mine.txt").write_text("mine")
    comparison.write(tmp_path)
    assert not (tmp_path / "suites.geojson").exists()
    assert [each.name for each in (tmp_path / "plans/02").iterdir()] == ["mine.txt"]
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(qbiq.InputError, match="would be overwritten"):
        split.write(tmp_path)
