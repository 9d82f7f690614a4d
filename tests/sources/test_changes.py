"""Broadcasts with several programmes and tracks, and streams that change as they run."""

import re
import struct
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.errors import InputError
from edge.media import Frame, Samples
from edge.sources.container import Wants
from edge.sources.files import duration_s, read_recording, start_timecode
from edge.sources.tracks import Choice
from edge.sources.transport import TransportStream
from tests.footage import TINY, ffmpeg, pitch_hz, read_live, senders


def heard_and_seen(media):
    items = list(media)
    sound = [item.values for item in items if isinstance(item, Samples)]
    return np.concatenate(sound), [item for item in items if isinstance(item, Frame)]


def read(path, **choice):
    return heard_and_seen(read_recording([str(path)], Wants(every_picture=True, choice=Choice(**choice))))


def part(path, hertz, options=""):
    source = f"testsrc2=s=160x90:d=2[out0];sine={hertz}:d=2[out1]"
    return ffmpeg(source, f"{TINY} {options}", path, before="-f lavfi").read_bytes()


CHANGES = {
    "pids": "-mpegts_start_pid 0x300 -tables_version 1",
    "programme": "-mpegts_start_pid 0x300 -mpegts_pmt_start_pid 0x500 -mpegts_service_id 7",
    "codec": "-c:v mpeg2video -s 320x180",
    "sound codec": "-c:a ac3",
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_recording_is_read_on_when_its_streams_change(tmp_path, change, caplog):
    first = part(tmp_path / "a.ts", 500)
    (path := tmp_path / "both.ts").write_bytes(first + part(tmp_path / "b.ts", 2000, CHANGES[change]) + first)
    sound, frames = read(path)
    assert [frame.index for frame in frames] == list(range(150))
    assert all(0 < after.t - before.t < 0.15 for before, after in pairwise(frames))
    assert [pitch_hz(sound[second * 16_000 :][:8000]) for second in (1, 3, 5)] == [500, 2000, 500]
    assert not caplog.text


@pytest.mark.parametrize("change", CHANGES)
def test_a_live_stream_is_read_on_when_it_changes(tmp_path, change):
    with senders([part(tmp_path / "a.ts", 500) + part(tmp_path / "b.ts", 2000, CHANGES[change])]) as url:
        sound, frames = heard_and_seen(read_live(url, outages=1))
    assert (len(frames), pitch_hz(sound[:8000]), pitch_hz(sound[-8000:])) == (100, 500, 2000)


@pytest.fixture(scope="module")
def multiplex(tmp_path_factory):
    """Radio, then two channels. The first channel's first track is an audio description."""
    tones = ";".join(f"sine={hertz}:d=1[out{n}]" for n, hertz in enumerate((300, 500, 1000, 2000, 3000), 2))
    options = (
        f"-map 0 {TINY} -disposition:a:1 visual_impaired -metadata:s:a:1 language=eng "
        "-metadata:s:a:2 language=eng -metadata:s:a:3 language=cym -program program_num=4:st=2 "
        "-program program_num=5:st=1:st=3:st=4:st=5 -program program_num=6:st=0:st=6"
    )
    source = f"testsrc2=s=320x180:d=1[out0];testsrc2=s=160x90:d=1[out1];{tones}"
    return ffmpeg(source, options, tmp_path_factory.mktemp("multiplex") / "all.ts", before="-f lavfi")


@pytest.mark.parametrize(
    ("choice", "height", "hertz"),
    [
        ({}, 90, 1000),
        ({"sound_track": "en"}, 90, 1000),
        ({"sound_track": "cym"}, 90, 2000),
        ({"sound_track": "1"}, 90, 500),
        ({"programme": "6"}, 180, 3000),
    ],
)
def test_a_picture_is_read_with_its_own_main_sound(multiplex, choice, height, hertz):
    sound, frames = read(multiplex, **choice)
    assert (frames[0].picture.height, pitch_hz(sound[4000:12_000])) == (height, hertz)


def test_a_choice_that_is_not_there_lists_what_is(multiplex):
    with pytest.raises(InputError, match="4, 5, 6"):
        read(multiplex, programme="9")
    with pytest.raises(InputError, match=re.escape("1 (eng), 2 (eng), 3 (cym)")):
        read(multiplex, sound_track="fra")


@pytest.mark.parametrize("codec", ["pcm_s16le", "aac", "pcm_u8"])
def test_an_inverted_channel_does_not_cancel_the_other(tmp_path, codec):
    levels = []
    for name, right in (("inverted", "-1*c0"), ("plain", "c0")):
        options = f"-af pan=stereo|c0=c0|c1={right} -c:a {codec}"
        levels.append(read(ffmpeg("sine=500:d=1", options, tmp_path / f"{name}.mkv", "-f lavfi"))[0].std())
    assert levels[0] == pytest.approx(levels[1], rel=0.1)


@pytest.mark.parametrize("suffix", ["mkv", "flv", "nut", "mp4"])
def test_a_recording_whose_timestamps_start_late_is_not_damaged(clip, tmp_path, caplog, suffix):
    path = str(ffmpeg(clip, "-c copy -output_ts_offset 600", tmp_path / f"late.{suffix}"))
    last = list(read_recording([path], Wants(pictures=False)))[-1]
    assert (last.t, duration_s(path), caplog.text) == (pytest.approx(6), pytest.approx(6, abs=0.1), "")


# EXIF's orientations, each with what makes the stored picture out of the upright one.
STORED = {2: "hflip", 3: "hflip,vflip", 4: "vflip", 5: "transpose=0", 6: "transpose=2", 7: "transpose=3"}


@pytest.mark.parametrize("orientation", STORED)
def test_a_photo_is_read_as_its_exif_says(clip, tmp_path, orientation):
    upright = ffmpeg(clip, "-frames:v 1 -q:v 2", tmp_path / "upright.jpg")
    jpeg = ffmpeg(upright, f"-vf {STORED[orientation]} -q:v 2", tmp_path / "stored.jpg").read_bytes()
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, orientation, 0)
    (photo := tmp_path / "photo.jpg").write_bytes(
        jpeg[:2] + struct.pack(">HH", 0xFFE1, len(exif) + 2) + exif + jpeg[2:]
    )
    seen, wanted = (next(read_recording([str(path)], Wants())).thumbnail for path in (photo, upright))
    assert np.abs(seen.astype(int) - wanted).mean() < 1.5


