"""Notices when a capture stick has lost its signal."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from edge.events import Status
from edge.media import Analyzer, Frame
from edge.vision.shots.sampling import ChosenFrame

# Longer than a fade through black; longer than a freeze-frame in a replay.
_BLANK_S, _FROZEN_S = 1.5, 3.0
# The levels by which compression alone moves a thumbnail's pixel.
_NOISE = 2


@dataclass
class Step:
    """A chosen frame of a feed that has a signal."""

    frame: Frame
    passed: list[Frame]
    is_blank: bool = False


def blank_kind(thumbnail: np.ndarray) -> str:
    """What a stick shows with nothing plugged in: "black", "blue", "colour bars"; or ""."""
    upper = thumbnail[2:20, 2:-2]
    if np.abs(upper[0].astype(np.int16) - upper[-1]).sum() > upper[0].size * 1.5:
        return ""
    if np.ptp(upper, axis=0).mean() < 3 and min(np.ptp(upper[0, :, 1]), np.ptp(upper[0, :, 2])) > 140:
        return "colour bars"
    middle = np.median(thumbnail, axis=(0, 1))
    # A few words such as "No signal" may be written on it.
    if (np.abs(thumbnail - middle).max(2) > 5).mean() > 0.05:
        return ""
    luma, _, blue = middle
    return "blue" if blue > 185 else "black" if luma < 24 else ""


class SignalWatch(Analyzer):
    takes = (ChosenFrame, Status)
    gives = (Step, Status)

    def __init__(self) -> None:
        self._steady: np.ndarray | None = None
        self._steady_t = 0.0
        self._blank_since_t: float | None = None
        self._lost = False

    def push(self, item: ChosenFrame | Status) -> Iterator[Step | Status]:
        if isinstance(item, Status):
            if item.input == "video":
                self._lost, self._blank_since_t = False, None
        elif item.frame.is_still:
            yield Step(item.frame, [])
        else:
            yield from self._watch(item.frame, item.passed)

    def _watch(self, frame: Frame, passed: list[Frame]) -> Iterator[Step | Status]:
        blank = blank_kind(frame.thumbnail)
        if (
            self._steady is None
            or frame.after_gap
            or np.abs(frame.thumbnail.astype(np.int16) - self._steady).max() > _NOISE
        ):
            self._steady, self._steady_t = frame.thumbnail, frame.t
        if not blank:
            self._blank_since_t = None
        elif self._blank_since_t is None:
            self._blank_since_t = frame.t
        since_t = self._steady_t if self._blank_since_t is None else self._blank_since_t
        if frame.t - since_t >= (_BLANK_S if blank else _FROZEN_S) or (self._lost and blank):
            if not self._lost:
                yield Status(t=since_t, input="video", state="no_signal", reason=blank or "frozen picture")
            self._lost = True
            return
        if self._lost:
            self._lost, frame.after_gap = False, True
            yield Status(t=frame.t, input="video", state="up")
        yield Step(frame, passed, bool(blank))
