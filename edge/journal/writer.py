"""Writes every event of a run to SQLite. The journal is also MQTT's outbox."""

import fcntl
import logging
import os
import secrets
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from edge.errors import InputError
from edge.events import Event, encode
from edge.journal.store import FILE_NAME, open_for_writing, trim
from edge.threads import Worker

log = logging.getLogger(__name__)

_BATCH_S, _SYNC_S, _RETRY_S = 0.02, 4.0, 10.0
MOST_WAITING = 10_000


@dataclass
class Entry:
    type: str
    body: bytes
    decided_s: float = 0.0
    """On the monotonic clock."""
    seq: int | None = None
    """None while the journal cannot be written."""


class Journal(Worker):
    def __init__(self, folder: Path, limit_mb: int, is_outbox: bool) -> None:
        super().__init__("journal")
        self.path, self._limit_mb, self._is_outbox = folder / FILE_NAME, limit_mb, is_outbox
        self.on_commit: Callable[[Sequence[Entry]], object] = lambda entries: None
        self._waiting: deque[tuple[Event, float]] = deque(maxlen=MOST_WAITING)
        self._delivered: deque[int] = deque(maxlen=10 * MOST_WAITING)
        self._lock: int | None = None
        self._db: sqlite3.Connection | None = None
        self._retry_s = self._sync_s = 0.0
        self._is_failing = self._is_dirty = False
        self._dropped = self._unwritten = self.last_seq = 0
        self._open()

    def send(self, event: Event) -> None:
        self._unwritten += len(self._waiting) == MOST_WAITING
        self._waiting.append((event, time.monotonic()))
        self.wake.set()

    def delivered(self, seq: int) -> None:
        self._delivered.append(seq)

    def stats(self) -> dict[str, object]:
        return {
            "journal_ok": self._db is not None,
            "events_not_journalled": self._unwritten,
            "undelivered_dropped": self._dropped,
        }

    def work(self) -> None:
        self.rest(1.0)
        self.closing.wait(_BATCH_S)
        self.finish()

    def finish(self) -> None:
        if not self._db and time.monotonic() >= self._retry_s:
            self._open()
        waiting = [self._waiting.popleft() for _ in range(len(self._waiting))]
        entries = [Entry(event.type, encode(event), decided_s) for event, decided_s in waiting]
        try:
            if self._db:
                self._commit(self._db, [event for event, _ in waiting], entries)
        except sqlite3.Error as error:
            self._fail(error)
        self._unwritten += sum(entry.seq is None for entry in entries)
        self.on_commit(entries)
        try:
            if self._db and self._is_dirty and time.monotonic() >= self._sync_s:
                self._sync(self._db)
        except sqlite3.Error as error:
            self._fail(error)

    def release(self) -> None:
        """After the thread and MQTT have closed: note the last deliveries and let go of the folder."""
        if self.is_alive():
            return
        self.finish()
        if self._db:
            self._db.close()
        if self._lock is not None:
            os.close(self._lock)

    def _commit(self, db: sqlite3.Connection, events: list[Event], entries: list[Entry]) -> None:
        delivered = [(self._delivered.popleft(),) for _ in range(len(self._delivered))]
        if not events and not delivered:
            return
        with db:
            db.executemany("UPDATE events SET pending = 0 WHERE seq = ?", delivered)
            seqs = [
                db.execute(
                    "INSERT INTO events (run, type, body, pending) VALUES (?, ?, ?, ?)",
                    (event.run, entry.type, entry.body.decode(), self._is_outbox),
                ).lastrowid
                for event, entry in zip(events, entries, strict=True)
            ]
        for entry, seq in zip(entries, seqs, strict=True):
            entry.seq = seq
        self._is_dirty, self._is_failing = True, False

    def _sync(self, db: sqlite3.Connection) -> None:
        if dropped := trim(db, self._limit_mb):
            self._dropped += dropped
            log.warning("the journal is full: %d undelivered events were dropped", dropped)
        # A checkpoint syncs the log to the card first.
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self._is_dirty, self._sync_s = False, time.monotonic() + _SYNC_S

    def _open(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._take_folder()
            self._db = open_for_writing(self.path)
            self.last_seq = self._db.execute("SELECT coalesce(max(seq), 0) FROM events").fetchone()[0]
            self._dropped = self._db.execute("SELECT dropped FROM totals").fetchone()[0]
        except (OSError, sqlite3.Error) as error:
            self._fail(error)

    def _take_folder(self) -> None:
        if self._lock is not None:
            return
        lock = os.open(self.path.parent, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            raise InputError(
                f"another run is using the data folder {self.path.parent}. Stop it, or give this one --data"
            ) from None
        self._lock = lock

    def _fail(self, error: Exception) -> None:
        if self._db:
            self._db.close()
        self._db, self._retry_s = None, time.monotonic() + _RETRY_S
        if type(error) is sqlite3.DatabaseError:
            aside = self.path.with_name(f"damaged-{secrets.token_hex(3)}-{FILE_NAME}")
            log.warning("the journal is damaged (%s). It is kept as %s, and a new one begun", error, aside)
            for suffix in ("", "-wal", "-shm"):
                with suppress(OSError):
                    os.replace(f"{self.path}{suffix}", f"{aside}{suffix}")
                    self._retry_s = 0
        elif not self._is_failing:
            log.warning("cannot write the journal %s (%s); events still go out", self.path, error)
            self._is_failing = True
