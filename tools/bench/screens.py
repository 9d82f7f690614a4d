"""The cost of drawing, of `--out-video` and of `--display`: `python -m tools.bench.screens`."""

import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import av
import numpy as np

from edge.config import load_settings
from edge.events import Clock, Event, Player, Position
from edge.outputs.drawing.timed_painter import TimedPainter
from tools.bench.cost import Command, best_costs
from tools.bench.feeds import feed
from tools.peers import TOUCHLINE, Box
from tools.virtual_screen import virtual_screen

_PLAYERS, _SECONDS, _FPS, _ROUNDS = 12, 20, 25, 2


def _crowd() -> Iterator[Event]:
    yield Clock(t=0, clock_s=0, direction="up")
    for number in map(str, range(_PLAYERS)):
        for step in range(_SECONDS * 8):
            t, phase = step / 8, int(number)
            body = (0.5 + 0.4 * np.sin(t / 3 + phase).item(), 0.2 + phase / 20, 0.02, 0.1)
            if step:
                yield Position(t=t, target=number, body=body, frame=0)
            else:
                yield Player(
                    id=number,
                    t=t,
                    number=number,
                    name="Alex Example",
                    box=body,
                    body=body,
                    confidence=1,
                    frame=0,
                )


def drawing(folder: Path) -> Iterator[str]:
    painter, frame = TimedPainter(load_settings().display, _crowd()), av.VideoFrame(1920, 1080, "yuv420p")
    began_s = time.process_time()
    for index in range(_SECONDS * _FPS):
        painter.paint(frame, index / _FPS)
    cost_ms = 1000 * (time.process_time() - began_s) / (_SECONDS * _FPS)
    yield f"{_PLAYERS} moving tags and the scoreboard: {cost_ms:.2f} ms a frame"


def out_video(folder: Path) -> Iterator[str]:
    path, out = feed("h264"), folder / "out.mp4"
    commands: list[Command] = [
        [*TOUCHLINE, "analyze", path, "--out-video", out, "--force"],
        ["ffmpeg", "-nostdin", "-y", "-i", path, "-c:v", "libx264", "-preset", "ultrafast", out],
    ]
    ours, theirs = best_costs(commands, _ROUNDS)
    yield f"--out-video: {ours.cpu_s / theirs.cpu_s:.2f} times FFmpeg's CPU; {ours.peak_mb:.0f} MB"


def display(folder: Path) -> Iterator[str]:
    def cpu_percent() -> float:
        with urlopen(f"{box.url}/api/stats") as reply:
            return float(json.load(reply)["cpu_percent"])

    with virtual_screen(1920, 1080) as name:
        env = os.environ | {"DISPLAY": name, "SDL_AUDIODRIVER": "dummy"}
        with Box(folder, feed("mjpeg"), "--display", env=env) as box:
            loads = [cpu_percent() for t in range(2, 14) if box.wait_for("excitement", t=t)]
    yield f"MJPEG 1080p25 on the display: {np.mean(loads):.0f}% of a core"


if __name__ == "__main__":
    for measure in (drawing, out_video, display):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            with TemporaryDirectory() as scratch:
                print(*measure(Path(scratch)), sep="\n", flush=True)
