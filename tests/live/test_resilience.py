import os
import socket
import time
from datetime import datetime, timezone

import pytest

from edge.config import load_settings
from edge.engine import live_input
from edge.engine.inbox import Inbox
from edge.engine.live import Run
from edge.engine.shedding import LoadShedder
from edge.events import event_types
from edge.media import Chat, Tick
from edge.outputs.event_queue import EventQueue
from edge.vision.shots.sampling import FrameChooser
from tests.match.test_guide import GUIDE
from tools.bench.endurance import soak
from tools.peers import Box, Subscriber, until


def play(tmp_path, video, **changes):
    events = EventQueue(event_types(None))
    usual = {"source.video": video, "data": tmp_path, "web.address": "off"}
    live = Run(load_settings(None, usual | changes), [events])
    live.play()
    events.end()
    return list(events), live.state.figures


def efforts(*seconds):
    governor, names = LoadShedder(), []
    for wait_s, heat_c in seconds:
        governor.note(wait_s)
        governor.review(0, heat_c)
        names += [governor.name] * (names[-1:] != [governor.name])
    return names


def test_the_dearest_work_is_shed_first_and_taken_up_last():
    assert efforts(*[(0.5, 50)] * 3, *[(0, 50)] * 20) == [
        "no_numbers", "no_views", "fewer_frames", "no_views", "no_numbers", "full",
    ]  # fmt: skip
    assert efforts(*[(0, 82)] * 10, *[(0, 78)] * 60, *[(0, 70)] * 6) == ["no_numbers", "full"]


def test_a_slow_box_sheds_frames_and_a_gap_is_not_a_cut(tmp_path, clip, monkeypatch):
    push = FrameChooser.push

    def stall(self, item):
        time.sleep(1.6 * (getattr(item, "index", 0) == 35))
        return push(self, item)

    monkeypatch.setattr(FrameChooser, "push", stall)
    events, stats = play(tmp_path, clip)
    assert stats["frames_shed"] >= 20
    assert not [event for event in events if event.type == "transition" and event.t < 3.5]
    assert stats["frames"] == 150


def test_a_flood_of_chat_is_bounded_and_displaces_nothing():
    inbox = Inbox()
    for item in [Chat(0, "hi")] * 10_000 + [Tick(1)]:
        inbox.put(item)
    taken = list(iter(lambda: inbox.take(0)[0], None))
    assert (len(taken), taken[-1], inbox.shed[Chat]) == (2001, Tick(1), 8000)


def test_systemd_hears_of_readiness_and_of_a_turning_loop(tmp_path, long_look):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0touchline-test-{os.getpid()}")
        systemd.settimeout(60)
        with Box(tmp_path, long_look, env=os.environ | {"NOTIFY_SOCKET": f"@touchline-test-{os.getpid()}"}):
            assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]


@pytest.mark.parametrize(
    ("years", "titles"), [((1970,), []), ((2027, 1970, 2031), ["Football: Reds v Blues"])]
)
def test_the_wall_clock_may_be_unset_or_step(tmp_path, clip, monkeypatch, years, titles):
    class Stepping:
        @staticmethod
        def now(zone):
            return datetime(next(steps, years[-1]), 5, 29, 19, tzinfo=timezone.utc)

    steps = iter(years)
    monkeypatch.setattr(live_input, "datetime", Stepping)
    (guide := tmp_path / "guide.xml").write_bytes(GUIDE.replace(b"20270529", f"{years[0]}0529".encode()))
    events, _ = play(tmp_path, clip, **{"guide.source": guide, "guide.channel": "one.tv"})
    assert [event.title for event in events if event.type == "programme"] == titles
    assert [event.t for event in events if event.type == "excitement"] == list(range(6))
    assert len({event.id for event in events}) == len(events)


def test_with_no_disk_events_still_go_out_with_one_warning(tmp_path, clip, broker):
    (tmp_path / "data").write_text("a file where the folder should be")
    with Subscriber(broker.port) as ears, Box(tmp_path, clip, "--mqtt", f"127.0.0.1:{broker.port}") as box:
        assert (box.end(), box.log.count("cannot write the journal")) == (0, 1)
        until(lambda: b"stopped" in ears.on("available"))
    assert ears.events("box/event/") == box.events != []


def test_memory_stays_level(demo, tmp_path):
    assert soak(tmp_path, demo[0], hours=0.06) < 5
