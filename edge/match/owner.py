"""The one owner of the match: who is playing, the score and the clock.

The operator outranks `--roster`, which outranks the scoreboard and the guide.
"""

import dataclasses
from collections.abc import Iterator

from edge.commands import Command
from edge.config import Settings
from edge.events import (
    Clock,
    Correction,
    Goal,
    Highlight,
    HighlightStart,
    Match,
    Programme,
    Replay,
    ReplayStart,
    Retract,
    Score,
    Status,
)
from edge.match.current import CurrentMatch
from edge.match.guide.follower import GuideFollower
from edge.match.guide.xmltv import Schedule
from edge.match.lineup import LearnedKits, Lineup, MatchOver, Restored
from edge.match.operator import OperatorCommands, Undoable
from edge.match.record import MatchRecord
from edge.match.score import Persistence, Rise
from edge.match.today import Rosters, TeamChooser
from edge.media import Analyzer, BoardReading, Setup, Tick, WallTime


class MatchOwner(Analyzer):
    takes = (
        MatchRecord,
        Rosters,
        Schedule,
        WallTime,
        Command,
        BoardReading,
        ReplayStart,
        Replay,
        Status,
        Tick,
    )
    gives = (Match, Programme, Score, Clock, Retract, Correction, Lineup, MatchOver, Restored, Rise)
    notes = (LearnedKits, Goal, HighlightStart, Highlight)

    @classmethod
    def create(cls, setup: Setup) -> "MatchOwner":
        return cls(setup.settings, setup.start_s)

    def __init__(self, settings: Settings, start_s: float = 0) -> None:
        self._t, self._idle_s = start_s, settings.match.idle_h * 3600
        self._match = CurrentMatch(MatchRecord(begun_t=start_s))
        self._operator = OperatorCommands(self._match)
        self._teams = TeamChooser(Rosters())
        self._guide = GuideFollower(settings.guide.extra_time_min)
        self._other_pair = Persistence()
        self._interrupted: MatchRecord | None = None
        """A match that the board began, and then left for another."""
        self._is_replay = False
        self._lineup = Lineup(())
        self._chosen_from: object = None
        self._stored: MatchRecord | None = None
        self._undoable = Undoable("")

    def restarted(self, setup: Setup) -> "MatchOwner":
        """A fault must not lose the match."""
        return self

    def briefing(self) -> Iterator[Lineup]:
        yield Lineup(self._lineup.teams, self._match.record.kits)

    def note(self, item: LearnedKits | Goal | HighlightStart | Highlight) -> None:
        match item:
            case LearnedKits():
                self._match.amend(kits=item)
            case Goal():
                self._match.score.note(item)
            case HighlightStart(kind="mark"):
                self._operator.note_mark(item)
            case Highlight() if causes := item.goals + item.marks:
                self._match.amend(
                    highlight_of=self._match.record.highlight_of | dict.fromkeys(causes, item.id)
                )

    def push(self, item: object) -> Iterator[object]:
        for result in self._follow(item):
            yield self._with_team(result) if isinstance(result, Rise) else result
            if isinstance(result, Retract):
                yield from self._withdraw_highlight(result)
        yield from self._changes()

    def _follow(self, item: object) -> Iterator[object]:
        match item:
            case Tick():
                self._t = max(self._t, item.t)
                yield from self._close_if_idle()
            case BoardReading():
                yield from self._read(item)
            case ReplayStart() | Replay():
                self._is_replay = isinstance(item, ReplayStart)
            case Command():
                yield from self._operator.obey(item, self._lineup.teams, self._t)
            case WallTime():
                self._match.day = item.when.astimezone().date().isoformat()
                key = self._match.record.key
                yield from self._guide.follow(item, self._match, self._teams)
                if self._match.record.key != key:
                    self._operator.forget()
            case Schedule():
                self._guide.schedule = item
            case Rosters():
                self._teams = TeamChooser(item)
            case MatchRecord():
                self._match.take_up(item)
            case Status(input="video", state="up"):
                self._match.amend(unfed_since_t=None)
            case Status(input="video") if self._match.record.unfed_since_t is None:
                self._match.amend(unfed_since_t=item.t)

    def _changes(self) -> Iterator[object]:
        record = self._match.record
        if (chosen_from := (self._teams, record.teams, record.started_by)) != self._chosen_from:
            self._chosen_from = chosen_from
            if (teams := self._teams.lineup(record)) != self._lineup.teams:
                self._lineup = Lineup(teams, record.kits)
                yield self._lineup
        if record is not self._stored:
            self._stored = record
            yield record
        if self._operator.undoable != self._undoable:
            self._undoable = self._operator.undoable
            yield self._undoable

    def _close_if_idle(self) -> Iterator[object]:
        record = self._match.record
        if not record.started or record.unfed_since_t is None:
            return
        if self._t - max(record.unfed_since_t, record.begun_t) > self._idle_s:
            yield from self._match.end(self._t)
            self._operator.forget()

    def _read(self, reading: BoardReading) -> Iterator[object]:
        match, before = self._match, self._match.record
        pair = self._teams.on_board(reading, before)
        is_ours = pair is not None and match.is_between(pair)
        is_boards = before.started_by in (None, "board")
        if pair and is_boards and not is_ours and not before.has_finished(pair, match.day):
            yield from self._switch_to(pair, reading.t)
        elif before.started and not is_ours and match.score.is_other_pair(reading):
            # Half-time shows other games, and this one will be back.
            if not self._other_pair.is_believed((reading.home, reading.away), reading.t):
                return
            if is_boards:
                self._interrupted = before
                yield from match.end(reading.t)
        self._other_pair.clear()
        if reading.clock_s is not None and not self._is_replay:
            yield from match.clock.read(reading.t, reading.clock_s)
        yield from match.score.read(reading, self._is_replay)
        if match.record.score.event is not before.score.event:
            self._operator.forget()

    def _switch_to(self, pair: tuple[str, ...], t: float) -> Iterator[object]:
        earlier, self._interrupted = self._interrupted, self._match.record
        if earlier and earlier.started and set(earlier.teams) == set(pair):
            yield from self._match.go_back_to(earlier, t)
        else:
            yield from self._match.start(pair, "board", t)
        yield from self._changes()

    def _with_team(self, rise: Rise) -> Rise:
        team = self._teams.on_side(rise.side, rise.score, self._match.record)
        return dataclasses.replace(rise, team=team, clock=self._match.clock.state.event)

    def _withdraw_highlight(self, retract: Retract) -> Iterator[Retract]:
        """A highlight goes with the last of its goals and marks."""
        others = dict(self._match.record.highlight_of)
        if highlight := others.pop(retract.target, None):
            self._match.amend(highlight_of=others)
            if highlight not in others.values():
                yield (withdrawal := Retract(t=retract.t, target=highlight))
                self._operator.note_effect(withdrawal)
