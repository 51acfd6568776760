"""One server, used through Chromium as people use it, and asked directly for what a page never would."""

import http.client
import io
import json
import os
import re
import shutil

import dagster as dg
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from qbiq_dagster.defs.instance.opening import open_instance
from tests.support.app import PHONE, QUIET, Person, Server, visiting
from tests.support.pipeline import floor_text

pytestmark = pytest.mark.browser
MARKUP = "<img src=x onerror=alert(1)>"
FLOOR = floor_text(24, 14).encode()
SHEET = b"Room,Qty,Notes\nDesks,10\nMeeting room,1,painted blue\nOffice,2\nHuddle room,TBC\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("app"))
    yield server
    server.kill()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def user(browser, server):
    with visiting(browser, server) as person:
        yield person


def begin(server, name="small", **options):
    path = f"/projects/{server.api(f'/projects?name={name}.geojson', 'POST', FLOOR)['id']}"
    amendments = [{"part": "options", "key": key, "now": value} for key, value in options.items()]
    server.api(path, "PATCH", {"amendments": amendments})
    return path


@pytest.fixture(scope="module")
def planned(browser, server):
    """From dropped files to finished layouts. Gives the job's address."""
    with visiting(browser, server) as user:
        page = user.page
        user.open("/")
        user.drop({"Level 3.geojson": FLOOR, "rooms.csv": SHEET})
        expect(user.fact("Free floor")).to_have_text("336 m²")
        user.field("Project name").fill(MARKUP)
        user.button("Core").click()
        user.drag(user.on_floor(0, 14), user.on_floor(4, 11))
        expect(user.fact("Free floor")).to_have_text(re.compile("32[345] m²"))

        user.link("Next: the brief").click()
        expect(page.get_by_role("alert")).to_contain_text("TBC")
        expect(user.button("Plan the floor")).to_be_disabled()
        user.field("B5").fill("1")
        page.keyboard.press("Enter")
        expect(page.locator(".sheet tr", has=user.field("B5"))).to_contain_text("1 × Huddle room")
        expect(page.locator("td.unused input")).to_have_value("painted blue")
        user.button("Carry on in the form").click()
        expect(page.get_by_role("dialog")).to_contain_text("painted blue")
        user.button("OK").click()
        expect(user.fact("Workplaces")).to_have_text("12")
        user.button("Add a team").click()
        user.field("Team name").fill(MARKUP)
        user.field("Team name").press("Enter")
        user.field(f"{MARKUP}: headcount").fill("4")
        expect(user.fact("Workplaces")).to_have_text("16")
        user.field("Layouts to look for").fill("3")
        user.button("Plan the floor").click()

        expect(page.locator(".banner")).to_contain_text("so far")
        user.await_results()
        return user.shown


def test_a_plan_has_the_corrections_and_the_brief_and_is_a_run_in_dagster(user, server, planned):
    user.open(planned)
    expect(user.page.get_by_text("Meets the brief")).to_be_visible()
    assert sorted(
        space["type"] for space in user.spaces().values() if space["kind"] == "room" and space["type"] != "storage"
    ) == ["huddle", "meeting", "office", "office"]
    written = json.loads(user.page.request.get(f"{server.url}{planned}/files/layouts/01.geojson").text())
    assert "core" in {feature["properties"]["kind"] for feature in written["features"]}

    run = user.link("Run in Dagster").get_attribute("href").rpartition("/runs/")[2]
    with open_instance(server.home) as instance:
        assert instance.get_run_by_id(run).is_success
        event = instance.get_latest_materialization_event(dg.AssetKey("deliverables"))
    links = event.asset_materialization.metadata
    assert (event.run_id, links["open_in_app"].url) == (run, server.url + planned)
    user.page.goto(links["open_report"].url)
    expect(user.page.locator("#viewer svg")).to_be_visible()


def test_layouts_are_browsed_and_compared_and_every_view_has_an_address(user, planned):
    page = user.page
    user.open(planned)
    page.locator(".rail img").first.wait_for()
    page.mouse.move(*user.on_plan("M1"))
    expect(page.get_by_role("tooltip")).to_contain_text("Meeting")
    page.keyboard.press("PageDown")
    expect(page.locator(".eyebrow")).to_contain_text("Alternative 2")
    user.button("Cost").click()
    page.reload()
    expect(page.locator(".inspector .total").last).to_contain_text("Total")
    page.go_back()
    expect(page.locator(".eyebrow")).to_contain_text("Alternative 1")

    user.link("All layouts").click()
    page.locator(".gallery").get_by_label("Sort").select_option(label="By cost")
    cards = user.server.api(planned)["cards"]
    expect(page.locator(".tile .rank")).to_have_text(
        [str(card["number"]) for card in sorted(cards, key=lambda card: card["figures"]["cost"])]
    )
    for tile in page.locator(".tile").all()[:2]:
        tile.get_by_role("checkbox").check()
    page.locator(".gallery").get_by_text("Compare these 2").click()
    expect(page.locator(".columns .frame svg")).to_have_count(2)
    expect(page.locator(".comparison tr", has_text="Workplaces").first.locator("td")).to_have_count(2)


