"""Turns the model's opinion of each step into whistles and cheers."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from edge.audio.features import HZ_PER_BIN, Features
from edge.audio.model import FRAMES_PER_STEP
from edge.events import Sound

_WHISTLE_BAND = slice(round(1500 / HZ_PER_BIN), round(5000 / HZ_PER_BIN))
_ONSET_STEPS, _ONSET_GAIN = 4, 10


class WhistleCheck:
    """The model can take a vowel that starts out of silence for a whistle.

    With nothing to mask it, a true whistle's tone is the strongest partial.
    """

    def __init__(self) -> None:
        self._peaks = deque([0.0], maxlen=_ONSET_STEPS)

    def push(self, run: Features) -> Iterator[bool]:
        """Whether each step could be a whistle."""
        for spectrum in run.magnitudes.reshape(-1, FRAMES_PER_STEP, run.magnitudes.shape[1]).mean(1):
            peak = float(spectrum.max())
            is_onset = peak > _ONSET_GAIN * min(self._peaks)
            self._peaks.append(peak)
            yield not is_onset or spectrum[_WHISTLE_BAND].max() == peak


@dataclass
class Spotter:
    """A sound begins above one log-odds and lasts while it stays above another."""

    label: Literal["whistle", "cheer"]
    begins: float
    lasts: float
    shortest_s: float
    longest_pause_s: float
    _start_t: float | None = None
    _end_t: float = 0.0
    _is_sure: bool = False

    def push(self, start_t: float, end_t: float, logit: float, is_plausible: bool = True) -> Iterator[Sound]:
        if logit > self.lasts:
            self._start_t = start_t if self._start_t is None else self._start_t
            self._end_t = end_t
            self._is_sure |= is_plausible and logit > self.begins
        elif end_t - self._end_t > self.longest_pause_s:
            yield from self.flush()

    def flush(self) -> Iterator[Sound]:
        if self._start_t is not None and self._is_sure and self._end_t - self._start_t >= self.shortest_s:
            yield Sound(t=self._start_t, label=self.label, end=self._end_t)
        self._start_t, self._is_sure = None, False


def whistles() -> Spotter:
    return Spotter("whistle", begins=1.5, lasts=-0.5, shortest_s=0.15, longest_pause_s=0.15)


def cheers() -> Spotter:
    return Spotter("cheer", begins=1.0, lasts=-1.0, shortest_s=0.75, longest_pause_s=1.0)
