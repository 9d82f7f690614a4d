import json
import urllib.error
import urllib.request
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.export.played import Played
from tests.footage import ffmpeg
from tools.peers import until


def ask(url, body=None, **headers):
    data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
    try:
        with urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=120) as response:
            return response.status, response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


def test_a_bad_request_is_refused_and_changes_nothing(played, saved, serve):
    path = saved()
    before, api = path.read_bytes(), f"{serve(path)}api/matches"
    crowd, kane = played.ids["crowd"], played.ids["kane"]
    for body in (
        b"[" * 4000,
        {"action": "hide", "targets": ["nobody"]},
        {"action": "change", "target": kane, "label": "a player"},
        {"action": "change", "target": crowd, "start_s": 40},
        {"action": "add", "start_s": 500, "end_s": 510},
        {"action": "add", "start_s": 1, "end_s": 5, "label": "x" * 200},
        {"action": "name", "targets": [kane], "name": "A", "team": "", "number": ""},
        {"action": "undo", "edit": "none"},
    ):
        assert ask(f"{api}/1/edits", body)[0] == 400, body
    assert [ask(f"{api}{rest}")[0] for rest in ("/2", "/1/stream?from=nan", "/1/stream?from=1e9")] == [
        400
    ] * 3
    assert (
        ask(f"{api}/1/edits", {"action": "hide", "targets": [crowd]}, Origin="http://other.example")[0] == 403
    )
    assert path.read_bytes() == before


def test_a_name_is_corrected_all_match_at_once(played, saved, serve):
    name = {"name": "Son", "team": "Blues", "number": "11", "everywhere": True}
    reply = ask(
        f"{serve(saved())}api/matches/1/edits", {"action": "name", "targets": [played.ids["kane"]], **name}
    )
    moments = json.loads(reply[1])["moments"]
    assert [one["colour"] for one in moments if one["what"] == "Son"] == ["#73b9eb"] * 3
    assert "Kane" not in str(moments)


def test_an_export_that_nobody_waits_for_stops_and_leaves_nothing(counter, tmp_path, serve, monkeypatch):
    match = Played(ffmpeg(counter, "-c copy", tmp_path / "long.mp4", before="-stream_loop 40"))
    match.highlight(0, 3600)
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    address = urlsplit(serve(match.save(tmp_path / "a.jsonl"))).netloc
    with closing(HTTPConnection(address)) as connection:
        connection.request("POST", "/api/matches/1/export", json.dumps({"format": "clips"}))
        until(lambda: list(folder.rglob("*.part")))
    until(lambda: not list(folder.iterdir()))
    assert float(ask(f"http://{address}/api/progress")[1]) < 0.5
