"""Sheds the dearest work while the box is too slow or too hot, and takes it up again afterwards."""

import logging
import math

from edge.media import Effort

log = logging.getLogger(__name__)

# A burst of work delays some frames; only an overload delays even the luckiest of a second.
_STANDING_WAIT_S = 0.15
# A Pi starts to throttle at 80 degrees.
_HOT_C, _COOL_C = 80, 75
_CALM_S, _LONGEST_CALM_S = 5, 60


class LoadShedder:
    def __init__(self) -> None:
        self.effort = Effort.FULL
        self.wait_s = 0.0
        self._least_wait_s = math.inf
        self._shed = self._calm_s = self._hot_s = 0
        self._needed_calm_s = _CALM_S
        self._since_raised_s = math.inf

    def note(self, wait_s: float) -> None:
        """A frame waited this long to be analysed."""
        self.wait_s, self._least_wait_s = wait_s, min(self._least_wait_s, wait_s)

    def review(self, frames_shed: int, temperature_c: float | None) -> None:
        """Call once a second."""
        slow = _STANDING_WAIT_S < self._least_wait_s < math.inf or frames_shed > self._shed
        self._hot_s = self._hot_s + 1 if (temperature_c or 0) >= _HOT_C else 0
        self._calm_s = 0 if slow or (temperature_c or 0) > _COOL_C else self._calm_s + 1
        self._least_wait_s, self._shed = math.inf, frames_shed
        self._since_raised_s += 1
        # Heat takes a while to answer, so it gets half a minute for each step.
        if (slow or self._hot_s % 30 == 1) and self.effort > Effort.FEWER_FRAMES:
            relapsed = self._since_raised_s < 2 * _CALM_S
            self._needed_calm_s = min(2 * self._needed_calm_s, _LONGEST_CALM_S) if relapsed else _CALM_S
            self.effort = Effort(self.effort - 1)
            log.warning("the box is too %s; effort is now %s", "slow" if slow else "hot", self.name)
        elif self._calm_s >= self._needed_calm_s and self.effort < Effort.FULL:
            self.effort, self._calm_s, self._since_raised_s = Effort(self.effort + 1), 0, 0
            log.info("the box has caught up; effort is now %s", self.name)

    @property
    def name(self) -> str:
        return self.effort.name.lower()
