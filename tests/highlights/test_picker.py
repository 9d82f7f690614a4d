from pathlib import Path

import pytest

from edge.commands import Mark
from edge.config import load_settings
from edge.events import (
    Goal,
    Highlight,
    HighlightStart,
    Person,
    Player,
    Replay,
    ReplayStart,
    Retract,
    Sport,
    Transition,
    View,
)
from edge.highlights.excitement import SourceScore
from edge.highlights.picker import Picker
from edge.loop import Pipeline
from edge.match.lineup import MatchOver
from edge.media import Tick


def play(length, script=None, loud=(), live=True, **changes):
    """`script` says what arrives in which second. Returns each event with the second in which it was sent."""
    pipeline, sent = Pipeline([Picker(load_settings(None, changes), live)]), []
    for t in range(length):
        items = (script or {}).get(t, [])
        for item in [Tick(t), SourceScore(t, "crowd", 0.9 if t in loud else 0.1), *items]:
            sent += [(t, out) for out in pipeline.push(item() if callable(item) else item)]
    return sent + [(length, out) for out in pipeline.flush()]


def standing(sent):
    withdrawn = {event.target for _, event in sent if isinstance(event, Retract)}
    return [event for _, event in sent if isinstance(event, Highlight) and event.id not in withdrawn]


def spans(sent):
    return [(one.kind, one.t, one.end) for one in standing(sent)]


def goal(t, points=1, home=1, away=0):
    return Goal(t=t, side="home", team="Reds", points=points, home_score=home, away_score=away)


def shot(t, view):
    return [Transition(t=t, kind="cut", frame=0, last_frame=0), View(t=t, view=view, confidence=1, frame=0)]


def player(t, name, number="7"):
    return Player(t=t, number=number, name=name, team="Reds", box=(0, 0, 1, 1), confidence=1, frame=0)


def test_highlights_that_touch_are_merged_and_none_is_over_45_seconds():
    assert spans(play(130, loud=(50, 58, 100))) == [("crowd", 42, 62), ("crowd", 92, 104)]
    assert max(end - t for _, t, end in spans(play(200, loud=range(40, 190)))) == 45


def test_a_feed_that_is_loud_from_its_first_second_has_no_highlight():
    assert spans(play(40, loud=range(40))) == []


@pytest.mark.parametrize("live", [False, True])
def test_a_silent_goal_runs_from_the_cut_before_the_build_up_to_the_replay(live):
    script = {46: shot(46.5, "long"), 62: shot(62, "closeup"), 66: [goal(60)], 71: [ReplayStart(t=71)]}
    (highlight,) = standing(play(100, script, live=live))
    assert (highlight.t, highlight.end, highlight.label, highlight.score) == (
        46.5,
        71,
        "Goal for Reds, 1-0",
        1,
    )


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("board_t", [64, 110])
def test_the_crowd_and_the_board_make_one_highlight_of_a_goal(board_t, live):
    sent = play(140, {board_t: [goal(60)]}, loud=range(60, 70), live=live)
    assert [kind for kind, *_ in spans(sent)] == ["goal"]


def test_two_quick_goals_are_two_highlights():
    assert [one.label[-3:] for one in standing(play(90, {50: [goal(47)], 53: [goal(50, home=2)]}))] == [
        "1-0",
        "2-0",
    ]


def test_a_basket_is_a_highlight_only_with_the_crowd():
    script = {0: [Sport(t=0, sport="basketball", confidence=1)], 40: [goal(38, 2, 2)], 80: [goal(78, 3, 5)]}
    assert spans(play(120, script, loud=[79])) == [("goal", 71, 83)]


@pytest.mark.parametrize(("replay_s", "expected"), [(5, []), (20, [("replayed", 46, 65)])])
def test_a_long_replay_marks_the_live_moment_and_never_itself(replay_s, expected):
    script = {40: shot(40, "long"), 60: shot(60, "closeup"), 65: [ReplayStart(t=65)]}
    script[65 + replay_s] = [Replay(t=65, end=65 + replay_s)]
    assert spans(play(120, script, loud=range(66, 70))) == expected


def test_close_ups_after_a_stir_in_the_crowd_are_a_celebration():
    stir = {59: [SourceScore(59, "crowd", 0.55)], 40: shot(40, "long")}
    assert spans(play(100, stir)) == []
    assert spans(play(100, stir | {60: shot(60, "closeup"), 70: shot(70, "long")})) == [("crowd", 50, 70)]


def test_sound_does_not_wait_for_chat_and_late_chat_makes_no_second_highlight():
    sent = play(120, {80: [SourceScore(60, "chat", 0.95)]}, loud=[60])
    assert [(t, event.kind) for t, event in sent if isinstance(event, HighlightStart)] == [(60, "crowd")]
    assert len(spans(sent)) == 1


def test_a_mark_counts_for_when_it_was_pressed_and_leaves_out_hidden_names(tmp_path):
    right, wrong = player(20, "Zoë O'Neil"), player(20, "B", "8")
    script = {20: [right, wrong], 21: [lambda: Retract(t=21, target=wrong.id)], 32: [Mark(t=30)]}
    (highlight,) = standing(play(40, script, **{"clips.folder": tmp_path}))
    assert (highlight.t, highlight.end, highlight.people) == (15, 34, (Person("Zoë O'Neil", "Reds", "7"),))
    assert Path(highlight.clip).name == f"highlight-001m-mark-Zoë-O-Neil-{highlight.marks[0]}.mp4"


def test_a_withdrawn_goal_takes_its_open_highlight_with_it():
    disallowed = goal(50)
    assert spans(play(90, {52: [disallowed], 54: [lambda: Retract(t=54, target=disallowed.id)]})) == []


def test_nothing_crosses_the_end_of_a_match():
    sent = play(90, {50: [Mark()], 51: [MatchOver(51)], 53: [Mark()], 54: [SourceScore(49, "chat", 1)]})
    assert spans(sent) == [("mark", 35, 51), ("mark", 51, 57)]