def test_a_layout_is_edited_by_mouse_and_keys_and_sent(user, planned):
    page, changes = user.page, user.page.locator(".history [aria-current]")
    user.open(planned)
    page.locator(".frame svg").wait_for()
    page.mouse.click(*user.on_plan("H1"))
    user.button("Pin").click()
    expect(changes).to_have_text("Pin H1")
    user.drag(user.on_plan("H1"), user.on_plan("M1"))
    expect(page.locator(".refusal")).to_contain_text("pinned")
    expect(page.locator(".plan-overlay polygon.refused").first).to_be_visible()

    user.button("Rooms").press("Enter")
    page.locator(".rooms button", has_text="O2").press("Enter")
    expect(user.field("Type")).to_be_focused()
    user.button("Remove").press("Enter")
    expect(page.locator(".rooms button", has_text="O2")).to_have_count(0)
    user.button("Summary").click()
    expect(user.fact("Workplaces")).to_contain_text("was")
    page.keyboard.press("Control+z")
    expect(changes).to_have_text("Pin H1")
    assert "O2" in user.spaces()
    page.reload()
    user.button("Redo").click()
    expect(changes).to_have_text("Remove O2")

    with page.expect_download() as sent:
        user.button("Download PDF").click()
    text = " ".join(" ".join(each.extract_text() for each in PdfReader(sent.value.path()).pages).split())
    assert "pin H1; remove O2" in text and sent.value.suggested_filename.endswith(".pdf")
    assert len(user.server.api(planned)["edits"]) == 1
    user.open(planned)
    assert "O2" in user.spaces()


def test_results_fit_a_phone_and_users_text_stays_text(browser, server, planned):
    with visiting(browser, server, **PHONE) as user:
        for path, shown in ((planned, ".plan-legend"), (f"{planned}/all", ".tile"), ("/", ".project")):
            user.open(path)
            user.page.locator(shown).first.wait_for()
            assert user.page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
            expect(user.page.locator("img[src=x]")).to_have_count(0)
        expect(user.page.get_by_text(MARKUP)).to_be_visible()


