"""Turns a rise of the score into a goal: finds the moment itself, and who celebrated."""

import math
from collections import deque
from collections.abc import Iterator
from statistics import fmean

from edge.events import Goal
from edge.match.appearances import SIGHTINGS, Appearances
from edge.match.play import SHOTS, WIDE_AFTER_S, RunOfPlay
from edge.match.score import Rise
from edge.media import Analyzer, Setup, SoundSummary

# How long a thumb or a graphics operator takes, where nothing tells more.
_USUAL_LAG_S = 3.0
# A board may go on showing the old score through a celebration, but no longer.
_LONGEST_LAG_S = 20.0
# A board that was away for longer than this has missed more than a celebration and its replays.
_LONGEST_ABSENCE_S = 120.0
_ROAR_DB, _ROAR_WITHIN_S = 4.0, 4.0


class GoalAnalyzer(Analyzer):
    takes = (Rise, SoundSummary, *SHOTS, *SIGHTINGS)
    gives = (Goal,)

    @classmethod
    def create(cls, setup: Setup) -> "GoalAnalyzer":
        return cls(setup.start_s)

    def __init__(self, start_s: float = 0) -> None:
        self._appearances = Appearances()
        self._play = RunOfPlay()
        self._levels_db: deque[tuple[int, float]] = deque(maxlen=150)
        self._earliest_t = start_s

    def push(self, item: object) -> Iterator[Goal]:
        match item:
            case Rise():
                yield self._goal(item)
            case SoundSummary():
                self._levels_db.append((item.t, item.level_db))
            case _:
                self._play.add(item)
                self._appearances.add(item)

    def _goal(self, rise: Rise) -> Goal:
        score = rise.score
        t = min(max(self._moment(rise), self._earliest_t), score.t)
        self._earliest_t = t
        people = self._appearances.between(t, math.inf)
        if any(person.team == rise.team for person in people):
            people = tuple(person for person in people if person.team == rise.team)
        return Goal(
            t=t,
            side=rise.side,
            team=rise.team,
            points=rise.points,
            home_score=score.home_score,
            away_score=score.away_score,
            clock_s=rise.clock.at(t) if rise.clock and rise.clock.t <= score.t else score.clock_s,
            players=tuple(person.name for person in people),
            people=people,
        )

    def _moment(self, rise: Rise) -> float:
        """Just before the last wide shot ended while the old score stood, or where the crowd rose."""
        shown_t = rise.score.t
        guess_t = shown_t - _USUAL_LAG_S
        if rise.unchanged_t is not None:
            unchanged_t = max(rise.unchanged_t, shown_t - _LONGEST_ABSENCE_S)
            wide_since_t = self._play.wide_since_t
            has_stayed_wide = wide_since_t is not None and wide_since_t < min(unchanged_t, guess_t)
            ends = [stoppage.t for stoppage in self._play.stoppages(unchanged_t - _LONGEST_LAG_S, shown_t)]
            if ends and not has_stayed_wide:
                in_time = [t for t in ends if t <= unchanged_t + _USUAL_LAG_S]
                guess_t = (in_time[-1] if in_time else ends[0]) - WIDE_AFTER_S
        return self._roar_near(guess_t) or guess_t

    def _roar_near(self, t: float) -> float | None:
        levels = list(self._levels_db)
        rises = [
            (
                fmean(db for _, db in levels[i : i + 2]) - fmean(db for _, db in levels[i - 3 : i]),
                levels[i][0],
            )
            for i in range(3, len(levels))
            if abs(levels[i][0] - t) <= _ROAR_WITHIN_S
        ]
        rise_db, roar_t = max(rises, default=(0.0, 0))
        return roar_t if rise_db >= _ROAR_DB else None