@pytest.mark.parametrize(
    ("options", "suffix", "expected"),
    [
        ("-timecode 10:00:01:05", "mov", (900_030, False)),
        ("-r 30000/1001 -timecode 01:01:00;02", "mov", (107_892 + 1800, True)),
        ("-c:v mpeg2video -timecode 00:00:02:00", "mxf", (50, False)),
        ("", "mp4", (0, False)),
    ],
)
def test_the_cameras_timecode_is_counted_in_frames(tmp_path, options, suffix, expected):
    path = ffmpeg("color=s=64x64:d=0.2", options, tmp_path / f"camera.{suffix}", "-f lavfi")
    assert start_timecode(str(path)) == expected


def pieces(data, chunk_bytes):
    stream = TransportStream(data[at : at + chunk_bytes] for at in range(0, len(data), chunk_bytes))
    while True:
        yield b"".join(iter(lambda: stream.read(999), b"")), stream.programmes
        if not stream.resume():
            return


def test_a_programme_map_longer_than_a_packet_is_read(tmp_path):
    options = "-map 0 " * 20 + "-metadata:s:a language=eng"
    data = ffmpeg("sine=d=0.1", options, tmp_path / "many.ts", "-f lavfi").read_bytes()
    ((_, programmes),) = pieces(data, 188 * 7)
    assert list(programmes[1]) == list(range(0x100, 0x114))


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("changing")
    return part(folder / "a.ts", 500)[:1880] + part(folder / "b.ts", 500, CHANGES["codec"])[:1880]


@given(st.lists(st.tuples(st.integers(0, 3759), st.binary(max_size=4)), max_size=30), st.integers(1, 4000))
def test_every_byte_of_a_damaged_transport_stream_is_passed_on_once(changing, damage, chunk_bytes):
    data = bytearray(changing)
    for at, junk in damage:
        data[at : at + 1] = junk
    parts = [piece for piece, _ in pieces(bytes(data), chunk_bytes)]
    assert (b"".join(parts), len(parts) <= 2) == (data, True)
