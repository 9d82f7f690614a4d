"""The journal's format: opening it, bringing an older one up to date, and keeping it within its limit."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from edge.errors import InputError
from edge.events import Match, decode
from edge.journal.parts import PartWriter
from edge.match.record import MatchRecord

FILE_NAME = "journal.sqlite"
FORMAT = 2
_FORMAT_1 = """
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY AUTOINCREMENT,
        run TEXT NOT NULL,
        type TEXT NOT NULL,
        body TEXT NOT NULL,
        pending INTEGER NOT NULL
    );
    CREATE INDEX outbox ON events (seq) WHERE pending;
    CREATE INDEX runs ON events (run);
    CREATE INDEX matches ON events (seq) WHERE type = 'match';
    CREATE TABLE totals (dropped INTEGER NOT NULL);
    INSERT INTO totals VALUES (0);
"""
# A record is a match, or the footage between two. A part is the events that one run gave it.
_MATCH_TABLES = """
    CREATE {temporary} TABLE records (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        key TEXT NOT NULL UNIQUE,
        utc TEXT NOT NULL,
        body TEXT NOT NULL
    );
    CREATE {temporary} TABLE parts (
        id INTEGER PRIMARY KEY,
        record INTEGER NOT NULL,
        run TEXT NOT NULL,
        first_seq INTEGER NOT NULL,
        last_seq INTEGER NOT NULL,
        run_start_t REAL,
        start_t REAL,
        end_t REAL,
        end_utc TEXT
    );
"""
_EDITS_INDEX = "CREATE INDEX edits ON events (seq) WHERE type IN ('retract', 'correction');"
_TRIM_ROWS, _READ_ROWS = 250, 500


def is_damage(error: BaseException | None) -> bool:
    """As against a full or read-only disk, or a lock."""
    return type(error) is sqlite3.DatabaseError


def _format(db: sqlite3.Connection, path: Path) -> int:
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(f"{path} was written by a newer Touchline. Upgrade this one")
    return found


def open_for_writing(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=5, check_same_thread=False)
    try:
        found = _format(db, path)
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -500;")
        if found < FORMAT:
            with db:
                tables = ("" if found else _FORMAT_1) + _MATCH_TABLES.format(temporary="") + _EDITS_INDEX
                db.executescript(f"BEGIN IMMEDIATE; {tables} PRAGMA user_version = {FORMAT};")
                find_matches(db)
    except (sqlite3.Error, InputError):
        db.close()
        raise
    return db


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Changes nothing, even in an older journal."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=5)) as db:
            if _format(db, path) < FORMAT:
                db.executescript(_MATCH_TABLES.format(temporary="TEMP"))
                find_matches(db)
            yield db
    except sqlite3.Error as error:
        raise InputError(f"cannot read the journal {path}: {error}. Check the path") from error


def find_matches(db: sqlite3.Connection) -> None:
    """Makes the records from the events alone, as format 1 needs. There a match lay within one run."""
    marks = dict(db.execute("SELECT seq, body FROM events WHERE type = 'match'").fetchall())
    for run, first, last in db.execute("SELECT run, min(seq), max(seq) FROM events GROUP BY run ORDER BY 2"):
        parts, record = PartWriter(db), MatchRecord(is_over=True)
        mine = {
            seq: msgspec.json.decode(body, type=Match) for seq, body in marks.items() if first <= seq <= last
        }
        for seq, mark in (*mine.items(), (last + 1, None)):
            stop = seq if mark and mark.state == "ended" else seq - 1
            # The latest time is among the last few events, since some are decided late.
            query = "SELECT seq, body FROM events WHERE seq BETWEEN ? AND ? AND run = ? ORDER BY seq"
            rows = db.execute(f"{query} LIMIT 1", (first, stop, run)).fetchall()
            rows += db.execute(f"{query} DESC LIMIT 20", (first, stop, run)).fetchall()[::-1]
            parts.note_record(record)
            for row_seq, body in rows:
                parts.note_event(row_seq, decode(body))
            if mark:
                started = mark if mark.state == "started" else None
                record = MatchRecord(begun_t=mark.t, started=started, teams=mark.teams, is_over=True)
            first = stop + 1
        parts.save()


def insert(db: sqlite3.Connection, run: str, kind: str, body: str, *, is_pending: bool) -> int:
    query = "INSERT INTO events (run, type, body, pending) VALUES (?, ?, ?, ?)"
    return db.execute(query, (run, kind, body, is_pending)).lastrowid or 0


def readable_rows(db: sqlite3.Connection, first: int, last: int) -> Iterator[tuple[Any, ...] | None]:
    """The rows of `events` between two numbers, with None for each that damage has taken."""
    query = "SELECT seq, run, type, body, pending FROM events WHERE seq BETWEEN ? AND ? ORDER BY seq"

    def read(start: int, stop: int) -> Iterator[tuple[Any, ...] | None]:
        try:
            yield from db.execute(query, (start, stop)).fetchall()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            if start < stop:
                yield from read(start, (start + stop) // 2)
                yield from read((start + stop) // 2 + 1, stop)
            else:
                yield None

    for start in range(first, last + 1, _READ_ROWS):
        yield from read(start, min(start + _READ_ROWS - 1, last))


def trim(db: sqlite3.Connection, limit_mb: int) -> int:
    """Delete the oldest events, delivered ones first, down to the limit. Returns how many were not."""
    used = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    oldest = (
        f"DELETE FROM events WHERE seq IN (SELECT seq FROM events WHERE %s ORDER BY seq LIMIT {_TRIM_ROWS})"
    )
    dropped = 0
    with db:
        while db.execute(used).fetchone()[0] > limit_mb * 2**20:
            if not db.execute(oldest % "NOT pending").rowcount:
                if not (count := db.execute(oldest % "pending").rowcount):
                    break
                dropped += count
                db.execute("UPDATE totals SET dropped = dropped + ?", (count,))
            db.execute(
                "DELETE FROM parts WHERE id < (SELECT max(id) FROM parts) "
                "AND NOT EXISTS (SELECT 1 FROM events WHERE seq BETWEEN first_seq AND last_seq)"
            )
            db.execute("DELETE FROM records WHERE id NOT IN (SELECT record FROM parts)")
    return dropped


def pending(path: Path, after: int, up_to: int, limit: int) -> list[tuple[int, str, str]]:
    """The sequence number, type and body of events that no broker has taken."""
    query = "SELECT seq, type, body FROM events WHERE pending AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?"
    with reading(path) as db:
        return db.execute(query, (after, up_to, limit)).fetchall()
