"""Chooses the frames worth analysing, and notices when a capture stick has lost its signal."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import av
import numpy as np

from edge.events import Status
from edge.media import Analyzer, Effort, Frame, Shot

log = logging.getLogger(__name__)

# Just under two frames at 25 fps where they are decoded anyway, and three where each costs a decode.
_STEP_S, _LAZY_STEP_S, _SHEDDING_STEP_S = 0.075, 0.099, 0.3
# Longer than a fade through black; longer than a freeze-frame in a replay.
_BLANK_S, _FROZEN_S = 1.5, 3.0
# The levels by which compression alone moves a thumbnail's pixel.
_NOISE = 2


@dataclass
class Step:
    """A chosen frame, with the frames passed over since the one before."""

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
    takes = (Frame, Status)
    lateness_s = _FROZEN_S

    def __init__(self) -> None:
        self._passed: list[Frame] = []
        self._last_t = float("-inf")
        self._steady: Frame | None = None
        self._blank_since_t: float | None = None
        self._lost = self._warned = False

    def push(self, frame: Frame | Status) -> Iterator[Step | Shot | Status]:
        if isinstance(frame, Status):
            if frame.input == "video":
                self._lost, self._blank_since_t = False, None
            return
        if frame.is_still:
            yield Shot(frame, starts=True)
            return
        step_s = _LAZY_STEP_S if frame.picture.is_lazy else _STEP_S
        if frame.after_gap or frame.t - self._last_t >= (step_s if frame.effort else _SHEDDING_STEP_S):
            yield from self._choose(frame)
        elif frame.effort > Effort.FEWER_FRAMES:
            self._passed.append(frame)

    def flush(self) -> Iterator[Step | Shot | Status]:
        if self._passed:
            yield from self._choose(self._passed.pop())

    def _choose(self, frame: Frame) -> Iterator[Step | Status]:
        try:
            blank = blank_kind(frame.thumbnail)
        except av.FFmpegError as error:
            if not self._warned:
                log.warning(
                    "the picture at %.1f s is damaged (%s); analysing what can be read",
                    frame.t,
                    error.strerror,
                )
            self._warned = True
            return
        passed, self._passed, self._last_t = self._passed, [], frame.t
        if (
            not self._steady
            or frame.after_gap
            or np.abs(frame.thumbnail.astype(np.int16) - self._steady.thumbnail).max() > _NOISE
        ):
            self._steady = frame
        if not blank:
            self._blank_since_t = None
        elif self._blank_since_t is None:
            self._blank_since_t = frame.t
        since_t = self._steady.t if self._blank_since_t is None else self._blank_since_t
        if frame.t - since_t >= (_BLANK_S if blank else _FROZEN_S) or (self._lost and blank):
            if not self._lost:
                yield Status(t=since_t, input="video", state="no_signal", reason=blank or "frozen picture")
            self._lost = True
            return
        if self._lost:
            self._lost, frame.after_gap = False, True
            yield Status(t=frame.t, input="video", state="up")
        yield Step(frame, passed, bool(blank))
