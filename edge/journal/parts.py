"""Files each event of a run under the match that was on."""

import sqlite3
from dataclasses import dataclass

import msgspec

from edge.events import Event
from edge.match.record import MatchRecord


@dataclass
class _Part:
    id: int | None
    last_seq: int
    end_t: float
    end_utc: str


class PartWriter:
    """Its caller holds the transaction. A record with no events is never stored."""

    def __init__(self, db: sqlite3.Connection, run_start_t: float = 0.0) -> None:
        self._db, self._run_start_t = db, run_start_t
        self._record = MatchRecord()
        self._part: _Part | None = None
        self._is_saved = True

    def note_record(self, record: MatchRecord) -> None:
        if record.key != self._record.key:
            self.save()
            self._part = None
        self._record, self._is_saved = record, False

    def note_event(self, seq: int, event: Event, now_t: float = 0.0) -> None:
        part = self._part = self._part or self._begin(seq, event)
        part.last_seq, part.end_utc = seq, event.utc or ""
        part.end_t = max(part.end_t, now_t, getattr(event, "end", event.t))

    def _begin(self, seq: int, event: Event) -> _Part:
        record, start_t = self._record, max(self._record.begun_t, self._run_start_t)
        self._db.execute(
            "INSERT INTO records (key, utc, body) SELECT ?1, ?2, '' "
            "WHERE NOT EXISTS (SELECT 1 FROM records WHERE key = ?1)",
            (record.key, event.utc or ""),
        )
        part = self._db.execute(
            "INSERT INTO parts (record, run, first_seq, last_seq, run_start_t, start_t) "
            "SELECT id, ?, ?, ?, ?, ? FROM records WHERE key = ?",
            (event.run, seq, seq, self._run_start_t, start_t, record.key),
        )
        self._is_saved = False
        return _Part(part.lastrowid, seq, start_t, "")

    def save(self) -> None:
        if not (part := self._part):
            return
        self._db.execute(
            "UPDATE parts SET last_seq = ?, end_t = ?, end_utc = ? WHERE id = ?",
            (part.last_seq, part.end_t, part.end_utc, part.id),
        )
        if not self._is_saved:
            body = msgspec.json.encode(self._record).decode()
            self._db.execute("UPDATE records SET body = ? WHERE key = ?", (body, self._record.key))
            self._is_saved = True
