from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest

from edge.config import load_settings
from edge.demo.scene import Figure, Shot, draw_shot, scatter
from edge.events import Correction, Player, PlayerLeft, Position, Retract
from edge.files import MODELS
from edge.loop import Pipeline
from edge.match.lineup import LearnedKits, Lineup, MatchOver, Restored
from edge.match.rosters.teams import Member, Team
from edge.media import Effort, Frame, Picture, Setup, ShotFrame, Unnamed
from edge.vision.players.analyzer import PlayerAnalyzer
from edge.vision.players.people import load_people_finder
from edge.vision.strategies import STRATEGIES
from tests.footage import RED, SEVEN, SKY, WIDE, found, pictures, story, write_video

REDS = Team("Reds", (Member("7", "Red Seven"), Member("10", "Red Ten")), {"home": ("#d01020",)})
BLUES = Team("Blues", (Member("10", "Blue Ten"), Member("23", "Blue Back")), {"home": ("#73b9eb",)})
PAIR = Shot("medium", 9, (Figure(0.3, 0.5, 0.6, RED, "10"), Figure(0.7, 0.5, 0.6, SKY, "23")), seed=2)


class Watch:
    """The analyzer alone, fed ten drawn frames a second."""

    def __init__(self, *teams, **settings):
        setup = Setup(load_settings(None, {f"players.{key}": value for key, value in settings.items()}))
        self.pipeline, self.index = Pipeline([PlayerAnalyzer.create(setup)]), 0
        self.tell(Lineup(teams))

    def tell(self, item):
        return [result for result in self.pipeline.push(item) if result is not item]

    def play(self, shot, seconds=1.0, cut=False, effort=Effort.FULL):
        said = []
        for step in range(round(10 * seconds)):
            t = self.index / 10
            frame = Frame(t, self.index, Picture.of_bgr(draw_shot(shot, t)), effort=effort)
            said += self.tell(ShotFrame(frame, self.index == 0 or (cut and step == 0), view=shot.view))
            self.index += 1
        return said


def of(kind, said):
    return [item for item in said if isinstance(item, kind)]


def names(said):
    return sorted(player.name or player.number for player in of(Player, said))


def player(name, said):
    return next(each for each in of(Player, said) if each.name == name)


def numbers_in(image, tmp_path):
    cv2.imwrite(str(path := tmp_path / "still.png"), image)
    return sorted(player.number for player in found(path, "player"))


def test_several_players_are_read_at_once_and_00_is_not_0(tmp_path):
    numbers = ("00", "23", "8")
    figures = tuple(Figure(0.2 + 0.3 * i, 0.5, 0.7, RED, number) for i, number in enumerate(numbers))
    assert numbers_in(draw_shot(Shot("medium", 1, figures), 0), tmp_path) == list(numbers)


def test_a_number_on_no_person_is_not_a_player(tmp_path):
    image = draw_shot(WIDE, 0)
    cv2.rectangle(image, (40, 20), (330, 60), (60, 20, 20), -1)
    cv2.putText(image, "RED 2-1 BLU  67:12", (50, 50), (255, 255, 255), cv2.FontFace("sans"), 28)
    cv2.rectangle(image, (700, 20), (800, 110), RED, -1)
    cv2.putText(image, "24", (715, 85), (255, 255, 255), cv2.FontFace("sans"), 60, 600)
    assert numbers_in(image, tmp_path) == []


def test_a_track_never_crosses_a_cut(tmp_path):
    again = Shot("closeup", 2, (Figure(0.42, 0.6, 1.4, RED, "7"),), seed=5)
    assert story(write_video(tmp_path / "clip.mp4", pictures(SEVEN, again))) == ([2.0], ["7", "7"])


@pytest.mark.parametrize("codec", ["libx264", "mjpeg"])
def test_positions_follow_the_body_five_times_a_second(tmp_path, codec):
    events = found(write_video(tmp_path / "clip.mkv", pictures(SEVEN), codec=codec), "player,position")
    (seven,), positions = of(Player, events), of(Position, events)
    assert (seven.frame, seven.body) == (positions[0].frame, positions[0].body)
    assert seven.t < 0.4 and positions[-1].t > 1.8
    assert max(after.t - before.t for before, after in pairwise(positions)) <= 0.2
    for position in positions:
        x, y, w, h = position.body
        assert position.target == seven.id
        assert x + w / 2 == pytest.approx(0.4 + 0.025 * np.sin(position.t * 0.9), abs=0.015)
        assert (y, y + h) == pytest.approx((0.28, 1), abs=0.08)


def test_a_wide_shot_is_read_from_its_start():
    wide = Shot("long", 1, (*scatter(3, (RED, SKY))[:6], Figure(0.5, 0.7, 0.2, SKY, "23")), seed=3)
    assert names(Watch(REDS, BLUES).play(wide)) == ["Blue Back"]
    assert not Watch(REDS, BLUES, looks_per_s=0).play(wide)


def test_a_graphic_has_no_players():
    watch = Watch()
    assert names(watch.play(PAIR)) == ["10", "23"]
    assert [type(item) for item in watch.play(replace(PAIR, view="graphic"))] == [PlayerLeft] * 2


