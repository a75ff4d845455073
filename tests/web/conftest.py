import re
import shutil
import subprocess
import sys

import pytest

QUIET = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run"),
)


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install chromium")
    playwright.expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """A tab that fails the test if a script throws, opens a dialog, or reaches beyond this machine."""
    context = browser.new_context(locale="en-GB", viewport={"width": 1200, "height": 800})
    surprises = []
    context.on("weberror", lambda error: surprises.append(error.error))
    context.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: (surprises.append(route), route.abort()))
    yield context.new_page()
    context.close()
    assert not surprises


@pytest.fixture
def serve(tmp_path):
    """Start the real command in a scratch folder; gives its process, with the page's `url`."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "rdr", "serve", "--port", "0", *map(str, arguments)]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", cwd=tmp_path)
        started.append(server)
        said = ""
        while not (ready := re.search(r"http://127\.0\.0\.1:\d+/", said)):
            said += (line := server.stderr.readline())
            assert line, said
        server.url = ready[0]
        return server

    yield start
    for server in started:
        server.kill()
        assert "Traceback" not in server.communicate()[1]
