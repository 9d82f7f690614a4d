"""Reads the tables of an MPEG transport stream (ISO/IEC 13818-1, 2.4.4) as its bytes pass to FFmpeg.

PyAV knows only the streams that it found on opening, with the codecs that they had then. So the bytes
are made to end where the followed programme changes, and what comes after is opened afresh.
"""

import re
import zlib
from collections.abc import Iterator

import av

_PACKET_BYTES, _CRC_BYTES, _LONGEST_SECTION_BYTES = 188, 4, 1024
_ASSOCIATION_TABLE, _MAP_TABLE = 0, 2
_STARTS_SECTION, _HAS_ADAPTATION = 0x40, 0x20
_MIRRORED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def _field(data: bytes, at: int, bits: int) -> int:
    return int.from_bytes(data[at : at + 2], "big") % 2**bits


def _is_intact(section: bytes) -> bool:
    # MPEG's CRC-32 is zlib's with the bits of each byte in the other order.
    return len(section) >= 12 and zlib.crc32(section.translate(_MIRRORED_BITS)) == 0xFFFFFFFF


def _streams_in(section: bytes) -> dict[int, int]:
    at, types = 12 + _field(section, 10, 12), {}
    while at + 5 <= len(section) - _CRC_BYTES:
        types[_field(section, at + 1, 13)] = section[at]
        at += 5 + _field(section, at + 3, 12)
    return types


class TransportStream:
    """A file for `av.open`. Bytes of any other format pass through it unchanged."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.programmes: dict[int, dict[int, int]] = {}
        """For each programme's number, the stream type of each of its PIDs."""
        self.followed: int | None = None
        """Until it is set, a change of any programme ends the bytes."""
        self._ready, self._after_change = b"", b""
        self._has_ended = False
        self._error: Exception | None = None
        self._sections: dict[int, bytes] = {}
        self._watch(set())

    def read(self, size: int) -> bytes:
        if not self._ready and not self._has_ended:
            try:
                self._take(next(self._chunks, b""))
            except (av.FFmpegError, OSError) as error:
                # Kept for `resume`: FFmpeg would call again, and PyAV prints an error that it cannot raise.
                self._error, self._has_ended = error.with_traceback(None), True
        part, self._ready = self._ready[:size], self._ready[size:]
        return part

    def resume(self) -> bool:
        """Once the bytes have ended: go on past the change, if it was one that ended them."""
        if self._error:
            raise self._error
        if not self._after_change:
            return False
        self.programmes, self.followed = {}, None
        self._take(self._after_change)
        return True

    def _take(self, chunk: bytes) -> None:
        end = self._place_of_change(chunk)
        self._ready, self._after_change = chunk[:end], chunk[end:]
        self._has_ended = not chunk or end < len(chunk)

    def _watch(self, map_pids: set[int]) -> None:
        """Tables are searched for, so that packets need not be aligned. Their CRC rules out chance finds."""
        self._map_pids = map_pids
        starts = (
            bytes([flags | pid >> 8, pid & 0xFF]) for pid in {0, *map_pids} for flags in range(0, 0x80, 0x20)
        )
        self._header = re.compile(b"\x47(?:%b)" % b"|".join(map(re.escape, starts)))

    def _place_of_change(self, chunk: bytes) -> int:
        at = -1
        # A table that the chunk's end cuts in two is missed; it is sent again within half a second.
        while found := self._header.search(chunk, at + 1, len(chunk) - _PACKET_BYTES + 3):
            at = found.start()
            section = self._section(chunk[at : at + _PACKET_BYTES])
            if _is_intact(section) and self._changes(section):
                return at
        return len(chunk)

    def _section(self, packet: bytes) -> bytes:
        """The section that this packet completes, if any."""
        pid = _field(packet, 1, 13)
        payload = packet[5 + packet[4] :] if packet[3] & _HAS_ADAPTATION else packet[4:]
        if packet[1] & _STARTS_SECTION and payload:
            data = payload[1 + payload[0] :]
        elif pid in self._sections:
            data = self._sections[pid] + payload
        else:
            return b""
        self._sections.pop(pid, None)
        length = 3 + _field(data, 1, 12)
        if len(data) < length <= _LONGEST_SECTION_BYTES:
            self._sections[pid] = data
        return data[:length] if len(data) >= length else b""

    def _changes(self, section: bytes) -> bool:
        """Take in a table, unless it changes what is being read."""
        is_in_force, is_whole_table = section[5] & 1, section[7] == 0
        watched = set(self.programmes) if self.followed is None else {self.followed}
        if section[0] == _ASSOCIATION_TABLE and is_in_force:
            places = range(8, len(section) - _CRC_BYTES, 4)
            listed = {_field(section, at, 16): _field(section, at + 2, 13) for at in places}
            if is_whole_table and watched - set(listed):
                return True
            pids = set(listed.values()) if is_whole_table else {*listed.values(), *self._map_pids}
            if pids != self._map_pids:
                self._watch(pids)
        elif section[0] == _MAP_TABLE and is_in_force:
            number, streams = _field(section, 3, 16), _streams_in(section)
            if number in watched and self.programmes[number] != streams:
                return True
            self.programmes[number] = streams
        return False
