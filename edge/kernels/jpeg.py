"""A camera's JPEG at a quarter of its size, and then only those parts of it that are wanted in detail."""

import math
import struct
from collections.abc import Iterator, Sequence
from functools import cache

import av
import numpy as np

from edge.kernels import _jpeg

_BASELINE, _HUFFMAN, _SCAN, _QUANTISER, _RESTARTS, _ADOBE = 0xC0, 0xC4, 0xDA, 0xDB, 0xDD, 0xEE
_MOST_SEGMENTS, _LONGEST_SIDE_PX = 64, 8192
Area = tuple[float, float, float, float]


def _segments(data: bytes | memoryview) -> Iterator[tuple[int, bytes, int]]:
    """Each marker up to the scan's, with its content and where that ends."""
    at = 2
    for _ in range(_MOST_SEGMENTS):
        _, marker, length = struct.unpack_from(">BBH", data, at)
        yield marker, bytes(data[at + 4 : at + 2 + length]), (at := at + 2 + length)
        if marker == _SCAN:
            return


def _huffman_tables(content: bytes) -> Iterator[tuple[int, bytes]]:
    while content:
        end = 17 + sum(content[1:17])
        yield content[0], content[1:end].ljust(272, b"\0")[:272]
        content = content[end:]


@cache
def _standard_tables() -> dict[int, bytes]:
    """USB cameras leave these out. FFmpeg's encoder writes them."""
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.options = 8, 8, "yuvj420p", {"huffman": "default"}
    data = bytes(encoder.encode(av.VideoFrame(8, 8, "yuvj420p"))[0])
    return dict(
        pair for mark, content, _ in _segments(data) if mark == _HUFFMAN for pair in _huffman_tables(content)
    )


def size_of(data: bytes | memoryview) -> tuple[int, int] | None:
    """The width and height of a baseline JPEG."""
    try:
        frame = next(content for marker, content, _ in _segments(data) if marker == _BASELINE)
        height, width = struct.unpack_from(">xHH", frame)
    except (StopIteration, struct.error):
        return None
    return (width, height) if 0 < min(width, height) <= max(width, height) <= _LONGEST_SIDE_PX else None


class Jpeg:
    """Raises ValueError unless `data` is a whole baseline JPEG in YUV, as cameras send."""

    def __init__(self, data: bytes | memoryview) -> None:
        try:
            self._read(memoryview(data))
        except (KeyError, IndexError, struct.error):
            raise ValueError("not a whole baseline JPEG") from None

    def _read(self, data: memoryview) -> None:
        codes: dict[int, bytes] = {}
        steps, others = {}, {}
        for marker, content, end in _segments(data):
            if marker == _HUFFMAN:
                codes.update(_huffman_tables(content))
            elif marker == _QUANTISER:
                steps.update({content[at]: content[at + 1 : at + 65] for at in range(0, len(content), 65)})
            else:
                others[marker], scan_at = content, end
        frame, scan, size = others[_BASELINE], others[_SCAN], size_of(data)
        self._blocks = [divmod(sampling, 16) for sampling in frame[7::3]]
        is_usual = len(self._blocks) == scan[0] == 3 and all(
            0 < n <= 4 for pair in self._blocks for n in pair
        )
        if not size or not is_usual or _ADOBE in others:
            raise ValueError("not a JPEG of three YUV components")
        self._width, self._height = size
        self._unit_width, self._unit_height = (8 * max(counts) for counts in zip(*self._blocks, strict=True))
        across, down = math.ceil(self._width / self._unit_width), math.ceil(self._height / self._unit_height)
        codes = codes or _standard_tables()
        out = self._room(across, down, 4)
        self._scan = _jpeg.Scan(
            data[scan_at:],
            _rows([codes[choice >> 4] + codes[16 + choice % 16] for choice in scan[2:7:2]], 272),
            _rows([steps[choice] for choice in frame[8::3]], 64),
            np.array(self._blocks, np.uint8),
            across,
            down,
            int.from_bytes(others.get(_RESTARTS, b"")[:2], "big"),
            out,
        )
        self.quarter = self._planes(out, self._width, self._height, 4)
        """Y, U and V of the whole picture."""

    def around(self, area: Sequence[float], shrink: int) -> tuple[list[np.ndarray], Area]:
        """Y, U and V of a part that holds `area`, shrunk 1 or 2 times; and where `area` lies in that part."""
        x, y, w, h = (
            area[0] * self._width,
            area[1] * self._height,
            area[2] * self._width,
            area[3] * self._height,
        )
        left, across, width = _units(x, w, self._unit_width, self._width)
        top, down, height = _units(y, h, self._unit_height, self._height)
        out = self._room(across, down, shrink)
        self._scan.detail(left, top, across, down, 8 // shrink, out)
        x, y = x - left * self._unit_width, y - top * self._unit_height
        return self._planes(out, width, height, shrink), (x / width, y / height, w / width, h / height)

    def _room(self, across: int, down: int, shrink: int) -> np.ndarray:
        return np.empty(
            (3, down * self._unit_height // shrink, across * self._unit_width // shrink), np.uint8
        )

    def _planes(self, out: np.ndarray, width: int, height: int, shrink: int) -> list[np.ndarray]:
        across, down = 8 * width / (self._unit_width * shrink), 8 * height / (self._unit_height * shrink)
        return [
            out[part, : math.ceil(down * rows), : math.ceil(across * columns)]
            for part, (columns, rows) in enumerate(self._blocks)
        ]


def _rows(parts: list[bytes], length: int) -> np.ndarray:
    return np.frombuffer(b"".join(parts), np.uint8).reshape(-1, length)


def _units(start_px: float, length_px: float, unit_px: int, size_px: int) -> tuple[int, int, int]:
    """The first of the units under a stretch, their count, and how many of their pixels are picture."""
    # Enlarging blends in the next sample, which in a chroma plane is two pixels away.
    first, last = (
        int(min(max(px, 0), size_px - 1)) // unit_px for px in (start_px - 2, start_px + length_px + 2)
    )
    return first, last - first + 1, min((last + 1) * unit_px, size_px) - first * unit_px
