import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from qbiq_dagster.writers import Units
from qbiq_dagster.writers.drawing.plan import draw_plan
from qbiq_dagster.writers.report import report_html
from qbiq_dagster.writers.view import layout_view
from tests.writers.plans import LABELS, NAME

pytestmark = pytest.mark.browser
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser(program):
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser, job, request):
    """The report, which must raise no error and ask for nothing but itself and its first drawing."""
    options, url, trouble = getattr(request, "param", {}), (job / "report.html").as_uri(), []
    own = (url, (job / "documents/01.svg").as_uri(), "blob:", "data:")
    with browser.new_context(offline=True, **options) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda asked: asked.url.startswith(own) or trouble.append(asked.url))
        page.goto(url)
        if options.get("java_script_enabled", True):
            page.wait_for_selector("body.ready")
        yield page
    assert trouble == []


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
    expect(page.locator("#plot circle")).to_have_count(len(layouts))
    front = page.locator("#plot .pareto").evaluate_all("points => points.map(point => Number(point.dataset.open))")
    assert sorted(front) == [each["number"] for each in layouts if each["pareto"]]


def test_alternatives_with_equal_seats_are_spread_by_utilisation(page, results, tmp_path):
    def alike(entry):
        figures = replace(entry.alternative.figures, seats=20, utilisation=1 - entry.number / 10)
        return replace(entry, alternative=replace(entry.alternative, figures=figures))

    expect(page.locator("#plot")).to_contain_text("Workplaces")
    FinishedJob(replace(results, entries=tuple(map(alike, results.entries)))).write(tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#plot")).to_contain_text("Utilisation")
    across = [float(page.locator(f"#plot [data-open='{number}'] circle").get_attribute("cx")) for number in (1, 2, 3)]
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
    for _ in range(9):  # four links, the first plan, its PDF and its model, then the first two cards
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
    page.get_by_label("Open plan 3").tap()
    expect(page.locator("#digest h3")).to_contain_text("Alternative 3")
    whole, frame = view(page), page.locator("#viewer").bounding_box()
    touch = page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90)):
        fingers = [{"x": 180 + side * apart, "y": frame["y"] + 100} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page.locator("#viewer")).to_contain_class("zoomed")
    assert view(page)[2] < whole[2]
