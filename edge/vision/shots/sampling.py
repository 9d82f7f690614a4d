"""Chooses the frames worth analysing."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import av

from edge.media import Analyzer, Effort, Frame

log = logging.getLogger(__name__)

# Just under two frames at 25 fps where they are decoded anyway, and three where each costs a decode.
_STEP_S, _LAZY_STEP_S, _SHEDDING_STEP_S = 0.075, 0.099, 0.3


@dataclass
class ChosenFrame:
    """A frame that can be decoded, with the frames passed over since the one before."""

    frame: Frame
    passed: list[Frame]


class FrameChooser(Analyzer):
    takes = (Frame,)
    gives = (ChosenFrame,)

    def __init__(self) -> None:
        self._passed: list[Frame] = []
        self._last_t = float("-inf")
        self._has_warned = False

    def push(self, frame: Frame) -> Iterator[ChosenFrame]:
        is_shedding = frame.effort == Effort.FEWER_FRAMES
        step_s = _LAZY_STEP_S if frame.picture.is_lazy else _STEP_S
        is_due = frame.t - self._last_t >= (_SHEDDING_STEP_S if is_shedding else step_s)
        if is_due or frame.after_gap or frame.is_still:
            yield from self._choose(frame)
        elif not is_shedding:
            self._passed.append(frame)

    def flush(self) -> Iterator[ChosenFrame]:
        if self._passed:
            yield from self._choose(self._passed.pop())

    def _choose(self, frame: Frame) -> Iterator[ChosenFrame]:
        try:
            _ = frame.thumbnail
        except av.FFmpegError as error:
            if not self._has_warned:
                log.warning(
                    "the picture at %.1f s is damaged (%s); analysing what can be read",
                    frame.t,
                    error.strerror,
                )
            self._has_warned = True
            return
        passed, self._passed, self._last_t = self._passed, [], frame.t
        yield ChosenFrame(frame, [each.for_comparing() for each in passed])
