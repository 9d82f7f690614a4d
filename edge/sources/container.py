"""Reads one opened file, stream or camera into frames, samples and packets."""

import io
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import av
from av.container import InputContainer

from edge.errors import InputError
from edge.media import Coded, Frame, PlaybackSound, Samples
from edge.sources.clock import Timeline
from edge.sources.sound import SoundConverter
from edge.sources.video import VideoDecoder

log = logging.getLogger(__name__)

Media = Frame | Samples | Coded | PlaybackSound
# In these formats a long step forwards is a new timestamp base, not a pause in the recording.
SPLICED_FORMATS = ("mpegts", "mpeg", "rtsp", "flv", "hls")


@dataclass(frozen=True)
class Wants:
    """What the run has a use for; the rest is not decoded."""

    pictures: bool = True
    sound: bool = True
    packets: bool = False
    every_picture: bool = False
    playback: bool = False
    hardware_decoder: bool = False


class Reader:
    def __init__(
        self,
        container: InputContainer,
        name: str,
        wants: Wants,
        start_t: float = 0,
        first_index: int = 0,
        *,
        live: bool = False,
    ) -> None:
        self._container, self._name, self._wants, self._live = container, name, wants, live
        cover = av.stream.Disposition.attached_pic
        self.video = next(
            (s for s in container.streams.video if not s.disposition & cover and s.codec_context), None
        )
        self.audio = next((s for s in container.streams.audio if s.codec_context), None)
        if (self.video is None and self.audio is None) or container.format.name == "tty":
            raise InputError(
                f"{name} holds no video or sound that can be decoded. Check that it is a recording"
            )
        origin_s = None if live or container.start_time is None else container.start_time / av.time_base
        spliced = live or container.format.name in SPLICED_FORMATS
        self.timeline = Timeline(start_t, origin_s, 10 if spliced else 3600)
        self.decoder = self.video and VideoDecoder(
            self.video, first_index, in_full=wants.every_picture, hardware=wants.hardware_decoder
        )
        self.frame_s = 1 / float((self.video and self.video.guessed_rate) or 25)
        self._sound = SoundConverter()
        self.damaged = False
        self._turns: int | None = None
        self._template = None
        if self.video and wants.packets:
            self._template = av.open(io.BytesIO(), "w", "nut").add_stream_from_template(
                self.video, opaque=True
            )

    def packets(self) -> Iterator[Coded]:
        try:
            yield from self._packets()
        except av.FFmpegError as error:
            if self._live:
                raise
            self.report_damage(error.strerror)

    def _packets(self) -> Iterator[Coded]:
        for packet in self._container.demux([stream for stream in (self.video, self.audio) if stream]):
            if not packet.size:
                continue
            if packet.is_corrupt:
                self.report_damage("a packet is incomplete")
            stream = packet.stream
            assert stream
            tick_s = float(stream.time_base or Fraction(1, 90_000))
            stamp = packet.dts if packet.pts is None else packet.pts
            duration_s = (packet.duration or 0) * tick_s or (self.frame_s if stream is self.video else 0.02)
            t = self.timeline.place(stream.index, None if stamp is None else stamp * tick_s, duration_s)
            delay = 0 if stamp is None or packet.dts is None else stamp - packet.dts
            packet.pts = round(t / tick_s)
            packet.dts = packet.pts - delay
            yield Coded(packet.pts * tick_s, packet, (packet.pts - delay) * tick_s, self._template)

    def decode(self, coded: Coded) -> Iterator[Media]:
        packet, wants = coded.packet, self._wants
        try:
            if packet.stream is self.audio:
                assert self.audio
                for frame in self.audio.decode(packet) if wants.sound or wants.playback else ():
                    t = coded.t if frame.time is None else frame.time
                    yield from self._sound.push(frame, t) if wants.sound else ()
                    if wants.playback:
                        yield PlaybackSound(t, frame)
            elif self.decoder and (wants.pictures or (wants.packets and self._turns is None)):
                for picture in self.decoder.push(packet, coded.t):
                    self._turns = picture.picture.turns
                    yield from [picture] if wants.pictures else ()
        except av.FFmpegError as error:
            self.report_damage(error.strerror)
        if wants.packets and packet.stream is self.video:
            coded.turns = self._turns or 0
            yield coded

    def flush(self) -> Iterator[Media]:
        try:
            if self.decoder and self._wants.pictures:
                yield from self.decoder.flush()
        except av.FFmpegError as error:
            self.report_damage(error.strerror)
        yield from self._sound.flush()

    def report_damage(self, reason: str | None) -> None:
        if not self.damaged:
            log.warning(
                "%s is damaged near %.1f s (%s); analysing what can be read",
                self._name,
                self.timeline.end_t,
                reason,
            )
        self.damaged = True
