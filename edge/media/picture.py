"""A picture that is decoded and scaled only as far as somebody asks."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import av
import numpy as np

from edge.kernels.jpeg import Jpeg
from edge.kernels.pixels import sample_yuv

if TYPE_CHECKING:
    Packet: TypeAlias = av.Packet[Any]
else:
    Packet = av.Packet

WHOLE = (0.0, 0.0, 1.0, 1.0)
_PLANAR = {f"yuv{j}{layout}p" for j in ("", "j") for layout in (420, 422, 444, 440, 411)}
# What cameras send uncompressed. For Y, U and V: the plane, the first byte in a row, and the step.
_PACKED = {
    "yuyv422": ((0, 0, 2), (0, 1, 4), (0, 3, 4)),
    "uyvy422": ((0, 1, 2), (0, 0, 4), (0, 2, 4)),
    "nv12": ((0, 0, 1), (1, 0, 2), (1, 1, 2)),
}
_FULL_RANGE = 2
# A JPEG may be decoded this much coarser than what was asked for before the next size up is worth it.
_COARSEST = 0.85
# For more of a JPEG than this at full size, FFmpeg's decode of all of it is cheaper than ours.
_MOST_DETAIL = 0.5
Planes = tuple[list[np.ndarray], bool]
"""Y, U and V, and whether they are full range."""


class JpegDecoder(threading.local):
    """One for each thread."""

    def __init__(self) -> None:
        self._codec = av.CodecContext.create("mjpeg", "r")
        self._codec.thread_count = 1

    def decode(self, packet: Packet) -> av.VideoFrame:
        if not (frames := self._codec.decode(packet)):
            raise av.InvalidDataError(0, "a JPEG without a picture")
        return frames[0]


class Picture:
    """`width` and `height` are of the upright picture with square pixels.

    Any thread may look at it: what `sample` gives depends on its arguments alone.
    """

    def __init__(self, stored_size: tuple[int, int], turns: int, pixel_aspect: float) -> None:
        self._stored_size, self.turns = stored_size, turns % 4
        size = round(stored_size[0] * pixel_aspect), stored_size[1]
        self.width, self.height = size[::-1] if turns % 2 else size
        self._frame: av.VideoFrame | None = None
        self._planes: Planes | None = None
        self._parsed: Jpeg | None = None
        self._tried_parsing = False
        self._jpeg: tuple[Packet, JpegDecoder] | None = None

    @classmethod
    def of_frame(cls, frame: av.VideoFrame, turns: int = 0, pixel_aspect: float = 1) -> "Picture":
        """`turns` are quarter turns anticlockwise that bring the stored picture upright."""
        picture = cls((frame.width, frame.height), turns, pixel_aspect)
        picture._frame = frame
        return picture

    @classmethod
    def of_bgr(cls, image: np.ndarray) -> "Picture":
        return cls.of_frame(av.VideoFrame.from_ndarray(image, format="bgr24"))

    @classmethod
    def of_jpeg(
        cls,
        packet: Packet,
        decoder: JpegDecoder,
        stored_size: tuple[int, int],
        turns: int,
        pixel_aspect: float,
    ) -> "Picture":
        picture = cls(stored_size, turns, pixel_aspect)
        picture._jpeg = packet, decoder
        return picture

    @property
    def is_lazy(self) -> bool:
        """Whether looking at this picture costs a decode."""
        return self._jpeg is not None

    def sample(
        self, width: int, height: int, area: Sequence[float] = WHOLE, coarsest: float = _COARSEST
    ) -> np.ndarray:
        """`area` of the upright picture, as full-range YCrCb of the given size.

        Only that area of a JPEG is decoded, to at least `coarsest` times the resolution asked for.
        """
        x, y, w, h = area
        for _ in range(self.turns):
            x, y, w, h, width, height = 1 - y - h, x, h, w, height, width
        shrink = min(w * self._stored_size[0] / width, h * self._stored_size[1] / height)
        jpeg = self._parse() if shrink >= 2 * coarsest or w * h < _MOST_DETAIL else None
        if not jpeg:
            planes, full_range = self._whole()
            image = sample_yuv(planes, (x, y, w, h), width, height, full_range)
        elif shrink >= 4 * coarsest:
            image = sample_yuv(jpeg.quarter, (x, y, w, h), width, height, True)
        else:
            image = sample_yuv(
                *jpeg.around((x, y, w, h), 2 if shrink >= 2 * coarsest else 1), width, height, True
            )
        return np.ascontiguousarray(np.rot90(image, self.turns)) if self.turns else image

    def decoded(self) -> av.VideoFrame:
        """The whole picture as it is stored, before `turns`. It is shared, so draw only on a copy."""
        if self._frame is None:
            assert self._jpeg
            self._frame = self._jpeg[1].decode(self._jpeg[0])
        return self._frame

    def bgr(self, width: int, height: int, scaler: av.video.reformatter.VideoReformatter) -> np.ndarray:
        """The whole upright picture, for people to look at. A scaler belongs to one thread."""
        frame = self.decoded()
        size = (height, width) if self.turns % 2 else (width, height)
        image = scaler.reformat(frame, *size, "bgr24", interpolation="FAST_BILINEAR").to_ndarray()
        turned = np.rot90(image, self.turns)
        return turned.copy() if frame.format.name == "bgr24" else np.ascontiguousarray(turned)

    def _parse(self) -> Jpeg | None:
        """None for a decoded picture, and for an unusual or damaged JPEG, which is left to FFmpeg."""
        if self._jpeg and not self._tried_parsing:
            with suppress(ValueError):
                self._parsed = Jpeg(bytes(self._jpeg[0]))
            self._tried_parsing = True
        return self._parsed

    def _whole(self) -> Planes:
        self._planes = self._planes or _planes_of(self.decoded())
        return self._planes


def _planes_of(frame: av.VideoFrame) -> Planes:
    # One field of an interlaced frame is a clean picture; both together are combed.
    row_step = 2 if frame.interlaced_frame else 1
    if frame.format.name not in _PLANAR and frame.format.name not in _PACKED:
        frame = frame.reformat(format="yuv420p", src_color_range=frame.color_range, dst_color_range=1)
    layout, stored = (
        _PACKED.get(frame.format.name, ((0, 0, 1), (1, 0, 1), (2, 0, 1))),
        cast(Any, frame.planes),
    )
    planes = []
    for (index, first, step), part in zip(layout, frame.format.components, strict=True):
        rows = np.frombuffer(stored[index], np.uint8).reshape(-1, stored[index].line_size)
        planes.append(rows[: part.height : row_step, first : part.width * step : step])
    return planes, frame.color_range == _FULL_RANGE or "j" in frame.format.name
