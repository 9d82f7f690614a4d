import json
import os
import signal
import threading
import time
from importlib.util import find_spec

import pytest

from tests.footage import ffmpeg, need, read_live, senders, sending, survives_fifty_drops
from tests.site import site
from tools.peers import Box, free_port, mediamtx, until


def test_d1_d11_an_rtsp_camera_that_is_absent_then_silent_comes_back(tmp_path, long_look):
    need("mediamtx")
    with mediamtx(tmp_path) as server:
        place = f"127.0.0.1:{server.port}/cam"
        publish = "-f", "rtsp", "-rtsp_transport", "tcp", f"rtsp://{place}"
        with Box(tmp_path, f"rtsp://user:s3cret@:/.@{place}?key=s3cret") as box:
            box.wait_for("status", state="down")
            with sending(long_look, *publish):
                first = box.wait_for("player")
                server.process.send_signal(signal.SIGSTOP)
                box.wait_for("player_left", target=first["id"])
                box.wait_for("status", 2, state="down")
            server.stop()
            server.start()
            with sending(long_look, *publish):
                assert box.wait_for("player", 2)["t"] > first["t"] + 3
                server.process.send_signal(signal.SIGSTOP)
                assert box.end(signal.SIGTERM) == 0
    assert {event["source"] for event in box.events} == {f"rtsp://{place}"}
    assert "s3cret" not in box.log + json.dumps(box.events)


@pytest.mark.parametrize(("scheme", "form", "listen"), [("udp", "mpegts", []), ("rtmp", "flv", ["--listen"])])
def test_a_pushed_stream_is_analysed(tmp_path, long_look, scheme, form, listen):
    url = f"{scheme}://127.0.0.1:{free_port()}" + "/live/key" * bool(listen)
    with Box(tmp_path, url, *listen) as box:
        box.wait_for("status", state="down")
        with sending(long_look, "-f", form, url):
            assert box.wait_for("player")["number"] == "7"
    assert "Warning" not in box.log


def test_annotated_video_is_streamed_to_another_box(tmp_path, long_look):
    url = f"udp://127.0.0.1:{free_port()}"
    (other := tmp_path / "other").mkdir()
    with Box(other, url) as receiver, Box(tmp_path, long_look, "--out-video", url) as sender:
        assert receiver.wait_for("player")["number"] == "7"
    assert "Warning" not in sender.log


def test_an_http_stream_is_analysed(tmp_path, clip):
    stream = ffmpeg(clip, "-c copy", tmp_path / "clip.ts").read_bytes()
    with site({"/live.ts": stream}) as url, Box(tmp_path, f"{url}/live.ts") as box:
        assert box.wait_for("view")["source"] == f"{url}/live.ts"


def test_fifty_drops_with_clips_on_leave_nothing_behind(tmp_path, clip):
    stream = ffmpeg(clip, "-t 0.12 -s 1280x720 -crf 40", tmp_path / "short.ts").read_bytes()
    with senders([stream] * 55) as url:
        assert survives_fifty_drops(url, tmp_path) >= 150


def test_the_csi_camera_is_read_through_rpicam_vid(tmp_path, long_look):
    need("ffmpeg")
    (stand_in := tmp_path / "rpicam-vid").write_text(
        f'#!/bin/sh\necho "$@" > {tmp_path}/asked\n'
        f"exec ffmpeg -v quiet -nostdin -re -i {long_look} -q:v 4 -f mjpeg -\n"
    )
    stand_in.chmod(0o755)
    env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    with Box(tmp_path, "csi:1", "--set", "source.fps=10", env=env) as box:
        assert box.wait_for("player")["number"] == "7"
        assert box.end(signal.SIGTERM) == 0
    assert "--camera 1 " in (tmp_path / "asked").read_text()


@pytest.mark.parametrize(
    ("script", "reason"),
    [("exit 1", "gives no pictures"), ("cat {pictures}; exec sleep 600", "the input ended")],
)
def test_a_csi_camera_that_is_absent_or_stalls_is_down(tmp_path, clip, monkeypatch, script, reason):
    pictures = ffmpeg(clip, "-t 0.2 -s 160x90", tmp_path / "pictures.mjpeg")
    (stand_in := tmp_path / "rpicam-vid").write_text(f"#!/bin/sh\n{script.format(pictures=pictures)}\n")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert reason in read_live("csi:0")[-1].reason


def test_another_codec_on_the_same_udp_port_is_analysed(tmp_path, long_look, clip):
    url = f"udp://127.0.0.1:{free_port()}"
    ten = ffmpeg(clip, "-ss 4 -c:v mpeg2video -q:v 3", tmp_path / "ten.mkv")
    looped = ffmpeg(ten, "-c copy", tmp_path / "looped.mkv", before="-stream_loop 30")
    with Box(tmp_path, url) as box:
        for video, number in ((long_look, "7"), (looped, "10")):
            with sending(video, "-f", "mpegts", url):
                shown = box.wait_for("player", number=number)
        assert box.all("player", number="7")[-1]["t"] < shown["t"]


def test_d5_d6_a_microphone_is_heard_and_the_picture_outlives_it(tmp_path, long_look, demo):
    if not find_spec("pyaudio"):
        need("PyAudio, built on portaudio19-dev")
    os.mkfifo(fifo := tmp_path / "fifo")
    (config := tmp_path / "asound.conf").write_text(
        f'pcm.mic {{ type file slave.pcm {{ type null }} file "/dev/null" '
        f'infile "{fifo}" format raw hint {{ show on }} }}\n'
        'pcm.!default "mic"\n'
    )
    pcm = ffmpeg(demo[0], "-vn -t 4 -ar 48000 -ac 2 -f s16le", tmp_path / "sound.raw").read_bytes()
    pipe, unplugged = os.open(fifo, os.O_RDWR), threading.Event()

    def speak():
        while not unplugged.is_set():
            for at in range(0, len(pcm), 9600):
                os.write(pipe, pcm[at : at + 9600])
                time.sleep(0.048)

    threading.Thread(target=speak, daemon=True).start()
    with Box(
        tmp_path, long_look, "--microphone", "mic", env=os.environ | {"ALSA_CONFIG_PATH": str(config)}
    ) as box:
        assert box.wait_for("sound")["label"] == "whistle"
        unplugged.set()
        down = box.wait_for("status", input="microphone", state="down")
        until(lambda: box.all("excitement")[-1]["t"] > down["t"])
        assert not box.all("status", input="video", state="down")
        assert box.end(signal.SIGTERM) == 0
