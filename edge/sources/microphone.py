"""A microphone, or a capture stick's sound, through PortAudio."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import av
import numpy as np

from edge.config import SourceSettings
from edge.errors import InputError, missing_extra
from edge.files import quiet_libraries
from edge.media import PlaybackSound
from edge.sources.clock import RunClock
from edge.sources.feed import Feed
from edge.sources.sound import SoundConverter

_BLOCK_S = 0.05
# Off the picture's clock by this much for a whole second: samples were lost, or the crystals differ.
_DRIFT_S = 0.12


@contextmanager
def _portaudio() -> Iterator[Any]:
    """Started afresh each time, since PortAudio lists devices only when it starts."""
    try:
        import pyaudio
    except ImportError:
        raise missing_extra("mic", "a microphone") from None
    with quiet_libraries():
        audio = pyaudio.PyAudio()
    try:
        yield audio
    finally:
        audio.terminate()


def _inputs(audio: Any) -> list[dict[str, Any]]:
    devices = map(audio.get_device_info_by_index, range(audio.get_device_count()))
    return [device for device in devices if device["maxInputChannels"]]


def microphones() -> list[str]:
    with _portaudio() as audio:
        return [device["name"] for device in _inputs(audio)]


def _open(audio: Any, name: str) -> tuple[Any, int, int]:
    """The stream, its rate and its channels: whatever the device takes."""
    devices = [device for device in _inputs(audio) if name.lower() in device["name"].lower()]
    if not devices and name != "default":
        names = ", ".join(device["name"] for device in _inputs(audio)) or "none"
        raise InputError(f"no microphone is called '{name}'. Found: {names}")
    device = (
        min(devices, key=lambda one: len(one["name"])) if devices else audio.get_default_input_device_info()
    )
    for rate in (48_000, int(device["defaultSampleRate"]), 44_100, 96_000, 16_000):
        for channels in (2, 1):
            with suppress(OSError), quiet_libraries():
                stream = audio.open(
                    rate,
                    channels,
                    audio.get_format_from_width(2),
                    input=True,
                    input_device_index=device["index"],
                    frames_per_buffer=round(rate * _BLOCK_S),
                )
                return stream, rate, channels
    raise InputError(f"the microphone '{device['name']}' cannot be opened. Is another program using it?")


def blocks(name: str) -> Iterator[av.AudioFrame]:
    with _portaudio() as audio:
        stream, rate, channels = _open(audio, name)
        while True:
            data = stream.read(round(rate * _BLOCK_S), exception_on_overflow=False)
            samples = np.frombuffer(data, np.int16)[None]
            frame = av.AudioFrame.from_ndarray(samples, "s16", "stereo" if channels == 2 else "mono")
            frame.sample_rate = rate
            yield frame


class SampleClock:
    """Times blocks by counting samples, and steps back onto the run's clock when the two part."""

    def __init__(self) -> None:
        self.gaps = 0
        self._next_t: float | None = None
        self._least_lag_s, self._watched_s = math.inf, 0.0

    def place(self, duration_s: float, now_t: float) -> float:
        """The time of a block that has just been read."""
        t = now_t - duration_s if self._next_t is None else self._next_t
        self._least_lag_s = min(self._least_lag_s, now_t - duration_s - t)
        self._watched_s += duration_s
        if self._watched_s >= 1:
            if abs(self._least_lag_s) > _DRIFT_S:
                t += self._least_lag_s
                self.gaps += 1
            self._least_lag_s, self._watched_s = math.inf, 0.0
        self._next_t = t + duration_s
        return t


class Microphone(Feed):
    def __init__(self, settings: SourceSettings, clock: RunClock, post: Callable[[object], None]) -> None:
        super().__init__("microphone", clock, post)
        self._settings = settings
        # A missing extra is refused now; a missing device may yet be plugged in.
        microphones()

    def read(self) -> None:
        settings, converter, times, gaps = self._settings, SoundConverter(), SampleClock(), self.gaps
        for frame in blocks(settings.microphone):
            if self.closing.is_set():
                return
            self.alive()
            t = times.place(frame.samples / frame.sample_rate, self.clock.now()) + settings.microphone_delay_s
            self.gaps = gaps + times.gaps
            for samples in converter.push(frame, t):
                self.post(samples)
            self.post(PlaybackSound(t, frame, would_howl=not settings.microphone_is_feed))
