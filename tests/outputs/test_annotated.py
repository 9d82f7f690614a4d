import shutil
import signal
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import av
import numpy as np
import pytest

from edge import events as ev
from edge.config import load_settings
from edge.media import Frame, Picture
from edge.outputs import annotated
from edge.outputs.annotated import Annotator, LiveAnnotator
from edge.outputs.disk import RESERVE_MB
from edge.outputs.drawing.painter import Painter
from edge.outputs.live_state import LiveState
from tests.footage import found, printed, refusal, story, touchline
from tests.outputs.screens import CLOSE, display_settings, grey, has_card, panels, walk
from tools.peers import Box, free_port, until


def images_of(path):
    with av.open(str(path)) as file:
        return [frame.to_ndarray(format="bgr24") for frame in file.decode(video=0)]


def test_annotated_video_has_names_the_sound_and_every_picture(demo, tmp_path):
    out = tmp_path / "out.mp4"
    events = printed(touchline("analyze", demo[0], "--roster", demo[1], "--end", 7, "--out-video", out))
    images = images_of(out)
    assert (len(images), has_card(images[0]), has_card(images[-1])) == (175, False, True)
    assert [one.label for one in found(out, "sound")] == ["whistle"]
    assert [e["t"] for e in events if e["type"] == "player"] == [
        e.t for e in found(demo[0], "player", end=7, roster=demo[1])
    ]
    assert "overwrite" in refusal(touchline("analyze", out, "--out-video", out, "--force"))


def test_a_late_cut_clears_its_own_frame_and_the_decoders_pictures_are_untouched(tmp_path):
    waiting = [
        *walk("a", lambda t: CLOSE, end_s=0.8),
        ev.Transition(t=1, kind="cut", frame=25, last_frame=25),
    ]
    source = grey()
    with closing(Annotator(str(tmp_path / "out.mp4"), display_settings())) as output:
        for index in range(40):
            while waiting and waiting[0].t + 0.15 < index / 25:
                output.take(waiting.pop(0))
            output.take(Frame(index / 25, index, Picture.of_frame(source)))
    drawn = [bool(panels(image).any()) for image in images_of(tmp_path / "out.mp4")]
    assert drawn[8:] == [True] * 17 + [False] * 15
    assert (source.to_ndarray() == 128).all()


def test_a_live_recording_survives_a_restart_and_a_kill(tmp_path, long_look, roster):
    (out := tmp_path / "out.mp4").write_text("the first half")
    with Box(tmp_path, long_look, "--roster", roster, "--out-video", out) as box:
        box.wait_for("excitement", t=6)
        until(lambda: (tmp_path / "out-2.mp4").stat().st_size > 100_000)
    assert out.read_text() == "the first half"
    assert story(tmp_path / "out-2.mp4")[1][:1] == ["7"]


@pytest.fixture
def live(tmp_path, monkeypatch):
    """A live recording, and a function that feeds it noise until something is so."""
    monkeypatch.setattr(annotated, "_RETRY_S", 0.05)
    output, indexes = LiveAnnotator(str(tmp_path / "out.mp4"), load_settings(), LiveState()), count()

    def feed_until(is_done):
        def feed():
            noise = np.random.default_rng(index := next(indexes)).integers(0, 255, (72, 128, 3), np.uint8)
            output.take(Frame(index / 5, index, Picture.of_bgr(noise)))
            return is_done()

        until(feed)

    with closing(output):
        output.start()
        yield output, feed_until


def test_a_live_recording_leaves_the_disk_its_reserve_and_goes_on_when_there_is_room(
    tmp_path, live, monkeypatch, caplog
):
    (output, feed_until), room = live, SimpleNamespace(bytes=200_000)

    def disk_usage(_):
        used = sum(path.stat().st_size for path in tmp_path.iterdir())
        return SimpleNamespace(free=RESERVE_MB * 2**20 + room.bytes - used)

    monkeypatch.setattr(shutil, "disk_usage", disk_usage)
    feed_until(lambda: output.stats()["out_video_dropped"] > 20 and caplog.text)
    assert caplog.text.count("is not being recorded") == 1
    assert [(path.name, path.stat().st_size < 10**6) for path in tmp_path.iterdir()] == [("out.mp4", True)]
    assert len(images_of(tmp_path / "out.mp4")) > 10
    room.bytes = 10**9
    feed_until((tmp_path / "out-2.mp4").exists)


def test_a_live_recording_begins_anew_after_a_fault_and_counts_its_losses(tmp_path, live, monkeypatch):
    output, feed_until = live
    feed_until((tmp_path / "out.mp4").exists)
    with monkeypatch.context() as broken:
        broken.setattr(Painter, "paint", lambda *_: 1 / 0)
        feed_until(lambda: output.restarts)
    feed_until((tmp_path / "out-2.mp4").exists)
    output.close()
    assert output.stats()["out_video_dropped"] > 0
    assert images_of(tmp_path / "out.mp4") and images_of(tmp_path / "out-2.mp4")


def test_a_stream_that_cannot_be_reached_is_named_without_its_secrets(tmp_path, long_look):
    server = f"127.0.0.1:{free_port()}/live/"
    with Box(tmp_path, long_look, "--out-video", f"rtmp://user:two s3cret@{server}s3cret key") as box:
        until(lambda: f"cannot write video to rtmp://{server}" in box.log)
        box.wait_for("view")
        assert box.end(signal.SIGTERM) == 0
    assert "s3cret" not in box.log
