import io
import json
import shutil
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from qbiq_dagster.jobs.finished import FinishedJob
from qbiq_dagster.writers import Units
from qbiq_dagster.writers.view import layout_view
from tests.writers.plans import LABELS, NAME, ODD_TEAM

pytestmark = pytest.mark.browser
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def launch(program):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *flags])


@pytest.fixture(scope="module")
def browser(launch):
    return launch("--disable-3d-apis")  # with no graphics card, 3D takes seconds to start


@contextmanager
def opened(browser, folder, address="", **options):
    """The report, which must raise no error, and ask for nothing but itself and its first drawing."""
    url, drawing, trouble = (folder / "report.html").as_uri(), folder / "documents/01.svg", []
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: trouble.append(error))
        if drawing.exists():
            page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        own = (url, drawing.as_uri(), "blob:", "data:")
        page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked.url))
        page.goto(url + address)
        if options.get("java_script_enabled", True):
            page.wait_for_selector("body.ready")
        yield page
    assert trouble == []


@pytest.fixture
def page(browser, job, request):
    with opened(browser, job, **getattr(request, "param", {})) as page:
        yield page


def gallery(page):
    return page.locator("#gallery > li").evaluate_all("tiles => tiles.map(tile => Number(tile.dataset.number))")


def view(page):
    return [float(each) for each in page.locator("#viewer > svg").get_attribute("viewBox").split()]


def row(page, within, label):
    return page.locator(f"{within} tr").filter(has=page.get_by_role("rowheader", name=label, exact=True)).locator("td")


@pytest.mark.parametrize("page", [{}, {"java_script_enabled": False}], indirect=True)
def test_it_opens_on_the_recommendation_with_names_as_text(page, summary):
    expect(page.locator("h1")).to_have_text(NAME)
    expect(page.locator("#best .trade")).to_have_text([each["trade"] for each in summary["layouts"][:3]])
    expect(page.locator("#advice h2")).to_contain_text("Alternative 1")
    expect(page.locator("#advice .reasons")).to_be_in_viewport()
    expect(page.locator("#advice :is(svg, canvas):visible")).to_be_in_viewport()
    expect(page.get_by_role("table", name="Asked against placed")).to_contain_text(LABELS["meeting"])
    expect(page.locator("#basis")).to_contain_text("A wall 3.048 m long was kept.")


def test_a_plan_shows_the_summarys_figures_and_its_overlays(page, summary, results):
    last, alternative = summary["layouts"][3], results.entries[3].alternative
    page.get_by_label("Open alternative 4").click()
    expect(page.locator("#digest h3")).to_contain_text("Alternative 4")
    expect(row(page, "#details", "Total").last).to_have_text(f"${round(last['cost'], -3):,.0f}")
    expect(row(page, "#details", "Open-plan desks")).to_have_text(["12", str(last["desks"])])
    expect(page.locator("#viewer use")).to_have_count(len(alternative.layout.pieces))
    for overlay in ("daylight", "escape"):
        expect(page.locator(f"#viewer .{overlay}")).to_be_hidden()
        page.check(f"[data-overlay={overlay}]")
        expect(page.locator(f"#viewer .{overlay}")).to_be_visible()
    expect(page.locator("#legend")).to_contain_text(f"The longest walk is {last['exit_walk_m']:.1f} m")


def test_the_plan_zooms_about_the_pointer_and_pans(page):
    page.locator("#viewer").scroll_into_view_if_needed()
    whole, frame = view(page), page.locator("#viewer").bounding_box()
    x, y = frame["x"] + 0.6 * frame["width"], frame["y"] + 0.5 * frame["height"]
    page.mouse.dblclick(x, y)
    zoomed = view(page)
    assert zoomed[2] == pytest.approx(whole[2] / 2)
    assert zoomed[0] > whole[0] + whole[2] / 4
    page.mouse.down()
    page.mouse.move(x + 80, y)
    page.mouse.up()
    assert view(page)[0] < zoomed[0]
    page.click("#zoom-fit")
    assert view(page) == pytest.approx(whole)


