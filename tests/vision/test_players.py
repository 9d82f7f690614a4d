import cv2
import numpy as np
import pytest

from edge.config import DisplaySettings, load_settings
from edge.demo.scene import Figure, Shot, draw_shot, scatter
from edge.files import MODELS
from edge.media import Frame, Picture
from edge.media import Shot as Look
from edge.outputs.cards import CardPainter
from edge.state import Card, State
from edge.vision.players.analyzer import load_finder
from edge.vision.players.search import SearchPlan
from edge.vision.players.tracks import Track
from edge.vision.strategies import STRATEGIES
from tests.footage import RED, SEVEN, SKY, WIDE, found, pictures, story, write_video


def numbers_in(image, tmp_path):
    cv2.imwrite(str(path := tmp_path / "still.png"), image)
    return sorted(player.number for player in found(path, "player"))


def test_several_players_are_read_at_once_and_00_is_not_0(tmp_path):
    figures = tuple(
        Figure(0.2 + 0.3 * i, 0.5, 0.7, RED, number) for i, number in enumerate(("00", "23", "8"))
    )
    assert numbers_in(draw_shot(Shot("medium", 1, figures), 0), tmp_path) == ["00", "23", "8"]


def test_our_own_name_cards_and_a_clock_name_nobody(tmp_path):
    image = draw_shot(WIDE, 0)
    state = State(cards=(Card("a", "17", "Red Winger", "Reds", "#c8102e"),))
    CardPainter(DisplaySettings(False, False, "left", "")).paint(image, state, 1)
    cv2.rectangle(image, (40, 20), (330, 60), (60, 20, 20), -1)
    cv2.putText(image, "RED 2-1 BLU  67:12", (50, 50), (255, 255, 255), cv2.FontFace("sans"), 28)
    assert numbers_in(image, tmp_path) == []


@pytest.mark.parametrize(("view", "is_searched"), [("outfield", True), ("graphic", False)])
def test_an_undecided_number_is_not_followed_into_a_graphic(view, is_searched):
    look = Look(Frame(0, 0, Picture.of_bgr(draw_shot(SEVEN, 0))), False, view=view)
    assert bool(SearchPlan(load_settings().players).windows(look, True, ())) == is_searched


def test_a_track_never_crosses_a_cut(tmp_path):
    again = Shot("closeup", 2, (Figure(0.42, 0.6, 1.4, RED, "7"),), seed=5)
    assert story(write_video(tmp_path / "clip.mp4", pictures(SEVEN, again))) == ([2.0], ["7", "7"])


def test_half_of_a_number_does_not_outvote_the_whole():
    track = Track((0, 0, 0.1, 0.1), 0, 0, 0)
    for number in ("1", "17", "1", "1"):
        track.vote(number, 0.9)
    assert track.verdict()[0] == "17"


def test_a_fixed_wide_camera_is_searched_at_its_own_resolution(tmp_path):
    wide = Shot("long", 9, (*scatter(3, (RED, SKY)), Figure(0.5, 0.75, 0.15, RED, "23")), seed=3)
    path = write_video(tmp_path / "wide.mp4", pictures(wide, fps=12), fps=12)
    assert {player.number for player in found(path, "player")} == {"23"}
    assert not found(path, "player", settings={"players.wide_tiles_per_s": 0})


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_strategy_comes_upon_the_number(name):
    picture, strategy = Picture.of_bgr(draw_shot(SEVEN, 0)), STRATEGIES[name]()
    look, finder = Look(Frame(0, 0, picture), True), load_finder(MODELS)
    hits = [hit for _ in range(9) for hit in finder.find(picture, strategy.windows(look, 400, ()))]
    x, y, w, h = max((hit for hit in hits if hit.label == "number"), key=lambda hit: hit.score).box
    np.testing.assert_allclose((x + w / 2, y + h / 2), (0.4, 0.5), atol=0.02)
