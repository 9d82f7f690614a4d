"""A picture that is decoded and scaled only as far as somebody asks."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import av
import numpy as np

from edge.kernels.pixels import sample_yuv

if TYPE_CHECKING:
    Packet: TypeAlias = av.Packet[Any]
else:
    Packet = av.Packet

WHOLE = (0.0, 0.0, 1.0, 1.0)
_PLANAR = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (420, 422, 444, 440, 411)}
_FULL_RANGE = 2
_MOST_HALVINGS = 3
# A decode may be this much coarser than what was asked for before the next size up is worth it.
_COARSEST = 0.85


class JpegDecoders(threading.local):
    """One decoder per size and thread: JPEG can be decoded at a half, a quarter or an eighth."""

    def __init__(self) -> None:
        self._decoders: dict[int, av.VideoCodecContext] = {}

    def decode(self, packet: Packet, halvings: int) -> av.VideoFrame:
        if halvings not in self._decoders:
            decoder = self._decoders[halvings] = av.CodecContext.create("mjpeg", "r")
            decoder.options = {"lowres": str(halvings)}
            decoder.thread_count = 1
        frames = self._decoders[halvings].decode(packet)
        if not frames:
            raise av.InvalidDataError(0, "a JPEG without a picture")
        return frames[0]


class Picture:
    """`width` and `height` are of the upright picture with square pixels."""

    def __init__(self, stored_size: tuple[int, int], turns: int, pixel_aspect: float) -> None:
        self._stored_size, self.turns = stored_size, turns % 4
        size = round(stored_size[0] * pixel_aspect), stored_size[1]
        self.width, self.height = size[::-1] if turns % 2 else size
        self._frames: dict[int, av.VideoFrame] = {}
        self._planes: dict[int, tuple[list[np.ndarray], bool]] = {}
        self._jpeg: tuple[Packet, JpegDecoders] | None = None

    @classmethod
    def of_frame(cls, frame: av.VideoFrame, turns: int = 0, pixel_aspect: float = 1) -> "Picture":
        """`turns` are quarter turns anticlockwise that bring the stored picture upright."""
        picture = cls((frame.width, frame.height), turns, pixel_aspect)
        picture._frames[0] = frame
        return picture

    @classmethod
    def of_bgr(cls, image: np.ndarray) -> "Picture":
        return cls.of_frame(av.VideoFrame.from_ndarray(image, format="bgr24"))

    @classmethod
    def of_jpeg(
        cls,
        packet: Packet,
        decoders: JpegDecoders,
        stored_size: tuple[int, int],
        turns: int,
        pixel_aspect: float,
    ) -> "Picture":
        picture = cls(stored_size, turns, pixel_aspect)
        picture._jpeg = packet, decoders
        return picture

    @property
    def is_lazy(self) -> bool:
        """Whether looking at this picture costs a decode."""
        return self._jpeg is not None

    def prepare(self, height: int) -> None:
        """Decode now for a view this high, so that smaller views need no decode of their own."""
        self._frame(self._halvings(self.height / height / _COARSEST))

    def sample(
        self, width: int, height: int, area: Sequence[float] = WHOLE, coarsest: float = _COARSEST
    ) -> np.ndarray:
        """`area` of the upright picture, as full-range YCrCb of the given size."""
        halvings = self._halvings(
            min(area[2] * self.width / width, area[3] * self.height / height) / coarsest
        )
        if halvings not in self._planes:
            self._planes[halvings] = _planes_of(self._frame(halvings))
        planes, full_range = self._planes[halvings]
        x, y, w, h = area
        for _ in range(self.turns):
            x, y, w, h, width, height = 1 - y - h, x, h, w, height, width
        image = sample_yuv(planes, (x, y, w, h), width, height, full_range)
        return np.ascontiguousarray(np.rot90(image, self.turns)) if self.turns else image

    def bgr(self, width: int, height: int, scaler: av.video.reformatter.VideoReformatter) -> np.ndarray:
        """The whole upright picture, for people to look at. A scaler belongs to one thread."""
        frame = self._frame(self._halvings(min(self.width / width, self.height / height)))
        size = (height, width) if self.turns % 2 else (width, height)
        image = scaler.reformat(frame, *size, "bgr24", interpolation="FAST_BILINEAR").to_ndarray()
        turned = np.rot90(image, self.turns)
        return turned.copy() if frame.format.name == "bgr24" else np.ascontiguousarray(turned)

    def _halvings(self, reduction: float) -> int:
        if not self._jpeg:
            return 0
        wanted = min(_MOST_HALVINGS, max(0, int(reduction).bit_length() - 1))
        return max((done for done in tuple(self._frames) if done <= wanted), default=wanted)

    def _frame(self, halvings: int) -> av.VideoFrame:
        if halvings not in self._frames and self._jpeg:
            packet, decoders = self._jpeg
            self._frames[halvings] = decoders.decode(packet, halvings)
        return self._frames[halvings]


def _planes_of(frame: av.VideoFrame) -> tuple[list[np.ndarray], bool]:
    # One field of an interlaced frame is a clean picture; both together are combed.
    row_step = 2 if frame.interlaced_frame else 1
    if frame.format.name not in _PLANAR:
        frame = frame.reformat(format="yuv420p", src_color_range=frame.color_range, dst_color_range=1)
    planes = [
        np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height : row_step, : plane.width]
        for plane in cast(Any, frame.planes)
    ]
    return planes, frame.color_range == _FULL_RANGE or "j" in frame.format.name
