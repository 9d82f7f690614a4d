"""Starts and ends matches as the guide's programmes come and go."""

import logging
from collections.abc import Iterator
from datetime import timedelta

from edge.events import Programme
from edge.match.current import CurrentMatch
from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import Listing, Schedule
from edge.match.rosters.teams import find_teams
from edge.match.today import TeamChooser, names_of
from edge.media import WallTime
from edge.text import did_you_mean

log = logging.getLogger(__name__)


class GuideFollower:
    def __init__(self, extra_time_min: int) -> None:
        self.schedule = Schedule()
        self._extra_time = timedelta(minutes=extra_time_min)
        self._listing: Listing | None = None

    def follow(self, now: WallTime, match: CurrentMatch, chooser: TeamChooser) -> Iterator[object]:
        listing, last = self.schedule.at(now.when), self._listing
        self._listing = listing
        if listing and listing != last:
            teams = _teams_of(listing, chooser)
            yield Programme(t=now.t, title=listing.title, teams=teams)
            ends = listing.stop + self._extra_time
            if teams and match.is_between(teams):
                match.amend(guide_ends=ends)
            elif teams and _may_start(teams, match, chooser):
                yield from match.start(teams, "guide", now.t, ends)
        record = match.record
        if record.guide_ends and now.when >= record.guide_ends and record.started_by in (None, "guide"):
            yield from match.end(now.t, for_today=True)
            match.amend(teams=(), guide_ends=None)


def _teams_of(listing: Listing, chooser: TeamChooser) -> tuple[str, ...]:
    spelled = teams_in(listing, chooser.known)
    names = []
    for name, team in zip(spelled, find_teams(spelled, chooser.known), strict=True):
        names.append(team.name if team else name)
        if not team:
            hint = did_you_mean(name, names_of(chooser.known))
            log.warning("no roster for '%s'.%s Import one, or add that name to its aliases", name, hint)
    return tuple(names)


def _may_start(teams: tuple[str, ...], match: CurrentMatch, chooser: TeamChooser) -> bool:
    record = match.record
    picked = names_of(chooser.standing_pick(record))
    if record.started_by == "operator" or record.has_finished(teams, match.day):
        return False
    return not picked or set(picked) == set(teams)
