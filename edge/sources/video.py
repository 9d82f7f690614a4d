"""Turns video packets into frames, decoding as few as analysis needs."""

import heapq
import logging
import statistics
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import av

from edge.errors import InputError
from edge.kernels.jpeg import size_of
from edge.media import Frame, JpegDecoder, Packet, Picture

log = logging.getLogger(__name__)

MOST_PIXELS = 8192 * 8192
_REORDER_FRAMES = 8
# Analysis wants a picture at least this often, so longer runs of B-frames are not all skipped.
_LONGEST_SKIP_S = 0.125
# Below this, a decode costs less than the analysis that it feeds.
_SHORTCUTS_FROM_PX = 1000 * 600
# A reference picture this many times the usual size, or a B-frame that is, suggests a cut nearby.
_SURPRISE = 2.5


class VideoDecoder:
    """Frames in display order, each with its place among all the pictures, decoded or not."""

    def __init__(
        self, stream: av.VideoStream, first_index: int, *, in_full: bool, hardware: bool = False
    ) -> None:
        self._stream, self._codec = stream, stream.codec_context
        if self._codec.width * self._codec.height > MOST_PIXELS:
            raise InputError(
                f"a {self._codec.width}x{self._codec.height} picture is past the limit of 8192x8192. "
                "Scale it down"
            )
        self.next_index = first_index
        self._aspect = float(stream.sample_aspect_ratio or 1)
        self._jpegs = JpegDecoder() if self._codec.name == "mjpeg" else None
        self._jpeg_shape: tuple[tuple[int, int], int] | None = None
        self._jpeg_size: tuple[int, int] | None = None
        large = self._codec.width * self._codec.height >= _SHORTCUTS_FROM_PX
        self._shortcuts = large and not in_full and self._codec.name in ("h264", "hevc", "mpeg2video")
        self._codec.thread_count = 1
        if self._shortcuts:
            self._codec.options = {"skip_loop_filter": "all", "flags2": "+fast"}
        if hardware and self._codec.name == "h264":
            self._use_hardware()
        self._waiting: list[float] = []
        self._newest_t = self._anchor_t = float("-inf")
        self._reordered = self._near_cut = False
        self._sizes: deque[int] = deque([0], maxlen=9)

    def _use_hardware(self) -> None:
        with suppress(av.FFmpegError, ValueError):
            codec = av.CodecContext.create("h264_v4l2m2m", "r")
            assert isinstance(codec, av.VideoCodecContext)
            codec.extradata, codec.width, codec.height = (
                self._codec.extradata,
                self._codec.width,
                self._codec.height,
            )
            codec.open()
            self._codec, self._shortcuts = codec, False
        log.info("decoding with %s", self._codec.name)

    def push(self, packet: Packet, t: float) -> Iterator[Frame]:
        """`packet` carries `t` as its timestamp."""
        if self._jpegs:
            self.next_index += 1
            yield Frame(max(t, 0.0), self.next_index - 1, self._lazy_jpeg(packet, self._jpegs))
            return
        if not packet.is_discard:
            heapq.heappush(self._waiting, t)
        if t < self._newest_t:
            self._reordered = True
            long_run = self._newest_t - self._anchor_t > _LONGEST_SKIP_S
            skip = self._shortcuts and not self._near_cut and not (long_run and self._splits_run(t))
        else:
            self._anchor_t, self._newest_t, skip = self._newest_t, t, False
            # B-frames arrive after the picture that follows them, so its size warns of a cut among them.
            self._near_cut = packet.size > _SURPRISE * statistics.median(self._sizes)
            self._sizes.append(packet.size)
        if self._shortcuts:
            self._codec.skip_frame = "NONREF" if skip else "DEFAULT"
        yield from self._frames(self._codec.decode(packet))

    def _splits_run(self, t: float) -> bool:
        if min(t - self._anchor_t, self._newest_t - t) < _LONGEST_SKIP_S / 2:
            return False
        self._anchor_t = t
        return True

    def flush(self) -> Iterator[Frame]:
        if not self._jpegs:
            yield from self._frames(self._codec.decode(None))

    def skip(self) -> None:
        """Count a picture that is dropped without being decoded. Decoding resumes at a keyframe."""
        if self._waiting:
            self._codec.flush_buffers()
        self.next_index += 1 + len(self._waiting)
        self._waiting.clear()

    def _frames(self, decoded: list[av.VideoFrame]) -> Iterator[Frame]:
        # Some files stamp B-frames in decoding order. Their times are dealt out in turn instead.
        in_turn = self._codec.has_b_frames and not self._reordered
        for frame in decoded:
            if not self._waiting:
                return
            stamp = (
                float("-inf")
                if in_turn or frame.pts is None
                else frame.pts * float(self._stream.time_base or 0)
            )
            t = heapq.heappop(self._waiting)
            while self._waiting and (
                self._waiting[0] < stamp + 1e-3 or (in_turn and len(self._waiting) > _REORDER_FRAMES)
            ):
                t = heapq.heappop(self._waiting)
                self.next_index += 1
            self.next_index += 1
            yield Frame(
                max(t, 0.0),
                self.next_index - 1,
                Picture.of_frame(frame, round(frame.rotation / 90), self._aspect),
            )

    def _lazy_jpeg(self, packet: Packet, decoder: JpegDecoder) -> Picture:
        """Only a decode tells the rotation and the true size, so the first of each size is decoded."""
        size = size_of(memoryview(packet))  # type: ignore[arg-type]
        if self._jpeg_shape is None or size not in (None, self._jpeg_size):
            frame = next(iter(self._codec.decode(packet)), None) or decoder.decode(packet)
            self._jpeg_size, self._jpeg_shape = (
                size,
                ((frame.width, frame.height), round(frame.rotation / 90)),
            )
            return Picture.of_frame(frame, self._jpeg_shape[1], self._aspect)
        return Picture.of_jpeg(packet, decoder, *self._jpeg_shape, self._aspect)
