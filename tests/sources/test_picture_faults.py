"""Footage as real devices and editors make it gives the clean file's events."""

import cv2
import numpy as np
import pytest

from edge import analyze
from tests.footage import (
    SEVEN,
    STORY,
    TEN,
    WIDE,
    ffmpeg,
    found,
    pictures,
    printed,
    story,
    touchline,
    write_video,
)

FAST = "-preset ultrafast -crf 18"


def test_the_clean_file(clip):
    assert story(clip) == STORY
    assert [(cut.kind, cut.frame, cut.last_frame) for cut in found(clip, "transition")] == [
        ("cut", 50, 50),
        ("cut", 100, 100),
    ]


@pytest.mark.parametrize(
    ("options", "suffix"),
    [
        (f"-pix_fmt yuv420p10le {FAST}", "mp4"),
        (f"-pix_fmt yuv422p {FAST}", "mp4"),
        (f"-pix_fmt yuvj420p {FAST}", "mp4"),
        (f"-pix_fmt gray {FAST}", "mp4"),
        (f"-vf scale=641:361 -pix_fmt yuv444p {FAST}", "mp4"),
        ("-s 640x360 -c:v rawvideo -pix_fmt nv12", "nut"),
        ("-s 640x360 -c:v rawvideo -pix_fmt yuyv422", "avi"),
        ("-s 640x360 -c:v libx265 -preset ultrafast -x265-params log-level=none", "mp4"),
        ("-c:v mjpeg -q:v 4 -pix_fmt yuvj422p", "avi"),
        ("-s 1280x720 -preset veryfast -bf 3", "mp4"),
        (f"-vf fps=50 {FAST}", "mp4"),
        (FAST, "h264"),
        (f"-output_ts_offset 95440 {FAST}", "ts"),
        (f"-vf scale=720:576,setsar=64/45 {FAST}", "mp4"),
        (f"-vf scale=720:576,setsar=0 {FAST}", "mp4"),
        (f"-vf pad=960:720:0:90 {FAST}", "mp4"),
    ],
)
def test_p4_p5_p6_p8_any_format_tells_the_same_story(clip, tmp_path, options, suffix):
    assert story(ffmpeg(clip, options, tmp_path / f"other.{suffix}")) == STORY


def test_p1_times_follow_a_variable_frame_rate(clip, tmp_path):
    options = f"-vf select=lt(t\\,2)+gte(t\\,4)+not(mod(n\\,5)) -fps_mode vfr {FAST}"
    cuts = found(ffmpeg(clip, options, tmp_path / "vfr.mkv"), "transition")
    assert [(cut.t, cut.frame) for cut in cuts] == [(2, 50), (4, 60)]


@pytest.mark.parametrize(
    ("degrees", "stored"), [(90, "transpose=1"), (180, "hflip,vflip"), (270, "transpose=2")]
)
def test_p2_a_rotated_phone_clip_is_read_upright(clip, tmp_path, degrees, stored):
    turned = ffmpeg(clip, f"-vf {stored} {FAST}", tmp_path / "turned.mp4")
    phone = ffmpeg(turned, f"-c copy -metadata:s:v rotate={degrees}", tmp_path / "phone.mp4")
    boxes = [[player.box for player in found(path, "player")] for path in (phone, clip)]
    assert story(phone) == STORY
    np.testing.assert_allclose(*boxes, atol=0.03)


@pytest.mark.parametrize("order", ["tff", "bff"])
def test_p3_a_cut_between_two_fields_counts_once(tmp_path, order):
    fields = write_video(tmp_path / "fields.mp4", pictures(SEVEN, WIDE, TEN, fps=50)[1:], fps=50)
    options = f"-vf scale=1440:1080,setsar=4/3,interlace={order} -flags +ildct+ilme {FAST}"
    assert story(ffmpeg(fields, options, tmp_path / "1080i.ts")) == STORY


def test_p5_boxes_are_fractions_of_the_whole_picture(clip, tmp_path):
    x, y, w, h = found(clip, "player")[0].box
    boxed = ffmpeg(clip, f"-vf pad=1280:540:160:0 {FAST}", tmp_path / "pillarbox.mp4")
    assert found(boxed, "player")[0].box == pytest.approx((0.125 + 0.75 * x, y, 0.75 * w, h), abs=0.03)


