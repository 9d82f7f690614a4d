"""Keeps track of which match is on and whose rosters apply, from the operator and the guide."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from edge.commands import Command, EndMatch, Hide, React, StartMatch
from edge.events import Match, Programme, Reaction, Retract
from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import Listing, Schedule
from edge.match.lineup import Lineup
from edge.match.rosters.editor import Rosters
from edge.match.rosters.teams import find_team
from edge.media import Analyzer, Setup, Tick, WallTime


class MatchOwner(Analyzer):
    takes = (Rosters, Schedule, WallTime, Command, React, Tick)
    gives = (Lineup, Match, Programme, Reaction, Retract)

    @classmethod
    def create(cls, setup: Setup) -> "MatchOwner":
        return cls(Rosters(), setup.settings.guide.extra_time_min)

    def __init__(self, rosters: Rosters, extra_time_min: int) -> None:
        self._rosters, self._extra_time = rosters, timedelta(minutes=extra_time_min)
        self._schedule = Schedule()
        self._listing: Listing | None = None
        self._fixture: tuple[str, ...] = ()
        self._fixture_ends: datetime | None = None
        self._playing: tuple[str, ...] | None = None
        self._by_operator = False
        self.lineup = Lineup(rosters.picked or rosters.sheet)
        self._reactions: Counter[tuple[str, str | None]] = Counter()
        self._t = self._reactions_t = 0.0

    def push(self, item: Rosters | Schedule | WallTime | Command | React | Tick) -> Iterator[object]:
        match item:
            case Tick():
                self._t = item.t
                if item.t >= self._reactions_t + 1:
                    yield from self.flush()
                return
            case React():
                self._reactions_t = self._reactions_t if self._reactions else self._t
                self._reactions[item.emoji, item.player] += 1
                return
            case Hide():
                yield Retract(t=self._t, target=item.target)
            case Rosters():
                self._rosters = item
            case Schedule():
                self._schedule = item
            case WallTime():
                self._t = item.t
                yield from self._follow_guide(item.when)
            case StartMatch():
                yield from self._start(
                    item.teams or tuple(team.name for team in self.lineup.teams if team.name)
                )
                self._by_operator = True
            case EndMatch():
                self._fixture = ()
                yield from self._end()
        if (lineup := self._choose()) != self.lineup:
            self.lineup = lineup
            yield lineup

    def flush(self) -> Iterator[Reaction]:
        for (emoji, player), count in self._reactions.items():
            yield Reaction(t=self._reactions_t, emoji=emoji, player=player, count=count)
        self._reactions.clear()

    def _choose(self) -> Lineup:
        rosters = self._rosters
        if rosters.picked or (rosters.sheet and (len(rosters.sheet) <= 2 or not self._fixture)):
            return Lineup(rosters.picked or rosters.sheet)
        found = (
            find_team(name, rosters.sheet or rosters.library) for name in (self._playing or self._fixture)
        )
        return Lineup(tuple(team for team in found if team))

    def _follow_guide(self, when: datetime) -> Iterator[object]:
        listing, obeyed = self._schedule.at(when), not self._by_operator and not self._rosters.picked
        if listing and listing != self._listing:
            known = self._rosters.sheet + tuple(
                team for team in self._rosters.library if not find_team(team.name, self._rosters.sheet)
            )
            teams = tuple(
                (team.name if (team := find_team(name, known)) else name) for name in teams_in(listing, known)
            )
            yield Programme(t=self._t, title=listing.title, teams=teams)
            if teams and teams != self._fixture and obeyed:
                yield from self._start(teams)
            if teams:
                self._fixture, self._fixture_ends = teams, listing.stop + self._extra_time
        self._listing = listing
        if self._fixture and self._fixture_ends and when >= self._fixture_ends:
            self._fixture = ()
            if not self._by_operator:
                yield from self._end()

    def _start(self, teams: tuple[str, ...]) -> Iterator[Match]:
        yield from self._end()
        self._playing = teams
        yield Match(t=self._t, state="started", teams=teams)

    def _end(self) -> Iterator[Match]:
        if self._playing is not None:
            yield Match(t=self._t, state="ended", teams=self._playing)
        self._playing, self._by_operator = None, False
