from datetime import timedelta

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge import commands as c
from edge.config import load_settings
from edge.events import Clock, Goal, Highlight, Match, Replay, ReplayStart, Retract, Score, Status, View
from edge.highlights.picker import Picker
from edge.loop import Pipeline
from edge.match.goals import GoalAnalyzer
from edge.match.guide.xmltv import Listing, Schedule
from edge.match.lineup import LearnedKits, Lineup, SeenKit
from edge.match.owner import MatchOwner
from edge.match.record import MatchRecord, after_restart
from edge.match.rosters.teams import Member, Team
from edge.match.today import Rosters
from edge.media import BoardReading, Tick, WallTime
from edge.text import parse_when

SETTINGS = load_settings()
MADRID, UNITED, LIVERPOOL, CHELSEA = LIBRARY = tuple(
    Team(name, (Member("7", f"{name} Seven"),))
    for name in ("Real Madrid", "Manchester United", "Liverpool", "Chelsea")
)
EVENING = parse_when("2027-05-29T12:00Z")


class Game:
    """The owner of the match and the analyzers that act on its word, fed a second at a time."""

    def __init__(self, rosters=None, record=None, t=0):
        self.t, self.out = t, []
        self._pipeline = Pipeline([MatchOwner(SETTINGS, t), GoalAnalyzer(t), Picker(SETTINGS, True, t)])
        self.send(record or MatchRecord(), rosters or Rosters())

    def send(self, *items):
        for item in items:
            self.out += self._pipeline.push(item)
        return self

    def wait(self, seconds):
        for _ in range(seconds):
            self.t += 1
            self.send(Tick(self.t))
        return self

    def board(self, score, seconds=1, labels=("AAA", "BBB"), clock=lambda t: None):
        since_t = self.t + 1
        for _ in range(seconds):
            self.wait(1)
            scores = map(int, score.split("-"))
            self.send(BoardReading(self.t, 0, *labels, *scores, clock(self.t), (0, 0, 1, 1), 1, since_t))
        return self

    def restarted(self, rosters=None, gap_s=60):
        stored = msgspec.json.decode(msgspec.json.encode(self.all(MatchRecord)[-1]), type=MatchRecord)
        return Game(rosters, *after_restart(stored, self.t, gap_s, 4 * 3600))

    def all(self, kind):
        withdrawn = set()
        for event in reversed(self.out):
            if isinstance(event, Retract) and event.id not in withdrawn:
                withdrawn.add(event.target)
        return [
            item for item in self.out if isinstance(item, kind) and getattr(item, "id", "") not in withdrawn
        ]

    def scores(self, kind=Score):
        return [f"{event.home_score}-{event.away_score}" for event in self.all(kind)]

    def matches(self):
        return [(event.state, *event.teams) for event in self.all(Match)]

    def teams(self):
        return [team.name for team in self.all(Lineup)[-1].teams]


def test_a_rise_is_one_goal_and_a_first_reading_or_a_new_pair_is_none():
    game = Game().board("1-0", 5).wait(40).board("1-1", 5).board("3-1", 5, labels=("CCC", "DDD"))
    assert (game.scores(), game.scores(Goal)) == (["1-0", "1-1", "3-1"], ["1-1"])
    assert (game.all(Goal)[0].side, game.all(Goal)[0].team) == ("away", "BBB")


def test_a_fall_is_believed_after_30_s_outside_replays_and_takes_the_goal_and_its_highlight():
    game = Game().board("0-0", 20).board("1-0", 20).send(ReplayStart(t=40)).board("0-0", 60)
    game.send(Replay(t=40, end=100)).board("1-0", 2).board("0-0", 29)
    assert (game.scores(), game.scores(Goal), len(game.all(Highlight))) == (["0-0", "1-0"], ["1-0"], 1)
    game.board("0-0", 2)
    assert (game.scores()[-1], game.all(Goal), game.all(Highlight)) == ("0-0", [], [])


def test_another_game_under_the_same_labels_leaves_the_goals_standing():
    game = Game().board("0-0").board("1-0").board("2-0").board("0-0", 40)
    assert (game.scores()[-1], game.scores(Goal)) == ("0-0", ["1-0", "2-0"])


