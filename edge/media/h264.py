"""What an H.264 packet is, from the first byte of each of its units (ITU-T H.264, 7.3.1 and annex B)."""

import re
from collections.abc import Iterator

from edge.media.picture import Packet

_SLICE, _IDR_SLICE, _SEQUENCE_SET, _PICTURE_SET = 1, 5, 7, 8
_TYPE_BITS, _REFERENCE_BITS = 0x1F, 0x60
_START_CODE = re.compile(b"\0\0\1(.)", re.DOTALL)


def _headers(packet: Packet, extradata: bytes | None) -> Iterator[int]:
    data = memoryview(packet)  # type: ignore[arg-type]
    if not extradata or len(extradata) < 5 or extradata[0] != 1:
        yield from (found[1][0] for found in _START_CODE.finditer(data))
        return
    # As in MP4: each unit follows its length, and the extradata says how many bytes a length takes.
    at, length_bytes = 0, (extradata[4] & 3) + 1
    while at + length_bytes < len(data):
        yield data[at + length_bytes]
        at += length_bytes + int.from_bytes(data[at : at + length_bytes], "big")


def _first(packet: Packet, extradata: bytes | None, *types: int) -> int:
    return next((header for header in _headers(packet, extradata) if header & _TYPE_BITS in types), 0)


def is_idr(packet: Packet, extradata: bytes | None) -> bool:
    """Whether a player can start here. Other keyframes only begin an open GOP or an intra refresh."""
    return _first(packet, extradata, _SLICE, _IDR_SLICE) & _TYPE_BITS == _IDR_SLICE


def is_disposable(packet: Packet, extradata: bytes | None) -> bool:
    """Whether the other pictures decode the same without it."""
    header = _first(packet, extradata, _SLICE, _IDR_SLICE, _SEQUENCE_SET, _PICTURE_SET)
    return header & (_TYPE_BITS | _REFERENCE_BITS) == _SLICE
