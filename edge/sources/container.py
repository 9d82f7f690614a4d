"""Reads one opened file, stream or camera into frames, samples and packets."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

import av

from edge.errors import InputError
from edge.media import Coded, Frame, PlaybackSound, Samples
from edge.media.coding import learn_shape, template_of
from edge.media.decoder import VideoDecoder
from edge.sources.clock import Timeline
from edge.sources.connection import Connection
from edge.sources.sound import SoundConverter
from edge.sources.tracks import Choice, choose_streams

log = logging.getLogger(__name__)

Media = Frame | Samples | Coded | PlaybackSound
# In these formats a long step forwards is a new timestamp base, not a pause in the recording.
SPLICED_FORMATS = ("mpegts", "mpeg", "rtsp", "flv", "hls")
_VIDEO, _SOUND = range(2)
_USUAL_FPS, _MOST_FPS = 25, 1000


@dataclass(frozen=True)
class Wants:
    """What the run has a use for; the rest is not decoded."""

    pictures: bool = True
    sound: bool = True
    packets: bool = False
    every_picture: bool = False
    playback: bool = False
    hardware_decoder: bool = False
    choice: Choice = field(default_factory=Choice)


class Reader:
    """Call `packets`, `decode` each, and `flush`; then again for as long as `follow_change` says so."""

    def __init__(
        self,
        connection: Connection,
        name: str,
        wants: Wants,
        start_t: float = 0,
        first_index: int = 0,
        *,
        live: bool = False,
    ) -> None:
        self._connection, self._name, self._wants, self._live = connection, name, wants, live
        container = connection.container
        self._choose(strict=not live)
        if (self._video is None and self._audio is None) or container.format.name == "tty":
            raise InputError(
                f"{name} holds no video or sound that can be decoded. Check that it is a recording"
            )
        origin_s = None if live or container.start_time is None else container.start_time / av.time_base
        spliced = live or container.format.name in SPLICED_FORMATS
        self.timeline = Timeline(start_t, origin_s, 10 if spliced else 3600)
        self.damaged = False
        self._first_index = first_index
        self._decoder: VideoDecoder | None = None
        self._sound = SoundConverter()

    def _choose(self, strict: bool) -> None:
        choice = self._wants.choice
        self._video, self._audio = choose_streams(self._connection, self._name, choice, strict=strict)
        self.has_video = self._video is not None
        chosen = (stream for stream in (self._video, self._audio) if stream)
        self.codecs = " and ".join(stream.codec_context.name for stream in chosen)
        fps = float((self._video and self._video.guessed_rate) or 0)
        self.frame_s = 1 / (fps if 0 < fps < _MOST_FPS else _USUAL_FPS)

    @property
    def next_index(self) -> int:
        return self._decoder.next_index if self._decoder else self._first_index

    def packets(self) -> Iterator[Coded]:
        """Those of the picture have a `template`, and those of the sound have none."""
        try:
            yield from self._packets()
        except av.FFmpegError as error:
            if self._live:
                raise
            self.report_damage(error.strerror)

    def _packets(self) -> Iterator[Coded]:
        video, wants, template = self._video, self._wants, None
        streams = {stream.index: stream for stream in (video, self._audio) if stream}
        for index, packet in self._connection.demux(list(streams.values())):
            if not packet.size or index not in streams:
                continue
            if packet.is_corrupt:
                self.report_damage("a packet is incomplete")
            is_video = streams[index] is video
            tick_s = float(packet.time_base or Fraction(1, 90_000))
            stamp = packet.dts if packet.pts is None else packet.pts
            duration_s = (packet.duration or 0) * tick_s or (self.frame_s if is_video else 0.02)
            stamp_s = None if stamp is None else stamp * tick_s
            t = self.timeline.place(_VIDEO if is_video else _SOUND, stamp_s, duration_s)
            delay = 0 if stamp is None or packet.dts is None else stamp - packet.dts
            packet.pts = round(t / tick_s)
            packet.dts = packet.pts - delay
            if video and is_video:
                if template is None and learn_shape(video.codec_context, packet):
                    template = template_of(video)
                    self._decoder = VideoDecoder(
                        video, self._first_index, in_full=wants.every_picture, hardware=wants.hardware_decoder
                    )
                if template is None:
                    self._first_index += 1
                    continue
                # Else a packet that is kept for a clip would keep the decoder and all its pictures too.
                packet.stream = template
            decode_t = (packet.pts - delay) * tick_s
            yield Coded(packet.pts * tick_s, packet, decode_t, template if is_video else None)
        if video and not template and not self._live and video.start_time is not None:
            self.report_damage("its picture cannot be decoded")

    def decode(self, coded: Coded) -> Iterator[Media]:
        wants = self._wants
        try:
            if coded.template is None:
                yield from self._hear(coded) if wants.sound or wants.playback else ()
            elif self._decoder and wants.pictures:
                yield from self._decoder.push(coded.packet, coded.t)
        except av.FFmpegError as error:
            self.report_damage(error.strerror)
        if coded.template and wants.packets:
            yield coded

    def _hear(self, coded: Coded) -> Iterator[Samples | PlaybackSound]:
        assert self._audio
        for frame in self._audio.decode(coded.packet):
            t = coded.t if frame.time is None else frame.time
            if self._wants.sound:
                yield from self._sound.push(frame, t)
            if self._wants.playback:
                yield PlaybackSound(t, frame)

    def skip_picture(self) -> None:
        """Count a picture that is not decoded. Decoding resumes at a keyframe."""
        assert self._decoder
        self._decoder.skip()

    def flush(self) -> Iterator[Media]:
        try:
            if self._decoder and self._wants.pictures:
                yield from self._decoder.flush()
        except av.FFmpegError as error:
            self.report_damage(error.strerror)
        yield from self._sound.flush()

    def follow_change(self) -> bool:
        """Whether the input goes on with other streams. Times and frame numbers run on across the change."""
        self.close()
        try:
            if not self._connection.reopen():
                return False
        except av.FFmpegError as error:
            if self._live:
                raise
            self.report_damage(error.strerror)
            return False
        self._choose(strict=False)
        return True

    def close(self) -> None:
        if self._decoder:
            self._decoder.close()
        self._first_index, self._decoder = self.next_index, None

    def report_damage(self, reason: str | None) -> None:
        if not self.damaged:
            log.warning(
                "%s is damaged near %.1f s (%s); analysing what can be read",
                self._name,
                self.timeline.end_t,
                reason,
            )
        self.damaged = True
