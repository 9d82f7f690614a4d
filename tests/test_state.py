import random
from functools import reduce

import msgspec
import numpy as np
import pytest

from edge import events as ev
from edge.match.record import MatchRecord, ScoreState
from edge.media import SoundSummary, Tick
from edge.media.items import CUES
from edge.outputs.live_state import LiveState
from edge.state import Account, State, at_time, fold

CLOSE, EDGE, FAR = (0.35, 0.1, 0.3, 0.9), (0.0, 0.1, 0.2, 0.9), (0.5, 0.5, 0.02, 0.08)
CUT = ev.Transition(t=2, kind="cut", frame=50, last_frame=50)


def player(event_id, number="7", name="Silva", team="Reds", body=CLOSE, t=0):
    box = (0.45, 0.3, 0.1, 0.15)
    return ev.Player(
        id=event_id, t=t, number=number, name=name, team=team, box=box, body=body, confidence=1, frame=0
    )


def moved(target, body, t=1):
    return ev.Position(t=t, target=target, body=body, frame=0)


def after(*events):
    return reduce(fold, events, Account())


def ids(cards):
    return [card.id for card in cards]


@pytest.mark.parametrize(("body", "cards"), [(CLOSE, ["a"]), (None, ["a"]), (EDGE, []), (FAR, [])])
def test_only_a_large_central_player_gets_the_card(body, cards):
    state = after(player("a", body=body)).state
    assert (ids(state.players), ids(state.names), ids(state.cards)) == (["a"], ["a"], cards)


def test_a_two_shot_has_two_cards_until_one_is_clearly_larger_and_a_group_has_none():
    two = after(player("a"), player("b", "9", body=(0.35, 0.1, 0.33, 0.9)))
    assert ids(two.state.cards) == ["a", "b"]
    assert at_time(fold(two, player("c", "11")), 1).state.cards == ()
    assert ids(fold(two, moved("b", (0.2, 0, 0.6, 1))).state.cards) == ["b"]


def test_nobody_is_captioned_under_an_unnamed_main_subject():
    assert after(player("a"), player("b", "9", None, body=(0.2, 0, 0.6, 1))).state.cards == ()


def test_positions_leave_the_state_alone_until_the_subject_changes():
    account = after(player("a"))
    assert fold(account, moved("a", (0.4, 0.1, 0.3, 0.9))).state is account.state
    assert at_time(account, 9).state is account.state
    aside = fold(account, moved("a", EDGE))
    assert (aside.state is account.state, at_time(aside, 2).state.cards) == (True, ())


def test_a_name_is_held_and_does_not_flicker_when_its_player_returns():
    gone = after(player("a"), ev.PlayerLeft(t=1, target="a"))
    held = [at_time(gone, t).state for t in (1.6, 3.9, 4.1)]
    assert [(len(state.cards), len(state.names)) for state in held] == [(1, 1), (0, 1), (0, 0)]
    back = fold(gone, player("b", t=1.5)).state
    assert (ids(back.cards), ids(back.names)) == (["b"], ["b"])


@pytest.mark.parametrize("end", [CUT, ev.Status(t=2, input="video", state="down")])
def test_a_cut_or_a_lost_picture_clears_every_name(end):
    state = after(player("a"), player("b", "9"), ev.PlayerLeft(t=1.9, target="a"), end).state
    assert (state.players, state.names, state.cards) == ((), (), ())


def test_a_hidden_name_is_nowhere_in_the_state_until_that_is_undone():
    hidden = after(player("a"), ev.Retract(id="r", t=1, target="a"))
    assert (b"Silva" in msgspec.json.encode(hidden.state), hidden.state.withdrawn) == (False, ("a",))
    undone = fold(hidden, ev.Retract(id="u", t=2, target="r"))
    assert (ids(undone.state.cards), undone.state.withdrawn) == (["a"], ())
    assert fold(undone, ev.Retract(id="v", t=3, target="u")).state.cards == ()


@pytest.mark.parametrize(
    ("edit", "names"),
    [
        (ev.Retract(t=2, target="b"), []),
        (ev.Correction(t=2, target="b", number="9", name="Costa"), ["Costa"]),
    ],
)
def test_an_edit_also_takes_down_the_same_persons_earlier_sighting(edit, names):
    state = after(player("a"), ev.PlayerLeft(t=1, target="a"), player("b", t=1.5), edit).state
    assert [card.name for card in state.names] == names


