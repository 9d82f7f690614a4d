"""Paints each picture with what was on at its own time, from events that may come early or late."""

import heapq
import math
from collections.abc import Iterable
from itertools import count

import av

from edge.config import DisplaySettings
from edge.events import Clock, Correction, Event, Match, Player, Position, Retract, Score
from edge.outputs.drawing.painter import Painter
from edge.outputs.drawing.paths import Paths, follow
from edge.outputs.recorder import planes_of
from edge.state import Account, at_time, fold

_LOOK_AHEAD_S = 0.4
# The times of events are rounded to a millisecond.
_ROUNDING_S = 0.001


class TimedPainter:
    """For a reel: `TimedPainter(settings, events)`, then `paint(frame, t)` for each picture in order."""

    def __init__(
        self, settings: DisplaySettings, events: Iterable[Event] = (), account: Account | None = None
    ) -> None:
        """`account` is what was on before the first event."""
        self._painter, self._account = Painter(settings), account or Account()
        self._paths: Paths = {}
        self._for_state: list[tuple[float, int, Event]] = []
        self._for_paths: list[tuple[float, int, Event]] = []
        self._order, self._match_due_t = count(), -math.inf
        for event in events:
            self.add(event)

    def add(self, event: Event) -> None:
        due_t = getattr(event, "end", event.t)
        if isinstance(event, Retract | Correction):
            # A name that was wrong is wrong on every picture that has not gone out yet.
            due_t = -math.inf
        elif isinstance(event, Match | Score | Clock):
            # The board that starts a match was read before that start, whose score it still is.
            due_t = self._match_due_t = max(self._match_due_t, due_t)
        heapq.heappush(self._for_state, (due_t, next(self._order), event))
        if isinstance(event, Player | Position):
            heapq.heappush(self._for_paths, (event.t, next(self._order), event))

    def _advance(self, t: float) -> None:
        while self._for_state and self._for_state[0][0] <= t + _ROUNDING_S:
            self._account = fold(self._account, heapq.heappop(self._for_state)[2])
        while self._for_paths and self._for_paths[0][0] <= t + _LOOK_AHEAD_S:
            self._paths = follow(self._paths, heapq.heappop(self._for_paths)[2])
        self._account = at_time(self._account, t)

    def paint(self, frame: av.VideoFrame, t: float) -> None:
        """Onto a yuv420p frame that is the caller's own. `t` is on the events' clock, and never goes back."""
        self._advance(t)
        self._painter.paint(planes_of(frame), self._account.state, self._paths, t)
