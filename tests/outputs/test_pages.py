import shutil
import signal

import av
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.footage import need
from tools.peers import Box, until

NAME = "<img src=x onerror=alert(1)> Žoë"
expect.set_options(timeout=40_000)


@pytest.fixture
def open_page():
    need("chromium")
    problems = []

    def open_(url):
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        page.goto(url)
        return page

    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield open_
        browser.close()
    assert problems == []


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "squad.csv").write_text(f"team,number,name\nReds,7,{NAME}\n")
    return path


def test_a_name_is_shown_as_text_reacted_to_and_hidden(tmp_path, long_look, roster, open_page):
    with Box(tmp_path, long_look, "--roster", roster) as box:
        player = box.wait_for("player")
        overlay, phone, desk = (
            open_page(box.url + path) for path in ("/overlay?position=top-right", "/watch", "/")
        )
        for page in (overlay, phone, desk):
            expect(page.locator(".card .name")).to_have_text(NAME)
        assert overlay.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"
        assert overlay.locator(".card").bounding_box()["y"] < 100
        phone.get_by_role("button", name="🔥").click()
        expect(overlay.locator(".reactions")).to_have_text("🔥 1")
        desk.locator("#cards").get_by_role("button", name="Hide").click()
        expect(overlay.locator(".card")).to_have_count(0)
        assert box.wait_for("retract")["target"] == player["id"]
        box.end(signal.SIGTERM)
    with Box(tmp_path, long_look, "--roster", roster, "--web", f"127.0.0.1:{box.port}"):
        expect(overlay.locator(".card .name")).to_have_text(NAME)


def test_an_operator_runs_a_match_from_the_dashboard(tmp_path, long_look, roster, open_page):
    with Box(tmp_path, long_look, "--clips", tmp_path / "clips") as box:
        box.wait_for("player")
        desk = open_page(box.url)
        desk.locator("#sheet").set_input_files(roster)
        x, y, w, h = box.wait_for("player", name=NAME)["box"]
        desk.get_by_role("button", name="home").click()
        size = desk.locator("#preview[src]").bounding_box()
        desk.locator("#preview").click(
            position={"x": (x + w / 2) * size["width"], "y": (y + 1.5 * h) * size["height"]}
        )
        colour = until(
            lambda: desk.locator(".kit").first.evaluate("kit => kit.style.getPropertyValue('--kit')")
        )
        assert int(colour[1:3], 16) > 2 * int(colour[3:5], 16)
        for button in ("Start match", "Mark highlight"):
            desk.get_by_role("button", name=button).click()
        until(lambda: list((tmp_path / "clips").glob("*.mp4")))
        desk.get_by_role("button", name="Play").click()
        until(lambda: desk.locator("video").evaluate("video => video.currentTime > 0.2"))
        desk.keyboard.press("Escape")
        with desk.expect_download(timeout=90_000) as download:
            desk.get_by_role("button", name="Download reel").click()
        with av.open(str(download.value.path())) as reel:
            assert reel.duration > 3 * av.time_base
        desk.get_by_role("button", name="End match").click()
        assert box.wait_for("match", state="ended")["teams"] == ["Reds"]
