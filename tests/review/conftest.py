import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.export.conftest import counter, played, saved
from tests.footage import need
from tools.peers import TOUCHLINE

__all__ = ["counter", "played", "saved"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    need("chromium")
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        yield (browser := playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags))
        browser.close()


@pytest.fixture
def page(browser):
    problems, page = [], browser.new_page(viewport={"width": 1400, "height": 1000})
    page.set_default_timeout(90_000)
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    yield page
    page.close()
    assert problems == []


@pytest.fixture
def serve():
    """Starts `touchline review`, and returns the address that it prints."""
    servers = []

    def start(*arguments):
        command = [*TOUCHLINE, "review", "--web", "127.0.0.1:0", *map(str, arguments)]
        servers.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return servers[-1].stdout.readline().strip()

    yield start
    for server in servers:
        with server:
            server.terminate()
