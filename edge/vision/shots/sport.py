"""Says which sport is on."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.events import SPORTS, Sport
from edge.media import Analyzer, Setup, ShotFrame
from edge.vision.shots.descriptors import INTERVAL_S, Describer
from edge.vision.shots.own_sport import OwnSportModel

# A median turns over when half of its window has: within 20 s of a change of channel.
_WINDOW_S = 30.0
_LOOKS_FOR_VERDICT = 4
_LEAD = 0.15
# Adverts and crowds show no sport, so `other` must fill nearly the whole window to take over.
_OTHER_SHARE = 0.9


@dataclass
class _Look:
    t: float
    belief: np.ndarray
    shows_play: bool


class SportAnalyzer(Analyzer):
    """Votes over about one frame a second, among those that the scene model has looked at."""

    takes = (ShotFrame,)
    gives = (Sport,)

    @classmethod
    def create(cls, setup: Setup) -> "SportAnalyzer":
        if not setup.settings.sport.model:
            return cls(SPORTS)
        model = OwnSportModel.load(Path(setup.settings.sport.model), setup.settings.model_folder)
        return OwnSportAnalyzer(model, Describer.create(setup))

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._window: deque[_Look] = deque()
        self._reported: int | None = None

    def push(self, shot: ShotFrame) -> Iterator[Sport]:
        for belief in self._beliefs(shot):
            self._window.append(_Look(shot.frame.t, belief, shot.view not in ("graphic", "outfield")))
            while self._window[0].t < shot.frame.t - _WINDOW_S:
                self._window.popleft()
            if (
                sum(look.shows_play for look in self._window) >= _LOOKS_FOR_VERDICT
                or len(self._window) > 3 * _LOOKS_FOR_VERDICT
            ):
                yield from self.flush()

    def flush(self) -> Iterator[Sport]:
        if not self._window:
            return
        looks = [look for look in self._window if look.shows_play] or list(self._window)
        beliefs = np.array([look.belief for look in looks])
        # The mean breaks the ties of a median that is near zero for every label.
        middle = 0.8 * np.median(beliefs, axis=0) + 0.2 * beliefs.mean(0)
        best = int(middle.argmax())
        agreeing = beliefs.argmax(1) == best
        if self._reported is not None and (
            middle[best] - middle[self._reported] < _LEAD
            or (self._labels[best] == "other" and agreeing.mean() < _OTHER_SHARE)
        ):
            return
        since = looks[0 if self._reported is None else int(agreeing.argmax())].t
        self._reported = best
        yield Sport(t=since, sport=self._labels[best], confidence=round(float(middle[best]), 3))

    def _beliefs(self, shot: ShotFrame) -> Iterable[np.ndarray]:
        is_due = not self._window or shot.frame.t - self._window[-1].t >= INTERVAL_S
        return [shot.sports] if is_due and shot.sports is not None else []


class OwnSportAnalyzer(SportAnalyzer):
    """For a model from `train sport`, which alone needs the descriptors and the search for faces."""

    def __init__(self, model: OwnSportModel, describer: Describer) -> None:
        super().__init__(model.labels)
        self._model, self._describer = model, describer

    def _beliefs(self, shot: ShotFrame) -> Iterable[np.ndarray]:
        return [self._model.probabilities(look.features) for look in self._describer.push(shot)]