def test_p6_p7_the_clock_runs_on_over_a_reset_and_a_change_of_format(clip, tmp_path):
    first = ffmpeg(clip, f"-t 3 -output_ts_offset 500 {FAST}", tmp_path / "a.ts")
    second = ffmpeg(clip, f"-ss 3 -s 640x360 -pix_fmt yuv422p {FAST}", tmp_path / "b.ts")
    (joined := tmp_path / "joined.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert story(joined) == STORY


def flash(image, index):
    return cv2.convertScaleAbs(image, alpha=1.3, beta=70) if index in (20, 30, 31) else image


def whip_pan(image, index):
    shift = int(np.interp(index, (18, 22, 28, 32), (0, 80, 600, 680)))
    return cv2.blur(np.roll(image, shift, 1), (1 + 40 * (20 < index < 30), 1))


def zoom(image, index):
    matrix = cv2.getRotationMatrix2D((400, 270), 0, np.interp(index, (10, 35), (1, 2.2)))
    return cv2.warpAffine(image, matrix, image.shape[1::-1])


def passer_by(image, index):
    return cv2.ellipse(image, (index * 60 - 900, 330), (150, 330), 0, 0, 360, (40, 40, 60), -1)


def caption(image, index):
    return cv2.rectangle(image, (80, 420), (880, 500), (120, 30, 20), -1) if index > 24 else image


def tall_caption(image, index):
    return cv2.rectangle(image, (0, 380), (960, 540), (250, 250, 250), -1) if 15 < index < 35 else image


def side_panel(image, index):
    return cv2.rectangle(image, (680, 0), (960, 540), (20, 20, 160), -1) if index > 24 else image


def sudden_pan(image, index):
    """At full speed from its first frame to its last, with each frame blended into the next."""
    lefts = (int(np.clip((step - 20) * 60, 0, 480)) for step in (index - 1, index))
    views = [cv2.resize(image[150:420, left : left + 480], (960, 540)) for left in lefts]
    return cv2.addWeighted(views[0], 0.5, views[1], 0.5, 0)


@pytest.mark.parametrize("spoil", [caption, tall_caption, side_panel, sudden_pan])
def test_a_caption_or_a_whip_pan_in_a_quiet_wide_shot_is_no_cut(tmp_path, spoil):
    images = [spoil(image, index) for index, image in enumerate(pictures(WIDE))]
    assert found(write_video(tmp_path / "clip.mp4", images), "transition") == []


def test_a_cut_under_a_caption_is_found(tmp_path):
    images = [caption(image, 99) for image in pictures(WIDE, SEVEN)]
    assert [cut.t for cut in found(write_video(tmp_path / "clip.mp4", images), "transition")] == [2.0]


@pytest.mark.parametrize("spoil", [flash, whip_pan, zoom, passer_by, caption])
def test_p9_what_only_looks_like_a_transition(tmp_path, spoil):
    images = [spoil(image, index) for index, image in enumerate(pictures(SEVEN))]
    assert found(write_video(tmp_path / "clip.mp4", images), "transition") == []


def test_p9_a_cut_from_grass_to_grass_is_found(tmp_path):
    other = type(WIDE)("long", 2, WIDE.figures[::3], seed=9)
    assert story(write_video(tmp_path / "clip.mp4", pictures(WIDE, other)))[0] == [2.0]


@pytest.mark.parametrize("blank", ["smptebars=", "color=c=black:", "color=c=blue:"])
def test_p10_a_stick_with_no_signal_gives_one_spell_and_nothing_else(tmp_path, blank):
    path = ffmpeg(f"{blank}s=640x360:d=5", FAST, tmp_path / "blank.mp4", before="-f lavfi")
    events = found(path, "status,transition,view,player,sport")
    assert [(event.type, event.state, event.t) for event in events] == [("status", "no_signal", 0)]


def test_p10_a_frozen_picture_is_a_spell_and_a_quiet_wide_shot_is_not(tmp_path):
    quiet = pictures(type(WIDE)("long", 5, WIDE.figures, seed=1))
    spells = found(write_video(tmp_path / "clip.mp4", quiet + quiet[-1:] * 100 + pictures(TEN)), "status")
    assert [(spell.state, round(spell.t)) for spell in spells] == [("no_signal", 5), ("up", 9)]


def test_p11_damage_is_reported_once_and_the_rest_is_analysed(clip, tmp_path):
    data = bytearray(ffmpeg(clip, "-c copy", tmp_path / "whole.ts").read_bytes())
    for at in range(len(data) * 45 // 100, len(data) // 2, 500):
        data[at : at + 200] = bytes(200)
    (damaged := tmp_path / "damaged.ts").write_bytes(data[:-20_000])
    result = touchline("analyze", damaged, "--only", "player")
    assert [event["number"] for event in printed(result)] == ["7", "10"]
    assert result.stderr.count("damaged near") == 1


def test_p11_sound_alone_is_analysed(demo, tmp_path):
    kinds = {event.type for event in analyze(ffmpeg(demo[0], "-vn -t 5", tmp_path / "sound.flac"))}
    assert {"audio", "excitement"} <= kinds <= {"audio", "excitement", "sound"}
