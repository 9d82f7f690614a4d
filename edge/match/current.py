"""The match that is on, and the passage from one match to the next."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from edge.events import Match, Retract
from edge.match.clock import ClockRules
from edge.match.lineup import MatchOver
from edge.match.record import MatchRecord, Starter
from edge.match.score import ScoreRules

_PAIRS_REMEMBERED = 12


class CurrentMatch:
    """A record is yielded before the first event that belongs to it, so that the journal can file them."""

    def __init__(self, record: MatchRecord) -> None:
        self.day = ""
        """Today's date, if the wall clock knows it."""
        self.take_up(record)

    def take_up(self, record: MatchRecord) -> None:
        self._record = record
        self.score = ScoreRules(record.score, is_from_before=bool(record.score.event) and not record.started)
        self.clock = ClockRules(record.clock)

    @property
    def record(self) -> MatchRecord:
        if self._record.score is not self.score.state or self._record.clock is not self.clock.state:
            self._record = replace(self._record, score=self.score.state, clock=self.clock.state)
        return self._record

    def amend(self, **fields: object) -> None:
        self._record = replace(self._record, **fields)

    def is_between(self, teams: tuple[str, ...]) -> bool:
        return bool(self._record.started) and set(self._record.teams) == set(teams)

    def start(
        self, teams: tuple[str, ...], by: Starter, t: float, guide_ends: datetime | None = None
    ) -> Iterator[object]:
        yield from self.end(t)
        started, footage = Match(t=t, state="started", teams=teams), self._record.following(t)
        self.take_up(replace(footage, started=started, started_by=by, teams=teams, guide_ends=guide_ends))
        yield self.record
        yield started

    def end(self, t: float, *, for_today: bool = False) -> Iterator[object]:
        """`for_today` keeps the board and the guide from starting it again."""
        if not self._record.started:
            return
        yield MatchOver(t)
        yield Match(t=t, state="ended", teams=self._record.teams)
        if for_today:
            finished = (*self._record.finished, (self._record.teams, self.day))
            self.amend(finished=finished[-_PAIRS_REMEMBERED:])
        yield replace(self.record, is_over=True)
        self.take_up(self._record.following(t))
        yield self.record

    def go_back_to(self, record: MatchRecord, t: float) -> Iterator[object]:
        """Takes up a match that was ended, with its score and its clock."""
        yield from self.end(t)
        if not record.started:
            self.amend(teams=record.teams, guide_ends=record.guide_ends)
            return
        self.take_up(replace(record, begun_t=t, unfed_since_t=self._record.unfed_since_t))
        yield self.record
        yield Match(t=t, state="started", teams=record.teams, resumes=record.started.id)
        if record.score.event:
            yield replace(record.score.event, t=t)
        if record.clock.event:
            yield from self.clock.restore(record.clock, t)

    def cancel(self, t: float) -> Iterator[object]:
        """It should never have been started. What was seen meanwhile is kept, as footage."""
        if started := self._record.started:
            yield Retract(t=t, target=started.id)
            yield Match(t=t, state="ended", teams=self._record.teams)
            self.amend(started=None, started_by=None)
