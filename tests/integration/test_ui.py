"""One `qbiq ui`, with its real daemon, taken through a working day. The tests share it, in order."""

import json
import os
import re
import shutil
import signal
from urllib.request import urlopen

import dagster as dg
import psutil
import pytest

from qbiq_dagster.defs.instance.opening import open_instance
from tests.support.pipeline import BRIEF, all_ended, floor_text, qbiq, wait_for
from tests.support.ui import running_ui

Status = dg.DagsterRunStatus


class Ui:
    def __init__(self, home, instance, process, url, printed):
        self.home, self.instance, self.process, self.url, self.printed = home, instance, process, url, printed

    def drop(self, name):
        (self.home / f"inbox/{name}.brief.yaml").write_text(BRIEF)
        (self.home / f"inbox/{name}.geojson").write_text(floor_text())

    def runs(self, *statuses):
        return self.instance.get_runs(dg.RunsFilter(statuses=list(statuses)) if statuses else None)

    def workers(self):
        """Those of Dagster's runs. The app keeps others warm."""
        app = [process.pid for process in self.processes("qbiq_dagster.app")]
        return [worker for worker in self.processes("compute.worker") if worker.ppid() not in app]

    def processes(self, word=""):
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            try:
                if word in " ".join(process.cmdline()):
                    found.append(process)
            except psutil.NoSuchProcess:
                continue
        return found


@pytest.fixture(scope="module")
def ui(tmp_path_factory):
    home = tmp_path_factory.mktemp("ui")
    with running_ui(home, QBIQ_ALTERNATIVES="1") as started, open_instance(home) as instance:
        yield Ui(home, instance, *started)


def test_it_says_where_it_is_listens_on_loopback_and_refuses_a_second(ui):
    assert ui.url in ui.printed and str(ui.home / "inbox") in ui.printed
    sockets = [each for process in ui.processes() for each in process.net_connections() if each.status == "LISTEN"]
    addresses = sorted(f"http://{each.laddr.ip}:{each.laddr.port}" for each in sockets)
    assert len(addresses) == 2 and addresses == sorted(re.findall(r"http://127\.0\.0\.1:\d+", ui.printed))
    second = qbiq("ui", "--port", ui.url.rpartition(":")[2])
    assert second.returncode == 1 and "--port" in second.stderr


def test_an_upload_ends_in_results_though_the_daemon_and_its_run_are_killed(ui):
    ui.drop("small")
    worker = wait_for(ui.workers)[0]
    for victim in (worker.parent(), *ui.processes("dagster-daemon")):
        victim.kill()

    wait_for(lambda: ui.runs(Status.SUCCESS))
    (layout,) = json.loads((ui.home / "results/small/summary.json").read_text())["layouts"]
    assert layout["brief_met"]
    assert [run.status for run in ui.runs()] == [Status.SUCCESS, Status.FAILURE]

    app = re.search(r"App: +(\S+)", ui.printed)[1]
    assert [job["title"] for job in json.load(urlopen(f"{app}/api/projects"))["inbox"]] == ["small.geojson"]
    links = ui.instance.get_latest_materialization_event(dg.AssetKey("deliverables")).asset_materialization.metadata
    assert urlopen(links["open_report"].url).read() == (ui.home / "results/small/report.html").read_bytes()


@pytest.mark.browser
def test_a_plan_is_materialised_in_the_browser_and_shows_its_picture(ui):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    if not ui.runs():
        ui.drop("small")
    earlier = len(wait_for(lambda: ui.runs(Status.SUCCESS)))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith(ui.url), lambda route: route.abort())
        page.goto(f"{ui.url}/locations/qbiq_dagster.definitions/jobs/plan_floor")
        page.get_by_role("button", name="Materialize all").click()
        page.get_by_text("Select a partition or create one").click()
        page.get_by_text("small", exact=True).first.click()
        page.get_by_role("button", name="Launch 1 run").click()
        page.get_by_text("Launched run").wait_for()
        latest = wait_for(lambda: ui.runs(Status.SUCCESS)[:-earlier])[0]

        page.goto(f"{ui.url}/assets/deliverables?view=partitions&partition=small")
        page.get_by_text(latest.run_id[:8]).first.wait_for()
        page.get_by_text("[Show Markdown]").click()
        picture = page.get_by_alt_text("Layout 1.")
        assert picture.evaluate("async image => { await image.decode(); return image.naturalWidth }") > 500


def test_a_burst_waits_in_the_queue_and_sigterm_leaves_no_process(ui):
    for number in range(50):
        ui.drop(f"burst-{number}")

    def piled_up():
        assert len(ui.runs(Status.STARTING, Status.STARTED)) <= 1
        return len(ui.runs(Status.QUEUED)) >= 10 and ui.workers()

    workers = wait_for(piled_up)
    assert len({worker.ppid() for worker in workers}) == 1

    started = ui.processes()
    ui.process.send_signal(signal.SIGTERM)
    assert ui.process.wait() == 0
    assert wait_for(lambda: all_ended(started), 5)
