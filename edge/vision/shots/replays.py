"""Finds replays from what the broadcast does: a logo wipe, the board going away, slow motion.

No sign is enough alone, except very slow motion with no board: some channels keep the board on
through a replay, some wipe into live play, and boards also leave for captions and adverts.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from edge.events import Replay, ReplayStart, Transition, View, ViewName
from edge.media import Analyzer, BoardGone, BoardReading, Effort, ShotFrame
from edge.vision.shots.slow_motion import SLOW, SlowMotion
from edge.vision.shots.wipes import Wipe, WipeFinder

_SHORTEST_S, _LONGEST_S = 2.0, 45.0
# A board leaves up to this long before the way into a replay, and is back this long after the way out.
_BOARD_LEAD_S, _BOARD_LAG_S = 10.0, 4.0
# By this time after a transition, it is known whether the board went with it.
_SETTLED_S = 2.0
# Play has resumed when the main camera stays on for longer than a replay from it would.
_LIVE_WIDE_S = 10.0
_CLOCK_SLACK_S = 3.0
_CLOSE_VIEWS = ("medium", "closeup")
_NEVER = float("-inf")


@dataclass
class _Shot:
    t: float
    view: ViewName | None = None
    motion: SlowMotion = field(default_factory=SlowMotion)


@dataclass
class _WayIn:
    """A wipe or a dissolve that may have led into a replay."""

    t: float
    wipe: Wipe | None
    view: ViewName | None = None
    """Of the shot that it led to, once that has settled."""


@dataclass
class _Open:
    t: float
    is_boardless: bool
    """The board left for it, and so it is over when the board is back."""
    is_one_shot: bool = False
    """Only slow motion showed it, which says nothing of the next shot."""


class ReplayAnalyzer(Analyzer):
    takes = (ShotFrame, View, Transition, BoardReading, BoardGone)
    gives = (ReplayStart, Replay)

    def __init__(self) -> None:
        self._wipes = WipeFinder()
        self._shot: _Shot | None = None
        self._way_in: _WayIn | None = None
        self._open: _Open | None = None
        self._is_board_up = False
        self._clock: tuple[float, int] | None = None
        self._t = 0.0
        self._boardless_t: float | None = None
        """Since when whole shots of play have had no board."""
        self._board_left_t = self._board_came_t = self._edited_t = self._ended_t = _NEVER

    def push(
        self, item: ShotFrame | View | Transition | BoardReading | BoardGone
    ) -> Iterator[ReplayStart | Replay]:
        if isinstance(item, ShotFrame) and not item.frame.is_still:
            yield from self._watch(item)
        elif isinstance(item, BoardReading):
            yield from self._see_board(item)
        elif isinstance(item, BoardGone):
            self._is_board_up, self._board_left_t = False, item.t
            self._boardless_t = None
        elif isinstance(item, Transition) and item.kind == "gradual":
            is_first = not self._way_in or self._is_board_up
            if is_first and not self._open and item.t > self._ended_t + _SHORTEST_S:
                self._way_in = self._way_in if self._way_in and self._way_in.wipe else _WayIn(item.t, None)

    def flush(self) -> Iterator[Replay]:
        yield from self._close(self._t)

    def _watch(self, shot: ShotFrame) -> Iterator[ReplayStart | Replay]:
        frame = shot.frame
        if frame.after_gap:
            self._way_in = self._boardless_t = None
            yield from self._close(self._t)
        self._t = frame.t
        if shot.starts or not self._shot:
            self._shot = _Shot(frame.t)
            if self._open and self._open.is_one_shot:
                yield from self._close(frame.t)
        self._shot.view = shot.view
        self._note_boardless(self._shot)
        if wipe := self._wipes.push(shot):
            yield from self._see_wipe(wipe)
        if self._open:
            yield from self._close_if_overdue(self._open, self._shot)
            return
        could_be_slow = shot.view in _CLOSE_VIEWS and (self._way_in or not self._is_board_up)
        if could_be_slow and frame.effort == Effort.FULL:
            self._shot.motion.add(frame)
        yield from self._look_back()
        if found := self._judge(self._shot):
            yield from self._begin(found)

    def _note_boardless(self, shot: _Shot) -> None:
        if shot.view == "graphic" and self._t - shot.t > _SETTLED_S:
            self._boardless_t = None
        elif self._boardless_t is None and not self._is_board_up and shot.t > self._board_left_t - _SETTLED_S:
            self._boardless_t = shot.t

    def _look_back(self) -> Iterator[ReplayStart | Replay]:
        """A board that comes in with a wipe or a dissolve ends a replay whose start was missed."""
        way_out, t = self._way_in, self._boardless_t
        if not way_out or t is None or not self._is_board_up or self._t < way_out.t + _SETTLED_S:
            return
        end = way_out.wipe.t if way_out.wipe else way_out.t
        is_unbroken = max(self._ended_t, self._edited_t) < t
        if (
            is_unbroken
            and end - 1 < self._board_came_t < end + _BOARD_LAG_S
            and _SHORTEST_S < end - t < _LONGEST_S
        ):
            yield from self._begin(_Open(t, is_boardless=True))
            yield from self._close(end)

    def _judge(self, shot: _Shot) -> _Open | None:
        if self._way_in and self._t > self._way_in.t + _LONGEST_S:
            self._way_in = None
        way_in = self._way_in
        if way_in and not way_in.view and self._t > way_in.t + _SETTLED_S:
            way_in.view = shot.view
            if not self._is_board_up and self._board_left_for(way_in) and shot.view != "graphic":
                return _Open(way_in.t, is_boardless=True)
            if not way_in.wipe or self._is_live_after(way_in):
                self._way_in = None
                return None
            if way_in.wipe.is_repeat and shot.view in _CLOSE_VIEWS and self._has_clock():
                return _Open(way_in.t, is_boardless=False)
        if (
            way_in
            and way_in.wipe
            and way_in.view
            and shot.motion.is_slower
            and shot.t < way_in.t + _SETTLED_S
        ):
            return _Open(way_in.t, is_boardless=False)
        if self._is_board_up or shot.t < self._ended_t:
            return None
        if shot.motion.is_slower and abs(shot.t - self._board_left_t) < _SETTLED_S:
            return _Open(shot.t, is_boardless=True)
        return _Open(shot.t, is_boardless=True, is_one_shot=True) if shot.motion.steadiness > SLOW else None

    def _board_left_for(self, way_in: _WayIn) -> bool:
        return way_in.t - self._board_left_t < (_BOARD_LEAD_S if way_in.wipe else _SETTLED_S)

    def _is_live_after(self, way_in: _WayIn) -> bool:
        """The board came in with it, or the clock jumped, as it does between the plays of a summary."""
        return max(self._board_came_t, self._edited_t) > way_in.t - _SETTLED_S

    def _has_clock(self) -> bool:
        return self._clock is not None and self._t - self._clock[0] < _SETTLED_S

    def _see_wipe(self, wipe: Wipe) -> Iterator[ReplayStart | Replay]:
        way_in = self._way_in
        if self._open:
            if wipe.t > self._open.t + _SHORTEST_S and (wipe.is_repeat or not self._open.is_boardless):
                yield from self._close(wipe.t)
        elif way_in and way_in.wipe and way_in.view and wipe.is_repeat and self._is_bracketed(way_in):
            yield from self._begin(_Open(way_in.t, is_boardless=False))
            yield from self._close(wipe.t)
        elif wipe.t > self._ended_t + 0.5 and (wipe.is_repeat or wipe.t > self._ended_t + _SHORTEST_S):
            self._way_in = _WayIn(wipe.end, wipe)

    def _is_bracketed(self, way_in: _WayIn) -> bool:
        """Whether what lies between two showings of the logo was a replay, and not a play of a summary."""
        if self._edited_t > way_in.t:
            return False
        has_board_returned = self._board_came_t > self._t - _SETTLED_S
        return way_in.view in _CLOSE_VIEWS or has_board_returned or self._has_clock()

    def _see_board(self, reading: BoardReading) -> Iterator[Replay]:
        if reading.clock_s is not None:
            if (
                self._clock
                and abs(reading.clock_s - self._clock[1]) > reading.t - self._clock[0] + _CLOCK_SLACK_S
            ):
                self._edited_t = reading.t
            self._clock = reading.t, reading.clock_s
        if self._is_board_up:
            return
        self._is_board_up, self._board_came_t = True, reading.t
        if self._open and self._shot and (self._open.is_boardless or reading.t > self._open.t + _BOARD_LAG_S):
            yield from self._close(self._shot.t if reading.t - self._shot.t < _BOARD_LAG_S else reading.t)

    def _close_if_overdue(self, replay: _Open, shot: _Shot) -> Iterator[Replay]:
        is_wide_again = shot.view == "long" and self._t - shot.t > _LIVE_WIDE_S and not replay.is_boardless
        if is_wide_again or self._edited_t > replay.t + _SETTLED_S:
            yield from self._close(shot.t)
        elif self._t - replay.t > _LONGEST_S:
            yield from self._close(self._t)

    def _begin(self, replay: _Open) -> Iterator[ReplayStart]:
        self._open, self._way_in = replay, None
        yield ReplayStart(t=replay.t)

    def _close(self, end: float) -> Iterator[Replay]:
        if replay := self._open:
            self._open, self._ended_t = None, max(end, replay.t)
            if self._shot and self._shot.t < self._ended_t:
                self._shot.motion = SlowMotion()
            yield Replay(t=replay.t, end=self._ended_t)
