"""The app's server as a process, and a person at a browser."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager, suppress
from urllib.request import Request, urlopen

from playwright.sync_api import expect

from qbiq_dagster.defs.instance.services import APP, HOST
from qbiq_dagster.defs.links import APP_URL, DAGSTER_URL
from tests.support.aws import free_port
from tests.support.pipeline import wait_for

LAPTOP = {"viewport": {"width": 1366, "height": 657}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
PATIENCE_MS = 120_000
# Where a point of the floor is on the screen, by what the page has drawn.
_ON_SCREEN = """([x, y, [a, b, c, d, e, f]]) => {
    const point = new DOMPoint(a * x + c * y + e, b * x + d * y + f);
    const shown = point.matrixTransform(document.querySelector(".canvas .frame > svg").getScreenCTM());
    return [shown.x, shown.y];
}"""


class Server:
    """As `qbiq ui` runs it, but without Dagster's services, whose address leads nowhere."""

    def __init__(self, home):
        self.home, self.port = home, free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.start()

    def start(self):
        settings = {"QBIQ_HOME": str(self.home), APP_URL: self.url, DAGSTER_URL: f"{self.url}/dagster"}
        command = [sys.executable, "-m", *APP, "--host", HOST, "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"})
        wait_for(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "the app did not start"
        with suppress(OSError):
            return self.api("/about")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def api(self, path, method="GET", body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        with urlopen(Request(f"{self.url}/api{path}", data, method=method)) as answer:
            return json.load(answer)


class Person:
    def __init__(self, page, server):
        self.page, self.server = page, server

    def open(self, path):
        self.page.goto(self.server.url + path)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, name):
        return self.page.get_by_label(name, exact=True)

    def fact(self, name):
        return self.page.locator(".panel .facts div", has=self.page.get_by_text(name, exact=True)).locator("dd")

    def drop(self, files):
        """Files by their names and bytes, dropped on the page."""
        self.page.locator("#bar a").first.wait_for()
        self.page.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
                document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
            }""",
            [[name, list(content)] for name, content in files.items()],
        )

    @property
    def shown(self):
        """The project or job in the address, as the API's path."""
        return re.search(r"/(projects|jobs)/[^/?]+", self.page.url)[0]

    def on_floor(self, x, y):
        reading = self.server.api(f"{self.shown}/floor")
        matrix = reading["floor"]["view"]["matrix"] if reading["floor"] else [1000, 0, 0, -1000, 0, 0]
        return self.page.evaluate(_ON_SCREEN, [x, y, matrix])

    def layout(self):
        """The details of the first layout of the job in the address."""
        return self.server.api(f"{self.shown}/layouts/{self.server.api(self.shown)['cards'][0]['key']}")

    def spaces(self):
        return {space["tag"]: space for space in self.layout()["view"]["spaces"] if "tag" in space}

    def on_plan(self, tag):
        ring = self.spaces()[tag]["ring"]
        return self.page.evaluate(
            _ON_SCREEN, [*(sum(each) / len(ring) for each in zip(*ring)), self.layout()["view"]["matrix"]]
        )

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def await_results(self):
        self.page.get_by_text("Report of all layouts").wait_for(state="attached")


@contextmanager
def visiting(browser, server, **device):
    """The pages must raise no error, break no rule of their own, and ask nothing of any other address."""
    trouble = []
    expect.set_options(timeout=PATIENCE_MS)
    with browser.new_context(reduced_motion="reduce", **device or LAPTOP) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: trouble.append(error.error.stack))
        context.on(
            "console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text)
        )
        context.on(
            "request", lambda asked: asked.url.startswith((server.url, "blob:", "data:")) or trouble.append(asked.url)
        )
        yield Person(context.new_page(), server)
    assert not trouble, trouble
