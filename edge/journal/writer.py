"""Writes a run's events and its match to the journal, in batches, on a thread of its own."""

import logging
import sqlite3
import time
from collections import deque
from collections.abc import Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from edge.config import Settings
from edge.errors import InputError
from edge.events import Event, Position, encode
from edge.host import EARLIEST_DATE
from edge.journal import store
from edge.journal.file import JournalFile
from edge.journal.matches import last_record
from edge.journal.outbox import MOST_WAITING, Entry, Opened, Outbox
from edge.journal.parts import PartWriter
from edge.match.record import MatchRecord, after_restart
from edge.media import Tick
from edge.output import Output
from edge.threads import Worker

log = logging.getLogger(__name__)

_BATCH_S, _SYNC_S, _RETRY_S = 0.02, 4.0, 10.0
_SHORTEST_GAP_S = 1.0


class _Row(NamedTuple):
    event: Event
    entry: Entry
    now_t: float


class Journal(Worker, Output):
    """What follows from one input is committed together, so a goal is never stored without its score."""

    takes = (Event, MatchRecord, Tick)

    def __init__(self, settings: Settings, outbox: Outbox | None = None) -> None:
        super().__init__("journal", close_timeout_s=2)
        self._file, self._limit_mb, self._outbox = (
            JournalFile(settings.data_folder),
            settings.journal.limit_mb,
            outbox,
        )
        self._waiting: deque[list[_Row | MatchRecord]] = deque(maxlen=MOST_WAITING)
        self._parts: PartWriter | None = None
        self._retry_s = self._sync_s = 0.0
        self._is_failing = self._is_dirty = False
        self._dropped = self._unwritten = self._overflowed = 0
        self.record, self.start_t = MatchRecord(), 0.0
        """What the run begins with: the last run's match, if that is still on, and its time."""
        self._record, self._t = self.record, 0.0
        for _ in range(2):
            try:
                self._open()
                self._resume(settings.match.idle_h * 3600)
                break
            except (OSError, sqlite3.Error) as error:
                self._fail(error)

    def _resume(self, idle_s: float) -> None:
        assert self._file.db
        if last := last_record(self._file.db):
            record, last_t, then = last
            now, gap_s = datetime.now(timezone.utc), _SHORTEST_GAP_S
            # A clock that was never set tells nothing of the gap.
            if then and min(then, now) > EARLIEST_DATE:
                gap_s = max(gap_s, (now - then).total_seconds())
            self.record, self.start_t = after_restart(record, last_t, gap_s, idle_s)
            self._record = self.record

    def take_all(self, items: Sequence[Event | MatchRecord | Tick]) -> None:
        batch: list[_Row | MatchRecord] = []
        for item in items:
            if isinstance(item, Tick):
                self._t = item.t
            elif isinstance(item, MatchRecord):
                batch.append(item)
            elif not isinstance(item, Position):
                batch.append(_Row(item, Entry(item.type, encode(item).decode(), time.monotonic()), self._t))
        if not batch:
            return
        if len(self._waiting) == MOST_WAITING:
            self._overflowed += 1
        self._waiting.append(batch)
        self.wake.set()

    def stats(self) -> dict[str, object]:
        return {
            "journal_ok": self._file.db is not None,
            "events_not_journalled": self._unwritten + self._overflowed,
            "events_lost_to_damage": self._file.lost_to_damage,
            "undelivered_dropped": self._dropped,
        }

    def work(self) -> None:
        self.rest(1.0)
        self.closing.wait(_BATCH_S)
        self.finish()

    def finish(self) -> None:
        items = [item for _ in range(len(self._waiting)) for item in self._waiting.popleft()]
        # After damage there is a new file at once, which deserves a second try.
        for _ in range(2):
            try:
                if db := self._check():
                    self._commit(db, items)
                break
            except (OSError, sqlite3.Error, InputError) as error:
                self._fail(error)
        for item in items:
            if isinstance(item, MatchRecord):
                self._record = item
                continue
            if item.entry.seq is None:
                self._unwritten += 1
            if self._outbox:
                self._outbox.put(item.entry)
        try:
            self._sync()
        except sqlite3.Error as error:
            self._fail(error)

    def release(self) -> None:
        """After the thread and MQTT have closed: note the last deliveries and let go of the folder."""
        if not self.is_alive():
            self.finish()
            self._file.release()

    def _check(self) -> sqlite3.Connection | None:
        if self._file.has_moved():
            self._file.let_go_of_moved()
        if self._outbox and self._outbox.is_unreadable.is_set():
            self._outbox.is_unreadable.clear()
            self._file.repair()
        if not self._file.db and time.monotonic() >= self._retry_s:
            self._open()
        return self._file.db

    def _open(self) -> None:
        db, self._parts = self._file.open(), None
        self._dropped = db.execute("SELECT dropped FROM totals").fetchone()[0]
        if self._outbox:
            self._outbox.put(Opened(db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0]))

    def _commit(self, db: sqlite3.Connection, items: list[_Row | MatchRecord]) -> None:
        waiting = self._outbox.delivered if self._outbox else deque()
        delivered = [waiting.popleft() for _ in range(len(waiting))]
        if not items and not delivered:
            return
        if not self._parts:
            self._parts = PartWriter(db, self.start_t)
            self._parts.note_record(self._record)
        written = []
        with db:
            # The body is compared too, since the file may have been replaced since it was read.
            marks = [(entry.seq, entry.body) for entry in delivered]
            db.executemany("UPDATE events SET pending = 0 WHERE seq = ? AND body = ?", marks)
            for item in items:
                if isinstance(item, MatchRecord):
                    self._parts.note_record(item)
                    continue
                event, entry, now_t = item
                seq = store.insert(db, event.run, entry.type, entry.body, is_pending=bool(self._outbox))
                self._parts.note_event(seq, event, now_t)
                written.append((entry, seq))
            self._parts.save()
        for entry, seq in written:
            entry.seq = seq
        self._is_dirty, self._is_failing = True, False

    def _sync(self) -> None:
        if not (db := self._file.db) or not self._is_dirty or time.monotonic() < self._sync_s:
            return
        if dropped := store.trim(db, self._limit_mb):
            self._dropped += dropped
            log.warning("the journal is full: %d undelivered events were dropped", dropped)
        # A checkpoint syncs the log to the card first.
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self._is_dirty, self._sync_s = False, time.monotonic() + _SYNC_S

    def _fail(self, error: Exception) -> None:
        self._file.close()
        if store.is_damage(error):
            try:
                self._file.repair()
                return
            except (OSError, sqlite3.Error) as second:
                error = second
        self._retry_s = time.monotonic() + _RETRY_S
        if not self._is_failing:
            log.warning("cannot write the journal %s (%s); events still go out", self._file.path, error)
        self._is_failing = True
