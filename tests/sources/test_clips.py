"""Clips of feeds that are not one unbroken run of closed GOPs."""

import av
import numpy as np
import pytest

from edge.config import ClipSettings
from edge.events import Highlight
from edge.media import Coded
from edge.outputs.clips import cut_clips
from edge.sources.container import Wants
from edge.sources.files import read_recording
from tests.footage import TINY, ffmpeg, read_live, senders

PACKETS = Wants(pictures=False, sound=False, packets=True, playback=True)
# A white flash and a beep at 3 s.
SOURCE = (
    "testsrc2=s=320x180:d=5,drawbox=c=white:t=fill:enable='between(t,2.99,3.1)'[out0];"
    "aevalsrc='sin(6000*t)*between(t,3,3.1)':d=5[out1]"
)


def record(path, options=""):
    return ffmpeg(SOURCE, f"{TINY} {options}", path, before="-f lavfi")


def clip_of(media, folder, start_t, end_t):
    path = folder / "clip.mp4"
    cut_clips(
        media, [Highlight(t=start_t, end=end_t, score=1, clip=str(path))], ClipSettings(str(folder), 99, 99)
    )
    return str(path)


def frames_of(path, kind="video"):
    with av.open(path) as file:
        return list(file.decode(**{kind: 0}))


def flash_and_beep_t(path):
    flash_t = next(f.time for f in frames_of(path) if f.to_ndarray(format="gray").mean() > 240)
    return flash_t, next(f.time for f in frames_of(path, "audio") if f.to_ndarray().max() > 0.3)


@pytest.mark.parametrize(
    "coding",
    [
        "-bf 3",
        "-bf 3 -x264-params open-gop=1:b-adapt=0:keyint=26",
        "-bf 0 -x264-params intra-refresh=1",
        "-c:v libx265 -preset ultrafast -x265-params open-gop=1:bframes=4:keyint=27:log-level=none",
        "-c:v mpeg2video -bf 2 -g 15",
    ],
)
def test_a_clip_is_in_step_from_its_first_frame(tmp_path, coding):
    source = str(record(tmp_path / "source.ts", coding))
    clip = clip_of(read_recording([source], PACKETS), tmp_path, 2.2, 4)
    times = [frame.time for frame in frames_of(clip)]
    assert (times[0], np.diff(times).max()) == pytest.approx((0.02, 0.04), abs=0.021)
    assert flash_and_beep_t(clip) == pytest.approx((0.8, 0.8), abs=0.045)


@pytest.mark.parametrize("after", ["", "-c:v mpeg2video -s 160x120"])
def test_a_clip_spans_a_short_drop(tmp_path, after):
    parts = [record(tmp_path / "a.ts", "-t 2"), record(tmp_path / "b.ts", f"-ss 2 {after}")]
    with senders([part.read_bytes() for part in parts]) as url:
        media = read_live(url, outages=2, wants=PACKETS)
    times = [item.t for item in media if isinstance(item, Coded)]
    clip = clip_of(media, tmp_path, times[0] + 0.5, max(times) + 0.1)
    assert (frames_of(clip)[0].time, len(frames_of(clip))) == (pytest.approx(0.02, abs=0.03), 112)
    assert np.subtract(*flash_and_beep_t(clip)) == pytest.approx(0, abs=0.06)


def test_a_stream_joined_between_keyframes_gives_clips_and_skips_pictures(tmp_path):
    whole = record(tmp_path / "whole.ts", "-g 60 -vf setsar=4/3 -x264-params b-adapt=0")
    with av.open(str(whole)) as file:
        second_at = list(file.demux(video=0))[1].pos
    with senders([whole.read_bytes()[second_at:]]) as url:
        media = read_live(url, wants=Wants(packets=True, playback=True))
    frames = [item for item in media if hasattr(item, "picture")]
    assert (frames[0].picture.width, frames[-1].index - frames[0].index, len(frames) < 45) == (427, 64, True)
    clip = clip_of(media, tmp_path, frames[0].t + 0.2, frames[-1].t)
    assert flash_and_beep_t(clip) == pytest.approx((0.4, 0.4), abs=0.045)


def test_a_clip_of_hlg_keeps_its_colours(tmp_path):
    hlg = "-pix_fmt yuv420p10le -color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"
    source = str(record(tmp_path / "source.mp4", f"{hlg} -t 1"))
    wanted, got = (
        frames_of(source)[0],
        frames_of(clip_of(read_recording([source], PACKETS), tmp_path, 0, 1))[0],
    )
    assert (got.format.name, got.color_trc, got.color_primaries, got.colorspace) == ("yuv420p", 18, 9, 9)
    assert np.abs(got.to_ndarray().astype(int) - wanted.to_ndarray(format="yuv420p")).mean() < 3


@pytest.mark.parametrize("coding", ["", "-c:v mpeg4"])
def test_a_clip_of_a_phone_held_upright_is_upright(tmp_path, coding):
    stored = record(tmp_path / "stored.mp4", f"-t 1 {coding}")
    phone = str(ffmpeg(stored, "-c copy -metadata:s:v rotate=90", tmp_path / "phone.mp4"))
    clip = clip_of(read_recording([phone], PACKETS), tmp_path, 0, 1)
    wanted, got = (next(read_recording([path], Wants(sound=False))) for path in (phone, clip))
    assert (got.picture.width, got.picture.height) == (180, 320)
    assert np.abs(got.thumbnail.astype(int) - wanted.thumbnail).mean() < 4
