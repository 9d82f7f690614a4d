"""Turns the packets and sound that were kept for a clip into a recording."""

import heapq
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, groupby

import av

from edge.media import Coded, Frame, PlaybackSound, h264
from edge.media.coding import template_of
from edge.media.decoder import VideoDecoder
from edge.outputs.recorder import Recorder, at_most

_LARGEST = (1920, 1920)
Run = list[Coded]
"""Packets of one connection and coding, from a keyframe on."""


class JpegPacker:
    """Raw pictures would fill the ring in seconds, so they are kept as JPEG."""

    def __init__(self, source: av.VideoStream) -> None:
        self.source = source
        self._decoder = template_of(source).codec_context
        self._encoder = av.CodecContext.create("mjpeg", "w")
        encoder = self._encoder
        encoder.width, encoder.height = self._decoder.width, self._decoder.height
        encoder.pix_fmt, encoder.time_base = "yuvj420p", Fraction(1, 30)
        encoder.options, encoder.thread_count = {"qmax": "4"}, 1
        self._template: av.VideoStream | None = None
        self._count = 0

    def pack(self, coded: Coded) -> Iterator[Coded]:
        for frame in self._decoder.decode(coded.packet):
            frame.pts, frame.time_base, self._count = self._count, Fraction(1, 30), self._count + 1
            for packet in self._encoder.encode(frame):
                if not self._template:
                    with av.open(io.BytesIO(bytes(packet)), "r", "mjpeg") as first:
                        self._template = template_of(first.streams.video[0])
                yield Coded(coded.t, packet, coded.t, self._template)


def runs_between(packets: Iterable[Coded], start_t: float, end_t: float) -> list[Run]:
    """What it takes to show this time. There is more than one run if the feed dropped or changed in it."""
    runs = []
    for _, group in groupby((coded for coded in packets if coded.decode_t < end_t), lambda c: id(c.template)):
        run = list(group)
        keys = [index for index, coded in enumerate(run) if coded.packet.is_keyframe]
        if not keys or max(coded.t for coded in run) < start_t:
            continue
        earlier = [index for index in keys if run[index].t <= start_t] or keys[:1]
        # After a keyframe of an intra refresh, the picture is whole only by the time of the next.
        needed = earlier[-1:] if _starts_afresh(run[earlier[-1]]) else earlier[-2:]
        runs.append(run[needed[0] :])
    return runs


def _starts_afresh(key: Coded) -> bool:
    assert key.template
    codec = key.template.codec_context
    return codec.name == "h264" and h264.is_idr(key.packet, codec.extradata)


def _can_be_copied(runs: list[Run]) -> bool:
    codecs = [run[0].template.codec_context for run in runs if run[0].template]
    is_one_coding = len({(codec.width, codec.height, codec.extradata) for codec in codecs}) == 1
    plays_anywhere = all(codec.pix_fmt in ("yuv420p", "yuvj420p") for codec in codecs)
    return is_one_coding and plays_anywhere and all(_starts_afresh(run[0]) for run in runs)


def _decode(run: Run) -> Iterator[Frame]:
    assert run[0].template
    decoder = VideoDecoder(template_of(run[0].template), in_full=True)
    for coded in run:
        with suppress(av.InvalidDataError):
            yield from decoder.push(coded.packet, coded.t)
    with suppress(av.InvalidDataError):
        yield from decoder.flush()


def _whole_frames(runs: list[Run], start_t: float, end_t: float) -> Iterator[Frame]:
    for frame in chain.from_iterable(map(_decode, runs)):
        with suppress(av.InvalidDataError):
            # Event times are rounded to a millisecond.
            if start_t - 0.001 < frame.t < end_t and frame.picture.decoded():
                yield frame


def record(
    recorder: Recorder, start_t: float, end_t: float, runs: list[Run], sounds: list[PlaybackSound]
) -> None:
    pictures: Iterable[Coded | Frame] = ()
    if _can_be_copied(runs):
        # What precedes `start_t`, back to a keyframe, gets negative times, which players skip.
        assert runs[0][0].template
        recorder.add_copied_video(runs[0][0].template)
        pictures = chain.from_iterable(runs)
    elif first := next(frames := _whole_frames(runs, start_t, end_t), None):
        pictures = chain([first], frames)
        recorder.add_encoded_video(at_most(first.picture, _LARGEST), colours_of=first.picture)
    for item in heapq.merge(
        pictures, sounds, key=lambda one: one.decode_t if isinstance(one, Coded) else one.t
    ):
        if isinstance(item, PlaybackSound):
            recorder.write_sound(item.frame, item.t - start_t)
        elif isinstance(item, Coded):
            recorder.write_packet(item.packet, item.t - start_t, item.decode_t - start_t)
        else:
            recorder.write_frame(recorder.fit(item.picture), item.t - start_t)
    recorder.finish()
