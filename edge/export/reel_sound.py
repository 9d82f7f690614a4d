"""The sound of a reel: each piece equally loud, faded at its ends, and exactly as long as its picture."""

from collections.abc import Iterable

import av
import numpy as np

from edge.export.loudness import RATE, SILENT_LUFS, loudness_lufs
from edge.outputs.recorder import Recorder, SoundShaper

_TARGET_LUFS = -18.0
# Past this, a quiet piece would only have its hiss raised.
_MOST_GAIN_DB = 24.0
# Peaks above the knee are rounded off, to stay under the ceiling that AAC needs.
_KNEE, _CEILING = 0.6, 0.88
_SLIP_S = 0.05


def _frame(block: np.ndarray) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block, np.float32), "fltp", "stereo")
    frame.sample_rate = RATE
    return frame


def levelling_gain(frames: Iterable[av.AudioFrame]) -> float:
    """The factor that brings this sound to the target loudness, as EBU R 128 measures it."""
    shaper = SoundShaper("fltp", RATE)
    lufs = loudness_lufs(np.nan_to_num(block) for frame in frames for block in shaper.shape(frame))
    return 1.0 if lufs <= SILENT_LUFS else 10 ** (min(_TARGET_LUFS - lufs, _MOST_GAIN_DB) / 20)


class PieceSound:
    """Times are seconds from the start of the output."""

    def __init__(self, recorder: Recorder, start_s: float, end_s: float, gain: float, fade_s: float) -> None:
        self._recorder, self._shaper = recorder, SoundShaper("fltp", RATE)
        self._first, self._end = round(start_s * RATE), round(end_s * RATE)
        self._next, self._gain, self._fade = self._first, gain, max(1.0, fade_s * RATE)

    def write(self, frame: av.AudioFrame, t: float) -> None:
        if self._next == self._first or t > self._next / RATE + _SLIP_S:
            self.pad(t)
        if t > self._next / RATE - _SLIP_S:
            for block in self._shaper.shape(frame):
                self._write(np.nan_to_num(block[:, : self._end - self._next]))

    def pad(self, t: float) -> None:
        while (missing := min(round(t * RATE), self._end) - self._next) > 0:
            self._write(np.zeros((2, min(missing, RATE)), np.float32))

    def _write(self, block: np.ndarray) -> None:
        if not (count := block.shape[1]):
            return
        places = np.arange(self._next, self._next + count)
        fade = np.minimum(np.minimum(places - self._first, self._end - places) / self._fade, 1)
        block = block * self._gain * fade
        room, over = _CEILING - _KNEE, np.maximum(np.abs(block) - _KNEE, 0)
        block += np.sign(block) * (room * np.tanh(over / room) - over)
        self._recorder.write_sound(_frame(block), self._next / RATE)
        self._next += count
