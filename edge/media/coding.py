"""How a video stream is coded, and packets that stay valid after their source has closed."""

from contextlib import suppress

import av

from edge.media.picture import Packet


def _copy_shape(source: av.VideoCodecContext, target: av.VideoCodecContext) -> None:
    target.width, target.height = source.width, source.height
    if source.pix_fmt:
        target.pix_fmt = source.pix_fmt
    if source.sample_aspect_ratio:
        target.sample_aspect_ratio = source.sample_aspect_ratio


def pixel_aspect(stream: av.VideoStream) -> float:
    return float(stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1)


def learn_shape(codec: av.VideoCodecContext, packet: Packet) -> bool:
    """Whether the pictures' size is known. A stream joined between keyframes tells it only at the next."""
    if not (codec.width and codec.pix_fmt):
        trial = av.CodecContext.create(codec.name, "r")
        assert isinstance(trial, av.VideoCodecContext)
        trial.extradata, trial.thread_count = codec.extradata, 1
        with suppress(av.FFmpegError):
            trial.decode(packet)
        if trial.width:
            _copy_shape(trial, codec)
    return bool(codec.width)


def add_like(container: av.container.OutputContainer, stream: av.VideoStream) -> av.VideoStream:
    """A stream coded as `stream` is, with all that has been learned of it since it was opened."""
    copy = container.add_stream_from_template(stream, opaque=True)
    _copy_shape(stream.codec_context, copy.codec_context)
    if stream.sample_aspect_ratio:
        copy.codec_context.sample_aspect_ratio = stream.sample_aspect_ratio
    return copy


def template_of(stream: av.VideoStream) -> av.VideoStream:
    """A small stand-alone copy of a stream's coding, with a decoder of its own that is not yet open."""
    template = add_like(av.open("-", "w", "null"), stream)
    # Raw pictures are told apart by their tag. One that is not text cannot be read, and is not needed.
    with suppress(ValueError):
        template.codec_context.codec_tag = stream.codec_context.codec_tag
    return template


def copy_of(source: Packet) -> Packet:
    """The same bytes and times, in memory of its own."""
    packet: Packet = av.Packet(source.size)
    if source.size:
        packet.update(source)  # type: ignore[arg-type]
    if source.time_base:
        packet.time_base = source.time_base
    packet.pts, packet.dts, packet.duration = source.pts, source.dts, source.duration
    packet.is_keyframe = source.is_keyframe
    return packet
