"""Decides whose rosters apply, from the operator's pick, `--roster` and the match."""

from dataclasses import dataclass
from functools import lru_cache

from edge.events import Score, Side
from edge.match.record import MatchRecord
from edge.match.rosters.teams import Team, find_by_label, find_pair, find_team, find_teams
from edge.media import BoardReading


@dataclass(frozen=True)
class Rosters:
    library: tuple[Team, ...] = ()
    picked: tuple[Team, ...] = ()
    """By the operator."""
    sheet: tuple[Team, ...] = ()
    """From --roster."""


def names_of(teams: tuple[Team, ...]) -> tuple[str, ...]:
    return tuple(team.name for team in teams)


class TeamChooser:
    def __init__(self, rosters: Rosters) -> None:
        self._rosters = rosters
        others = (team for team in rosters.library if not find_team(team.name, rosters.sheet))
        self.known = (*rosters.sheet, *others)
        self._pair = lru_cache(maxsize=16)(self._find_pair)

    def standing_pick(self, record: MatchRecord) -> tuple[Team, ...]:
        """The operator's teams outrank the guide and the board, until their match has been played."""
        picked = self._rosters.picked
        return () if record.has_finished(names_of(picked)) else picked

    def lineup(self, record: MatchRecord) -> tuple[Team, ...]:
        rosters = self._rosters
        is_automatic = record.started_by in ("guide", "board")
        if rosters.picked and (self.standing_pick(record) or not is_automatic):
            return rosters.picked
        if rosters.sheet and (len(rosters.sheet) <= 2 or not record.teams):
            return rosters.sheet
        found = find_teams(record.teams, rosters.sheet or rosters.library)
        return tuple(team for team in found if team)

    def on_board(self, reading: BoardReading, record: MatchRecord) -> tuple[str, ...] | None:
        """The two teams that the board's labels surely mean."""
        if not reading.home or not reading.away:
            return None
        return self._pair(reading.home, reading.away, bool(self.standing_pick(record)))

    def _find_pair(self, home: str, away: str, is_picked: bool) -> tuple[str, ...] | None:
        rosters = self._rosters
        pair = find_pair(home, away, rosters.picked if is_picked else rosters.sheet or rosters.library)
        return names_of(pair) if pair else None

    def on_side(self, side: Side, score: Score, record: MatchRecord) -> str | None:
        """The name of a side: that of the team which its label fits, or else the label."""
        label, other_label = (score.home, score.away) if side == "home" else (score.away, score.home)
        teams = self.lineup(record)
        if label and (team := find_by_label(label, teams)):
            return team.name
        if other_label and len(teams) == 2 and (other := find_by_label(other_label, teams)):
            return next(team.name for team in teams if team is not other)
        return label
