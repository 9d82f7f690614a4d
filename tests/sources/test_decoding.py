"""Decoding ahead, on other cores, and on a board's own decoder."""

import threading

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.media import Frame, board_decoder, decoder, h264
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.sources.read_ahead import read_ahead
from tests.footage import TINY, ffmpeg
from tools.peers import until


def video(path, options):
    return str(ffmpeg("testsrc2=s=160x90:d=4", f"{TINY} {options}", path, before="-f lavfi"))


def seen(path, **wants):
    frames = (item for item in read_recording([path], Wants(**wants)) if isinstance(item, Frame))
    return {(frame.index, round(frame.t, 3)): frame.thumbnail.tobytes() for frame in frames}


@pytest.mark.parametrize("suffix", ["mp4", "ts"])
def test_skipping_b_frames_leaves_the_others_exact(tmp_path, suffix):
    path = video(tmp_path / f"clip.{suffix}", "-x264-params b-adapt=0")
    some, every = seen(path), seen(path, every_picture=True)
    assert (len(every), len(some) < 60, some.items() <= every.items()) == (100, True, True)


def test_the_frames_are_the_same_with_any_number_of_threads(tmp_path, monkeypatch):
    path, results = video(tmp_path / "clip.mp4", "-t 1.2 -s 1280x720 -preset superfast"), []
    for threads in (1, 2, 4):
        monkeypatch.setattr(decoder, "_THREADS", threads)
        results.append(seen(path))
    assert results[0] == results[1] == results[2] != {}


@given(st.binary(max_size=40), st.sampled_from([None, b"\1", b"\1\0\0\0\xff", b"\1\0\0\0\xfc"]))
def test_no_packet_is_both_a_start_and_disposable(data, extradata):
    packet = av.Packet(data + b"\0")
    assert not (h264.is_idr(packet, extradata) and h264.is_disposable(packet, extradata))


def test_reading_ahead_is_bounded_and_stops_with_its_reader():
    made, closed = [], threading.Event()

    def endless():
        try:
            while True:
                made.append(len(made))
                yield made[-1]
        finally:
            closed.set()

    items = read_ahead(endless())
    assert next(items) == 0
    until(lambda: len(made) >= 300)
    items.close()
    assert (closed.wait(60), len(made)) == (True, 300)


def test_an_error_while_reading_ahead_comes_after_what_was_read():
    def failing():
        yield from range(150)
        raise OSError("the disk has gone")

    got = []
    with pytest.raises(OSError, match="has gone"):
        got.extend(read_ahead(failing()))
    assert got == list(range(150))


class Board:
    """Stands in for the Pi 4's decoder."""

    def __init__(self, monkeypatch, fault=None):
        self.fault, self.packets, self.released = fault, 0, threading.Event()
        monkeypatch.setattr(board_decoder, "open_codec", self.open)
        monkeypatch.setattr(board_decoder.BoardDecoder, "has_failed", False)

    def open(self, like):
        self.codec = av.CodecContext.create("h264", "r")
        self.codec.extradata = like.extradata
        return self

    def decode(self, packet):
        self.packets += 1
        if self.fault == "hangs":
            self.released.wait()
        if self.fault == "fails":
            raise av.InvalidDataError(0, "refused")
        return [] if self.fault else self.codec.decode(packet)


def test_the_boards_decoder_gives_the_same_frames(tmp_path, monkeypatch):
    path, board = video(tmp_path / "clip.mp4", ""), Board(monkeypatch)
    assert seen(path, hardware_decoder=True) == seen(path)
    assert board.packets > 40


@pytest.mark.parametrize("coding", ["-s 2048x64", "-pix_fmt yuv422p", "-pix_fmt yuv420p10le"])
def test_the_boards_decoder_is_used_only_within_its_limits(tmp_path, monkeypatch, coding):
    path, board = video(tmp_path / "clip.mp4", f"-t 0.2 -bf 0 {coding}"), Board(monkeypatch)
    assert (len(seen(path, hardware_decoder=True)), board.packets) == (5, 0)


@pytest.mark.parametrize("fault", ["hangs", "fails", "says nothing"])
def test_software_takes_over_from_a_board_that_gives_no_pictures(tmp_path, monkeypatch, caplog, fault):
    path, board = video(tmp_path / "clip.mp4", "-bf 0"), Board(monkeypatch, fault)
    frames, right = seen(path, hardware_decoder=True), seen(path)
    assert list(frames.items())[-50:] == list(right.items())[-50:]
    assert seen(path, hardware_decoder=True) == right
    assert caplog.text.count("decoding in software") == 1
    board.released.set()
