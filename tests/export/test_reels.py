import signal
import subprocess

import numpy as np
import pytest

from edge import InputError, analyze
from edge.events import Correction, Highlight, Retract, encode
from edge.media import Frame
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.sources.seeking import read_stretch
from tests.export.counter import lumas, second_of, seconds_shown, sound_of, write_counter
from tests.export.played import Played, export
from tests.footage import ffmpeg
from tools.peers import TOUCHLINE, until

TITLE_S, RATE = 3, 48_000


@pytest.fixture
def reel(tmp_path):
    def make(*arguments):
        export(*arguments, "--out", tmp_path / "reel.mp4")
        return tmp_path / "reel.mp4"

    return make


def test_a_reel_has_a_title_captions_fades_and_even_loudness(saved, reel):
    path = reel(saved())
    assert seconds_shown(path, TITLE_S) == [*range(20, 30), *range(44, 56)]
    pictures = {round(t, 2): luma for t, luma in lumas(path)}
    assert pictures[0][80:100].max() > 200 > 70 > pictures[0][:20].max()
    assert pictures[13][20].max() < pictures[13.12][20].max() < pictures[13.6][20].max()
    caption = np.s_[140:170, 10:150]
    before_goal, later, after_goal = (pictures[t][caption][:, 45:75] > 150 for t in (14.6, 17.6, 21.6))
    assert (before_goal != later).sum() < 8 < (later != after_goal).sum()
    sound = sound_of(path)
    quiet, loud = (20 * np.log10(sound[t * RATE : (t + 2) * RATE].std()) for t in (6, 16))
    assert abs(quiet - loud) < 1
    assert len(sound) / RATE == pytest.approx(25, abs=0.05)


def test_a_short_reel_keeps_the_goal_before_a_louder_moment(saved, reel):
    shown = seconds_shown(reel(saved(), "--length", "11"), TITLE_S)
    assert (len(shown), {48, 50, 52} <= set(shown)) == (8, True)


def test_a_player_who_is_in_no_highlight_has_a_reel(played, saved, reel):
    assert seconds_shown(reel(saved(), "--player", "Reds 7"), TITLE_S) == list(range(6, 15))


def test_a_trimmed_moment_is_not_moved_to_a_cut(played, saved, reel):
    played.hide(played.ids["scored"])
    played.correct(played.ids["crowd"], start_s=21, end_s=29)
    assert seconds_shown(reel(saved()), TITLE_S) == list(range(21, 29))


def test_clips_are_named_by_minute_kind_and_player(played, saved, tmp_path):
    played.correct(played.ids["goal"], name="../Zoë: O'Neil", number="19")
    names = export(saved(), "--format", "clips", "--team", "Reds", "--out", tmp_path / "clips").split()
    assert [name.rpartition("/")[2] for name in names] == [
        "1_1st-half-11min_crowd_Silva-Reds-9-Silva-Blues-7.mp4",
        "2_1st-half-11min_goal_Zoë-O-Neil.mp4",
    ]
    assert seconds_shown(names[1]) == list(range(44, 56))


def test_a_joined_recording_has_a_reel_across_its_files(tmp_path, reel):
    parts = [write_counter(tmp_path / f"{first}.mp4", 10, first, loudness="") for first in (0, 10, 20)]
    events = tmp_path / "joined.jsonl"
    marked = [Highlight(t=t, end=t + 4, score=1, source=str(parts[0])) for t in (8, 24)]
    events.write_bytes(b"\n".join(map(encode, [*analyze(*parts, join=True, only="part"), *marked])))
    assert seconds_shown(reel(events), TITLE_S) == [8, 9, 10, 11, 24, 25, 26, 27]


def test_with_no_recording_the_clips_make_the_reel(tmp_path, reel, caplog):
    match = Played("rtsp://camera/1")
    match.highlight(40, 44, clip=str(clip := write_counter(tmp_path / "clip.mp4", 4, 40)))
    match.highlight(60, 64, clip=str(tmp_path / "deleted.mp4"))
    events = match.save(tmp_path / "live.jsonl")
    assert seconds_shown(reel(events), TITLE_S) == [40, 41, 42, 43]
    assert "left out" in caplog.text
    clip.unlink()
    with pytest.raises(InputError, match="--video"):
        reel(events)


def test_a_stretch_of_a_transport_stream_has_the_times_that_analysis_gave(tmp_path):
    halves = [write_counter(tmp_path / f"{first}.ts", 30, first).read_bytes() for first in (0, 30)]
    (path := tmp_path / "reset.ts").write_bytes(b"".join(halves))
    wants = Wants(sound=False, every_picture=True)

    def seen(items):
        frames = (item for item in items if isinstance(item, Frame))
        return [
            (round(frame.t, 3), second_of(*frame.picture.decoded().to_ndarray()[20, [80, 240]]))
            for frame in frames
        ]

    whole = seen(read_recording([str(path)], wants))
    for start in (50, 12, 28):
        expected = [(t, second) for t, second in whole if start <= t < start + 4]
        assert (seen(read_stretch(str(path), wants, start, start + 4)), len(expected) > 35) == (
            expected,
            True,
        )


def test_tags_show_the_matchs_names_as_corrected(clip, roster, tmp_path):
    events = list(analyze(clip, roster=roster))
    seven = next(event for event in events if event.type == "player" and event.name == "Red Winger")
    stamp = {"run": seven.run, "source": seven.source}

    def tag_width_px(*edits):
        marked = Highlight(t=0, end=2, score=1, **stamp)
        (path := tmp_path / "a.jsonl").write_bytes(b"\n".join(map(encode, [*events, marked, *edits])))
        (made,) = export(path, "--format", "clips", "--tags", "--out", tmp_path / "clips").split()
        return int((np.abs(lumas(made)[35][1] - plain).max(axis=0) > 90).sum())

    plain = lumas(clip)[35][1]
    named = tag_width_px()
    assert named > 1.3 * tag_width_px(Correction(t=0, target=seven.id, name="Li", **stamp)) > 15
    assert tag_width_px(Retract(t=0, target=seven.id, **stamp)) < 5


def test_a_reel_that_is_stopped_leaves_nothing(counter, tmp_path):
    match = Played(ffmpeg(counter, "-c copy", tmp_path / "long.mp4", before="-stream_loop 20"))
    match.highlight(0, 1800)
    (folder := tmp_path / "out").mkdir()
    command = ["export", match.save(tmp_path / "a.jsonl"), "--length", "30m", "--out", folder / "reel.mp4"]
    with subprocess.Popen([*TOUCHLINE, *command]) as process:
        until(lambda: list(folder.iterdir()))
        process.terminate()
    assert (process.returncode, list(folder.iterdir())) == (128 + signal.SIGTERM, [])


def test_an_interlaced_recording_is_not_combed(tmp_path, counter, reel):
    fields = (
        "-t 2 -vf geq=lum='60+120*mod(Y,2)':cb=128:cr=128,setfield=tff -flags +ildct -c:v mpeg2video -q:v 2"
    )
    match = Played(ffmpeg(counter, fields, tmp_path / "a.ts"))
    match.highlight(0, 2)
    _, luma = lumas(reel(match.save(tmp_path / "a.jsonl"), "--length", "2"))[25]
    assert np.ptp(luma[20:60]) < 15