def test_one_number_is_on_one_person_of_a_team():
    twins = Shot("medium", 1, tuple(Figure(x, 0.5, 0.6, RED, "10") for x in (0.3, 0.7)), seed=2)
    rivals = replace(twins, figures=(twins.figures[0], replace(twins.figures[1], shirt=SKY)))
    assert names(Watch(REDS, BLUES).play(twins)) == ["Red Ten"]
    assert names(Watch(REDS, BLUES).play(rivals)) == ["Blue Ten", "Red Ten"]


def test_a_number_without_a_name_comes_with_the_reason():
    said = Watch(REDS).play(PAIR, 1.5)
    assert names(said) == ["23", "Red Ten"]
    assert of(Unnamed, said) == [Unnamed("23", "in the opponents' kit")]


def test_a_roster_edit_touches_only_the_player_that_it_is_about():
    watch = Watch(REDS, BLUES)
    ten = player("Red Ten", watch.play(PAIR))
    said = watch.tell(Lineup((Team("Reds", (Member("10", "New Signing"),), REDS.kits), BLUES)))
    said += watch.play(PAIR)
    assert (names(said), [left.target for left in of(PlayerLeft, said)]) == (["New Signing"], [ten.id])


def test_a_name_goes_when_its_team_leaves_the_sheet():
    watch = Watch(REDS, BLUES)
    watch.play(PAIR)
    watch.tell(Lineup((BLUES, Team("Greens", BLUES.players[:1], {"home": ("#20a040",)}))))
    assert names(watch.play(PAIR)) == ["10"]


def test_a_hidden_name_stays_off_for_the_shot_even_across_a_roster_edit():
    watch = Watch(REDS, BLUES)
    ten = player("Red Ten", watch.play(PAIR))
    assert [left.target for left in watch.tell(Retract(t=1, target=ten.id))] == [ten.id]
    watch.tell(Lineup((BLUES, REDS)))
    said = watch.play(PAIR)
    assert not names(said) and ten.id not in {position.target for position in of(Position, said)}
    assert names(watch.play(PAIR, cut=True)) == ["Blue Back", "Red Ten"]


def test_a_hide_that_comes_after_the_track_broke_still_holds():
    watch = Watch(REDS, BLUES)
    first = player("Red Ten", watch.play(PAIR))
    watch.play(replace(PAIR, figures=PAIR.figures[1:]), 2)
    again = player("Red Ten", watch.play(PAIR))
    assert [left.target for left in watch.tell(Retract(t=4, target=first.id))] == [again.id]
    assert not names(watch.play(PAIR))


def test_undoing_a_hide_announces_the_player_anew():
    watch = Watch(REDS, BLUES)
    ten = player("Red Ten", watch.play(PAIR))
    watch.tell(Retract(t=1, target=ten.id))
    watch.tell(Restored(1, ten.id))
    assert names(watch.play(PAIR)) == ["Red Ten"]


def test_a_correction_stays_on_the_person_until_it_is_undone():
    watch = Watch(REDS, BLUES)
    ten = player("Red Ten", watch.play(PAIR))
    watch.tell(correction := Correction(t=1, target=ten.id, number="7", name="Red Seven"))
    watch.tell(Lineup((Team("Reds", (Member("10", "New Signing"),), REDS.kits), BLUES)))
    said = watch.play(PAIR, 2)
    assert {type(item) for item in said} == {Position} and ten.id in {item.target for item in said}
    watch.tell(Retract(t=3, target=correction.id))
    assert names(watch.play(PAIR)) == ["New Signing"]


def test_kits_outlive_a_restart_but_not_their_match():
    teams = Team("Reds", REDS.players), Team("Blues", BLUES.players)
    ten = Shot("medium", 1, (Figure(0.4, 0.5, 0.7, RED, "10"),), seed=2)
    learned = of(LearnedKits, Watch(*teams).play(SEVEN, 1.5))[-1]
    watch = Watch()
    watch.tell(Lineup(teams, learned))
    assert names(watch.play(ten)) == ["Red Ten"]
    assert [type(item) for item in watch.tell(MatchOver(1))] == [PlayerLeft]
    assert names(watch.play(ten, 1.5)) == ["10"]


def test_a_slow_box_keeps_following_the_named_and_then_withdraws_them():
    watch = Watch(REDS, BLUES)
    assert not watch.play(PAIR, effort=Effort.NO_NUMBERS)
    watch.play(PAIR)
    assert [type(item) for item in watch.play(PAIR, effort=Effort.NO_VIEWS)] == [Position] * 20
    assert [type(item) for item in watch.play(PAIR, effort=Effort.FEWER_FRAMES)] == [PlayerLeft] * 2


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_comes_upon_the_person(name):
    picture = Picture.of_bgr(draw_shot(Shot("medium", 1, (Figure(0.4, 0.5, 0.25, RED, "7"),), seed=2), 0))
    shot, finder = ShotFrame(Frame(0, 0, picture), True), load_people_finder(MODELS)
    strategy = STRATEGIES[name]()
    hits = [hit for _ in range(9) for hit in finder.find(picture, strategy.windows(shot, 400, ()))]
    x, y, w, h = max(hits, key=lambda hit: hit.score).box
    np.testing.assert_allclose((x + w / 2, y + h / 2), (0.4, 0.55), atol=0.03)
