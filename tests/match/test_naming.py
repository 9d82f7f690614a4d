import pytest

from edge.match.rosters.teams import Team, find_team


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [("Man Utd", "Manchester United"), ("ATLETICO MADRID", "Atlético Madrid"), ("Spurs", "Tottenham"),
     ("Manchestr City FC", "Manchester City"), ("Manchester", None), ("Tottenham Women", None)],
)  # fmt: skip
def test_a_team_is_found_by_its_spellings_or_not_at_all(spelled, meant):
    teams = [Team(name, ()) for name in ("Manchester United", "Manchester City", "Atlético Madrid")]
    chosen = find_team(spelled, [*teams, Team("Tottenham", (), aliases=("Spurs",))])
    assert (chosen and chosen.name) == meant
