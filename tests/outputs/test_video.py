import av
import pytest

from edge.config import ClipSettings
from edge.events import Highlight
from edge.outputs.clips import cut_clips
from edge.sources.container import Wants
from edge.sources.files import read_recording
from tests.footage import ffmpeg, found


def contents(path):
    with av.open(str(path)) as file:
        codecs = [stream.codec_context.name for stream in file.streams]
        return codecs, [
            frame.to_ndarray(format="bgr24") for frame in file.decode(video=0) if frame.pts % 5 == 0
        ]


def cut(source, folder, count=1, quota_mb=100):
    names = (str(folder / f"highlight-{'0' * 12}-{n}.mp4") for n in range(count))
    media = read_recording([str(source)], Wants(pictures=False, sound=False, packets=True, playback=True))
    cut_clips(
        media,
        [Highlight(t=1.5, end=5, score=1, clip=name) for name in names],
        ClipSettings(str(folder), quota_mb, 400),
    )
    return sorted(folder.glob("highlight-*"))


@pytest.mark.parametrize(
    "coding", ["-c copy", "-preset veryfast -bf 3", "-c:v mjpeg -q:v 4", "-c:v rawvideo -pix_fmt yuyv422"]
)
def test_a_clip_is_h264_with_picture_and_sound_in_place(demo, tmp_path, coding):
    (clip,) = cut(ffmpeg(demo[0], f"-t 6 {coding} -c:a aac", tmp_path / "source.mov"), tmp_path / "clips")
    assert sorted(contents(clip)[0]) == ["aac", "h264"]
    assert [event.t for event in found(clip, "transition")] == pytest.approx([2.5], abs=0.06)
    assert [event.t for event in found(clip, "sound")] == pytest.approx([0.5], abs=0.25)


def test_the_quota_deletes_only_our_own_oldest_clips(demo, tmp_path):
    (theirs := tmp_path / "holiday.mp4").write_bytes(bytes(2**21))
    clips = cut(demo[0], tmp_path, count=8, quota_mb=3)
    assert 0 < sum(clip.stat().st_size for clip in clips) <= 3 * 2**20
    assert (len(clips) < 8, theirs.exists()) == (True, True)
