import json

import pytest

from edge.config import SportsDbSettings
from edge.errors import InputError
from edge.match.rosters.sportsdb import SportsDb
from edge.match.rosters.teams import Member, Team
from tests.footage import refusal, touchline
from tests.site import site

SEARCH, SQUAD = "/123/searchteams.php?t=Reds", "/123/lookup_all_players.php?id=5"
TEAM = {"idTeam": "5", "strTeam": "Reds", "strTeamAlternate": "The Reds, RFC", "strColour1": "#EF0107"}
PLAYERS = [{"strPlayer": "New Nine", "strNumber": "9"}, {"strPlayer": "The Coach", "strNumber": None}]
REPLIES = {SEARCH: json.dumps({"teams": [TEAM]}).encode(), SQUAD: json.dumps({"player": PLAYERS}).encode()}


def test_a_squad_is_laid_over_the_saved_one_within_the_rate_limit():
    waits = []
    with site(REPLIES) as url:
        team = SportsDb(SportsDbSettings(url, "123"), waits.append).team(
            "Reds", Team("Reds", (Member("7", "Old"),))
        )
    assert (team.players, team.kits) == (
        (Member("7", "Old"), Member("9", "New Nine")),
        {"home": ("#ef0107",)},
    )
    assert waits[0] == 0 < waits[1]


@pytest.mark.parametrize(
    "spoilt", [{SEARCH: b'{"teams": null}'}, {SQUAD: b'{"player": null}'}, {SQUAD: b"<html>"}]
)
def test_an_empty_or_odd_reply_is_refused(spoilt):
    with site(REPLIES | spoilt) as url, pytest.raises(InputError, match="TheSportsDB"):
        SportsDb(SportsDbSettings(url, "123"), lambda seconds: None).team("Reds", None)


def test_a_team_that_the_free_key_cannot_find_names_that_cause():
    only_arsenal = {SEARCH: b'{"teams": [{"strTeam": "Arsenal"}]}'}
    with site(only_arsenal) as url, pytest.raises(InputError, match=r"offers Arsenal.*free key"):
        SportsDb(SportsDbSettings(url, "123"), lambda seconds: None).team("Reds", None)


def test_what_was_synced_outlasts_the_network():
    with site(REPLIES) as url:
        assert touchline("roster", "sync", "Reds", "--set", f"sportsdb.url={url}").returncode == 0
    assert "Reds is unchanged" in refusal(touchline("roster", "sync", "--set", f"sportsdb.url={url}"))
    assert "New Nine" in touchline("roster", "list", "Reds").stdout
