"""What there is to review: a journal's matches, or the recordings in a file of events."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from edge.errors import InputError
from edge.events import Event
from edge.export.match_list import match_line
from edge.export.records import Record, is_journal, read_records
from edge.export.timeline import Facts, Timeline
from edge.journal.matches import list_matches


class Matches:
    """A key is a journal's match id, or a recording's place in the file, from 1. Any thread may call."""

    def __init__(self, path: Path, facts: Facts, match_id: int | None = None, source: str = "") -> None:
        self._path, self._facts, self._source = path, facts, source
        self._is_journal = is_journal(path)
        self._lock = threading.RLock()
        records = read_records(path, match_id, source)
        self.first_key = records[0].match.id if records[0].match else 1
        self._last_read = self.first_key, Timeline(records[0], facts)

    def choices(self) -> list[tuple[int, str]]:
        if self._is_journal:
            return [(one.id, match_line(self._path, one)) for one in reversed(list_matches(self._path))]
        return list(enumerate((one.source for one in read_records(self._path, None, self._source)), 1))

    def _record(self, key: int) -> Record:
        if self._is_journal:
            return read_records(self._path, key)[0]
        records = read_records(self._path, None, self._source)
        if not 1 <= key <= len(records):
            raise InputError(f"{self._path} has no recording {key}")
        return records[key - 1]

    def read(self, key: int) -> Timeline:
        """Afresh, since a live run or another review may have added to it."""
        with self._lock:
            # The command line's recording and kick-offs are of the match that it chose, and no other.
            facts = self._facts if key == self.first_key else Facts(half_s=self._facts.half_s)
            self._last_read = key, Timeline(self._record(key), facts)
            return self._last_read[1]

    def as_last_read(self, key: int) -> Timeline:
        last_key, timeline = self._last_read
        return timeline if last_key == key else self.read(key)

    def edit(self, key: int, make_events: Callable[[Timeline], Sequence[Event]]) -> Timeline:
        with self._lock:
            timeline = self.as_last_read(key)
            timeline.record.append(make_events(timeline))
            return self.read(key)
