import math

import cv2
import numpy as np
import pytest

from edge.demo.scene import draw_shot
from edge.media import BoardGone, BoardReading, Frame, Picture, ShotFrame
from edge.vision.shots.replays import ReplayAnalyzer
from tests.footage import SEVEN, TEN, WIDE

FPS, SIZE = 12.5, (192, 108)
SCENES = {
    shot.view: cv2.resize(draw_shot(shot, 0), SIZE, interpolation=cv2.INTER_AREA)
    for shot in (WIDE, SEVEN, TEN)
}
CLOTH = cv2.resize(np.random.default_rng(0).integers(0, 255, (9, 5, 3), np.uint8), (40, 60))


def logo(t):
    picture = np.full((*SIZE[::-1], 3), (150, 20, 110), np.uint8)
    return cv2.circle(picture, (96, 54), round(25 + 30 * t), (40, 220, 250), 12)


def players(t, steps_per_s):
    """Close up, bobbing as they run."""
    picture = SCENES["closeup"].copy()
    for index in range(3):
        angle = 2 * math.pi * steps_per_s * t + 2 * index
        reach = min(10 / steps_per_s, 14)
        x, y = round(15 + 58 * index + reach * math.cos(angle)), round(24 + reach * math.sin(angle))
        picture[y : y + 60, x : x + 40] = CLOTH
    return picture


PAINTERS = {"wipe": logo, "slow": lambda t: players(t, 0.35), "fast": lambda t: players(t, 2.5)}


def replays(*parts):
    """Each part is a picture, its seconds, and what the board's clock is ahead by (None: no board)."""
    analyzer, said, index, was_up = ReplayAnalyzer(), [], 0, False
    for name, seconds, ahead_s in parts:
        for step in range(round(seconds * FPS)):
            t, image = index / FPS, PAINTERS[name](step / FPS) if name in PAINTERS else SCENES[name]
            if ahead_s is not None and step % 10 == 0:
                said += analyzer.push(
                    BoardReading(t, index, "A", "B", 0, 0, int(t + ahead_s), (0, 0, 1, 1), 1, 0)
                )
            elif ahead_s is None and was_up:
                said += analyzer.push(BoardGone(t))
            was_up, view = ahead_s is not None, name if name in SCENES else "closeup"
            said += analyzer.push(ShotFrame(Frame(t, index, Picture.of_bgr(image)), step == 0, view=view))
            index += 1
    said += analyzer.flush()
    assert [event.type for event in said] == ["replay_start", "replay"] * (len(said) // 2)
    assert [event.t for event in said[::2]] == [event.t for event in said[1::2]]
    return [time for event in said[1::2] for time in (event.t, event.end)]


def near(*times):
    return pytest.approx(times, abs=0.7)


LIVE, WIPE, BARE_WIPE = ("long", 4, 0), ("wipe", 0.5, 0), ("wipe", 0.5, None)


def test_a_wipe_that_takes_the_board_away_starts_a_replay():
    assert replays(LIVE, BARE_WIPE, ("long", 5, None), ("medium", 4, None), BARE_WIPE, LIVE) == near(
        4.5, 13.5
    )


def test_a_replay_ends_when_the_board_is_back():
    assert replays(LIVE, BARE_WIPE, ("medium", 5, None), LIVE) == near(4.5, 9.5)


def test_a_board_that_comes_in_with_a_wipe_ends_a_replay_whose_start_was_missed():
    assert replays(("medium", 6, None), BARE_WIPE, LIVE) == near(0, 6)
    assert replays(LIVE, ("medium", 6, None), BARE_WIPE, LIVE) == near(4, 10)
    assert replays(LIVE, ("medium", 6, None), BARE_WIPE, ("long", 4, 300)) == []


def test_a_replay_that_keeps_the_board_lies_between_two_wipes():
    once = [LIVE, WIPE, ("medium", 5, 0), WIPE]
    assert replays(*once, *once, LIVE) == near(4.5, 9.5, 14.5, 19.5)


def test_wipes_between_the_plays_of_a_summary_are_not_replays():
    assert replays(LIVE, WIPE, ("medium", 5, 300), ("wipe", 0.5, 300), ("long", 5, 700)) == []


def test_a_board_that_leaves_at_a_plain_cut_is_no_replay():
    assert replays(LIVE, ("fast", 4, None), ("long", 4, None), LIVE) == []


def test_very_slow_motion_without_a_board_is_a_replay_until_the_next_cut():
    assert replays(("long", 3, None), ("slow", 5, None), ("long", 3, None)) == near(3, 8)


def test_slow_movement_under_a_board_is_live():
    assert replays(LIVE, ("slow", 5, 0), LIVE) == []


def test_a_replay_is_closed_when_the_feed_ends_or_the_board_stays_away():
    assert replays(LIVE, BARE_WIPE, ("medium", 5, None)) == near(4.5, 9.5)
    assert replays(LIVE, BARE_WIPE, ("medium", 50, None)) == near(4.5, 49.5)
