import pytest

from edge.match.rosters.teams import Team, find_by_label, find_pair, find_team, find_teams


def teams(*names):
    return [Team(name, ()) for name in names]


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Man Utd", "Manchester United FC"),
        ("West Brom", "West Bromwich Albion FC"),
        ("Nott'm Forest", "Nottingham Forest"),
        ("Sheff Wed", "Sheffield Wednesday"),
        ("Spurs", "Tottenham Hotspur"),
        ("Wolves", "Wolverhampton Wanderers FC"),
        ("Brighton", "Brighton & Hove Albion"),
        ("QPR", "Queens Park Rangers"),
        ("Paris SG", "Paris Saint-Germain"),
        ("LA Lakers", "Los Angeles Lakers"),
        ("Celtics", "Boston Celtics"),
        ("Bayern Munich", "FC Bayern München"),
        ("Köln", "1. FC Köln"),
        ("Schalke", "FC Schalke 04"),
        ("Inter", "Inter Milan"),
        ("Man City Women", "Manchester City Ladies"),
        ("Middlesborough", "Middlesbrough"),
        ("中国", "中国队"),
    ],
)
def test_usual_short_names_match_both_ways(short, full):
    assert find_team(short, teams(full, "Reds")).name == full
    assert find_team(full, teams(short, "Reds")).name == short


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Man City", "Manchester United"),
        ("West Ham", "West Bromwich Albion"),
        ("Arsenal", "Arsenal Women"),
        ("England U21", "England Under-19s"),
        ("Niger", "Nigeria"),
        ("Austria", "Australia"),
        ("Northampton", "Southampton"),
        ("Ireland", "Northern Ireland"),
        ("Michigan", "Michigan State"),
        ("AC Milan", "Inter Milan"),
        ("Paris FC", "Paris Saint-Germain"),
        ("Rangers", "Queens Park Rangers"),
        ("1860 München", "Bayern München"),
        ("", "Reds"),
    ],
)
def test_other_teams_do_not(one, other):
    assert find_team(one, teams(other)) is find_team(other, teams(one)) is None


def test_a_name_that_fits_two_teams_or_a_team_that_fits_two_names():
    assert find_team("Manchester", teams("Manchester City", "Manchester United")) is None
    assert find_teams(["Dundee United", "Dundee"], dundee := teams("Dundee")) == [None, *dundee]


LIBRARY = [
    *teams("Real Madrid", "Atlético Madrid", "FC Barcelona", "Manchester United", "Manchester City"),
    *teams("Paris Saint-Germain", "Los Angeles Lakers", "Aston Villa", "Japan", "Reds"),
    Team("Borussia Dortmund", (), aliases=("BVB",)),
]


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        ("RMA RM R.MADRID", "Real Madrid"),
        ("ATM ATL", "Atlético Madrid"),
        ("BAR FCB BARÇA", "FC Barcelona"),
        ("MU MUN MUFC MANUTD", "Manchester United"),
        ("MCI MC", "Manchester City"),
        ("PSG PAR", "Paris Saint-Germain"),
        ("LAL LAKERS", "Los Angeles Lakers"),
        ("AVL", "Aston Villa"),
        ("JPN", "Japan"),
        ("RED", "Reds"),
        ("BVB DOR", "Borussia Dortmund"),
    ],
)
def test_scoreboard_labels(labels, name):
    assert [find_by_label(label, LIBRARY).name for label in labels.split()] == [name] * len(labels.split())


@pytest.mark.parametrize("label", ["MAN", "MAD", "BRA", "HOME", "UTD", "R", "", "12"])
def test_a_label_that_is_not_sure_and_single_finds_nothing(label):
    assert find_by_label(label, LIBRARY) is None


def test_one_label_settles_the_other():
    assert [team.name for team in find_pair("MAN", "MCI", LIBRARY)] == [
        "Manchester United",
        "Manchester City",
    ]
    assert find_pair("MAN", "BAR", LIBRARY) is find_pair("BAR", "XYZ", LIBRARY) is None