def test_corrections_apply_in_order_and_can_be_undone():
    first = ev.Correction(id="c", t=1, target="a", number="9", name="Costa")
    account = after(player("a", name=None), first, ev.Correction(id="d", t=2, target="a", name="Dias"))
    assert [(card.number, card.name, card.team) for card in account.state.cards] == [("9", "Dias", "Reds")]
    assert fold(account, ev.Retract(t=3, target="d")).state.players[0].name == "Costa"


def test_a_highlight_or_a_replay_ends_when_it_is_over_or_withdrawn():
    on = after(ev.HighlightStart(id="h", t=0, score=1), ev.ReplayStart(id="p", t=0))
    for event, expected in (
        (ev.Retract(t=1, target="h"), (False, True)),
        (ev.Highlight(t=0, end=1, score=1), (False, True)),
        (ev.Retract(t=1, target="p"), (True, False)),
        (ev.Replay(t=0, end=1), (True, False)),
    ):
        state = fold(on, event).state
        assert (state.highlight, state.replay) == expected


def test_namesakes_have_their_own_reactions():
    account = after(
        player("a"),
        player("b", "9"),
        player("c", team="Blues"),
        ev.Reaction(t=1, emoji="🔥", player="Silva", team="Reds", number="9", count=2),
        ev.Reaction(t=1, emoji="🔥", player="Silva", team="Blues", number="7", count=1),
        ev.Reaction(t=1, emoji="🔥", player="Silva", count=5),
    )
    assert [card.reactions for card in account.state.names] == [(), (("🔥", 2),), (("🔥", 1),)]
    assert account.state.reactions == {"Silva": (("🔥", 3),)}


def test_a_reaction_by_name_counts_while_that_name_is_up():
    account = after(player("a"), ev.Reaction(t=1, emoji="👏", player="Silva", count=2))
    assert account.state.cards[0].reactions == (("👏", 2),)
    assert fold(fold(account, CUT), player("b", t=3)).state.reactions == {}


@pytest.mark.parametrize("between", [[ev.Match(t=5, state="ended")], []])
def test_nothing_of_one_match_leaks_into_the_next(between):
    first = [
        ev.Match(t=0, state="started", teams=("Reds", "Blues")),
        player("a"),
        ev.Retract(t=1, target="x"),
        ev.Score(t=1, home="RED", away="BLU", home_score=1, away_score=0, box=FAR),
        ev.Clock(t=1, clock_s=60, direction="up"),
        ev.HighlightStart(t=2, score=1),
        ev.ReplayStart(t=2),
        ev.Excitement(t=2, score=0.9),
    ]
    state = after(*first, *between, ev.Match(t=6, state="started", teams=("Greens", "Whites"))).state
    assert state == State(t=6, match=("Greens", "Whites"))


def test_the_memory_stays_small_through_a_long_shot():
    chance, account = random.Random(0), Account()
    for t in range(500):
        account = fold(account, player(f"p{t}", str(chance.randrange(30)), t=t))
        if chance.random() < 0.5:
            account = fold(account, ev.Retract(id=f"r{t}", t=t, target=f"p{t}"))
        account = fold(account, ev.PlayerLeft(t=t, target=f"p{t}"))
    assert (len(account.appearances), len(account.edits), len(account.state.withdrawn)) == (3, 100, 16)


def test_a_feed_that_goes_mute_has_no_sound_label_or_level():
    live, second = LiveState(), SoundSummary(0, np.full(len(CUES), -2.0), 0)
    live.take_all(
        [ev.Audio(t=0, label="speech", confidence=1), ev.Excitement(t=0, score=0.5), second, Tick(1)]
    )
    assert (live.state.audio, live.level_db, live.state.excitement) == ("speech", -20, 0.5)
    live.take(Tick(5))
    assert (live.state.audio, live.level_db, live.state.excitement) == (None, None, 0)
    live.take_all([second, Tick(6)])
    assert (live.state.audio, live.level_db) == ("speech", -20)


def test_a_restart_remembers_that_the_picture_has_its_own_scoreboard():
    overruled = ev.Score(t=0, home="RED", away="BLU", home_score=2, away_score=0)
    live = LiveState(record=MatchRecord(score=ScoreState(overruled, is_on_board=True)))
    assert (live.state.score.home_score, live.state.score.is_on_board) == (2, True)
