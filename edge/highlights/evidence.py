"""Decides which goals, seconds of excitement, replays and marks are moments worth showing."""

import math
from collections import deque
from collections.abc import Iterator
from typing import Literal

from edge.config import HighlightSettings
from edge.events import Excitement, Goal, Replay
from edge.highlights.excitement import SourceScore
from edge.highlights.moments import Moment
from edge.match.play import WIDE_AFTER_S, RunOfPlay

_TAIL_S = 4
# Until a feed's usual sound is known, a loud or high voice may be no more than that.
_SETTLING_S = 30
# How far towards certainty the threshold is raised at the very start.
_FIRST_CAUTION = 0.85
# What has begun goes on while the score stays above this share of the threshold.
_GOES_ON = 0.7
# People press the button well after the moment.
_MARK_LEAD_IN_S = 15
_BUILD_UP_S, _AFTER_GOAL_S = 12, 8
# A foul is replayed once, for a few seconds; what matters is shown from several angles.
_WORTH_REPLAYING_S = 14.0
_REPLAY_WITHIN_S = 90.0
# Close-ups this long after a wide shot are some evidence of a celebration, though a foul has them too.
_CELEBRATION_S, _CELEBRATION_WORTH = 5.0, 0.3
# From here on, a game is one of many points.
_MANY_POINTS = 20


class Evidence:
    def __init__(self, settings: HighlightSettings, play: RunOfPlay, start_s: float) -> None:
        self._lead_in_s, self._play, self._start_t = settings.lead_in_s, play, start_s
        self._threshold = 0.95 - 0.6 * settings.sensitivity
        self._excited_t: dict[str, float] = {}
        self._has_been_calm = False
        self._crowd: deque[SourceScore] = deque(maxlen=150)
        self._joint_kind: Literal["crowd", "chat"] = "crowd"
        self.sport = ""

    def of_mark(self, t: float) -> Moment:
        return Moment("mark", t, t - _MARK_LEAD_IN_S, t + _TAIL_S, 1.0)

    def of_goal(self, goal: Goal) -> Moment:
        lead_in_s = max(self._lead_in_s, _BUILD_UP_S)
        return Moment("goal", goal.t, goal.t - lead_in_s, goal.t + _AFTER_GOAL_S, 1.0, goals=[goal])

    def is_routine(self, goal: Goal) -> bool:
        """A basket, or a point of many, is a highlight only if something else says so."""
        if goal.points in (2, 3) and self.sport == "basketball":
            return True
        return goal.points <= 3 and goal.home_score + goal.away_score >= _MANY_POINTS

    def of_source(self, second: SourceScore) -> Iterator[Moment]:
        if second.kind == "chat":
            self._joint_kind = "chat"
        else:
            self._crowd.append(second)
            yield from self._of_celebration(second.t)
        yield from self._of_second(second)

    def of_excitement(self, second: Excitement) -> Iterator[Moment]:
        """The sources together, with viewers' reactions, may be enough where none is alone."""
        yield from self._of_second(SourceScore(int(second.t), self._joint_kind, second.score))

    def _of_second(self, second: SourceScore) -> Iterator[Moment]:
        t = second.t
        if second.score < self._threshold:
            self._has_been_calm = True
        # A feed that is loud from its first second may just be a loud feed.
        if self._play.is_replay(t) or not self._has_been_calm:
            return
        goes_on = 0 <= t - self._excited_t.get(second.kind, -math.inf) <= _TAIL_S
        if second.score >= self._threshold_at(t) * (_GOES_ON if goes_on else 1):
            self._excited_t[second.kind] = max(t, self._excited_t.get(second.kind, t))
            yield Moment(second.kind, t, t - self._lead_in_s, t + _TAIL_S, second.score)

    def _threshold_at(self, t: float) -> float:
        newness = max(0.0, 1 - (t - self._start_t) / _SETTLING_S)
        return self._threshold + (1 - self._threshold) * _FIRST_CAUTION * newness

    def _of_celebration(self, now_t: float) -> Iterator[Moment]:
        for stoppage in self._play.stoppages(now_t - _CELEBRATION_S - 1, now_t - _CELEBRATION_S):
            score = 1 - (1 - self._crowd_near(stoppage.t)) * (1 - _CELEBRATION_WORTH)
            if stoppage.celebration_end_t > now_t and score >= self._threshold_at(stoppage.t):
                t = stoppage.t - WIDE_AFTER_S
                yield Moment("crowd", t, t - self._lead_in_s, t + _TAIL_S, score)

    def of_replay(self, replay: Replay) -> Iterator[Moment]:
        """The live moment that it shows again, if it was shown for long enough."""
        for stoppage in self._play.stoppages(replay.t - _REPLAY_WITHIN_S, replay.t)[-1:]:
            score = 1 - (1 - self._crowd_near(stoppage.t)) * math.exp(
                -stoppage.replayed_s / _WORTH_REPLAYING_S
            )
            if score >= self._threshold:
                t = stoppage.t - WIDE_AFTER_S
                yield Moment("replayed", t, t - max(self._lead_in_s, _BUILD_UP_S), t + _TAIL_S, score)

    def _crowd_near(self, t: float) -> float:
        near = (second.score for second in self._crowd if abs(second.t - t) <= _TAIL_S)
        return max(near, default=0.0) if self._has_been_calm else 0.0
