"""Writes H.264 with AAC, for clips, reels and annotated video."""

from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np
from av.container import OutputContainer

from edge.media import Packet, Picture
from edge.media.coding import add_like, copy_of

_RATE = 48_000
_TICK = Fraction(1, 90_000)
_SLIP_S = 0.1
_LIMITED_RANGE, _BT709 = 1, 1
# Y, U and V.
_BLACK = (16, 128, 128)


def fit_within(size: tuple[int, int], room: tuple[int, int]) -> tuple[int, int]:
    """The largest even size of this shape that fits."""
    scale = min(room[0] / size[0], room[1] / size[1])
    return max(2, round(size[0] * scale) // 2 * 2), max(2, round(size[1] * scale) // 2 * 2)


def at_most(picture: Picture, room: tuple[int, int]) -> tuple[int, int]:
    """The picture's size, shrunk if need be but never enlarged."""
    size = picture.width, picture.height
    return fit_within(size, (min(room[0], size[0]), min(room[1], size[1])))


def planes_of(frame: av.VideoFrame) -> list[np.ndarray]:
    """Views of an 8-bit planar frame."""
    return [
        np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]  # type: ignore[call-overload]
        for plane in frame.planes
    ]


def fit_into(frame: av.VideoFrame, picture: Picture, scaler: av.video.reformatter.VideoReformatter) -> None:
    """Fill a yuv420p frame with the upright picture, with bars if its shape differs."""
    across, down = fit_within((picture.width, picture.height), (frame.width, frame.height))
    source = picture.decoded()
    scaled = scaler.reformat(
        source,
        *((down, across) if picture.turns % 2 else (across, down)),
        "yuv420p",
        dst_colorspace=_BT709 if source.format.is_rgb else None,
        src_color_range=source.color_range,
        dst_color_range=_LIMITED_RANGE,
        threads=1,
    )
    for plane, part, black in zip(planes_of(frame), planes_of(scaled), _BLACK, strict=True):
        upright = np.rot90(part, picture.turns)
        if upright.shape != plane.shape:
            plane[:] = black
        top, left = np.subtract(plane.shape, upright.shape) // 2
        plane[top : top + upright.shape[0], left : left + upright.shape[1]] = upright


class SoundShaper:
    """Any sound to stereo in one format, following changes in what comes in."""

    def __init__(self, sample_format: str, rate: int) -> None:
        self._target = sample_format, "stereo", rate
        self._source: object = None
        self._resampler = av.AudioResampler()

    def shape(self, frame: av.AudioFrame) -> Iterator[np.ndarray]:
        if (source := (frame.format.name, frame.layout.name, frame.sample_rate)) != self._source:
            self._source, self._resampler = source, av.AudioResampler(*self._target)
        return (block.to_ndarray() for block in self._resampler.resample(frame))


class Recorder:
    """Times are seconds from the start of the output. Add the video before anything is written."""

    def __init__(self, container: OutputContainer, has_sound: bool) -> None:
        self._container = container
        self._video: av.VideoStream | None = None
        self._audio = (
            container.add_stream("aac", _RATE, {"aac_coder": "fast"}, layout="stereo") if has_sound else None
        )
        self._shaper, self._scaler = SoundShaper("fltp", _RATE), av.video.reformatter.VideoReformatter()
        self._samples, self._stamp = 0, -(2**62)
        self._is_copy = False

    def add_encoded_video(
        self,
        size: tuple[int, int],
        *,
        live: bool = False,
        colours_of: Picture | None = None,
        preset: str = "superfast",
    ) -> None:
        """`colours_of` is one of the pictures to come: HLG is washed out unless it is marked as such."""
        options = {"preset": preset, "crf": "23", "g": "50", **({"tune": "zerolatency"} if live else {})}
        video = self._video = self._container.add_stream("libx264", 30, options)
        assert isinstance(video, av.VideoStream)
        codec = video.codec_context
        (codec.width, codec.height), codec.pix_fmt = fit_within(size, size), "yuv420p"
        video.time_base = codec.time_base = _TICK
        if colours_of:
            source = colours_of.decoded()
            codec.color_primaries, codec.color_trc = source.color_primaries, source.color_trc
            codec.colorspace = _BT709 if source.format.is_rgb else source.colorspace
            codec.color_range = _LIMITED_RANGE

    def add_copied_video(self, template: av.VideoStream) -> None:
        self._video, self._is_copy = add_like(self._container, template), True

    def fit(self, picture: Picture) -> av.VideoFrame:
        """A picture as a new frame of the output's size."""
        assert self._video
        width, height = self._video.codec_context.width, self._video.codec_context.height
        fit_into(frame := av.VideoFrame(width, height, "yuv420p"), picture, self._scaler)
        return frame

    def write_frame(self, frame: av.VideoFrame, t: float) -> None:
        assert self._video
        frame.pts = self._stamp = max(round(t / _TICK), self._stamp + 90, 0)
        frame.time_base = _TICK
        self._container.mux(self._video.encode(frame))

    def write_packet(self, source: Packet, t: float, decode_t: float) -> None:
        packet = copy_of(source)
        packet.stream, packet.time_base = self._video, _TICK
        packet.dts = self._stamp = max(round(decode_t / _TICK), self._stamp + 1)
        packet.pts = max(round(t / _TICK), self._stamp)
        packet.duration = round((source.duration or 0) * (source.time_base or 0) / _TICK)
        self._container.mux(packet)

    def write_sound(self, frame: av.AudioFrame, t: float) -> None:
        if self._audio and t > self._samples / _RATE - _SLIP_S:
            self.pad_sound(t)
            for block in self._shaper.shape(frame):
                self._encode_sound(np.nan_to_num(block))

    def pad_sound(self, t: float) -> None:
        """Silence up to `t`, where the source had a gap or no sound."""
        if self._audio and t - self._samples / _RATE > _SLIP_S:
            while (missing := round(t * _RATE) - self._samples) > 0:
                self._encode_sound(np.zeros((2, min(missing, _RATE)), np.float32))

    def _encode_sound(self, block: np.ndarray) -> None:
        assert self._audio
        frame = av.AudioFrame.from_ndarray(block, "fltp", "stereo")
        frame.sample_rate, frame.pts, frame.time_base = _RATE, self._samples, Fraction(1, _RATE)
        self._samples += frame.samples
        self._container.mux(self._audio.encode(frame))

    def finish(self) -> None:
        if self._video and not self._is_copy:
            self._container.mux(self._video.encode(None))
        if self._audio:
            self._container.mux(self._audio.encode(None))


def as_jpeg(picture: Picture, room: tuple[int, int]) -> bytes:
    width, height = at_most(picture, room)
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = width, height, "yuvj420p", _TICK
    encoder.options, encoder.thread_count = {"qmin": "5", "qmax": "5"}, 1
    image = picture.bgr(width, height, av.video.reformatter.VideoReformatter())
    return bytes(encoder.encode(av.VideoFrame.from_numpy_buffer(image, format="bgr24"))[0])
