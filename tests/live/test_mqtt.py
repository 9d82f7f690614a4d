import json
import os
import signal
import subprocess

from tests.footage import need, refusal, touchline
from tools.bench.endurance import backlog, kills
from tools.peers import Box, Subscriber, mosquitto, until


def address(broker):
    return f"mqtt://127.0.0.1:{broker.port}"


def test_a_file_is_played_to_the_broker(tmp_path, clip, roster, broker):
    with (
        Subscriber(broker.port) as ears,
        Box(tmp_path, clip, "--roster", roster, "--mqtt", address(broker)) as box,
    ):
        assert box.end() == 0
        until(lambda: b"stopped" in ears.on("touchline/box/available"))
    assert ears.events("touchline/box/event/") == box.events
    assert [cut["frame"] for cut in ears.events("event/transition")] == [50, 100]
    assert {position["target"] for position in ears.events("box/position")} == {
        one["id"] for one in box.all("player")
    }
    assert box.all("player")[0]["name"] == "Red Winger"
    assert {event["device"] for event in box.events} == {"box"}
    assert ears.events("box/stats")[-1]["frames"] == 150
    assert (
        ears.events("homeassistant/sensor/touchline_box/players")[0]["state_topic"] == "touchline/box/state"
    )


def test_state_is_retained_and_a_kill_leaves_the_last_will(tmp_path, long_look, roster, broker):
    with (
        Subscriber(broker.port) as ears,
        Box(tmp_path, long_look, "--roster", roster, "--mqtt", address(broker)),
    ):
        until(lambda: any(state["players"] for state in ears.events("box/state")))
    with Subscriber(broker.port) as late:
        until(lambda: b"offline" in late.on("available"))
        assert until(lambda: late.events("box/state"))[0]["players"][0]["name"] == "Red Winger"


def test_commands_are_obeyed_only_when_allowed(tmp_path, long_look, broker):
    for allowed in (False, True):
        options = "--mqtt", address(broker), "--set", f"mqtt.commands={allowed}", "--chat", "mqtt"
        with Subscriber(broker.port) as ears, Box(tmp_path, long_look, *options) as box:
            until(lambda: b"online" in ears.on("available"))
            for payload in ("junk", '{"action": "start_match"}'):
                ears.client.publish("touchline/box/command", payload)
            for _ in range(3000):
                ears.client.publish("touchline/box/chat", "private words")
            box.wait_for("match") if allowed else box.wait_for("player")
            assert (box.end(signal.SIGTERM), len(box.all("match"))) == (0, allowed)
    assert not any(b"private words" in path.read_bytes() for path in (tmp_path / "data").iterdir())


def test_junk_commands_are_refused_and_logged_sparingly(tmp_path, long_look, broker):
    options = "--mqtt", address(broker), "--set", "mqtt.commands=true"
    with Subscriber(broker.port) as ears, Box(tmp_path, long_look, *options) as box:
        until(lambda: b"online" in ears.on("available"))
        for payload in ('{"x":' + "[" * 4000, b'{"action": "\xff"}', *["junk"] * 2000, '{"action": "mark"}'):
            ears.client.publish("touchline/box/command", payload)
        box.wait_for("highlight_start", kind="mark")
    assert box.log.count("ignored an MQTT message") == 11


def test_a_box_that_is_back_before_the_broker_misses_it_stays_available(tmp_path, long_look, broker):
    with (
        Subscriber(broker.port) as ears,
        Box(tmp_path, long_look, "--mqtt", address(broker), "--data", tmp_path) as lost,
    ):
        until(lambda: b"online" in ears.on("available"))
        lost.process.send_signal(signal.SIGSTOP)
        with Box(tmp_path, long_look, "--mqtt", address(broker)):
            until(lambda: ears.on("available").count(b"online") == 2)
            lost.end(signal.SIGKILL)
            seen = len(ears.on("box/event/"))
            until(lambda: len(ears.on("box/event/")) > seen + 1)
            assert ears.on("available")[-1] == b"online"


