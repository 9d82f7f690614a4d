import pytest

from edge import events as ev
from edge.export.edits import edits_in
from edge.export.match_clock import MatchClock
from edge.export.scores import Scores
from tests.export.played import Played, export, rows


def clock_of(*settings):
    return MatchClock([ev.Clock(t=t, clock_s=clock_s, direction=way) for t, clock_s, way in settings])


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ([(0, 0, "up"), (3900, 2700, "up")], {2977: "1st half 49:37", 4177: "2nd half 49:37"}),
        (
            [(0, 0, "up"), (2700, 2700, "stopped"), (2800, 2700, "up")],
            {2750: "1st half 45:00", 2810: "2nd half 45:10"},
        ),
        ([(0, 0, "up"), (2800, 2798, "up")], {2810: "1st half 46:48"}),
        ([(0, 0, "up"), (1000, 1000, "stopped"), (1100, 1000, "up")], {1110: "1st half 16:50"}),
        ([(0, 0, "up"), (2100, 2100, "stopped"), (2700, 2100, "up")], {2710: "2nd half 35:10"}),
        ([(0, 0, "up"), (3600, 2, "up")], {3610: "2nd half 00:12"}),
        ([(0, 600, "up"), (30, 4000, "up")], {10: "1st half 10:10", 40: "2nd half 66:50"}),
        ([(100, 4000, "up")], {0: "", 90: "2nd half 66:30"}),
        (
            [
                (0, 720, "down"),
                (700, 20, "stopped"),
                (760, 20, "down"),
                (900, 720, "stopped"),
                (990, 720, "down"),
            ],
            {770: "Period 1 00:10", 1000: "Period 2 11:50"},
        ),
    ],
)
def test_the_clock_gives_the_match_time_and_the_half(settings, expected):
    assert {t: clock_of(*settings).text(t) for t in expected} == expected


def test_added_time_is_written_as_reporters_write_it():
    clock = clock_of((0, 0, "up"), (3900, 2700, "up"))
    assert [clock.at(t).minute for t in (0, 2699, 2790, 3910, 6700)] == ["1'", "45'", "45+2'", "46'", "90+2'"]


def test_a_kickoff_outranks_the_clock(saved):
    assert [
        rows(saved(), "--type", "goal", *more)[0]["match_time"] for more in ([], ["--kickoff", "10"])
    ] == [
        "10:50",
        "00:40",
    ]


def test_a_goals_highlight_is_headed_by_the_goals_time_and_score(saved):
    assert "* COMMENT: 1st half 10:50 Goal for Reds (1-0). Kane" in export(saved(), "--format", "edl")


def scores_of(match):
    return Scores(match.events, edits_in(match.events).hidden)


def test_a_hidden_goal_comes_off_every_later_score():
    match = Played()
    match.score(0, 0, 0)
    match.hide(match.goal(100, "home", 1, 0))
    match.goal(200, "away", 1, 1)
    assert [scores_of(match).at(t) for t in (110, 199, 200)] == [(0, 0), (0, 0), (0, 1)]


@pytest.mark.parametrize("board_falls", [True, False])
def test_a_disallowed_goal_is_taken_off_only_once(board_falls):
    match = Played()
    match.score(0, 0, 0)
    match.hide(match.goal(100, "home", 1, 0))
    if board_falls:
        match.score(160, 0, 0)
    match.goal(200, "home", 1, 0)
    assert scores_of(match).final == (1, 0)


@pytest.mark.parametrize(
    ("teams", "headline"),
    [(("Blues", "Reds"), "Reds 2-1 Blues"), (("Ajax", "Porto"), "RED 2-1 BLU"), ((), "RED 2-1 BLU")],
)
def test_a_score_is_put_only_under_teams_whose_side_is_known(teams, headline):
    match = Played()
    match.add_match(*teams)
    match.score(0, 2, 1)
    assert scores_of(match).headline == headline
