import json
from urllib.request import urlopen

from prometheus_client.parser import text_string_to_metric_families

from tools.peers import until


def first_message(url):
    with urlopen(url) as stream:
        assert stream.headers["X-Accel-Buffering"] == "no"
        return json.loads(next(line for line in stream if line.startswith(b"data:"))[5:])


def test_state_history_and_health(stage):
    player = stage.enter("Red Winger")
    assert until(lambda: stage.ask("/api/state")[1]["players"])[0]["name"] == "Red Winger"
    assert first_message(f"{stage.url}/api/state?live")["players"][0]["id"] == player.id
    assert [event["id"] for event in until(lambda: stage.ask("/api/events?type=player")[1])] == [player.id]
    assert stage.ask("/healthz") == (200, {"ok": True, "inputs": {"video": "up"}})
    metrics = text_string_to_metric_families(stage.ask("/metrics")[1].decode())
    assert {metric.name: metric.samples[0].value for metric in metrics}["touchline_players"] == 1
    assert stage.ask("/api/teams/blues")[1]["kits"] == {"home": ["#73b9eb"]}
    assert stage.ask("/api/teams/Reds/kit", {"kit": "away", "point": [0.2, 0.9]}, "PUT")[0] == 200
    (grass,) = stage.ask("/api/teams/Reds")[1]["kits"]["away"]
    assert int(grass[3:5], 16) > int(grass[1:3], 16)


def test_the_stream_of_events_carries_the_types_asked_for(stage):
    with (
        urlopen(f"{stage.url}/api/events?live") as every,
        urlopen(f"{stage.url}/api/events?live&type=goal") as some,
    ):
        stage.move(stage.enter("Red Winger"), (0.1, 0.1, 0.1, 0.1), stage.t)
        stage.command("goal", side="home")
        types = [
            (json.loads(line[5:])["type"] for line in one if line.startswith(b"data:"))
            for one in (every, some)
        ]
        assert {"player", "position", "score"} <= set(iter(types[0].__next__, "goal"))
        assert next(types[1]) == "goal"


def test_bad_requests_and_other_sites_are_refused(start_stage, tmp_path, caplog):
    stage = start_stage({"clips.folder": tmp_path / "clips"})
    mark = "/api/command", {"action": "mark"}
    assert stage.ask(*mark, Origin="http://elsewhere.invalid")[0] == 403
    assert stage.ask(*mark, Host="elsewhere.invalid")[0] == 403
    assert stage.ask("/api/socket", Origin="http://elsewhere.invalid")[0] == 403
    assert stage.ask("/api/command?deadline=1", mark[1]) == (409, {"error": "it reached the box too late"})
    assert stage.ask("/api/teams", bytes(6 * 2**20))[0] == 413
    for request in (
        ("/api/command", b"[" * 9999),
        ("/api/command?deadline=soon", mark[1]),
        ("/api/command", {"action": "correct", "target": "x", "team": "Reds", "number": "99"}),
        ("/api/events?limit=lots",),
        ("/api/socket?topics=everything",),
        ("/api/teams?file=a.csv", b"name\nA\n"),
        ("/api/teams?mode=merge", b"number,name\n1,A\n"),
        ("/api/teams/undo", b""),
        ("/api/links", b""),
        ("/api/clips/highlight-%2F..%2Fother.mp4",),
        ("/api/reel.mp4",),
    ):
        status, answer = stage.ask(*request)
        assert (status, list(answer)) == (400, ["error"]), request
    assert (stage.all("highlight_start"), "Traceback" in caplog.text) == ([], False)


def test_reactions_are_limited_and_carry_only_shown_names(stage):
    stage.enter("Red Winger")
    until(lambda: stage.ask("/api/state")[1]["names"])
    assert stage.ask("/api/react", {"emoji": "hello"})[0] == 400
    assert stage.ask("/api/react", {"emoji": "🔥", "player": "My own words"})[1]["player"] is None
    assert stage.ask("/api/react", {"emoji": "👏", "player": "Red Winger"})[1]["number"] == "7"
    assert 429 in [stage.ask("/api/react", {"emoji": "👏", "player": "Red Winger"})[0] for _ in range(60)]
    assert [stage.wait_for("reaction", nth).player for nth in (1, 2)] == [None, "Red Winger"]
