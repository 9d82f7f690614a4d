import json
import signal
import threading
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

import pytest
from prometheus_client.parser import text_string_to_metric_families

from edge.config import load_settings
from edge.engine.live import Run
from tests.match.test_guide import GUIDE
from tools.peers import Box, free_port, until

REQUESTS = [
    ("/watch", None),
    ("/api/react", {"emoji": "👏"}),
    ("/", None),
    ("/api/events", None),
    ("/api/command", {"action": "mark"}),
]


def ask(url, body=None, method=None, **headers):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        reply = urlopen(Request(url, data, headers, method=method), timeout=60)
    except HTTPError as error:
        reply = error
    with reply:
        content = reply.read()
        return reply.status, json.loads(content) if "json" in reply.headers.get(
            "Content-Type", ""
        ) else content


@pytest.fixture
def box(tmp_path, long_look, roster):
    (guide := tmp_path / "guide.xml").write_bytes(GUIDE)
    options = "--guide", guide, "--channel", "one.tv", "--at", "2027-01-01T00:00Z"
    with Box(tmp_path, long_look, "--roster", roster, *options) as running:
        running.wait_for("player")
        yield running


def test_state_history_health_and_the_guide(box):
    assert ask(f"{box.url}/api/state")[1]["players"][0]["name"] == "Red Winger"
    assert until(lambda: ask(f"{box.url}/api/events?type=player")[1]) == box.all("player")
    assert ask(f"{box.url}/healthz") == (200, {"ok": True, "inputs": {"video": "up"}})
    metrics = text_string_to_metric_families(ask(f"{box.url}/metrics")[1].decode())
    assert {metric.name: metric.samples[0].value for metric in metrics}["touchline_players"] == 1
    assert ask(f"{box.url}/api/programme?at=2027-05-29T21:00+02:00")[1]["teams"] == ["Reds", "Blues"]
    assert ask(f"{box.url}/api/teams/blues")[1]["kits"] == {"home": ["#73b9eb"]}
    with urlopen(f"{box.url}/api/events?live") as stream:
        assert json.loads(next(line for line in stream if line.startswith(b"data:"))[5:])["v"] == 1


def test_bad_requests_and_other_sites_are_refused(box):
    mark = f"{box.url}/api/command", {"action": "mark"}
    assert ask(*mark, Origin="http://elsewhere.invalid")[0] == 403
    assert ask(*mark, Host="elsewhere.invalid")[0] == 403
    assert ask(mark[0], b"[" * 9999)[0] == 400
    assert ask(f"{box.url}/api/events?limit=lots")[0] == 400
    assert ask(f"{box.url}/api/teams?file=a.csv", b"name\nA\n")[0] == 400
    assert ask(f"{box.url}/api/teams", bytes(6 * 2**20))[0] == 413
    assert ask(f"{box.url}/api/reel.mp4")[0] == 400
    assert (box.all("highlight_start"), "Traceback" in box.log) == ([], False)


def test_reactions_are_limited_and_carry_only_shown_names(box):
    react = f"{box.url}/api/react"
    assert ask(react, {"emoji": "hello"})[0] == 400
    assert ask(react, {"emoji": "🔥", "player": "My own words"})[0] == 200
    assert box.wait_for("reaction")["player"] is None
    assert 429 in [ask(react, {"emoji": "👏", "player": "Red Winger"})[0] for _ in range(60)]
    assert box.wait_for("reaction", emoji="👏")["player"] == "Red Winger"


def test_a_correction_applies_at_once_and_survives_a_restart(box, tmp_path, long_look, roster):
    assert ask(f"{box.url}/api/teams/Reds/players/7", {"name": "Late Change"}, "PUT")[0] == 200
    box.wait_for("player", name="Late Change")
    box.end(signal.SIGKILL)
    with Box(tmp_path, long_look, "--roster", roster) as again:
        assert again.wait_for("player")["name"] == "Late Change"


def test_off_loopback_a_token_is_needed_and_a_viewer_can_only_watch(tmp_path, long_look, monkeypatch):
    # The server stays on loopback, and is only told that it is not.
    monkeypatch.setattr("edge.web.server.is_loopback", lambda host: False)
    url = f"http://127.0.0.1:{free_port()}"
    live = Run(load_settings(None, {"source.video": long_look, "data": tmp_path, "web.address": url}))
    (thread := threading.Thread(target=live.play)).start()
    try:
        tokens = json.loads((tmp_path / "tokens.json").read_text()) | {"nobody": "é"}
        answers = {
            who: [ask(f"{url}{path}?token={quote(token)}", body)[0] for path, body in REQUESTS]
            for who, token in tokens.items()
        }
    finally:
        live.stopping.set()
        thread.join()
    assert answers == {"operator": [200] * 5, "viewer": [200, 200, 403, 403, 403], "nobody": [401] * 5}
    assert (tmp_path / "tokens.json").stat().st_mode & 0o077 == 0
