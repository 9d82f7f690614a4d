"""Follows play as a director shows it: wide while the ball is in play, then close, then replays."""

import math
from collections import deque
from dataclasses import dataclass
from itertools import takewhile

from edge.events import Replay, ReplayStart, Transition, View

SHOTS = (Transition, View, ReplayStart, Replay)
WIDE_AFTER_S = 2.0
"""A director stays wide about this long after the ball has gone in."""
# More than the longest match has.
_MOST_KEPT = 6000


@dataclass
class Stoppage:
    """From the end of a live wide shot until the next."""

    t: float
    end_t: float = math.inf
    replays_t: float = math.inf
    """When its first replay began."""
    replayed_s: float = 0.0

    @property
    def celebration_end_t(self) -> float:
        return min(self.end_t, self.replays_t)


class RunOfPlay:
    def __init__(self) -> None:
        self._cuts_t: deque[float] = deque(maxlen=_MOST_KEPT)
        self._replays: deque[list[float]] = deque(maxlen=_MOST_KEPT)
        self._stoppages: deque[Stoppage] = deque(maxlen=_MOST_KEPT)
        self._is_wide = False
        self.wide_since_t: float | None = None
        """Set while play is live and wide."""

    def add(self, event: object) -> None:
        match event:
            case Transition():
                self._cuts_t.append(event.t)
            case View():
                self._is_wide = event.view == "long"
                self._follow(event.t)
            case ReplayStart():
                self._replays.append([event.t, math.inf])
                self._follow(event.t)
                if stoppage := self._stoppage_of_replay(event.t):
                    stoppage.replays_t = min(stoppage.replays_t, event.t)
            case Replay() if self._replays:
                self._replays[-1] = [event.t, event.end]
                if stoppage := self._stoppage_of_replay(event.t):
                    stoppage.replayed_s += event.end - event.t
                self._follow(event.end)

    def _follow(self, t: float) -> None:
        is_live = self._is_wide and not self.is_replay(t)
        if is_live and self.wide_since_t is None:
            self.wide_since_t = t
            if self._stoppages:
                self._stoppages[-1].end_t = t
        elif not is_live and self.wide_since_t is not None:
            if t - self.wide_since_t > WIDE_AFTER_S:
                self._stoppages.append(Stoppage(t))
            elif self._stoppages:
                self._stoppages[-1].end_t = math.inf
            self.wide_since_t = None

    def _stoppage_of_replay(self, t: float) -> Stoppage | None:
        return next((stoppage for stoppage in reversed(self._stoppages) if stoppage.t <= t), None)

    def is_replay(self, t: float) -> bool:
        return any(start <= t for start, _ in takewhile(lambda span: t < span[1], reversed(self._replays)))

    def stoppages(self, start_t: float, end_t: float) -> list[Stoppage]:
        """Those that began between two times, in order."""
        recent = takewhile(lambda stoppage: stoppage.t > start_t, reversed(self._stoppages))
        return [stoppage for stoppage in recent if stoppage.t <= end_t][::-1]

    def nearest_cut(self, t: float, earliest_t: float, latest_t: float) -> float:
        """A shot boundary between two times, or else `t`."""
        recent = takewhile(lambda cut_t: cut_t >= earliest_t, reversed(self._cuts_t))
        return min(
            (cut_t for cut_t in recent if cut_t <= latest_t), key=lambda cut_t: abs(cut_t - t), default=t
        )
