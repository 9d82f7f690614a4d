import wave

import numpy as np
import pytest

from edge import analyze
from edge.demo import sound
from edge.demo.match import GOAL_S
from tests.footage import found


def write_wav(path, samples):
    with wave.open(str(path), "w") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32_000).astype("<i2").tobytes())
    return path


def chat_scores(path, burst, **options):
    calm = [(t, f"who plays next in game {t}") for t in range(0, 400, 2)]
    lines = calm + [(200 + i / 10, burst[i % len(burst)]) for i in range(150)]
    path.write_text("seconds,text\n" + "".join(f"{t},{text}\n" for t, text in lines))
    return [event.score for event in analyze(chat=path, only="excitement", **options)]


def test_sound_alone_finds_the_goal_and_its_scorer(demo):
    (highlight,) = found(demo[0], "highlight", roster=demo[1])
    assert highlight.t < GOAL_S < highlight.end
    assert "Red Striker" in highlight.players


def test_a_dull_stretch_has_no_highlight_however_loud(tmp_path):
    rng, calm = np.random.default_rng(1), np.zeros(90 * 16_000)
    track = sound.crowd(rng, calm) + 2 * sound.voice(rng, calm)
    assert [found(write_wav(tmp_path / "dull.wav", track * gain), "highlight") for gain in (0.01, 0.08)] == [
        [],
        [],
    ]


@pytest.mark.parametrize("burst", [("WOW", "PogChamp", "OMG"), ("ゴール", "すごい!!", "ГОЛ")])
@pytest.mark.parametrize("live", [False, True])
def test_a_burst_of_chat_in_any_language_is_the_peak(tmp_path, burst, live):
    assert 175 <= np.argmax(chat_scores(tmp_path / "chat.csv", burst, live=live)) <= 216


def test_live_scores_do_not_change_when_the_input_is_cut_short(tmp_path, demo):
    whole, short = (chat_scores(tmp_path / "chat.csv", ["WOW"], live=True, end=end) for end in (400, 210))
    assert short[:188] == whole[:188]
    whole, short = ([e.score for e in found(demo[0], "excitement", live=True, end=end)] for end in (30, 20))
    assert short[:15] == whole[:15]
