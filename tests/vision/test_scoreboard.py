import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.config import load_settings
from edge.demo.scene import draw_board, draw_shot
from edge.media import BoardGone, BoardReading, Frame, Picture, ShotFrame
from edge.vision.scoreboard.analyzer import ScoreboardAnalyzer
from edge.vision.scoreboard.layout import arrange, clock_seconds
from edge.vision.scoreboard.strips import ALPHABET, Role
from edge.vision.scoreboard.words import Word, WordModel, decode
from tests.footage import RED, SKY, WIDE

FPS = 10
PITCH = draw_shot(WIDE, 0)


@pytest.fixture(scope="module")
def model():
    return WordModel(load_settings(None, {}).model_folder)


def televised(score, clock_s=600, home="RMA", away="BAR"):
    picture = PITCH.copy()
    draw_board(picture, ((home, RED), (away, SKY)), score, clock_s)
    return picture


def watch(model, seconds, picture_at):
    analyzer, said = ScoreboardAnalyzer(model), []
    for index in range(round(seconds * FPS)):
        frame = Frame(index / FPS, index, Picture.of_bgr(picture_at(index / FPS)))
        said += analyzer.push(ShotFrame(frame, starts=index == 0))
    return said


def read_still(model, image):
    frame = Frame(0, 0, Picture.of_bgr(image), is_still=True)
    return list(ScoreboardAnalyzer(model).push(ShotFrame(frame, starts=True)))


def scores(said):
    readings = [(item.home_score, item.away_score) for item in said if isinstance(item, BoardReading)]
    return [now for before, now in zip([None, *readings], readings, strict=False) if now != before]


@pytest.mark.parametrize("size", [(480, 270), (960, 540), (1920, 1080)])
def test_a_still_gives_its_score_at_once(model, size):
    [reading] = read_still(
        model, cv2.resize(televised((2, 1), 67 * 60 + 5), size, interpolation=cv2.INTER_AREA)
    )
    assert (reading.home, reading.home_score, reading.away_score, reading.away) == ("RMA", 2, 1, "BAR")
    assert reading.clock_s == 67 * 60 + 5
    assert reading.box == pytest.approx((0.05, 0.05, 0.31, 0.055), abs=0.025)


@pytest.mark.parametrize("size", [(960, 540), (2, 2), (2000, 4), (4, 2000)])
def test_a_picture_without_a_board_gives_nothing(model, size):
    assert read_still(model, cv2.resize(PITCH, size)) == []


def test_a_new_score_is_given_within_two_seconds_and_the_clock_every_second(model):
    said = watch(model, 8, lambda t: televised((9, 0) if t < 4 else (10, 0), 597 + int(t)))
    assert scores(said) == [(9, 0), (10, 0)]
    assert said[0].t < 1
    first = next(reading for reading in said if reading.home_score == 10)
    assert 4 <= first.since_t <= first.t < 6
    assert [reading.clock_s for reading in said] == [597 + int(reading.t) for reading in said]
    assert {(reading.home, reading.away) for reading in said} == {("RMA", "BAR")}


def test_a_board_that_leaves_is_missed_and_may_come_back_changed(model):
    said = watch(model, 9, lambda t: televised((0, 0)) if t < 2 else PITCH if t < 5 else televised((0, 1)))
    assert scores(said) == [(0, 0), (0, 1)]
    assert [2 <= item.t < 3 for item in said if isinstance(item, BoardGone)] == [True]


def test_a_digit_that_shows_for_a_moment_is_no_score(model):
    said = watch(model, 6, lambda t: televised((8, 0) if 2 <= t % 3 < 2.5 else (0, 0)))
    assert scores(said) == [(0, 0)]


def test_a_lasting_misreading_of_unchanged_digits_is_no_score(model, monkeypatch):
    read, now = model.read, [0]

    def misread(*arguments):
        text, confidence = read(*arguments)
        return "8" if text == "3" and now[0] > 2 else text, confidence

    def picture_at(t):
        now[0] = t
        # The other score's change makes it read the whole board again.
        return televised((3, 0 if t < 2 else 1))

    monkeypatch.setattr(model, "read", misread)
    assert scores(watch(model, 7, picture_at)) == [(3, 0)]


def test_a_board_that_moves_with_the_scene_gives_no_score(model):
    assert watch(model, 5, lambda t: np.roll(televised((1, 0)), round(60 * t), axis=1)) == []


def test_another_games_small_board_is_ignored_while_the_games_own_is_away(model):
    ticker = PITCH.copy()
    ticker[490:526, 600:860] = cv2.resize(televised((4, 2), 90, "LIV", "CHE")[15:65, 20:390], (260, 36))
    assert scores(read_still(model, ticker)) == [(4, 2)]
    assert scores(watch(model, 9, lambda t: televised((0, 0)) if t < 2 else ticker)) == [(0, 0)]


def words(*rows):
    """Each word is its text, or its text and height. Numbers all look equally like scores."""
    made = []
    for line, row in enumerate(rows):
        x = 0
        for word in row:
            text, height = word if isinstance(word, tuple) else (word, 12)
            roles = np.full(len(Role), 0.05)
            roles[Role.SCORE if text.isdigit() else Role.TEAM if text.isalpha() else Role.CLOCK] = 0.7
            y = 24 * line
            made.append(Word((x, y - height / 2, x + 9 * len(text), y + height / 2), roles, text, 1))
            x += 9 * len(text) + 14
    return made


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["12:30", "RMA", "2", "1", "BAR", ("4", 8), ("3", 8)]], "2 1 RMA BAR 12:30"),
        ([["DAL", ("98", 16), "BOS", ("101", 16), "4TH", "2:10", "24"]], "98 101 DAL BOS 2:10"),
        ([["COL", "3", ("21", 8)], ["ANA", "0", ("17", 8)], ["1ST", "16:25"]], "3 0 COL ANA 16:25"),
        ([["NADAL", "6", "40"], ["THIEM", "4", "15"]], None),
        ([["NADAL", "1"], ["THIEM", "0"]], None),
        ([["IND", "123-4", "15.2"]], None),
    ],
)
def test_the_score_is_told_from_other_numbers(rows, expected):
    layout = arrange(words(*rows))
    assert (layout and " ".join(word.text for word in layout.words)) == expected


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("0:45", 45), ("105:07", 6307), ("38.6", 38), (":09", 9), ("12:61", None), ("24", None)],
)
def test_clocks_are_read_as_seconds(text, seconds):
    assert clock_seconds(text) == seconds


@given(st.text(ALPHABET[1:].replace(" ", ""), max_size=12), st.integers(1, 3))
def test_decoding_drops_repeats_and_blanks(text, repeats):
    path = [0] + [index for character in text for index in [ALPHABET.index(character)] * repeats + [0]]
    assert decode(np.eye(len(ALPHABET))[path]) == (text, 1)


def test_a_digit_that_may_be_there_makes_a_reading_unsure():
    odds = np.eye(len(ALPHABET))[[0, 0, 0, ALPHABET.index("7"), 0]]
    odds[1, [0, ALPHABET.index("1")]] = 0.6, 0.4
    assert decode(odds) == ("7", pytest.approx(0.6))
