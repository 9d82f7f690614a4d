"""A stand-in camera under FFmpeg's real V4L2 code. `.ci/oldest-av` runs these again."""

import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.footage import ffmpeg, need, survives_fifty_drops, touchline
from tools.peers import Box, until

DEVICE = "/dev/video42"
CODINGS = {"mjpeg": "-q:v 4 -pix_fmt yuvj422p -f mjpeg", "yuyv": "-pix_fmt yuyv422 -f rawvideo"}


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    need("cc")
    library = tmp_path_factory.mktemp("driver") / "camera.so"
    source = Path(__file__).with_name("stand_in_camera.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-Werror", source, "-o", library], check=True)
    return library


@pytest.fixture(params=CODINGS)
def camera(request, driver, clip, tmp_path):
    """The environment in which it is plugged in."""
    ffmpeg(clip, f"-frames:v 1 -s 640x360 {CODINGS[request.param]}", tmp_path / "picture")
    return os.environ | {"LD_PRELOAD": str(driver), "CAMERA": str(tmp_path)}


def test_an_unplugged_camera_goes_down_and_comes_back(camera, tmp_path):
    with Box(tmp_path, DEVICE, "--clips", tmp_path / "clips", env=camera) as box:
        box.wait_for("view")
        (tmp_path / "unplugged").touch()
        down = box.wait_for("status", state="down")
        (tmp_path / "unplugged").unlink()
        until(lambda: box.all("status", state="up")[-1]["t"] > down["t"])
        assert box.end(signal.SIGTERM) == 0


def test_fifty_unpluggings_leave_nothing_behind(camera, tmp_path):
    assert survives_fifty_drops(DEVICE, tmp_path, camera | {"CAMERA_PICTURES": "2"}) >= 100


@pytest.mark.parametrize("camera", ["mjpeg"], indirect=True)
def test_a_camera_that_stops_sending_is_opened_again(camera, tmp_path):
    def buffers():
        lines = Path(f"/proc/{box.process.pid}/maps").read_text().splitlines()
        return {line.split()[4] for line in lines if "memfd:camera" in line}

    with Box(tmp_path, DEVICE, env=camera) as box:
        box.wait_for("status", state="up")
        first = buffers()
        (tmp_path / "stalled").touch()
        assert box.wait_for("status", state="down")["reason"] in ("it sends no pictures", "no data")
        until(lambda: buffers() - first)
        (tmp_path / "stalled").unlink()
        box.wait_for("status", 2, state="up")


def test_doctor_reports_a_stalled_camera_without_spinning(camera, tmp_path):
    (tmp_path / "stalled").touch()
    result = touchline("doctor", "--set", f"source.video={DEVICE}", env=camera)
    (failure,) = [line for line in result.stdout.splitlines() if line.startswith("FAIL")]
    assert (result.returncode, failure.split()[1]) == (1, "source")
    assert "sends no pictures" in failure
    assert "busy loop" not in result.stderr
