"""Reads any stretch of a recording without reading what comes before it, for exports and review."""

import os
import threading
from bisect import bisect_right
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import lru_cache

import av

from edge.media import Frame, PlaybackSound
from edge.sources.connection import TransportConnection
from edge.sources.container import SPLICED_FORMATS, Reader, Wants
from edge.sources.files import connect, duration_s, read_between
from edge.sources.tracks import Choice

# Sound is stored up to this far from its picture, and an open GOP starts before its keyframe.
_EARLY_S = 1.0
_INDEX_STEP_S = 1.0
# One entry to set the clock by, and two for an intra refresh to make a whole picture.
_ENTRIES_BACK = 3


class _TransportIndex:
    """Where a transport stream's keyframes lie, read as far as anybody has asked.

    Its timestamps may reset or jump, so FFmpeg's own search by them can land anywhere.
    """

    def __init__(self, path: str, choice: Choice) -> None:
        self.times: dict[int, float] = {}
        """The media time of the keyframe at each byte."""
        self._entries: list[tuple[float, int]] = []
        self._unread, self._lock = self._scan(path, choice), threading.Lock()

    def _scan(self, path: str, choice: Choice) -> Iterator[tuple[float, int]]:
        wants = Wants(pictures=False, sound=False, choice=choice)
        with connect(path) as connection, closing(Reader(connection, path, wants)) as reader:
            for coded in reader.packets():
                if coded.template and coded.packet.is_keyframe and coded.packet.pos is not None:
                    yield coded.t, coded.packet.pos

    def byte_before(self, t: float) -> int:
        while not self._entries or self._entries[-1][0] <= t:
            with self._lock:
                if not (entry := next(self._unread, None)):
                    break
                self.times[entry[1]] = entry[0]
                if not self._entries or entry[0] >= self._entries[-1][0] + _INDEX_STEP_S:
                    self._entries.append(entry)
        place = bisect_right(self._entries, (t, 0)) - _ENTRIES_BACK
        return self._entries[place][1] if place > 0 else 0


@lru_cache(maxsize=16)
def _index(path: str, choice: Choice, version: tuple[float, int]) -> _TransportIndex | None:
    with connect(path) as connection:
        return _TransportIndex(path, choice) if isinstance(connection, TransportConnection) else None


def read_stretch(
    path: str, wants: Wants, start_s: float, end_s: float
) -> Generator[Frame | PlaybackSound, None, None]:
    """Times are those that analysis gave; frames are not numbered."""
    index = _index(path, wants.choice, (os.path.getmtime(path), os.path.getsize(path)))
    skip_bytes = index.byte_before(start_s - _EARLY_S) if index else 0
    with connect(path, skip_bytes) as connection, closing(Reader(connection, path, wants)) as reader:
        container = connection.container
        if index and skip_bytes:
            for coded in reader.packets():
                place = coded.packet.pos
                if coded.template and place is not None and skip_bytes + place in index.times:
                    reader.timeline.shift(index.times[skip_bytes + place] - coded.t)
                    break
        elif start_s > 2 * _EARLY_S and container.format.name not in SPLICED_FORMATS:
            container.seek(round((start_s - _EARLY_S) * av.time_base) + (container.start_time or 0))
        for item in read_between(reader, start_s, end_s):
            if isinstance(item, Frame | PlaybackSound) and start_s <= item.t < end_s:
                yield item
            elif isinstance(item, Frame) and item.t >= end_s and not wants.playback:
                return


def length_s(path: str, analysed_s: float) -> float:
    """A file whose timestamps may reset is as long as it says, or as analysis found it to be.

    Raises InputError if it is no recording.
    """
    with connect(path) as connection, closing(Reader(connection, path, Wants())):
        is_spliced = connection.container.format.name in SPLICED_FORMATS
    stated_s = duration_s(path)
    return max(stated_s, analysed_s) if is_spliced or not stated_s else stated_s
