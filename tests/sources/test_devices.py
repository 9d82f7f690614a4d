import fcntl
import logging
import struct
import subprocess
from fractions import Fraction

import pytest

from edge.config import load_settings
from edge.errors import InputError
from edge.sources import openers, v4l2
from edge.sources.clock import RunClock, Timeline
from edge.sources.container import Wants
from edge.sources.microphone import SampleClock
from edge.sources.picture_feed import PictureFeed
from tests.footage import need

# The modes that an MS2109 USB 2 stick lists.
STICK = {
    b"YUYV": {(1920, 1080): [5], (1280, 720): [10], (640, 480): [30, 20]},
    b"MJPG": {(1920, 1080): [30, 25, 10], (1280, 720): [60, 50, 30]},
}


def plug_in(monkeypatch, driver=b"uvcvideo", input_capabilities=0):
    def ioctl(device, request, question):
        index, code, *size = struct.unpack_from("I4s2I", question)
        try:
            if request == v4l2._QUERYCAP[0]:
                answer = struct.pack("16s32s", driver, b"USB Video")
            elif request == v4l2._ENUMINPUT[0]:
                answer = bytes(60) + struct.pack("I", input_capabilities)
            elif request == v4l2._ENUM_FMT[0]:
                answer = question[:44] + list(STICK)[index]
            elif request == v4l2._ENUM_FRAMESIZES[0]:
                answer = question[:8] + struct.pack("3I", 1, *list(STICK[code])[index])
            else:
                answer = question[:16] + struct.pack("3I", 1, 1, STICK[code][tuple(size)][index])
        except IndexError:
            raise OSError(22, "Invalid argument") from None
        return answer.ljust(len(question), b"\0")

    monkeypatch.setattr(fcntl, "ioctl", ioctl)
    return v4l2.query("/dev/null")


def test_requests_and_layouts_are_the_kernels(tmp_path):
    need("cc")
    checks = [
        f"VIDIOC{name} == {getattr(v4l2, name)[0]} && _IOC_SIZE(VIDIOC{name}) == "
        f"{getattr(v4l2, name)[1].size}"
        for name in ("_QUERYCAP", "_ENUM_FMT", "_ENUM_FRAMESIZES", "_ENUM_FRAMEINTERVALS", "_ENUMINPUT")
    ]
    checks += [
        "offsetof(struct v4l2_fmtdesc, pixelformat) == 44",
        "offsetof(struct v4l2_frmivalenum, discrete) == 20",
        "offsetof(struct v4l2_input, capabilities) == 60",
        f"V4L2_IN_CAP_DV_TIMINGS == {v4l2._TAKES_DV_TIMINGS}",
    ]
    source = f'#include <stddef.h>\n#include <linux/videodev2.h>\n_Static_assert({" && ".join(checks)}, "");'
    assert subprocess.run(["cc", "-fsyntax-only", "-xc", "-"], input=source, text=True).returncode == 0


def test_d3_a_usb_2_stick_is_read_as_mjpeg(monkeypatch):
    modes = plug_in(monkeypatch).modes
    assert v4l2.best_mode(modes, 1080, 30) == v4l2.Mode("mjpeg", 1920, 1080, Fraction(30))
    assert v4l2.best_mode(modes, 720, 50) == v4l2.Mode("mjpeg", 1280, 720, Fraction(50))


def test_d3_a_rate_below_the_promised_one_is_reported(clip, caplog, monkeypatch):
    monkeypatch.setattr("edge.sources.picture_feed._RATE_CHECK_S", 1)
    monkeypatch.setattr(openers.File, "promised_fps", 60)
    source = load_settings(None, {"source.video": clip}).source
    camera = PictureFeed(
        source, Wants(pictures=False), RunClock(), lambda item: caplog.text and camera.closing.set()
    )
    with caplog.at_level(logging.WARNING):
        camera.read()
    assert caplog.text.count("promised 60 frames a second") == 1


def test_d4_a_csi_sensor_is_refused_with_the_way_round(monkeypatch):
    with pytest.raises(InputError, match="csi:0"):
        v4l2.check_usable(plug_in(monkeypatch, b"unicam"))


def test_an_hdmi_board_is_not_taken_for_a_csi_camera(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="TC358743"):
        v4l2.check_usable(plug_in(monkeypatch, b"unicam", v4l2._TAKES_DV_TIMINGS))
    (tmp_path / "10-000f").touch()
    monkeypatch.setattr(v4l2, "_HDMI_BRIDGES", tmp_path)
    with pytest.raises(InputError, match="TC358743"):
        v4l2.check_usable(plug_in(monkeypatch, b"rp1-cfe"))


def test_csi_on_a_jetson_is_refused_with_the_way_round(monkeypatch, tmp_path):
    monkeypatch.setattr("edge.sources.camera._TEGRA", tmp_path)
    with pytest.raises(InputError, match="nvarguscamerasrc"):
        openers.opener_for(load_settings(None, {"source.video": "csi:0"}).source)


@pytest.mark.parametrize(("drift", "lost_s"), [(1, 0.8), (1.001, 0), (0.999, 0)])
def test_d6_a_microphone_stays_in_step_through_overflow_and_drift(drift, lost_s):
    clock = SampleClock()
    for block in range(1, 20_000):
        now_t = block * 0.05 * drift + lost_s * (block > 100)
        t = clock.place(0.05, now_t)
    assert t == pytest.approx(now_t - 0.05, abs=0.13)
    assert clock.gaps >= 1


def test_p6_sound_stays_in_step_when_timestamps_reset():
    timeline = Timeline(0, 900, 10)
    stamps = [(0, 900), (1, 900.01), (0, 900.04), (1, 900.05), (0, 3), (1, 3.01), (0, None)]
    assert [timeline.place(*stamp, 0.04) for stamp in stamps] == pytest.approx(
        [0, 0.01, 0.04, 0.05, 0.08, 0.09, 0.12]
    )


def test_sound_that_pauses_for_a_minute_returns_in_step():
    timeline = Timeline(0, 900, 10)
    timeline.place(1, 900, 0.02)
    pictures = [timeline.place(0, 900 + second, 1) for second in range(60)]
    assert (pictures[-1], timeline.place(1, 960, 0.02), timeline.place(0, 960, 1)) == (59, 60, 60)