def test_a_scan_that_cannot_be_read_is_scaled_and_traced(user):
    scan, page = Image.new("L", (800, 600), 255), user.page
    for x in range(100, 701, 60):  # a sketch whose walls close nowhere
        for y in (100, 500):
            ImageDraw.Draw(scan).line([x, y, x + 12, y], fill=0, width=3)
    scan.save(png := io.BytesIO(), "PNG")
    user.open("/")
    user.drop({"sketch.png": png.getvalue()})
    expect(page.get_by_text("To answer")).to_be_visible()
    expect(user.button("Outline")).to_be_disabled()
    user.button("Scale").click()
    for x in (100, 700):
        page.mouse.click(*user.on_floor(x, 100))
    page.get_by_role("dialog").get_by_role("textbox").fill("30 m")
    page.keyboard.press("Enter")
    user.button("Outline").click()
    for corner in ((5, 5), (35, 5), (35, 15), (20, 15), (20, 25), (5, 25), (5, 5)):
        page.mouse.click(*user.on_floor(*corner))
    expect(user.fact("Gross")).to_have_text(re.compile("4[45][0-9] m²"))

    page.keyboard.press("l")
    page.mouse.click(*user.on_floor(30, 22))
    expect(page.locator(".toast")).to_contain_text("does not touch the floor")
    page.mouse.move(*user.on_floor(15, 12))
    for key in ("ArrowLeft", "ArrowLeft", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(user.fact("Columns")).to_have_text("1")
    page.keyboard.press("Control+z")
    expect(user.fact("Columns")).to_have_text("0")


def test_a_file_that_is_refused_says_why_and_leaves_nothing(user, server):
    before = sorted((server.home / "app/projects").glob("*"))
    user.open("/")
    user.drop({"plan.docx": b"PK words"})
    expect(user.page.locator(".toast")).to_contain_text("plan.docx: this type of file cannot be read")
    assert sorted((server.home / "app/projects").glob("*")) == before


def test_a_job_is_stopped_and_keeps_what_it_found(user, server):
    user.open(begin(server, alternatives=200) + "/brief")
    user.button("Plan the floor").click()
    expect(user.page.locator(".banner")).to_contain_text("Laying corridors")
    user.button("Stop").click()
    expect(user.page.locator(".banner")).to_contain_text("Stopped early")
    expect(user.page.locator(".mini img").first).to_be_visible()
    with open_instance(server.home) as instance:
        assert instance.get_run_by_id(server.api(user.shown)["run"]).status == dg.DagsterRunStatus.CANCELED


def test_a_project_is_renamed_and_deleted(user, server):
    path = begin(server, "short-lived")
    user.open("/")
    user.button("Rename short-lived").click()
    user.page.get_by_role("dialog").get_by_role("textbox").fill("Zürich 5")
    user.button("Rename").click()
    user.button("Delete Zürich 5").click()
    user.button("Delete").click()
    expect(user.page.get_by_text("Zürich 5")).to_have_count(0)
    assert not (server.home / f"app{path}").exists()
    user.open(f"{path}/floor")
    expect(user.page.get_by_text("It may have been deleted")).to_be_visible()


def test_floors_are_compared_and_one_is_split_and_each_part_opens(user, server):
    page, path = user.page, begin(server, "East")
    begin(server, "West")
    user.open(f"{path}/leasing")
    page.get_by_role("checkbox", name="West").check()
    user.button("Compare 2 floors").click()
    expect(page.locator(".rail strong")).to_have_text(["East", "West"])
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("West")
    page.locator(".rail a", has_text="West").click()
    expect(page.locator(".eyebrow")).to_contain_text("Alternative 1")

    user.link("Leasing").click()
    page.get_by_role("link", name="Split").click()
    user.field("Suites").fill("2")
    user.button("Split into 2 suites").click()
    expect(page.locator(".rail strong")).to_have_text(["Suite 1", "Suite 2"])
    assert page.request.get(server.url + user.link("PDF").get_attribute("href")).body().startswith(b"%PDF")


def ask(server, method, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    answer = connection.getresponse()
    return answer.status, answer.read()


def test_other_hosts_and_origins_are_refused(server):
    assert ask(server, "GET", "/api/projects", Host=f"localhost:{server.port}")[0] == 200
    assert ask(server, "GET", "/", Sec_Fetch_Site="same-site", Sec_Fetch_Dest="document")[0] == 200
    assert ask(server, "GET", "/api/projects", Host=f"elsewhere.test:{server.port}")[0] == 403
    assert ask(server, "GET", "/api/projects", Sec_Fetch_Site="cross-site")[0] == 403
    for origin in ("http://elsewhere.test", f"http://127.0.0.1:{server.port + 1}", "null"):
        assert ask(server, "POST", "/api/example", Origin=origin)[0] == 403


def test_no_request_reaches_a_file_outside_its_project(server, planned):
    (outside := server.home / "outside.json").write_text('{"currency": "private"}')
    for path in (
        f"{planned}/files/../../../../outside.json",
        f"{planned}/files/{outside}",
        "/jobs/inbox-../files/outside.json",
        "/static/app/scripts/../server.py",
        "/api/projects/%2E%2E",
    ):
        assert ask(server, "GET", path)[0] == 404
    project = begin(server, "..%2F..%2F..%2Fclimbed")
    assert [path.parents[2].name for path in server.home.parent.rglob("climbed.geojson")] == [
        project.rpartition("/")[2]
    ]
    amendment = {"part": "files", "key": "prices", "now": str(outside)}
    assert ask(server, "PATCH", f"/api{project}", json.dumps({"amendments": [amendment]}))[0] == 409


def test_an_upload_over_the_limit_is_refused_before_it_is_read(server):
    status, answer = ask(server, "POST", "/api/projects?name=big.dxf", Content_Length=str(100_000_001))
    assert status == 422 and b"limit of 100 MB" in answer


def test_two_tabs_and_a_crash_lose_no_work(user, server, planned):
    path, other = begin(server, alternatives=200), Person(user.page.context.new_page(), server)
    for tab in (user, other):
        tab.open(f"{path}/brief")
        tab.page.locator(".verdict").wait_for()
    user.field("Headcount").fill("20")
    expect(user.fact("Workplaces")).to_have_text("20")
    other.field("Headcount").fill("25")
    other.button("The other tab's").click()
    expect(other.field("Headcount")).to_have_value("20")
    other.field("Client").fill("Acme")

    other.button("Plan the floor").click()
    expect(other.page.locator(".banner")).to_contain_text("Laying corridors")
    server.kill()
    user.field("Longest build").fill("30 weeks")
    expect(user.page.get_by_text("Not saved yet")).to_be_visible()
    server.start()
    expect(user.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert server.api(path)["brief"] == {"headcount": 20, "max_weeks": "30 weeks"}
    assert server.api(path)["brand"] == {"client": "Acme"}
    expect(other.page.locator(".banner")).to_contain_text("stopped while this was running")
    assert server.api(other.shown)["cards"] and server.api(planned)["state"] == "done"
    with open_instance(server.home) as instance:
        assert instance.get_run_by_id(server.api(other.shown)["run"]).is_failure
