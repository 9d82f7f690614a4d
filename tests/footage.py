"""Drawn footage, and running Touchline on it as a user does."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import av
import numpy as np
import pytest

from edge import analyze
from edge.config import load_settings
from edge.demo.scene import HEIGHT, WIDTH, Figure, Shot, draw_shot, scatter
from edge.events import Status
from edge.sources.clock import RunClock
from edge.sources.container import Wants
from edge.sources.picture_feed import PictureFeed
from tools.peers import TOUCHLINE

TINY = "-c:v libx264 -threads 1 -g 25 -sc_threshold 0 -pix_fmt yuv420p -c:a aac"
RED, SKY = (46, 16, 200), (235, 185, 115)
SEVEN = Shot("medium", 2, (Figure(0.4, 0.5, 0.7, RED, "7"),), seed=2)
WIDE = Shot("long", 2, scatter(1, (RED, SKY)), seed=1)
TEN = Shot("closeup", 2, (Figure(0.5, 0.6, 1.5, SKY, "10"),), seed=3)
ROSTER = """\
team,number,name,colour
Reds,7,Red Winger,red
Reds,10,Red Striker,red
Blues,10,Blue Playmaker,#73b9eb
"""


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {program}")


def pictures(*shots, fps=25):
    return [draw_shot(shot, step / fps) for shot in shots for step in range(round(shot.seconds * fps))]


def write_video(path, images, fps=25, codec="libx264"):
    with av.open(str(path), "w") as file:
        options = {"preset": "ultrafast", "crf": "18", "g": "25"} if codec == "libx264" else {"qmax": "4"}
        stream = file.add_stream(codec, fps, options)
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        stream.codec_context.pix_fmt = "yuvj422p" if codec == "mjpeg" else "yuv420p"
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        file.mux(stream.encode(None))
    return path


def ffmpeg(source, options, target, before=""):
    need("ffmpeg")
    command = ["ffmpeg", "-v", "error", "-y", *before.split(), "-i", source, *options.split(), target]
    subprocess.run(command, check=True)
    return target


def touchline(*arguments, **options):
    command = [*TOUCHLINE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=240, **options)


def printed(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def refusal(result):
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


def found(path, kind, **options):
    return list(analyze(path, only=kind, **options))


def story(path, **options):
    """When the cuts come, to a tenth of a second, and which numbers are read."""
    events = found(path, "transition,player", **options)
    cuts = [round(event.t, 1) for event in events if event.type == "transition"]
    return cuts, [event.number for event in events if event.type == "player"]


STORY = [2.0, 4.0], ["7", "10"]


def survives_fifty_drops(source, folder, env=None):
    """Nothing grows, and pictures and packets outlive their connections. Returns how many pictures came."""
    command = [sys.executable, "-m", "tests.sources.cycles", source, folder, "55"]
    (report,) = printed(subprocess.run(command, capture_output=True, text=True, timeout=240, env=env))
    early, late = report["usage"][4], report["usage"][-1]
    assert (late["threads"], late["descriptors"]) == (early["threads"], early["descriptors"])
    # The packets that are kept for clips take some.
    assert late["mb"] - early["mb"] < 15, report["usage"][4::10]
    assert min(report["brightness"]) > 30
    with av.open(str(folder / "clip.mp4")) as clip:
        assert len(list(clip.decode(video=0))) >= 3
    return report["frames"]


@contextmanager
def senders(streams):
    """A TCP address that gives each of these byte strings to one connection, and then drops it."""

    def serve():
        with suppress(OSError):
            for stream in streams:
                with server.accept()[0] as client:
                    client.sendall(stream)
        server.close()

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        threading.Thread(target=serve, daemon=True).start()
        yield f"tcp://127.0.0.1:{server.getsockname()[1]}"


def pitch_hz(samples, rate=16_000):
    """To the nearest hundred."""
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -2)


def read_live(source, outages=1, wants=None, until=None, **settings):
    """All that a live feed gives until it ends, has gone down so many times, or `until` says so."""
    changes = {f"source.{key}": value for key, value in {"video": source, **settings}.items()}
    items, deadline_s = [], time.monotonic() + 120

    def check():
        downs = [item for item in items if isinstance(item, Status) and item.state == "down"]
        if until(items) if until else len(downs) == outages:
            feed.closing.set()

    def take(item):
        items.append(item)
        check()

    feed = PictureFeed(
        load_settings(None, changes).source, wants or Wants(every_picture=True), RunClock(), take
    )
    while not feed.closing.is_set():
        assert time.monotonic() < deadline_s, items[-3:]
        feed.work()
        check()
    return items


@contextmanager
def sending(video, *target):
    need("ffmpeg")
    with subprocess.Popen(
        ["ffmpeg", "-v", "error", "-nostdin", "-re", "-i", video, "-c", "copy", *target]
    ) as sender:
        try:
            yield sender
        finally:
            sender.kill()
