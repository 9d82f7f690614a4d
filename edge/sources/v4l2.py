"""Asks V4L2 devices what they offer. Layouts and request numbers are from linux/videodev2.h."""

import fcntl
import os
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

from edge.errors import InputError

_QUERYCAP = (0x80685600, struct.Struct("16s32s32s3I12x"))
_ENUM_FMT = (0xC0405602, struct.Struct("3I32s4s16x"))
_ENUM_FRAMESIZES = (0xC02C564A, struct.Struct("I4s7I8x"))
_ENUM_FRAMEINTERVALS = (0xC034564B, struct.Struct("I4s9I8x"))
_ENUMINPUT = (0xC050561A, struct.Struct("I32s3IQ2I16x"))
_VIDEO_CAPTURE = _DISCRETE = 1
_TAKES_DV_TIMINGS = 2
# By FFmpeg's names, the cheapest to analyse first.
_FORMATS = {
    b"MJPG": "mjpeg",
    b"JPEG": "mjpeg",
    b"YU12": "yuv420p",
    b"NV12": "nv12",
    b"YUYV": "yuyv422",
    b"UYVY": "uyvy422",
    b"H264": "h264",
    b"BGR3": "bgr24",
    b"RGB3": "rgb24",
    b"GREY": "gray",
}
_USUAL_SIZES = ((640, 480), (1280, 720), (1920, 1080))
_CSI_DRIVERS = ("unicam", "rp1-cfe", "bcm2835-isp", "pispbe", "tegra-video")
_HDMI_BRIDGES = Path("/sys/bus/i2c/drivers/tc358743")
_SMOOTH_FPS = 23


@dataclass(frozen=True)
class Mode:
    format: str
    width: int
    height: int
    fps: Fraction

    def __str__(self) -> str:
        return f"{self.format} {self.width}x{self.height} at {float(self.fps):.4g} fps"


@dataclass(frozen=True)
class Device:
    path: str
    driver: str
    card: str
    modes: tuple[Mode, ...]
    takes_hdmi: bool


def _ask(device: int, request: tuple[int, struct.Struct], question: bytes = b"") -> tuple[Any, ...]:
    number, layout = request
    return layout.unpack(fcntl.ioctl(device, number, question.ljust(layout.size, b"\0")))


def _each(device: int, request: tuple[int, struct.Struct], question: bytes) -> Iterator[tuple[Any, ...]]:
    """A driver ends a list by refusing the next index."""
    with suppress(OSError):
        for index in count():
            yield _ask(device, request, struct.pack("I", index) + question)


def _modes(device: int) -> Iterator[Mode]:
    for *_, code in _each(device, _ENUM_FMT, struct.pack("I", _VIDEO_CAPTURE)):
        for _, _, kind, *size in _each(device, _ENUM_FRAMESIZES, code) if code in _FORMATS else ():
            in_range = [
                (w, h) for w, h in _USUAL_SIZES if size[0] <= w <= size[1] and size[3] <= h <= size[4]
            ]
            for width, height in [(size[0], size[1])] if kind == _DISCRETE else in_range:
                intervals = _each(device, _ENUM_FRAMEINTERVALS, code + struct.pack("2I", width, height))
                rates = [Fraction(answer[6], answer[5]) for answer in intervals if answer[5]]
                yield from (Mode(_FORMATS[code], width, height, fps) for fps in rates or [Fraction(30)])


def query(path: str) -> Device:
    device = os.open(path, os.O_RDWR | os.O_NONBLOCK)
    try:
        driver, card = (text.split(b"\0")[0].decode(errors="replace") for text in _ask(device, _QUERYCAP)[:2])
        first_input = next(_each(device, _ENUMINPUT, b""), None)
        takes_hdmi = bool(first_input and first_input[-1] & _TAKES_DV_TIMINGS)
        return Device(path, driver, card, tuple(_modes(device)), takes_hdmi)
    finally:
        os.close(device)


def check_csi_port(takes_hdmi: bool = False) -> None:
    # On a Pi 5 the video device does not tell what feeds it, but the bridge is listed under its driver.
    if takes_hdmi or any(_HDMI_BRIDGES.glob("*-*")):
        raise InputError(
            "the CSI port has an HDMI board (TC358743), which cannot be read. Use a USB capture stick"
        )


def check_usable(device: Device) -> None:
    if device.driver.startswith(_CSI_DRIVERS):
        check_csi_port(device.takes_hdmi)
        raise InputError(f"{device.path} is the raw sensor of a CSI camera. Use csi:0 as the source")
    if not device.modes:
        raise InputError(
            f"{device.path} gives no pictures that can be read. `touchline doctor` lists cameras"
        )


def cameras() -> list[Device]:
    """Those that can be used, under names that stay the same from boot to boot where they have them."""
    found: dict[Path, Device] = {}
    for path in (*sorted(Path("/dev/v4l/by-id").glob("*")), *sorted(Path("/dev").glob("video*"))):
        with suppress(OSError, InputError):
            check_usable(device := query(str(path)))
            found.setdefault(path.resolve(), device)
    return list(found.values())


def best_mode(modes: Sequence[Mode], height_px: int, fps: int) -> Mode:
    """Smooth motion first, then the largest picture up to `height_px`, then the cheapest format."""
    formats = list(_FORMATS.values())
    return max(
        modes,
        key=lambda mode: (
            min(mode.fps, _SMOOTH_FPS, fps),
            mode.height <= height_px,
            mode.width * mode.height * (1 if mode.height <= height_px else -1),
            -formats.index(mode.format),
            -abs(mode.fps - fps),
        ),
    )
