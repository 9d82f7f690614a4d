"""The rules of the score: what a reading of the board, or the operator's word, does to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from msgspec.structs import replace

from edge.events import Clock, Goal, Retract, Score, Side
from edge.match.record import ScoreState, StandingGoal
from edge.media import BoardReading

SIDES: tuple[Side, Side] = ("home", "away")
Scores = dict[Side, int]
# A replay may show the score as it was, and so may a look back at half-time.
BELIEVED_AFTER_S = 30.0
# Time without a board proves nothing.
_LONGEST_PAUSE_S = 3.0
# One letter of three may be misread.
_SAME_LABEL = 0.6


@dataclass(frozen=True)
class Rise:
    """A side's score has gone up. The goal analyzer finds the moment, and who celebrated."""

    side: Side
    points: int
    score: Score
    unchanged_t: float | None
    """When the board last showed the old score; None if this is the operator's word."""
    team: str | None = None
    clock: Clock | None = None


class Persistence:
    """Measures for how long the board has been saying one thing."""

    def __init__(self) -> None:
        self._claim: object = None
        self._t = self._held_s = 0.0

    def is_believed(self, claim: object, t: float, counts: bool = True) -> bool:
        if claim != self._claim:
            self._claim, self._held_s = claim, 0.0
        elif counts:
            self._held_s += min(t - self._t, _LONGEST_PAUSE_S)
        self._t = t
        return self._held_s >= BELIEVED_AFTER_S

    def clear(self) -> None:
        self._claim = None


def scores_of(shown: Score | BoardReading | None) -> Scores:
    return {"home": shown.home_score, "away": shown.away_score} if shown else {"home": 0, "away": 0}


def _is_alike(label: str | None, other: str | None) -> bool:
    return not label or not other or SequenceMatcher(None, label.upper(), other.upper()).ratio() > _SAME_LABEL


class ScoreRules:
    def __init__(self, state: ScoreState, is_from_before: bool = False) -> None:
        """`is_from_before`: it was remembered outside any match, and may be of other footage."""
        self.state, self._is_from_before = state, is_from_before
        self._fall = Persistence()
        self._agreed_t = 0.0

    def is_other_pair(self, reading: BoardReading) -> bool:
        known = self.state.event
        if not known or not self.state.is_on_board:
            return False
        return not (_is_alike(known.home, reading.home) and _is_alike(known.away, reading.away))

    def read(self, reading: BoardReading, is_replay: bool) -> Iterator[Score | Rise | Retract]:
        old, shown = scores_of(self.state.event), scores_of(reading)
        overruled = {side: value for side, value in self.state.overruled.items() if shown[side] == value}
        new = shown | {side: old[side] for side in overruled}
        has_fallen = any(new[side] < old[side] for side in SIDES)
        is_from_before, self._is_from_before = self._is_from_before, False
        if not self.state.is_on_board or self.is_other_pair(reading) or (has_fallen and is_from_before):
            goals = () if self.state.is_on_board else self.state.goals
            self.state, self._agreed_t = ScoreState(_from_board(reading, shown), goals, {}, True), reading.t
            assert self.state.event
            yield self.state.event
            return
        if has_fallen and not self._fall.is_believed(new, reading.t, counts=not is_replay):
            return
        self._fall.clear()
        unchanged_t, self._agreed_t = self._agreed_t, reading.t
        if overruled != self.state.overruled:
            self.state = replace(self.state, overruled=overruled)
        if new == old and not is_from_before:
            return
        # Several goals are never disallowed at once: that is another game, and the goals stand.
        if len(lost := self._goals_above(new)) == 1:
            yield from self.withdraw(lost, reading.t)
        score = _from_board(reading, new)
        self.state = replace(self.state, event=score, goals=() if len(lost) > 1 else self.state.goals)
        yield score
        for side in SIDES:
            if new[side] > old[side] and len(lost) <= 1:
                yield Rise(side, new[side] - old[side], score, unchanged_t)

    def overrule(self, new: Scores, blank: Score) -> Iterator[Score | Retract]:
        """The operator's score. `blank` gives its time, and its labels where there is no board."""
        state, old = self.state, scores_of(self.state.event)
        overruled = {}
        if state.event and state.is_on_board:
            on_board = old | state.overruled
            overruled = {side: on_board[side] for side in SIDES if on_board[side] != new[side]}
            blank = replace(blank, home=state.event.home, away=state.event.away)
        yield from self.withdraw(self._goals_above(new), blank.t)
        score = replace(blank, home_score=new["home"], away_score=new["away"])
        self.state = replace(self.state, event=score, overruled=overruled)
        yield score

    def note(self, goal: Goal) -> None:
        before = (goal.home_score if goal.side == "home" else goal.away_score) - goal.points
        self.state = replace(self.state, goals=(*self.state.goals, StandingGoal(goal.id, goal.side, before)))

    def without(self, goal: StandingGoal) -> Scores:
        """The score had this goal not been given."""
        scores = scores_of(self.state.event)
        later = (other.before for other in self.state.goals if other.side == goal.side)
        after = min((before for before in later if before > goal.before), default=scores[goal.side])
        return scores | {goal.side: max(0, scores[goal.side] - (after - goal.before))}

    def withdraw(self, goals: list[StandingGoal], t: float) -> Iterator[Retract]:
        self.state = replace(self.state, goals=tuple(goal for goal in self.state.goals if goal not in goals))
        for goal in reversed(goals):
            yield Retract(t=t, target=goal.id)

    def strike_out(self, goal: StandingGoal, blank: Score) -> Iterator[Score | Retract]:
        """Withdraws any one goal. Later goals of its side stand, and count from the lower score."""
        new = self.without(goal)
        points = scores_of(self.state.event)[goal.side] - new[goal.side]
        yield from self.withdraw([goal], blank.t)
        goals = tuple(
            replace(other, before=other.before - points)
            if other.side == goal.side and other.before > goal.before
            else other
            for other in self.state.goals
        )
        self.state = replace(self.state, goals=goals)
        yield from self.overrule(new, blank)

    def _goals_above(self, scores: Scores) -> list[StandingGoal]:
        return [goal for goal in self.state.goals if goal.before >= scores[goal.side]]


def _from_board(reading: BoardReading, scores: Scores) -> Score:
    return Score(
        t=reading.since_t,
        home=reading.home,
        away=reading.away,
        home_score=scores["home"],
        away_score=scores["away"],
        clock_s=reading.clock_s,
        box=reading.box,
        confidence=reading.confidence,
        frame=reading.frame,
    )
