"""Says how each shot is framed, from a few of its frames."""

from collections.abc import Iterator

import numpy as np

from edge.events import VIEWS, View, ViewName
from edge.media import Analyzer, Effort, Setup, ShotFrame
from edge.vision.shots.change import Place
from edge.vision.shots.scene_model import SceneModel
from edge.vision.shots.shot_model import ShotModel
from edge.vision.shots.transitions import ShotStep

# Look often while a shot is new or in doubt, and seldom once it is settled.
_KEEN_S, _SETTLED_S = 0.2, 0.9
_SURE = 0.7
_LOOKS_BEFORE_GUESSING = 3
_MEMORY = 0.6
# A new view must lead the reported one by this much, so that a borderline framing does not flicker.
_LEAD = 0.35
# The scene model is the dearer. It looks often until the sport is known, and then once for each shot
# that is not wide, and so not surely play, and now and then.
_FIRST_SCENES, _FIRST_SCENE_S, _SCENE_S, _SURELY_LONG = 8, 0.9, 3.5, 0.8
_FRAMINGS = VIEWS.index("outfield")


def with_subject(views: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """The scene model says whether it is play, and the shot model how that play is framed."""
    framings = views[:_FRAMINGS]
    return np.concatenate([subjects[0] * framings / framings.sum(), subjects[1:]])


class ViewAnalyzer(Analyzer):
    takes = (ShotStep,)
    gives = (View, ShotFrame)

    @classmethod
    def create(cls, setup: Setup) -> "ViewAnalyzer":
        return cls(setup.model(ShotModel), setup.model(SceneModel))

    def __init__(self, model: ShotModel, scenes: SceneModel) -> None:
        self._model, self._scenes = model, scenes
        self._first: Place | None = None
        self._belief = np.zeros(len(VIEWS))
        self._reported: ViewName | None = None
        self._looks = self._scene_looks = 0
        self._due_t = self._looked_t = self._scene_t = float("-inf")
        self._subjects: np.ndarray | None = None

    def push(self, step: ShotStep) -> Iterator[View | ShotFrame]:
        frame, shot = step.frame, ShotFrame(step.frame, step.starts, step.motion)
        if shot.starts or not self._first:
            self._first, self._reported, self._looks = Place(frame.t, frame.index), None, 0
            self._due_t, self._subjects = self._looked_t + _KEEN_S, None
        if frame.t >= self._due_t and frame.effort > Effort.NO_VIEWS:
            seen = self._look(shot)
            self._looks += 1
            self._belief += (seen - self._belief) * max(1 / self._looks, 1 - _MEMORY)
            yield from self._report(Place(frame.t, frame.index), may_wait=not frame.is_still)
            settled = self._reported == VIEWS[seen.argmax()] and self._looks > 1
            self._looked_t, self._due_t = frame.t, frame.t + (_SETTLED_S if settled else _KEEN_S)
        shot.view = VIEWS[self._belief.argmax()] if self._looks else None
        yield shot

    def flush(self) -> Iterator[View]:
        if self._first and self._looks and not self._reported:
            yield from self._report(self._first, may_wait=False)

    def _look(self, shot: ShotFrame) -> np.ndarray:
        views = self._model.classify(shot)
        is_long = views[VIEWS.index("long")] > _SURELY_LONG
        wait_s = _FIRST_SCENE_S if self._scene_looks < _FIRST_SCENES else _SCENE_S
        if shot.frame.t >= self._scene_t + wait_s or (self._subjects is None and not is_long):
            assert shot.overview is not None and shot.embedding is not None
            shot.sports, self._subjects = self._scenes.classify(shot.overview, shot.embedding)
            self._scene_t, self._scene_looks = shot.frame.t, self._scene_looks + 1
        return views if is_long or self._subjects is None else with_subject(views, self._subjects)

    def _report(self, at: Place, may_wait: bool) -> Iterator[View]:
        best = int(self._belief.argmax())
        confidence = float(self._belief[best])
        if self._reported:
            is_news = confidence - self._belief[VIEWS.index(self._reported)] > _LEAD
        else:
            is_news = confidence > _SURE or self._looks >= _LOOKS_BEFORE_GUESSING or not may_wait
            at = self._first or at
        if is_news:
            self._reported = VIEWS[best]
            yield View(t=at.t, frame=at.index, view=VIEWS[best], confidence=round(confidence, 3))
