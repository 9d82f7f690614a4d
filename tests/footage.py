"""Drawn footage, and running Touchline on it as a user does."""

import json
import os
import shutil
import subprocess

import av
import pytest

from edge import analyze
from edge.demo.scene import HEIGHT, WIDTH, Figure, Shot, draw_shot, scatter
from tools.peers import TOUCHLINE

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