@pytest.mark.parametrize("commands", [[], [c.StartMatch()]])
def test_a_goal_during_a_restart_is_sent_once_and_can_be_disallowed_after_another(commands):
    first = Game().send(*commands).board("0-0", 5).board("1-0", 5)
    second = first.restarted().board("1-0", 5).board("2-0", 5)
    assert second.scores(Goal) == ["2-0"]
    third = second.restarted().board("2-0").board("1-0", 35)
    assert [event.target for event in third.all(Retract)] == [second.all(Goal)[0].id]
    assert first.restarted().board("1-1").scores(Goal) == ["1-1"]


def test_the_goal_is_placed_before_the_cut_to_the_celebration():
    game = Game().send(View(t=0, view="long", confidence=1, frame=0)).board("0-0", 30)
    game.send(View(t=30, view="closeup", confidence=1, frame=0)).board("0-0", 4).wait(25).board("1-0")
    assert game.all(Goal)[0].t == 28


def test_the_operator_overrules_a_misreading_until_the_board_changes():
    game = Game().board("1-0").board("7-0").send(c.SetScore(home_score=1)).board("7-0", 60)
    assert (game.scores()[-1], game.all(Goal)) == ("1-0", [])
    assert game.board("7-1").board("1-1").board("2-1").scores(Goal) == ["1-1", "2-1"]


def test_a_goal_that_the_operator_gave_first_is_not_given_again_by_the_board():
    game = Game().board("0-0").send(c.AddGoal("home")).board("0-0", 50).board("1-0", 5)
    assert (game.scores(), game.scores(Goal)) == (["0-0", "1-0"], ["1-0"])


def test_the_operator_keeps_score_and_can_take_any_goal_back():
    game = Game(Rosters(sheet=(MADRID, UNITED))).send(c.StartMatch()).wait(30)
    game.send(c.AddGoal("away"), c.AddGoal("home", 2), c.AddGoal("away"))
    assert [goal.team for goal in game.all(Goal)] == ["Manchester United", "Real Madrid", "Manchester United"]
    game.send(c.Hide(game.all(Goal)[0].id))
    assert (game.scores()[-1], len(game.all(Goal))) == ("2-1", 2)
    assert (game.send(c.Undo()).scores()[-1], len(game.all(Goal))) == ("2-2", 3)
    again = game.restarted().send(c.Undo())
    assert (again.scores(), again.all(Retract)[0].target) == (["2-1"], game.all(Goal)[-1].id)


@given(
    st.lists(
        st.sampled_from(
            [c.AddGoal("home"), c.AddGoal("away", 3), c.SetScore(0), c.SetScore(4, 1), c.Mark(), c.EndMatch()]
        ),
        max_size=8,
    )
)
def test_undoing_everything_leaves_the_match_as_it_was(commands):
    game = Game().send(c.StartMatch(("A", "B")), c.AddGoal("home")).wait(20)
    before = game.all(Goal), game.all(Highlight), game.all(MatchRecord)[-1].key
    steps = 0
    for command in commands:
        has_match = game.all(MatchRecord)[-1].started
        steps += bool(has_match or not isinstance(command, c.EndMatch))
        game.send(command).wait(20)
    game.send(*[c.Undo()] * steps).wait(20)
    assert (game.all(Goal), game.all(Highlight), game.all(MatchRecord)[-1].key) == before
    assert game.scores()[-1] == "1-0"


def clocks(game):
    return [(event.clock_s, event.direction) for event in game.all(Clock)]


def test_the_clock_is_sent_when_it_starts_stops_or_jumps_and_not_for_a_misreading():
    game = Game().board("0-0", 10, clock=lambda t: 600 - t).board("0-0", 6, clock=lambda t: 590)
    game.board("0-0", 10, clock=lambda t: 99 if t == 21 else 606 - t).board(
        "0-0", 5, clock=lambda t: 2700 + t
    )
    assert clocks(game) == [(598, "down"), (590, "stopped"), (589, "down"), (2728, "up")]


def test_the_operator_runs_the_clock_and_it_runs_on_through_a_restart():
    game = Game().send(c.StartMatch(), c.SetClock()).wait(90).send(c.SetClock()).wait(10)
    game.send(c.SetClock(clock_s=2700), c.SetClock("up")).wait(5)
    assert clocks(game) == [(0, "up"), (90, "stopped"), (2700, "stopped"), (2700, "up")]
    assert clocks(game.restarted(gap_s=60).send(c.SetClock())) == [(2765, "stopped")]


