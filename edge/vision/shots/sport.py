"""Says which sport is on."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.events import Box, Sport
from edge.inference import Network, Svm, load_arrays
from edge.media import Analyzer, Setup, ShotFrame
from edge.vision.finder import Finder
from edge.vision.shots.descriptors import FEATURES, describe
from edge.vision.strategies import Full

_INTERVAL_S = 0.9
_SHOT_RATE_S = 20.0
# A median turns over when half of its window has: within 20 s of a change of channel.
_WINDOW_S = 30.0
_LOOKS_FOR_VERDICT = 4
_LEAD = 0.15
# Adverts and crowds show no sport, so `other` must fill nearly the whole window to take over.
_OTHER_SHARE = 0.9
# Trained sport models expect faces as they are found at these sizes.
_FACE_SEARCH_PX, _STILL_FACE_SEARCH_PX = 270, 400


@dataclass
class Described:
    t: float
    features: np.ndarray
    shows_play: bool


def load_face_finder(folder: Path) -> Finder:
    return Finder(Network(folder / "finder.tflite"), ("number", "face"), (0.9999, 0.5))


def faces_in(finder: Finder, shot: ShotFrame) -> list[Box]:
    """In video, wide shots and graphics are not searched: they have no face large enough."""
    is_still = shot.frame.is_still
    if not is_still and shot.view in ("long", "graphic"):
        return []
    windows = Full().windows(shot, _STILL_FACE_SEARCH_PX if is_still else _FACE_SEARCH_PX, ())
    return [found.box for found in finder.find(shot.frame.picture, windows) if found.label == "face"]


class Describer(Analyzer):
    """Describes about one frame a second, among those that the shot model has looked at."""

    takes = (ShotFrame,)
    gives = (Described,)

    @classmethod
    def create(cls, setup: Setup) -> "Describer":
        return cls(setup.model(load_face_finder))

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._starts: deque[float] = deque(maxlen=200)
        self._last_t = float("-inf")

    def push(self, shot: ShotFrame) -> Iterator[Described]:
        t = shot.frame.t
        if shot.starts:
            self._starts.append(t)
        if shot.embedding is not None and t - self._last_t >= _INTERVAL_S:
            self._last_t = t
            rate = sum(start > t - _SHOT_RATE_S for start in self._starts) / _SHOT_RATE_S
            features = describe(shot, faces_in(self._finder, shot), rate)
            yield Described(t, features, shot.view not in ("graphic", "outfield"))


def load_sport_model(path: Path) -> Svm:
    return Svm.from_arrays(load_arrays(path, FEATURES))


def _shipped_model(folder: Path) -> Svm:
    return load_sport_model(folder / "sport.npz")


class SportAnalyzer(Analyzer):
    takes = (Described,)
    gives = (Sport,)

    @classmethod
    def create(cls, setup: Setup) -> "SportAnalyzer":
        own = setup.settings.sport.model
        return cls(load_sport_model(Path(own)) if own else setup.model(_shipped_model))

    def __init__(self, model: Svm) -> None:
        self._model = model
        self._window: deque[tuple[Described, np.ndarray]] = deque()
        self._reported: int | None = None

    def push(self, look: Described) -> Iterator[Sport]:
        self._window.append((look, self._model.probabilities(look.features)))
        while self._window[0][0].t < look.t - _WINDOW_S:
            self._window.popleft()
        if (
            sum(seen.shows_play for seen, _ in self._window) >= _LOOKS_FOR_VERDICT
            or len(self._window) > 3 * _LOOKS_FOR_VERDICT
        ):
            yield from self.flush()

    def flush(self) -> Iterator[Sport]:
        if not self._window:
            return
        looks = [pair for pair in self._window if pair[0].shows_play] or list(self._window)
        beliefs = np.array([belief for _, belief in looks])
        # The mean breaks the ties of a median that is near zero for every label.
        middle = 0.8 * np.median(beliefs, axis=0) + 0.2 * beliefs.mean(0)
        best = int(middle.argmax())
        agreeing = beliefs.argmax(1) == best
        if self._reported is not None and (
            middle[best] - middle[self._reported] < _LEAD
            or (self._model.labels[best] == "other" and agreeing.mean() < _OTHER_SHARE)
        ):
            return
        since = looks[0 if self._reported is None else int(agreeing.argmax())][0].t
        self._reported = best
        yield Sport(t=since, sport=str(self._model.labels[best]), confidence=round(float(middle[best]), 3))