def test_what_was_made_with_no_broker_comes_later_as_backlog(tmp_path, clip, long_look, broker):
    broker.stop()
    with Box(tmp_path, clip, "--mqtt", address(broker)) as first:
        assert (first.end(), first.log.count("events wait in the journal")) == (0, 1)
    broker.start()
    with Subscriber(broker.port) as ears, Box(tmp_path, long_look, "--mqtt", address(broker)):
        until(lambda: len(ears.on("box/backlog/")) >= len(first.events))
    assert ears.events("box/backlog/") == first.events


def test_a_restarted_broker_gets_state_and_discovery_again(tmp_path, long_look, broker):
    with Box(tmp_path, long_look, "--mqtt", address(broker)) as box:
        box.wait_for("player")
        broker.process.send_signal(signal.SIGSTOP)
        until(lambda: "does not answer" in box.log)
        broker.stop()
        broker.start()
        with Subscriber(broker.port) as ears:
            until(lambda: ears.on("homeassistant/") and ears.on("box/event/"))
            assert until(lambda: ears.events("box/state"))[-1]["inputs"] == {"video": "up"}


def test_a_backlog_drains_in_order(tmp_path, long_look):
    need("mosquitto")
    assert backlog(tmp_path, long_look, 3000).in_order == 3000


def test_kills_lose_nothing(tmp_path, clip):
    need("mosquitto")
    outcome = kills(tmp_path, clip, 4)
    assert (outcome.lost, outcome.unjournalled, outcome.not_exported_once, outcome.integrity) == (
        0,
        0,
        0,
        "ok",
    )
    assert outcome.committed > 0


def test_tls_is_verified_and_a_password_is_never_shown(tmp_path, clip):
    need("mosquitto", "mosquitto_passwd", "openssl")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext"
    subprocess.run(
        [*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True, capture_output=True
    )
    subprocess.run(["mosquitto_passwd", "-c", "-b", tmp_path / "users", "club", "s3cret@:/."], check=True)
    with mosquitto(tmp_path, "certfile cert", "keyfile key", "password_file users") as broker:
        host, trust = f"127.0.0.1:{broker.port}", ("--set", f"mqtt.ca_file={tmp_path / 'cert'}")
        login = os.environ | {"TOUCHLINE_MQTT_USER": "club", "TOUCHLINE_MQTT_PASSWORD": "s3cret@:/."}
        for options, env, answer in (
            ((f"mqtts://club:s3cret@:/.@{host}", *trust), None, "connects"),
            ((f"mqtts://{host}", *trust), login, "connects"),
            ((f"mqtts://{host}",), login, "CERTIFICATE_VERIFY_FAILED"),
        ):
            report = touchline("doctor", "--mqtt", *options, env=env)
            assert answer in report.stdout.splitlines()[-1]
            assert "s3cret" not in report.stdout + report.stderr
        with Box(tmp_path, clip, "--mqtt", f"mqtts://club:s3cret-wrong@{host}", *trust) as box:
            until(lambda: "Not authorized" in box.log)
            assert "s3cret" not in box.log + json.dumps(box.events)


def test_a_local_broker_is_bridged_to_a_central_one(tmp_path, long_look, broker):
    bridge = (
        "connection central",
        f"address 127.0.0.1:{broker.port}",
        "topic touchline/# out 1",
        "cleansession false",
    )
    with (
        mosquitto(tmp_path, "allow_anonymous true", *bridge) as local,
        Subscriber(broker.port) as central,
        Box(tmp_path, long_look, "--mqtt", address(local)),
    ):
        assert until(lambda: central.events("box/event/excitement"))[0]["device"] == "box"


def test_two_runs_on_one_data_folder_are_refused(tmp_path, long_look):
    with Box(tmp_path, long_look) as box:
        box.wait_for("status")
        assert "another run" in refusal(
            touchline("run", long_look, "--data", tmp_path / "data", "--web", "off")
        )
