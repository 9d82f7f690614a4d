"""Delays, load and memory of a live run, and the cost of the other jobs: `python -m tools.bench.live`."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import urlopen

import numpy as np

from edge.box.bench import timed_pipeline
from edge.config import load_settings
from edge.demo.match import write_match
from edge.media import Frame
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.wiring import Wiring
from tools.bench.cost import cost
from tools.bench.feeds import feed
from tools.corpus import CORPUS
from tools.peers import TOUCHLINE, Box, Subscriber, mediamtx, mosquitto, until
from tools.virtual_screen import virtual_screen

_SLOW_S = 45


def _decided_s(event: dict[str, Any]) -> float:
    return datetime.fromisoformat(event["utc"].replace("Z", "+00:00")).timestamp()


def _stats(box: Box) -> dict[str, Any]:
    with urlopen(f"{box.url}/api/stats") as reply:
        return json.load(reply)


def stages(folder: Path) -> Iterator[str]:
    for name in ("h264", "mjpeg"):
        pipeline, began_s = timed_pipeline(Wiring(load_settings())), time.process_time()
        items = pipeline.run_through(read_recording([str(feed(name))], Wants()))
        frames = 1 + max(item.index for item in items if isinstance(item, Frame))
        reading_s = time.process_time() - began_s - sum(pipeline.costs_s.values())
        costs_s = {"reading": reading_s} | pipeline.costs_s
        yield f"{name}, ms a frame: " + ", ".join(f"{k} {1000 * s / frames:.2f}" for k, s in costs_s.items())


def defaults(folder: Path) -> Iterator[str]:
    for name in ("h264", "mjpeg"):
        with mosquitto(folder) as broker, Subscriber(broker.port) as ears:
            began_s, to_wall_s = time.time(), time.time() - time.monotonic()
            with Box(folder, feed(name), "--mqtt", f"127.0.0.1:{broker.port}") as box:
                box.end()
        stats, zero_s = ears.events("/stats"), _decided_s(box.events[0]) - box.events[0]["t"]
        cuts = [
            (m.timestamp, json.loads(m.payload)) for m in ears.messages if m.topic.endswith("/transition")
        ]
        delays = [at_s + to_wall_s - zero_s - cut["t"] for at_s, cut in cuts if cut["kind"] == "cut"]
        yield (
            f"run on {name}: first event after {_decided_s(box.events[0]) - began_s:.2f} s; "
            f"{np.mean([one['cpu_percent'] for one in stats]):.0f}% of a core; "
            f"{max(one['memory_mb'] for one in stats):.0f} MB; {stats[-1]['frames_shed']} frames shed; "
            f"{len(delays)} cuts reached MQTT, 95% within {1000 * np.percentile(delays, 95):.0f} ms"
        )


def outage(folder: Path) -> Iterator[str]:
    video = write_match(folder)[0]
    with mediamtx(folder) as server, Box(folder, url := f"rtsp://127.0.0.1:{server.port}/cam") as box:
        box.wait_for("status", state="down")
        send = f"ffmpeg -v quiet -nostdin -re -i {video} -c copy -f rtsp -rtsp_transport tcp {url}"
        with subprocess.Popen(send.split()) as camera:
            times_s = [time.monotonic()]
            box.wait_for("view")
            times_s.append(time.monotonic())
            server.process.send_signal(signal.SIGSTOP)
            box.wait_for("status", 2, state="down")
            times_s.append(time.monotonic())
            box.end(signal.SIGTERM)
            times_s.append(time.monotonic())
            camera.kill()
    up_s, down_s, exit_s = np.diff(times_s)
    yield f"a stream: analysed after {up_s:.1f} s, down after {down_s:.1f} s; SIGTERM takes {exit_s:.1f} s"


def slow_board(folder: Path) -> Iterator[str]:
    """A stand-in for a Pi 5: two cores, each shared with a busy loop that is favoured five to one."""
    spin = [sys.executable, "-c", "while True: pass"]
    for name, options in (("mjpeg", []), ("mjpeg", ["--display"]), ("h264", ["--display"])):
        with virtual_screen(1280, 720) as screen, ExitStack() as stack:
            env = os.environ | {"DISPLAY": screen, "SDL_AUDIODRIVER": "dummy"}
            box = stack.enter_context(Box(folder, feed(name), *options, env=env))
            until(lambda box=box: box.events and _stats(box))  # type: ignore[misc]
            for core in (0, 1):
                load = stack.enter_context(subprocess.Popen(spin))
                stack.callback(load.kill)
                os.sched_setaffinity(load.pid, {core})
            for thread in map(int, os.listdir(f"/proc/{box.process.pid}/task")):
                os.sched_setaffinity(thread, {0, 1})
                os.setpriority(os.PRIO_PROCESS, thread, os.getpriority(os.PRIO_PROCESS, 0) + 7)
            time.sleep(_SLOW_S)
            stats, counts = _stats(box), Counter(event["type"] for event in box.events)
        yield (
            f"{name} {' '.join(options)} on a slow board: {stats['frames_shed']} frames shed, "
            f"{box.log.count('too slow')} slowdowns; "
            + ", ".join(f"{counts[kind]} {kind}" for kind in ("transition", "player", "score", "goal"))
        )


def jobs(folder: Path) -> Iterator[str]:
    chat = folder / "chat.csv"
    chat.write_text("seconds,text\n" + "".join(f"{i / 10},what a game {i % 97}\n" for i in range(108_000)))
    for title, arguments in (
        ("three hours of chat, ten messages a second", ["analyze", "--chat", chat]),
        ("1,000 stills", ["analyze", *sorted(CORPUS.glob("sports/*/*.jpg"))[:1000]]),
    ):
        yield f"{title}: {cost([*TOUCHLINE, *arguments]).cpu_s:.1f} s of CPU"


if __name__ == "__main__":
    for measure in (stages, defaults, outage, slow_board, jobs):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            with TemporaryDirectory() as scratch:
                print(*measure(Path(scratch)), sep="\n", flush=True)
