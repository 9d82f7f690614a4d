import os
import signal
import subprocess

import av
import cv2
import numpy as np
import pytest

from edge.config import ClipSettings, DisplaySettings
from edge.events import Highlight, encode
from edge.outputs.cards import CardPainter, font_for
from edge.outputs.clips import cut_clips
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.state import Card, State
from tests.footage import ffmpeg, found, need, printed, refusal, story, touchline
from tools.peers import Box, until

PANEL = (34, 24, 16)


def has_card(image):
    corner = image[len(image) * 3 // 4 :, : image.shape[1] // 2]
    return (np.abs(corner.astype(int) - PANEL).max(2) < 10).mean() > 0.03


def contents(path):
    with av.open(str(path)) as file:
        codecs = [stream.codec_context.name for stream in file.streams]
        return codecs, [
            frame.to_ndarray(format="bgr24") for frame in file.decode(video=0) if frame.pts % 5 == 0
        ]


def card_for(name, team="Reds", reactions=()):
    image = np.zeros((540, 960, 3), np.uint8)
    state = State(cards=(Card("a", "7", name, team, "#c8102e"),), reactions={name: reactions})
    CardPainter(DisplaySettings(False, False, "left", "")).paint(image, state, 1)
    return image


@pytest.mark.parametrize(("one", "other"), [("Žč", "Śř"), ("Жж", "Щщ"), ("Ωω", "Ψψ"), ("손흥민", "이강인")])
def test_names_in_any_script_are_drawn_with_their_own_letters(one, other):
    need("fc-match")
    if not font_for(one):
        need(f"a font for {one}")
    assert has_card(card_for(one * 4))
    assert (card_for(one) != card_for(other)).any()


def test_the_words_of_a_card_may_need_different_fonts():
    need("fc-match")
    if not font_for("손흥민"):
        need("a Korean font")
    assert (card_for("손흥민", "Beşiktaş Ǆ") != card_for("이강인", "Beşiktaş Ǆ")).any()
    assert (card_for("손흥민 Ǆ ქ") != card_for("이강인 Ǆ ქ")).any()


def test_a_card_shows_which_emoji_viewers_sent():
    need("fc-match")
    if not font_for("😂😮"):
        need("a font with emoji")
    assert (card_for("A", reactions=(("😂", 2),)) != card_for("A", reactions=(("😮", 2),))).any()


def test_annotated_video_has_cards_and_the_sound(demo, tmp_path):
    out = tmp_path / "out.mp4"
    printed(touchline("analyze", demo[0], "--roster", demo[1], "--end", 7, "--out-video", out))
    codecs, images = contents(out)
    assert (sorted(codecs), has_card(images[0]), has_card(images[-1])) == (["aac", "h264"], False, True)
    assert [one.label for one in found(out, "sound")] == ["whistle"]
    assert "overwrite" in refusal(touchline("analyze", out, "--out-video", out))


def test_a_live_recording_survives_a_restart_and_a_kill(tmp_path, long_look, roster):
    (out := tmp_path / "out.mp4").write_text("the first half")
    with Box(tmp_path, long_look, "--roster", roster, "--out-video", out) as box:
        box.wait_for("excitement", t=4)
        until(lambda: (tmp_path / "out-2.mp4").stat().st_size > 100_000)
    assert out.read_text() == "the first half"
    assert story(tmp_path / "out-2.mp4")[1][:1] == ["7"]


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


def test_a_reel_starts_and_ends_on_cuts(demo, tmp_path):
    result = touchline("analyze", demo[0], "--clips", tmp_path / "clips")
    (highlight,) = [event for event in printed(result) if event["type"] == "highlight"]
    assert os.path.isfile(highlight["clip"])
    lines = [line for line in result.stdout.splitlines() if '"transition"' in line]
    lines += [encode(Highlight(t=7.2, end=17, score=1, run=highlight["run"], source=str(demo[0]))).decode()]
    (events := tmp_path / "events.jsonl").write_text("\n".join(lines))
    assert touchline("export", events, "--out", tmp_path / "reel.mp4").returncode == 0
    assert story(tmp_path / "reel.mp4") == ([3.0], ["10"])


def test_the_display_shows_the_picture_with_its_card(tmp_path, long_look, roster):
    need("Xvfb", "ffmpeg")
    command = "Xvfb -displayfd 1 -nolisten tcp -screen 0 1280x720x24"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as screen:
        name = f":{screen.stdout.readline().strip()}"
        env = os.environ | {"DISPLAY": name, "SDL_AUDIODRIVER": "dummy"}

        def grab():
            return cv2.imread(str(ffmpeg(name, "-frames:v 1", tmp_path / "screen.png", before="-f x11grab")))

        try:
            with Box(tmp_path, long_look, "--roster", roster, "--display", env=env) as box:
                until(lambda: has_card(grab()))
                blue, green, red = grab()[500, 1100]
                assert green > max(blue, red)
                assert box.end(signal.SIGTERM) == 0
        finally:
            screen.terminate()
