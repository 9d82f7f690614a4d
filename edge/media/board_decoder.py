"""The Pi 4's H.264 decoder, which has limits, cannot be flushed, and hangs on some kernels."""

import queue
import threading

import av

from edge.media.picture import Packet

# bcm2835-codec's MAX_W_CODEC and MAX_H_CODEC.
_MOST_PX = 1920
_ANSWER_S = 2.0
# Well over the deepest reordering that H.264 allows, which is 16 pictures.
_MOST_UNANSWERED = 40


class BoardDecoderError(Exception):
    """It gives no pictures, so software must take over."""


def open_codec(like: av.VideoCodecContext) -> av.VideoCodecContext:
    codec = av.CodecContext.create("h264_v4l2m2m", "r")
    assert isinstance(codec, av.VideoCodecContext)
    codec.extradata, codec.width, codec.height = like.extradata, like.width, like.height
    codec.open()
    return codec


class BoardDecoder:
    """Decodes on a thread of its own, since a driver that hangs cannot be interrupted."""

    has_failed = False
    """Once it has, no later connection tries it again."""

    @classmethod
    def suits(cls, codec: av.VideoCodecContext) -> bool:
        fits = max(codec.width, codec.height) <= _MOST_PX and codec.pix_fmt in ("yuv420p", "yuvj420p")
        return codec.name == "h264" and fits and not cls.has_failed

    def __init__(self, like: av.VideoCodecContext) -> None:
        self._packets: queue.SimpleQueue[Packet | StopIteration | None] = queue.SimpleQueue()
        self._answers: queue.SimpleQueue[list[av.VideoFrame]] = queue.SimpleQueue()
        self._unanswered = 0
        threading.Thread(target=self._serve, args=(open_codec(like),), name="decoder", daemon=True).start()

    def decode(self, packet: Packet | None) -> list[av.VideoFrame]:
        self._packets.put(packet)
        try:
            frames = self._answers.get(timeout=_ANSWER_S)
        except queue.Empty:
            raise self._failure("it hangs") from None
        if frames:
            self._unanswered = 0
        elif self._unanswered or (packet is not None and packet.is_keyframe):
            self._unanswered += 1
        if self._unanswered > _MOST_UNANSWERED:
            raise self._failure("it gives no pictures")
        return frames

    def close(self) -> None:
        self._packets.put(StopIteration())

    def _failure(self, reason: str) -> BoardDecoderError:
        BoardDecoder.has_failed = True
        return BoardDecoderError(reason)

    def _serve(self, codec: av.VideoCodecContext) -> None:
        while not isinstance(packet := self._packets.get(), StopIteration):
            try:
                self._answers.put([_copy_of(frame) for frame in codec.decode(packet)])
            except av.FFmpegError:
                self._answers.put([])


def _copy_of(frame: av.VideoFrame) -> av.VideoFrame:
    """The driver has few buffers, and stops when analysis holds them all."""
    copy = av.VideoFrame.from_ndarray(frame.to_ndarray(), format=frame.format.name)
    copy.pts, copy.colorspace, copy.color_range = frame.pts, frame.colorspace, frame.color_range
    return copy
