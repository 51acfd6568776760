"""Takes the README's picture of the app: `python -m tests.app.picture`."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.app import QUIET, Server, visiting

PICTURE = Path(__file__).parents[2] / "docs" / "app.png"
WINDOW = {"viewport": {"width": 1440, "height": 820}, "device_scale_factor": 1.5}


def take(user):
    user.open("/")
    user.button("Open the example").click()
    user.button("Plan").click()
    user.await_results()
    user.page.mouse.click(*user.on_plan("BR1"))
    user.page.wait_for_load_state("networkidle")
    user.page.wait_for_function("() => [...document.images].slice(0, 5).every((each) => each.complete)")
    user.page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        server = Server(Path(home))
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            with visiting(browser, server, **WINDOW) as person:
                take(person)
        finally:
            server.kill()