def test_pointing_at_a_room_tells_the_page_and_the_reader(page, results):
    alternative = results.entries[0].alternative
    room = alternative.layout.spaces[1]
    centre = list(room.polygon.centroid.coords[0])
    screen = page.evaluate(
        """async ([view, centre]) => {
            const { PlanViewer } = await import("viewer.js");
            const frame = document.createElement("div");
            frame.style = "position:fixed;left:40px;top:30px;width:700px;height:400px;z-index:9";
            document.body.append(frame);
            window.viewer = new PlanViewer(frame);
            window.told = [];
            for (const type of ["pick", "drop"]) {
                viewer.addEventListener(type, ({ detail }) => detail.at && told.push([type, detail.id, detail.at]));
            }
            viewer.addEventListener("grab", (event) => event.preventDefault());
            viewer.show(view);
            viewer.zoom(1.3);
            viewer.overlay([{ point: centre }]);
            return viewer.toScreen(centre);
        }""",
        [json.loads(json.dumps(layout_view(results, results.entries[0], Units()))), centre],
    )
    dot = page.locator(".plan-overlay circle").bounding_box()
    assert [dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2] == pytest.approx(screen, abs=1)
    assert 10 < dot["width"] < 16
    page.mouse.click(*screen)
    for text in (LABELS["meeting"], f"{room.polygon.area:.1f} m²", "6 seats"):
        expect(page.get_by_role("tooltip")).to_contain_text(text)
    desk = next(piece for piece in alternative.layout.pieces if piece.type == "desk" and piece.desk == 5)
    page.mouse.down()
    page.mouse.move(*page.evaluate("at => viewer.toScreen(at)", [desk.x, desk.y]))
    page.mouse.up()
    assert page.evaluate("told") == [
        ["pick", room.id, pytest.approx(centre, abs=0.1)],
        ["drop", "desk-5", pytest.approx([desk.x, desk.y], abs=0.1)],
    ]


def test_the_gallery_sorts_and_filters(page, summary):
    layouts = summary["layouts"]
    assert gallery(page) == [1, 2, 3, 4]
    page.get_by_label("Sort by").select_option("seats")
    by_seats = sorted(layouts, key=lambda each: -each["seats"])
    assert gallery(page) == [each["number"] for each in by_seats]
    page.get_by_label("Workplaces, at least").fill("14")
    assert gallery(page) == [each["number"] for each in by_seats[:2]]
    page.get_by_label("Cost, at most").fill("1")
    expect(page.locator("#matching")).to_contain_text("No alternative")


def test_the_weights_reorder_and_the_plot_marks_the_front(page, summary):
    layouts = summary["layouts"]
    for name in summary["weights"]:
        page.locator(f"#weights [name={name}]").fill("5" if name == "cost" else "0")
    by_cost = [each["number"] for each in sorted(layouts, key=lambda each: (each["tier"], -each["scores"]["cost"]))]
    assert gallery(page) == by_cost != [1, 2, 3, 4]
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#ranking")).to_contain_text("1, 2, 3")
    page.locator("#weights [name=cost]").fill("1.001")
    assert gallery(page) == [1, 2, 3, 4]
    expect(page.locator("#plot circle")).to_have_count(len(layouts))
    front = page.locator("#plot .pareto").evaluate_all("points => points.map(point => Number(point.dataset.open))")
    assert sorted(front) == [each["number"] for each in layouts if each["pareto"]]


def test_alternatives_with_equal_seats_are_spread_by_utilisation(browser, results, tmp_path):
    def alike(entry):
        figures = replace(entry.alternative.figures, seats=20, utilisation=1 - entry.number / 10)
        return replace(entry, alternative=replace(entry.alternative, figures=figures))

    FinishedJob(replace(results, entries=tuple(map(alike, results.entries)))).write(tmp_path)
    with opened(browser, tmp_path) as page:
        expect(page.locator("#plot")).to_contain_text("Utilisation")
        across = [float(page.locator(f"#plot [data-open='{each}'] circle").get_attribute("cx")) for each in (1, 2, 3)]
    assert across[0] > across[1] > across[2]


def test_two_or_three_stand_side_by_side(page, summary):
    def expect_compared(*numbers):
        costs = [summary["layouts"][number - 1]["cost"] for number in numbers]
        expect(row(page, "#comparison", "Cost")).to_have_text([f"${round(cost, -3):,.0f}" for cost in costs])
        expect(row(page, "#comparison", "Cost").nth(costs.index(min(costs)))).to_have_class("best")
        expect(page.locator("#compared img")).to_have_count(len(numbers))

    expect_compared(1, 2, 3)
    page.get_by_label("Third to compare").select_option("")
    expect_compared(1, 2)
    page.get_by_label("Compare alternative 4").check()
    expect_compared(1, 2, 4)
    page.evaluate("location.hash = ''")
    expect_compared(1, 2, 3)
    for number in (2, 4):
        page.get_by_label(f"Compare alternative {number}").check()
    expect_compared(2, 4)


