"""A quarter-size picture from a camera's JPEG, at about half the cost of FFmpeg's reduced decode."""

import struct
from collections.abc import Iterator
from functools import cache

import av
import numpy as np

from edge.kernels import _jpeg

_BASELINE, _HUFFMAN, _SCAN, _QUANTISER, _RESTARTS, _ADOBE = 0xC0, 0xC4, 0xDA, 0xDB, 0xDD, 0xEE
_MOST_SEGMENTS, _LONGEST_SIDE_PX = 64, 8192
# What the flat, sideways, upright and twisted cosines each add to the mean of a block's corner.
_LOW, _WEIGHTS = [0, 1, 2, 4], 256 * np.array([0.125, 0.1133, 0.1133, 0.1026])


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


def quarter_planes(data: bytes) -> list[np.ndarray] | None:
    """Y, U and V. None unless `data` is a whole baseline JPEG in those colours, as cameras send."""
    try:
        return _decode(data)
    except (KeyError, IndexError, ValueError, struct.error):
        return None


def _decode(data: bytes) -> list[np.ndarray] | None:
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
    blocks = [divmod(sampling, 16) for sampling in frame[7::3]]
    is_usual = len(blocks) == scan[0] == 3 and all(0 < count <= 4 for pair in blocks for count in pair)
    if not size or not is_usual or _ADOBE in others or scan_at >= len(data):
        return None
    codes = codes or _standard_tables()
    tables = b"".join(codes[choice >> 4] + codes[16 + choice % 16] for choice in scan[2:7:2])
    weights = [[steps[choice][k] for k in _LOW] for choice in frame[8::3]] * _WEIGHTS
    layout = np.hstack([blocks, weights.round()]).astype(np.int32)
    wide, tall = map(max, zip(*blocks, strict=True))
    across, down = -(-size[0] // (8 * wide)), -(-size[1] // (8 * tall))
    out, work = (
        np.empty((3, 2 * down * tall, 2 * across * wide), np.uint8),
        np.zeros(len(data) + 512, np.uint8),
    )
    interval = int.from_bytes(others.get(_RESTARTS, b"")[:2], "big")
    pairs = np.frombuffer(tables, np.uint8).reshape(6, 272)
    if not _jpeg.quarter(data[scan_at:], pairs, layout, across, down, interval, work, out):
        return None
    return [
        plane[: -(-size[1] * rows // (4 * tall)), : -(-size[0] * columns // (4 * wide))]
        for plane, (columns, rows) in zip(out, blocks, strict=True)
    ]
