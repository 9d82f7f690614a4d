import math

import numpy as np
import pytest

from edge.audio.listener import Listener
from edge.audio.model import SoundModel
from edge.demo import sound
from edge.demo.match import GOAL_S, WHISTLE_S
from edge.events import Audio, Sound
from edge.files import MODELS
from edge.loop import Pipeline
from edge.media import Samples, SoundSummary
from tests.footage import ffmpeg, found

RATE = 16_000


def listen(*blocks):
    return list(Pipeline([Listener(SoundModel(MODELS))]).run_through(Samples(*block) for block in blocks))


def crowd(seconds):
    return sound.crowd(np.random.default_rng(0), np.zeros(seconds * RATE)).astype(np.float32)


@pytest.mark.parametrize("dbfs", [-40, -25, -10])
def test_segments_start_where_the_sound_changes(dbfs):
    track = np.concatenate([np.zeros(4 * RATE), crowd(5) * 10 ** (dbfs / 20), np.zeros(4 * RATE)])
    segments = [item for item in listen((0, track)) if isinstance(item, Audio)]
    assert [segment.label for segment in segments] == ["silence", "noise", "silence"]
    assert [segment.t for segment in segments] == pytest.approx([0, 4, 9], abs=0.3)


@pytest.mark.parametrize(("hertz", "harmonics", "dbfs"), [(50, 1, -60), (60, 1, -50), (50, 20, -55)])
def test_an_empty_room_with_mains_hum_is_silent(hertz, harmonics, dbfs):
    phase = 2 * np.pi * hertz * np.arange(10 * RATE) / RATE
    hum = sum(np.sin(phase * k) / k for k in range(1, harmonics + 1))
    items = listen((0, hum / hum.std() * 10 ** (dbfs / 20)))
    assert [item.label for item in items if isinstance(item, Audio)] == ["silence"]


def test_the_demos_whistle_and_cheer_are_heard(demo):
    sounds = found(demo[0], "sound")
    assert [one.label for one in sounds] == ["whistle", "cheer"]
    assert [one.t for one in sounds] == pytest.approx([WHISTLE_S, GOAL_S], abs=1)


def test_a_voice_that_starts_out_of_silence_is_no_whistle(demo, tmp_path):
    remuxed = ffmpeg(demo[0], "-t 4 -vn -c copy", tmp_path / "remuxed.mkv")
    assert [one.t for one in found(remuxed, "sound")] == pytest.approx([WHISTLE_S], abs=0.3)


def test_a_whistle_out_of_silence_is_heard():
    track = np.concatenate([0.1 * sound.whistle(0.3), np.zeros(2 * RATE)]).astype(np.float32)
    assert [item.label for item in listen((0, track)) if isinstance(item, Sound)] == ["whistle"]


@pytest.mark.parametrize("shape", ["-ar 44100 -ac 2", "-ar 96000 -ac 2", "-ar 48000 -ac 6"])
def test_d5_any_rate_and_layout_gives_the_same_labels(demo, tmp_path, shape):
    def labels(options, name):
        return [
            e.label for e in found(ffmpeg(demo[0], f"-vn -t 8 {options}", tmp_path / name), "audio,sound")
        ]

    assert labels(shape, "other.wav") == labels("", "plain.wav")


@pytest.mark.parametrize("fault", [np.nan, np.inf, 0.0, 0.9, 1e30])
def test_broken_samples_give_finite_answers(fault):
    track = np.sign(crowd(4))
    track[RATE : 3 * RATE] = fault
    items = listen((0, track))
    assert [np.isfinite(item.features).all() for item in items if isinstance(item, SoundSummary)] == [
        True
    ] * 4
    assert all(math.isfinite(item.confidence) for item in items if isinstance(item, Audio))


def test_d6_times_after_a_gap_are_unshifted():
    items = listen((0, crowd(3) / 20), (10, crowd(3) / 20))
    assert [item.t for item in items if isinstance(item, SoundSummary)] == [0, 1, 2, 10, 11, 12]


def test_a_cheer_is_heard_through_an_ip_cameras_codec(demo, tmp_path):
    narrow = ffmpeg(demo[0], "-vn -ar 8000 -ac 1 -c:a pcm_mulaw", tmp_path / "g711.wav")
    assert [one.label for one in found(narrow, "sound")] == ["whistle", "cheer"]
