"""Real Chromium for tests, which skip without Playwright or a browser on PATH."""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PHONE = {"width": 360, "height": 740}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other test could start an event loop."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the browser extra")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def page(browser):
    """A page whose test fails if `page.problems` is left with a console error or a request to another host."""
    with browser.new_context() as context:
        page = context.new_page()
        page.problems = []

        def refuse(route):
            page.problems.append(f"asked for {route.request.url}")
            route.abort()

        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        page.on("console", lambda message: page.problems.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: page.problems.append(str(error)))
        yield page
        assert page.problems == []


@contextmanager
def served(folder):
    """The address of a folder on a loopback server."""
    from bridgebench.site.serve import site_server

    with site_server(folder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def assert_fits(page):
    """The page itself does not scroll sideways."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def assert_accessible(page):
    """axe-core finds nothing serious. `AXE_CORE` is the path of its axe.min.js."""
    if not os.environ.get("AXE_CORE"):
        pytest.skip("needs AXE_CORE")
    page.evaluate(Path(os.environ["AXE_CORE"]).read_text(encoding="utf-8") + ";null")
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then(result => result.violations)")
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    assert not [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in serious], page.url
