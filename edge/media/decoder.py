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
from edge.media import h264
from edge.media.board_decoder import BoardDecoder, BoardDecoderError
from edge.media.coding import pixel_aspect
from edge.media.items import Frame
from edge.media.mirroring import is_mirrored, unmirrored
from edge.media.picture import JpegDecoder, Packet, Picture

log = logging.getLogger(__name__)

MOST_PIXELS = 8192 * 8192
_REORDER_FRAMES = 8
# Analysis wants a picture so often, so a longer run of B-frames is split, but not so near its ends.
# A small picture is cheap, so there only those that analysis would pass over anyway are skipped.
_SKIPS_S, _SMALL_SKIPS_S = (0.125, 0.0625), (0.085, 0.03)
# Below this, one core is enough, and digits have too few pixels to do without the loop filter.
_LARGE_PX = 1000 * 600
# Each thread holds pictures of its own. Their number never depends on the machine, because a damaged
# stream is patched up differently with more of them.
_THREADS, _THREADS_IN_FULL = 2, 3
# Past this, as at 4K, a second thread's pictures would take over 30 MB.
_HUGE_PX = 2560 * 1600
# A reference picture this many times the usual size, or a B-frame that is, suggests a cut nearby.
_SURPRISE = 2.5


class VideoDecoder:
    """Frames in display order, each with its place among all the pictures, decoded or not."""

    def __init__(
        self, stream: av.VideoStream, first_index: int = 0, *, in_full: bool, hardware: bool = False
    ) -> None:
        codec = self._codec = stream.codec_context
        if codec.width * codec.height > MOST_PIXELS:
            raise InputError(
                f"a {codec.width}x{codec.height} picture is past the limit of 8192x8192. Scale it down"
            )
        self.next_index = first_index
        self._aspect, self._extradata = pixel_aspect(stream), codec.extradata
        self._jpegs = JpegDecoder() if codec.name == "mjpeg" else None
        self._jpeg_shape: tuple[tuple[int, int], int] | None = None
        self._jpeg_size: tuple[int, int] | None = None
        self._is_mirrored: bool | None = None
        is_broadcast_codec = codec.name in ("h264", "hevc", "mpeg2video")
        self._skips = is_broadcast_codec and not in_full
        is_large = codec.width * codec.height >= _LARGE_PX
        self._longest_skip_s, self._shortest_skip_s = _SKIPS_S if is_large else _SMALL_SKIPS_S
        codec.thread_count = 1
        if is_broadcast_codec and is_large:
            threads = _THREADS if codec.width * codec.height <= _HUGE_PX else 1
            codec.thread_type, codec.thread_count = "FRAME", _THREADS_IN_FULL if in_full else threads
            codec.options = {} if in_full else {"skip_loop_filter": "all", "flags2": "+fast"}
        self._board: BoardDecoder | None = None
        if hardware and self._open_board():
            log.info("decoding with the board's H.264 decoder")
        self._waiting: list[float] = []
        self._tick_s = 0.0
        self._newest_t = self._anchor_t = float("-inf")
        self._reordered = self._near_cut = False
        self._sizes: deque[int] = deque([0], maxlen=9)

    def _open_board(self) -> bool:
        with suppress(av.FFmpegError, ValueError):
            self._board = BoardDecoder(self._codec) if BoardDecoder.suits(self._codec) else None
        return self._board is not None

    def close(self) -> None:
        if self._board:
            self._board.close()
        self._board = None

    def push(self, packet: Packet, t: float) -> Iterator[Frame]:
        """`packet` carries `t` as its timestamp."""
        if self._jpegs:
            self.next_index += 1
            yield Frame(max(t, 0.0), self.next_index - 1, self._lazy_jpeg(packet, self._jpegs))
            return
        self._tick_s = self._tick_s or float(packet.time_base or 0)
        if not packet.is_discard:
            heapq.heappush(self._waiting, t)
        may_skip = self._may_skip(packet.size, t) and self._skips
        if self._codec.name == "h264":
            # Left out here and not by the decoder, where it would take one of the threads' turns.
            if may_skip and h264.is_disposable(packet, self._extradata):
                return
        elif self._skips:
            self._codec.skip_frame = "NONREF" if may_skip else "DEFAULT"
        yield from self._frames(self._decode(packet))

    def _decode(self, packet: Packet | None) -> list[av.VideoFrame]:
        if self._board:
            try:
                return self._board.decode(packet)
            except BoardDecoderError as error:
                log.warning("decoding in software, not with the board's decoder: %s", error)
                self.close()
        return self._codec.decode(packet)

    def _may_skip(self, size: int, t: float) -> bool:
        """Whether analysis can do without this picture."""
        if t < self._newest_t:
            self._reordered = True
            long_run = self._newest_t - self._anchor_t > self._longest_skip_s
            return not self._near_cut and not (long_run and self._splits_run(t))
        self._anchor_t, self._newest_t = self._newest_t, t
        # B-frames arrive after the picture that follows them, so its size warns of a cut among them.
        self._near_cut = size > _SURPRISE * statistics.median(self._sizes)
        self._sizes.append(size)
        return False

    def _splits_run(self, t: float) -> bool:
        if min(t - self._anchor_t, self._newest_t - t) < self._shortest_skip_s:
            return False
        self._anchor_t = t
        return True

    def flush(self) -> Iterator[Frame]:
        if not self._jpegs:
            yield from self._frames(self._decode(None))

    def skip(self) -> None:
        """Count a picture that is dropped without being decoded. Decoding resumes at a keyframe."""
        if self._waiting and self._board:
            self.close()
            self._open_board()
        elif self._waiting:
            self._codec.flush_buffers()
        self.next_index += 1 + len(self._waiting)
        self._waiting.clear()

    def _frames(self, decoded: list[av.VideoFrame]) -> Iterator[Frame]:
        # Some files stamp B-frames in decoding order. Their times are dealt out in turn instead.
        in_turn = self._codec.has_b_frames and not self._reordered
        for frame in decoded:
            if not self._waiting:
                return
            stamp = float("-inf") if in_turn or frame.pts is None else frame.pts * self._tick_s
            t = heapq.heappop(self._waiting)
            while self._waiting and (
                self._waiting[0] < stamp + 1e-3 or (in_turn and len(self._waiting) > _REORDER_FRAMES)
            ):
                t = heapq.heappop(self._waiting)
                self.next_index += 1
            self.next_index += 1
            yield Frame(max(t, 0.0), self.next_index - 1, self._picture(frame))

    def _picture(self, frame: av.VideoFrame) -> Picture:
        if self._is_mirrored is None:
            self._is_mirrored = is_mirrored(frame)
        stored = unmirrored(frame) if self._is_mirrored else frame
        return Picture.of_frame(stored, round(frame.rotation / 90), self._aspect)

    def _lazy_jpeg(self, packet: Packet, decoder: JpegDecoder) -> Picture:
        """Only a decode tells the rotation and the true size, so the first of each size is decoded."""
        size = size_of(memoryview(packet))  # type: ignore[arg-type]
        if self._jpeg_shape is None or size not in (None, self._jpeg_size) or self._is_mirrored:
            frame = next(iter(self._codec.decode(packet)), None) or decoder.decode(packet)
            picture = self._picture(frame)
            self._jpeg_size, self._jpeg_shape = size, ((frame.width, frame.height), picture.turns)
            return picture
        return Picture.of_jpeg(packet, decoder, *self._jpeg_shape, self._aspect)
