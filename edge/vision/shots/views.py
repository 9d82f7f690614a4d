"""Says how each shot is framed, from a few of its frames."""

from collections.abc import Iterator

import numpy as np

from edge.events import VIEWS, View, ViewName
from edge.media import Analyzer, Effort, Frame, Setup, ShotFrame
from edge.vision.shots.shot_model import ShotModel
from edge.vision.shots.transitions import ShotStep

# Look often while a shot is new or in doubt, and seldom once it is settled.
_KEEN_S, _SETTLED_S = 0.2, 0.6
_SURE = 0.7
_LOOKS_BEFORE_GUESSING = 3
_MEMORY = 0.6
# A new view must lead the reported one by this much, so that a borderline framing does not flicker.
_LEAD = 0.35


class ViewAnalyzer(Analyzer):
    takes = (ShotStep,)
    gives = (View, ShotFrame)

    @classmethod
    def create(cls, setup: Setup) -> "ViewAnalyzer":
        return cls(setup.model(ShotModel))

    def __init__(self, model: ShotModel) -> None:
        self._model = model
        self._first: Frame | None = None
        self._belief = np.zeros(len(VIEWS))
        self._reported: ViewName | None = None
        self._looks = 0
        self._due_t = self._looked_t = float("-inf")

    def push(self, step: ShotStep) -> Iterator[View | ShotFrame]:
        frame, shot = step.frame, ShotFrame(step.frame, step.starts, step.motion)
        if shot.starts or not self._first:
            self._first, self._reported, self._looks = frame, None, 0
            self._due_t = self._looked_t + _KEEN_S
        if frame.t >= self._due_t and frame.effort > Effort.NO_VIEWS:
            seen = self._model.classify(shot)
            self._looks += 1
            self._belief += (seen - self._belief) * max(1 / self._looks, 1 - _MEMORY)
            yield from self._report(frame)
            settled = self._reported == VIEWS[seen.argmax()] and self._looks > 1
            self._looked_t, self._due_t = frame.t, frame.t + (_SETTLED_S if settled else _KEEN_S)
        shot.view = VIEWS[self._belief.argmax()] if self._looks else None
        yield shot

    def flush(self) -> Iterator[View]:
        if self._first and self._looks and not self._reported:
            self._looks = _LOOKS_BEFORE_GUESSING
            yield from self._report(self._first)

    def _report(self, frame: Frame) -> Iterator[View]:
        best = int(self._belief.argmax())
        confidence = float(self._belief[best])
        if self._reported:
            is_news = confidence - self._belief[VIEWS.index(self._reported)] > _LEAD
        else:
            is_news, frame = (
                confidence > _SURE or self._looks >= _LOOKS_BEFORE_GUESSING or frame.is_still,
                self._first or frame,
            )
        if is_news:
            self._reported = VIEWS[best]
            yield View(t=frame.t, frame=frame.index, view=VIEWS[best], confidence=round(confidence, 3))
