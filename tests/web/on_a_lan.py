"""Run by `test_lan.py`, in a network namespace."""

import os
import re
import socket
from contextlib import suppress
from http.client import IncompleteRead
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from edge.host import lan_name
from tests.footage import touchline
from tests.web.pages import connected, go_to, names, press
from tests.web.stage import ask
from tests.web.test_lan import ADDRESS
from tools.peers import Box

BASE = f"http://{ADDRESS}:8080"
REQUESTS = [
    ("/watch", None),
    ("/api/react", {"emoji": "👏"}),
    ("/", None),
    ("/api/events", None),
    ("/api/links", None),
    ("/api/command", {"action": "undo"}),
]
OPERATOR, VIEWER, NOBODY = [200] * 6, [200, 200, 403, 403, 403, 403], [401] * 6


@pytest.fixture(scope="module")
def resolver_rules():
    return f"MAP {lan_name()} {ADDRESS}, MAP * ~NOTFOUND"


def init(*options):
    result = touchline("init", *options)
    assert result.returncode == 0, result.stderr
    return dict(re.findall(r"^(Operator|Viewers|Overlay): (\S+)", result.stdout, re.MULTILINE))


def answers(link):
    return [ask(f"{BASE}{path}?{urlsplit(link).query}", body)[0] for path, body in REQUESTS]


def test_two_matches_and_new_links(tmp_path, roster, open_page):
    # This address exists only in the namespace, so the test goes no further outside it.
    socket.create_server((ADDRESS, 0)).close()
    data = "--data", tmp_path / "data"
    links = init("--yes", "--lan", "--roster", roster, *data)
    with Box(tmp_path, os.environ["VIDEO"], "--web", "0.0.0.0:8080") as box:
        box.wait_for("player", name="Red Winger")
        assert [answers(links["Operator"]), answers(links["Viewers"]), answers("?token=%C3%A9")] == [
            OPERATOR,
            VIEWER,
            NOBODY,
        ]
        assert ask(f"{BASE}/api/socket?topics=teams&{urlsplit(links['Viewers']).query}")[0] == 400
        dashboard, watch, overlay = (open_page(link) for link in links.values())

        press(connected(dashboard), "Start match", "Goal for Reds")
        expect(watch.locator(".score")).to_have_text("1 – 0")
        expect(dashboard.locator("#moment-list li")).to_have_count(1)
        press(dashboard, "End match", "End the match", "Start match")
        second = box.wait_for("match", 2, state="started")
        assert second["teams"] == ["Reds", "Blues"]
        expect(dashboard.locator("#moment-list li")).to_have_count(0)
        expect(dashboard.locator("#scoreboard output")).to_have_text(["0", "0"])
        expect(watch.locator("#scoreboard")).to_be_hidden()
        expect(names(overlay)).to_have_text(["Red Winger"])

        with urlopen(f"{BASE}/api/state?live&{urlsplit(links['Viewers']).query}", timeout=60) as stream:
            go_to(dashboard, "Set-up")
            press(dashboard, "Make new links", "End the old links")
            with suppress(IncompleteRead, ConnectionError):
                stream.read()
        expect(watch.locator("h1")).to_contain_text("This link has ended")
        expect(overlay).to_have_title("This link has ended")
        assert overlay.locator("body").inner_html() == ""
        assert [answers(link) for link in links.values()] == [NOBODY] * 3
        links = init("--links", *data)
        expect(dashboard).to_have_url(f"{links['Operator']}#setup")
        connected(dashboard).get_by_text("Viewers", exact=True).click()
        expect(dashboard.get_by_role("link", name=links["Viewers"])).to_be_visible()

        newer = init("--new-links", *data)
        assert [answers(links["Operator"]), answers(newer["Viewers"])] == [NOBODY, VIEWER]
        expect(dashboard.locator("h1")).to_contain_text("This link has ended")

        (tmp_path / "data" / "tokens.json").unlink()
        assert [answers(newer["Operator"]), answers("?token=")] == [NOBODY] * 2
        assert answers(init("--links", *data)["Operator"]) == OPERATOR
    assert (tmp_path / "data" / "tokens.json").stat().st_mode & 0o077 == 0
    assert "Traceback" not in box.log