def test_labels_start_the_match_which_start_adopts_and_end_ends_for_the_day():
    game = Game(Rosters(LIBRARY)).send(WallTime(0, EVENING)).board("0-0", 2, ("RMA", "MU"))
    assert game.teams() == ["Real Madrid", "Manchester United"]
    game.send(c.StartMatch(), c.StartMatch()).board("0-1", 2, ("RMA", "MU")).send(c.EndMatch())
    assert game.all(Goal)[0].team == "Manchester United"
    assert [state for state, *_ in game.board("0-1", 5, ("RMA", "MU")).matches()] == ["started", "ended"]
    assert game.teams() == ["Real Madrid", "Manchester United"]
    again = game.restarted(Rosters(LIBRARY)).send(WallTime(0, EVENING)).board("0-1", 2, ("RMA", "MU"))
    assert again.matches() == []
    assert again.send(WallTime(0, EVENING + timedelta(days=1))).board("0-0", 1, ("RMA", "MU")).matches()


@pytest.mark.parametrize(
    "rosters", [Rosters(LIBRARY, picked=LIBRARY[2:]), Rosters(LIBRARY, sheet=LIBRARY[2:])]
)
def test_the_operator_and_the_team_sheet_outrank_the_board(rosters):
    game = Game(rosters).board("0-0", 3, ("RMA", "MU"))
    assert (game.teams(), game.matches()) == (["Liverpool", "Chelsea"], [])


def test_a_pick_that_has_been_played_gives_way_to_the_next_match_on_the_board():
    game = Game(Rosters(LIBRARY, picked=LIBRARY[2:])).send(c.StartMatch(), c.EndMatch())
    assert game.teams() == ["Liverpool", "Chelsea"]
    assert game.board("0-0", 2, ("RMA", "MU")).teams() == ["Real Madrid", "Manchester United"]


def test_a_look_at_another_game_does_not_split_the_match():
    game = Game(Rosters(LIBRARY)).board("1-0", 3, ("RMA", "MU"))
    key = game.all(MatchRecord)[-1].key
    game.board("4-4", 20, ("XXX", "YYY")).board("0-2", 20, ("LIV", "CHE")).board("2-0", 3, ("RMA", "MU"))
    assert (game.all(MatchRecord)[-1].key, game.scores(Goal), "4-4" in game.scores()) == (key, ["2-0"], False)


def test_a_match_keeps_its_kits_through_a_restart_and_the_next_starts_without():
    kits, rosters = LearnedKits((SeenKit((1.0,), 3, ("7",)),)), Rosters(sheet=LIBRARY[2:])
    again = Game(rosters).send(c.StartMatch(), kits).wait(1).restarted(rosters)
    assert (again.all(Lineup)[-1].learned, again.matches()) == (kits, [])
    assert again.send(c.EndMatch(), c.StartMatch()).all(MatchRecord)[-1].kits == LearnedKits()


def test_a_match_that_nobody_ended_closes_after_hours_with_no_feed():
    game = Game().send(c.StartMatch(), Tick(5 * 3600), Status(t=5 * 3600, input="video", state="down"))
    assert game.send(Tick(8.9 * 3600)).matches() == [("started",)]
    assert game.send(Tick(9.1 * 3600)).matches() == [("started",), ("ended",)]
    assert Game().send(c.StartMatch()).restarted(gap_s=5 * 3600).all(MatchRecord)[-1].started is None


def guided(*steps):
    listing = Listing(EVENING, EVENING + timedelta(hours=2), "Football: Liverpool v Chelsea")
    game = Game(Rosters(LIBRARY)).send(Schedule((listing,)))
    for step in steps:
        game.send(WallTime(0, EVENING + timedelta(minutes=step)) if isinstance(step, int) else step)
    return game


def test_the_guides_rosters_last_through_extra_time_and_the_operator_beats_it():
    assert guided(0, 150).teams() == ["Liverpool", "Chelsea"]
    assert (guided(0, 150, 170).teams(), guided(0, 170).matches()[-1][0]) == ([], "ended")
    assert guided(c.StartMatch(("Real Madrid",)), 0, 170).teams() == ["Real Madrid"]
    assert guided(0, c.StartMatch(), 170).matches() == [("started", "Liverpool", "Chelsea")]
