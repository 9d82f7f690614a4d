"""The pages on a real `touchline run` that reads the numbers itself."""

import signal

import av
import pytest
from playwright.sync_api import expect

from tests.web.pages import button, connected, names, press
from tests.web.stage import ask
from tools.peers import Box, until

NAME = "<img src=x onerror=alert(1)> Žoë"


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "squad.csv").write_text(f"team,number,name\nReds,7,{NAME}\nReds,17,Right Name\n")
    return path


def test_a_name_is_shown_as_text_and_its_hiding_holds_through_a_roster_edit(
    tmp_path, long_look, roster, open_page
):
    with Box(tmp_path, long_look, "--roster", roster) as box:
        box.wait_for("player", name=NAME)
        pages = overlay, watch, dashboard = [
            open_page(box.url + path) for path in ("/overlay", "/watch", "/")
        ]
        for page in pages:
            expect(names(page)).to_have_text([NAME])
        expect(dashboard.locator(".tag")).to_have_text([f"7{NAME}"])
        press(watch, "🔥")
        expect(overlay.locator(".reactions")).to_have_text("🔥 1")
        press(dashboard, "Hide")
        hidden_t = box.wait_for("retract")["t"]
        assert ask(f"{box.url}/api/teams/Reds/players/3", {"name": "Late Change"}, "PUT")[0] == 200
        until(lambda: ask(f"{box.url}/api/stats")[1].get("t", 0) > hidden_t + 2)
        assert [page.locator(".card, .tag").get_by_text(NAME).count() for page in pages] == [0, 0, 0]
        press(dashboard, "Undo hide")
        expect(names(overlay)).to_have_text([NAME])
        press(dashboard, "Correct")
        press(dashboard.locator("#choices"), "17 Right Name")
        expect(names(overlay)).to_have_text(["Right Name"])
        expect(dashboard.locator(".tag")).to_have_text(["17Right Name"])


def test_the_list_the_score_and_an_edit_outlive_a_power_cut(tmp_path, long_look, roster, open_page):
    options = long_look, "--roster", roster, "--clips", tmp_path / "clips"
    with Box(tmp_path, *options) as box:
        box.wait_for("player")
        page = connected(open_page(box.url, 1280))
        press(page, "Start match", "Goal for Away", "Mark highlight")
        assert ask(f"{box.url}/api/teams/Reds/players/7", {"name": "Late Change"}, "PUT")[0] == 200
        expect(page.locator(".tag")).to_have_text(["7Late Change"])
        expect(button(page, "Play").first).to_be_visible()
        listed = page.locator("#moment-list .label").all_text_contents()
        box.end(signal.SIGKILL)
    expect(page.locator(".card, #moment-list li")).to_have_count(0)
    with Box(tmp_path, *options, "--web", f"127.0.0.1:{box.port}"):
        expect(names(page)).to_have_text(["Late Change"])
        expect(page.locator("#scoreboard output")).to_have_text(["0", "1"])
        expect(page.locator("#moment-list .label")).to_have_text(listed)
        button(page, "Play").first.click()
        until(lambda: page.locator("video").evaluate("video => video.currentTime > 0.2"))
        press(page, "Close")
        with page.expect_download(timeout=120_000) as download:
            press(page, "Download reel")
        with av.open(str(download.value.path())) as reel:
            assert reel.duration > 3 * av.time_base
