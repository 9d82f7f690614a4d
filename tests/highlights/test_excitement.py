import wave

import numpy as np
import pytest

from edge import analyze
from edge.commands import Mark
from edge.config import load_settings
from edge.demo import sound
from edge.demo.match import GOAL_S
from edge.events import Excitement, Highlight, Player, Retract
from edge.highlights.picker import Picker
from edge.loop import Pipeline
from edge.media import Tick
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
    whole, short = (chat_scores(tmp_path / "chat.csv", ["WOW"], live=True, end_s=end) for end in (400, 210))
    assert short[:188] == whole[:188]
    whole, short = ([e.score for e in found(demo[0], "excitement", live=True, end=end)] for end in (30, 20))
    assert short[:15] == whole[:15]


def picked(*items):
    pipeline = Pipeline([Picker(load_settings().highlights, "")])
    return [item for item in pipeline.run_through(items) if isinstance(item, Highlight)]


def seconds(length, *peaks):
    return [item for t in range(length) for item in (Tick(t + 1), Excitement(t=t, score=0.9 * (t in peaks)))]


def test_highlights_that_touch_are_merged_and_none_is_over_45_seconds():
    assert [(one.t, one.end) for one in picked(*seconds(100, 20, 28, 70))] == [(12, 32), (62, 74)]
    assert max(one.end - one.t for one in picked(*seconds(200, *range(10, 190)))) == 45


def test_a_mark_makes_a_highlight_without_the_names_that_were_hidden():
    right, wrong = (
        Player(t=20, number="7", name=name, box=(0, 0, 1, 1), confidence=1, frame=0) for name in "AB"
    )

    def items():
        yield from (right, wrong)
        yield from (Retract(t=21, target=wrong.id), Tick(30), Mark(), Tick(40))

    pipeline = Pipeline([Picker(load_settings().highlights, "")])
    (highlight,) = [item for item in pipeline.run_through(items()) if isinstance(item, Highlight)]
    assert (highlight.t, highlight.end, highlight.players) == (15, 34, ("A",))