def test_the_keyboard_alone_opens_and_moves_a_plan(page):
    for _ in range(8):  # four links, the first plan and its PDF, then the first two cards
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#digest h3")).to_contain_text("Alternative 2")
    expect(page.locator("#viewer")).to_be_focused()
    whole = view(page)
    page.keyboard.press("+")
    zoomed = view(page)
    page.keyboard.press("ArrowRight")
    assert view(page)[0] > zoomed[0] > whole[0]
    page.keyboard.press("0")
    assert view(page) == pytest.approx(whole)


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_it_fits_a_phone_and_pinches(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert all(box["x"] + box["width"] <= 360 for each in page.locator("select").all() if (box := each.bounding_box()))
    page.get_by_label("Open plan 3").tap()
    expect(page.locator("#digest h3")).to_contain_text("Alternative 3")
    whole, frame = view(page), page.locator("#viewer").bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90)):
        fingers = [{"x": 180 + side * apart, "y": frame["y"] + 100} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page.locator("#viewer")).to_contain_class("zoomed")
    assert view(page)[2] < whole[2]


def test_the_address_keeps_the_view_and_next_follows_the_chosen_order(page, summary):
    by_seats = [each["number"] for each in sorted(summary["layouts"], key=lambda each: -each["seats"])]
    page.get_by_label("Sort by").select_option("seats")
    page.get_by_label(f"Open alternative {by_seats[0]}").click()
    expect(page.locator("#digest h3")).to_contain_text(f"Alternative {by_seats[0]}")
    page.check("[data-overlay=daylight]")
    whole = view(page)
    page.click("#zoom-in")
    page.click("#next")
    expect(page.locator("#digest h3")).to_contain_text(f"Alternative {by_seats[1]}")
    assert view(page) == pytest.approx(whole)
    page.reload()
    expect(page.locator("#digest h3")).to_contain_text(f"Alternative {by_seats[1]}")
    expect(page.locator("#viewer .daylight")).to_be_visible()
    assert gallery(page) == by_seats
    page.go_back()
    expect(page.locator("#digest h3")).to_contain_text(f"Alternative {by_seats[0]}")


def test_it_links_the_files_beside_it_and_none_when_mailed_alone(page, browser, job, tmp_path):
    def links(page):
        return set(
            page.locator("a[href]:not([href^='#'], [href^='blob:'])").evaluate_all(
                "all => all.map(a => a.getAttribute('href'))"
            )
        )

    assert links(page) == {"report.pdf", "documents/01.xlsx", "documents/01.dxf", "documents/01.svg"}
    assert all((job / each).is_file() for each in links(page))
    shutil.copy(job / "report.html", tmp_path)
    with opened(browser, tmp_path, "#plan=4&compare=x,99&filter.sort=y") as alone:
        assert links(alone) == set()
        expect(alone.locator("#files")).to_contain_text("--layout 4 --format pdf")
        with alone.expect_download() as download:
            alone.get_by_role("link", name="SVG").click()
        assert "Entrance" in download.value.path().read_text("utf-8")


def test_it_prints_on_five_pages_with_no_empty_frame(page):
    with pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True)) as printed:
        texts = [each.get_textpage().get_text_range() for each in printed]
    assert len(texts) == 5
    assert "Alternative 1" in texts[0] and "Entrance" in texts[1] and "Assumptions" in texts[4]


def test_it_shows_the_brand_the_teams_and_what_each_alternative_lacks(browser, team_job):
    with opened(browser, team_job) as page:
        for text in ("New offices", "=Client", "5 January 2027 · Revision 3", "385 m² rentable"):
            expect(page.locator("header")).to_contain_text(text)
        expect(page.get_by_role("img", name="Firm & <Co>")).to_have_js_property("naturalWidth", 60)
        expect(page.locator("#advice .eyebrow")).to_have_text("Nearest to the brief")
        expect(page.locator(":is(#best, #gallery) .lacks")).to_contain_text(["34 desks short"] * 4)
        expect(row(page, "#details", ODD_TEAM)).to_have_text(["4", "0"])
        expect(page.locator("#legend")).to_contain_text("Sales, 8 desks")
        expect(page.locator("#basis")).to_contain_text("Move in by June.")


def test_the_model_is_drawn_and_turns(launch, team_job):
    def picture():
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        return np.asarray(Image.open(io.BytesIO(page.locator("#showpiece").screenshot())).convert("RGB"), dtype=int)

    with opened(launch("--enable-unsafe-swiftshader"), team_job, viewport={"width": 600, "height": 500}) as page:
        before = picture()
        page.locator("#showpiece").hover()
        page.mouse.down()
        page.mouse.move(590, 250)
        after = picture()
    assert (before.max(axis=2) - before.min(axis=2) > 20).mean() > 0.03  # of its pixels are coloured
    assert (np.abs(after - before).max(axis=2) > 20).mean() > 0.1
