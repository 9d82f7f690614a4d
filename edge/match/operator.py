"""What the operator's commands do to the match, and undoing them."""

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from edge import commands
from edge.events import Correction, Event, HighlightStart, Retract, Score
from edge.match.current import CurrentMatch
from edge.match.lineup import Restored
from edge.match.record import MatchRecord, StandingGoal
from edge.match.rosters.teams import Team, find_team
from edge.match.score import Rise, scores_of

log = logging.getLogger(__name__)

_MOST_UNDONE = 50
_WORDS: dict[type, str] = {
    commands.StartMatch: "start",
    commands.EndMatch: "end",
    commands.Mark: "mark",
    commands.Hide: "hide",
    commands.Correct: "correction",
    commands.AddGoal: "goal",
    commands.SetScore: "score",
    commands.SetClock: "clock",
}


@dataclass(frozen=True)
class Undoable:
    """What `undo` would take back now, in a word; empty if nothing."""

    what: str


@dataclass
class _Step:
    what: str
    before: MatchRecord
    events: list[Event] = field(default_factory=list)
    """Those that undoing it withdraws."""


class OperatorCommands:
    def __init__(self, match: CurrentMatch) -> None:
        self._match = match
        self._steps: deque[_Step] = deque(maxlen=_MOST_UNDONE)
        self._in_hand: _Step | None = None

    @property
    def undoable(self) -> Undoable:
        if self._steps:
            return Undoable(self._steps[-1].what)
        return Undoable("goal" if self._match.score.state.goals else "")

    def forget(self) -> None:
        """The match has moved on by itself, so that earlier steps can no longer be taken back."""
        self._steps.clear()

    def note_mark(self, mark: HighlightStart) -> None:
        if self._steps and self._steps[-1].what == "mark":
            self._steps[-1].events.append(mark)

    def note_effect(self, event: Retract) -> None:
        """Something that followed from the command in hand, and is undone with it."""
        if self._in_hand:
            self._in_hand.events.append(event)

    def obey(self, command: commands.Command, teams: tuple[Team, ...], t: float) -> Iterator[object]:
        if isinstance(command, commands.Undo):
            yield from self._undo(teams, t)
            return
        step = self._in_hand = _Step(_WORDS[type(command)], self._match.record)
        has_effect = isinstance(command, commands.Mark)
        for item in self._carry_out(command, teams, t):
            has_effect = True
            if isinstance(item, Retract | Correction):
                step.events.append(item)
            yield item
        self._in_hand = None
        if has_effect:
            self._steps.append(step)

    def _carry_out(self, command: commands.Command, teams: tuple[Team, ...], t: float) -> Iterator[object]:
        match, blank = self._match, self._blank_score(teams, command.time(t))
        scores = scores_of(match.score.state.event)
        match command:
            case commands.StartMatch():
                names = tuple((team.name if (team := find_team(n, teams)) else n) for n in command.teams)
                yield from self._start(names or tuple(team.name for team in teams if team.name), t)
            case commands.EndMatch():
                yield from match.end(t, for_today=True)
            case commands.AddGoal():
                scores[command.side] += command.points
                yield from match.score.overrule(scores, blank)
                assert match.score.state.event
                yield Rise(command.side, command.points, match.score.state.event, None)
            case commands.SetScore():
                home = scores["home"] if command.home_score is None else command.home_score
                away = scores["away"] if command.away_score is None else command.away_score
                yield from match.score.overrule({"home": home, "away": away}, blank)
            case commands.SetClock():
                yield from match.clock.obey(command, blank.t)
            case commands.Hide():
                if goal := self._standing(command.target):
                    yield from match.score.strike_out(goal, blank)
                else:
                    yield Retract(t=t, target=command.target)
            case commands.Correct():
                yield from _correction(command, teams, t)

    def _start(self, teams: tuple[str, ...], t: float) -> Iterator[object]:
        record = self._match.record
        if record.started and (self._match.is_between(teams) or len(teams) < 2 <= len(record.teams)):
            self._match.amend(started_by="operator")
        else:
            yield from self._match.start(teams, "operator", t)

    def _undo(self, teams: tuple[Team, ...], t: float) -> Iterator[object]:
        match, blank = self._match, self._blank_score(teams, t)
        if not self._steps:
            if goals := match.score.state.goals:
                yield from match.score.strike_out(goals[-1], blank)
            return
        step = self._steps.pop()
        for event in reversed(step.events):
            yield Retract(t=t, target=event.id)
            if isinstance(event, Retract):
                yield Restored(t, event.target)
        if step.what in ("start", "end"):
            yield from match.cancel(t)
            yield from match.go_back_to(step.before, t)
        elif step.what == "clock":
            yield from match.clock.restore(step.before.clock, t)
        elif step.what in ("goal", "score") or any(self._was_goal(step, event) for event in step.events):
            before = step.before.score
            kept = {goal.id for goal in before.goals}
            yield from match.score.withdraw([g for g in match.score.state.goals if g.id not in kept], t)
            match.score.state = replace(match.score.state, goals=before.goals)
            match.amend(highlight_of=step.before.highlight_of | match.record.highlight_of)
            yield from match.score.overrule(scores_of(before.event), blank)

    @staticmethod
    def _was_goal(step: _Step, event: Event) -> bool:
        return isinstance(event, Retract) and any(goal.id == event.target for goal in step.before.score.goals)

    def _standing(self, event_id: str) -> StandingGoal | None:
        return next((goal for goal in self._match.score.state.goals if goal.id == event_id), None)

    def _blank_score(self, teams: tuple[Team, ...], t: float) -> Score:
        record = self._match.record
        names = record.teams if record.started and record.teams else tuple(team.name for team in teams)
        home, away, *_ = *names, None, None
        clock_s = self._match.clock.at(t)
        return Score(t=t, home=home or None, away=away or None, home_score=0, away_score=0, clock_s=clock_s)


def _correction(command: commands.Correct, teams: tuple[Team, ...], t: float) -> Iterator[Correction]:
    team = next((team for team in teams if team.name == command.team), None) or find_team(command.team, teams)
    if not team or not (member := team.wearer(command.number)):
        log.warning("today's teams have no number %r of %r", command.number, command.team)
        return
    colour = next(iter(team.kits.get("home", ())), None)
    yield Correction(
        t=t,
        target=command.target,
        number=member.number,
        team=team.name or None,
        name=member.name,
        colour=colour,
    )
