"""Uploads, through the real sensors and assets. The bucket is in an S3 server on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from uuid import uuid4

import boto3
import dagster as dg
import pytest
import shapely
from botocore.exceptions import BotoCoreError
from dagster_aws.s3 import S3Resource

from qbiq_dagster import writers
from qbiq_dagster.compute.s3_store import S3Store
from qbiq_dagster.compute.session import OpenJob, Session
from qbiq_dagster.compute.store import open_store
from qbiq_dagster.defs import sensors
from qbiq_dagster.defs.instance import liveness
from qbiq_dagster.defs.uploads import inbox
from qbiq_dagster.defs.uploads.bucket import Bucket
from qbiq_dagster.defs.uploads.drop import MOST_UPLOAD_BYTES, Changed
from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.model.floor import Floor
from tests.support.aws import aws_environment, free_port, s3_server
from tests.support.pipeline import BRIEF, Pipeline, failure_of, floor_text
from tests.support.sheets import draw_sheet

pytestmark = pytest.mark.aws
in_both = pytest.mark.parametrize("place", ["inbox", "bucket"])
in_the_inbox = pytest.mark.parametrize("place", ["inbox"])

A, B = floor_text(), floor_text() + "\n"
Status = dg.DagsterRunStatus


class Desk(Pipeline):
    """The pipeline as someone who uploads sees it."""

    def __init__(self, instance, place, home, bucket):
        super().__init__(instance)
        self.place, self.home, self.bucket = place, home, bucket
        self.s3 = boto3.client("s3")
        self.results = open_store(f"s3://{bucket}/results" if place == "bucket" else str(home / "results"))

    def put(self, name, text=A):
        if self.place == "bucket":
            self.s3.put_object(Bucket=self.bucket, Key=f"uploads/{name}", Body=text.encode())
        else:
            (self.home / "inbox" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / "inbox" / name).write_text(text)

    def put_with_brief(self, stem="small"):
        self.put(f"{stem}.geojson")
        self.put(f"{stem}.brief.yaml", BRIEF)

    def due(self):
        return self.tick(self.place)

    def plan_all(self):
        return {plan: result.success for plan, result in self.serve(self.place).items()}

    def read(self, name, plan="small"):
        try:
            return json.loads(self.results.get(f"{plan}/{name}"))
        except FileNotFoundError:
            return None

    def version(self):
        return self.read("summary.json")["source"]["upload"]["version"]


@pytest.fixture(scope="module")
def server():
    with s3_server() as url:
        yield url


@pytest.fixture
def place():
    return "bucket"


@pytest.fixture
def desk(place, server, instance, searches, home, monkeypatch):
    bucket = uuid4().hex
    for name, value in aws_environment(server).items():
        monkeypatch.setenv(name, value)
    if place == "bucket":
        monkeypatch.setenv("QBIQ_BUCKET", bucket)
        boto3.client("s3").create_bucket(Bucket=bucket)
    return Desk(instance, place, home, bucket)


@pytest.fixture
def short_reports(monkeypatch):
    """For tests of when results are published, not of what they hold."""

    def write(job, folder, source):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "summary.json").write_text(json.dumps({"source": source, "files": [], "asked": job.brief.desks}))
        return []

    monkeypatch.setattr(FinishedJob, "write", write)
    for picture in ("plan_svg", "scheme_svg"):
        monkeypatch.setattr(writers, picture, lambda *_: "")


@in_both
def test_a_sheet_with_no_scale_is_asked_about_and_its_brief_answers(desk, short_reports, tmp_path):
    room = Floor(shapely.box(0, 0, 21, 13), entrances=(shapely.Point(4, 0),))
    draw_sheet(sheet := tmp_path / "small.svg", room, bar=None, ratio=100)
    desk.put("small.svg", sheet.read_text())
    ((plan, succeeded),) = desk.plan_all().items()
    error = desk.read("error.json", plan)
    assert (succeeded, error["setting"], error["guess"]) == (False, "scale", "1:100")
    desk.put("small.brief.yaml", "desks: 6\ndrawing: {scale: 1:100}")
    assert desk.plan_all() == {plan: True}


def test_with_a_bucket_all_is_stored_there_and_the_summary_comes_last(desk, home, monkeypatch):
    written, put = [], S3Store.put

    def noted(store, key, data):
        put(store, key, data)
        if store.url == desk.results.url:
            written.append(key)

    for name in ("layouts/77.geojson", "my notes.txt"):
        desk.results.put(f"small/{name}", b"")
    monkeypatch.setattr(S3Store, "put", noted)
    desk.put_with_brief()
    assert desk.plan_all() == {"small": True}

    assert written[-1] == "small/summary.json"
    assert set(desk.results.list("small")) == {*written, "small/my notes.txt"}
    assert {"small/report.html", f"small/{desk.read('summary.json')['layouts'][0]['file']}"} <= set(written)
    assert not [path for path in home.rglob("*") if path.is_file()]

    shutil.rmtree(home)  # as in a new container
    desk.restart()
    assert desk.run("small", "scored_layouts").success


@pytest.mark.usefixtures("short_reports")
class TestWhatIsPlanned:
    def test_none_of_over_a_thousand_uploads_made_at_once_is_missed(self, desk):
        names = {f"floor-{number}" for number in range(1010)}
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda name: desk.put(f"{name}.geojson", "{}"), names))
        assert set(desk.due()) == names

    def test_a_multipart_upload_begun_earlier_and_uploads_after_a_deletion_are_not_missed(self, desk):
        key = {"Bucket": desk.bucket, "Key": "uploads/slow.geojson"}
        key["UploadId"] = desk.s3.create_multipart_upload(**key)["UploadId"]
        part = desk.s3.upload_part(**key, PartNumber=1, Body=A.encode())
        desk.put("small.geojson", "broken")
        assert desk.plan_all() == {"small": False}

        desk.s3.delete_object(Bucket=desk.bucket, Key="uploads/small.geojson")
        desk.s3.complete_multipart_upload(**key, MultipartUpload={"Parts": [{"PartNumber": 1, "ETag": part["ETag"]}]})
        desk.put("slow.brief.yaml", BRIEF)
        assert desk.plan_all() == {"slow": True}
        assert desk.read("error.json")  # what was published outlives its upload

    def test_a_then_b_then_a_ends_with_the_results_of_a(self, desk):
        desk.put("small.brief.yaml", BRIEF)
        versions = []
        for text in (A, B, A):
            desk.put("small.geojson", text)
            assert desk.plan_all() == {"small": True}
            assert desk.due() == {}
            versions.append(desk.version())
        assert versions[0] == versions[2] != versions[1]

        desk.put("small.geojson", A)
        desk.restart()
        assert desk.due() == {}
        desk.results.remove("small")
        assert list(desk.due()) == ["small"]

    def test_a_brief_that_arrives_late_or_changes_plans_again(self, desk):
        desk.put("small.geojson")
        without = desk.due()["small"]
        desk.results.put(
            "small/summary.json",
            json.dumps(
                {
                    "source": {
                        "upload": {"place": desk.place, "name": "small.geojson", "version": without.tags["qbiq/upload"]}
                    }
                }
            ).encode(),
        )
        assert desk.due() == {}
        for desks in (10, 11):
            desk.put("small.brief.yaml", BRIEF.replace("12", str(desks)))
            assert desk.plan_all() == {"small": True}
            assert desk.read("summary.json")["asked"] == desks

    @in_the_inbox
    @pytest.mark.parametrize("newer", ["upload", "launchpad"])
    def test_an_older_run_that_finishes_late_replaces_nothing(self, desk, monkeypatch, newer):
        desk.put_with_brief()
        request, alternatives = desk.due()["small"], OpenJob.alternatives

        def overtaken(*arguments):
            monkeypatch.setattr(OpenJob, "alternatives", alternatives)
            config = {"brief": {"desks": 9, "spaces": {"meeting": 1, "office": 1}}} if newer == "launchpad" else {}
            if newer == "upload":
                desk.put("small.brief.yaml", BRIEF.replace("12", "9"))
            with ThreadPoolExecutor(1) as other:
                assert other.submit(desk.run, "small", uploaded_plan=config).result().success
            return alternatives(*arguments)

        monkeypatch.setattr(OpenJob, "alternatives", overtaken)
        assert "Superseded" in failure_of(desk.run("small", tags=request.tags))
        assert desk.read("summary.json")["asked"] == 9
        assert desk.read("error.json") is None
        assert desk.due() == {}

    def test_odd_names_stay_inside_their_own_folders(self, desk):
        stems = ["a b", "a/b", "../a b", "..", "v1.2", "קומה 3", "三楼+%20", "x" * 1000]
        for stem in stems:
            desk.put(f"{stem}.geojson")
            desk.put(f"{stem}.brief.yaml", BRIEF)
        due = desk.due()
        assert len(due) == len(stems)
        plans = [desk.run(plan, "uploaded_plan").output_for_node("uploaded_plan") for plan in due]
        assert {plan.upload.name for plan in plans} == {f"{stem}.geojson" for stem in stems}
        longest = max(plans, key=lambda plan: len(plan.upload.name))
        assert desk.run(longest.job.plan).success

        keys = [item["Key"].split("/") for item in desk.s3.list_objects_v2(Bucket=desk.bucket)["Contents"]]
        assert {parts[1] for parts in keys if parts[0] != "uploads"} == set(due)
        assert {parts[0] for parts in keys} == {"uploads", "state", "work", "results"}

    def test_the_inbox_and_the_bucket_do_not_share_a_plan(self, desk, instance, home):
        desk.put("small.geojson")
        beside = Desk(instance, "inbox", home, desk.bucket)
        beside.put("small.geojson", "broken")
        (plan,) = beside.plan_all()
        assert beside.read("error.json", plan)
        assert list(desk.due()) == ["small"] != [plan]

    @in_the_inbox
    def test_what_is_no_floor_is_passed_over(self, desk):
        for name in ("notes.txt", "._a.geojson", "~$a.brief.xlsx", "a.geojson.part", "alone.brief.json", ".DS_Store"):
            desk.put(name)
        assert desk.due() == {}


@pytest.mark.usefixtures("short_reports")
class TestHalfWrittenFiles:
    @in_the_inbox
    def test_a_new_file_is_read_only_if_it_stays_the_same_for_the_quiet_time(self, desk, monkeypatch):
        desk.put("small.geojson", A[:9])
        waits, writes = [], [A]

        def sleep(seconds):
            waits.append(round(seconds, -2))
            if writes:
                desk.put("small.geojson", writes.pop())

        monkeypatch.setattr(inbox, "QUIET_S", 600)
        monkeypatch.setattr(inbox, "time", SimpleNamespace(time=time.time, sleep=sleep))
        assert desk.due() == {}
        assert list(desk.due()) == ["small"]
        assert waits == [600, 600]

    @in_the_inbox
    @pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells whether a file is open for writing")
    @pytest.mark.parametrize(
        ("name", "text"), [("small.geojson", A), ("small.brief.yaml", BRIEF)], ids=["floor", "brief"]
    )
    def test_a_copy_that_has_stalled_waits(self, desk, home, name, text):
        desk.put_with_brief()
        with (home / "inbox" / name).open("w") as copy:
            print(text[:9], end="", file=copy, flush=True)
            assert desk.due() == {}
            copy.write(text[9:])
        assert list(desk.due()) == ["small"]

    @in_both
    def test_a_file_replaced_after_it_was_listed_is_not_taken_for_the_listed_one(self, desk, home, tmp_path):
        drop = Bucket(S3Resource(), desk.bucket) if desk.place == "bucket" else inbox.Inbox(home)
        desk.put("small.geojson", A)
        listed = drop.bundles()["small"]
        desk.put("small.geojson", B)
        with pytest.raises(Changed):
            drop.fetch(listed.floor, tmp_path)


@pytest.mark.usefixtures("short_reports")
class TestFailures:
    def test_a_broken_upload_is_explained_and_spoils_nothing_else(self, desk):
        desk.put_with_brief()
        desk.plan_all()
        good = desk.read("summary.json")

        desk.put("small.geojson", "{ not a floor")
        desk.put_with_brief("sound")
        assert desk.plan_all() == {"small": False, "sound": True}
        assert desk.read("error.json")["error"].startswith("small.geojson")
        assert desk.read("summary.json") == good
        desk.restart()
        assert desk.due() == {}

        desk.put("small.geojson", A)
        assert desk.plan_all() == {"small": True}
        assert desk.read("error.json") is None

    @in_the_inbox
    @pytest.mark.parametrize(
        ("names", "cause"),
        [(["a.rvt"], "a.rvt"), (["a.geojson", "a.brief.yaml", "a.brief.csv"], "more than one brief")],
    )
    def test_an_upload_that_cannot_be_used_is_refused_in_words(self, desk, names, cause):
        for name in names:
            desk.put(name)
        (plan,) = desk.plan_all()
        assert cause in desk.read("error.json", plan)["error"]

    @in_the_inbox
    def test_an_upload_past_the_limit_is_refused(self, desk, home):
        desk.put("huge.dxf")
        os.truncate(home / "inbox/huge.dxf", MOST_UPLOAD_BYTES + 1)
        assert desk.plan_all() == {"huge.dxf": False}
        assert "MB at most" in desk.read("error.json", "huge.dxf")["error"]

    def test_an_upload_survives_s3_being_out_of_reach(self, desk, server, monkeypatch):
        desk.put_with_brief()
        request = desk.due()["small"]
        monkeypatch.setattr("botocore.endpoint.time.sleep", lambda _: None)
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
        desk.restart()
        assert not desk.run("small", tags=request.tags).success
        with pytest.raises(BotoCoreError):
            desk.due()

        monkeypatch.setenv("AWS_ENDPOINT_URL", server)
        desk.restart()
        assert desk.plan_all() == {"small": True}

    @in_the_inbox
    def test_runs_that_keep_failing_end_in_a_stated_failure(self, desk, monkeypatch):
        desk.put_with_brief()
        monkeypatch.setattr(Session, "submit", lambda *_: 1 / 0)
        assert [desk.plan_all() for _ in range(5)] == [{"small": False}] * sensors.ATTEMPTS + [{}, {}]
        assert "ZeroDivisionError" in desk.read("error.json")["error"]
        desk.results.remove("small/error.json")
        assert list(desk.due()) == ["small"]

    @in_the_inbox
    def test_a_cancelled_run_is_not_started_again(self, desk):
        desk.put("small.geojson")
        desk.add_run(desk.due()["small"], Status.CANCELED)
        assert desk.due() == {}
        error = desk.read("error.json")
        assert error["code"] == "run_cancelled"
        assert f"Remove {desk.results.url}/small/error.json" in error["error"]

    @in_the_inbox
    def test_a_live_run_is_waited_for_and_a_killed_one_is_replaced(self, desk, home):
        desk.put("small.geojson")
        run = desk.add_run(desk.due()["small"], Status.STARTED)
        lock = home / "running" / f"{run.run_id}.lock"
        code = f"import filelock; held = filelock.FileLock({str(lock)!r}); held.acquire(); print(flush=True); input()"
        with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            assert desk.due() == {}
            process.kill()
        assert list(desk.due()) == ["small"]
        assert desk.instance.get_run_by_id(run.run_id).is_failure

    @in_the_inbox
    def test_a_run_elsewhere_is_given_up_after_a_long_time_and_a_queued_one_never(self, desk, monkeypatch):
        for name in ("queued", "silent"):
            desk.put(f"{name}.geojson")
        due = desk.due()
        desk.add_run(due["silent"], Status.STARTED)
        desk.add_run(due["queued"], Status.QUEUED)
        assert desk.due() == {}
        monkeypatch.setattr(liveness, "LONGEST_RUN_S", -1)
        assert list(desk.due()) == ["silent"]
