"""The journal's format, and reading it."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from edge.errors import InputError
from edge.events import Event, Match, decode

FILE_NAME = "journal.sqlite"
FORMAT = 1
_SCHEMA = f"""
    BEGIN;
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
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_TRIM_ROWS = 250


def _format(db: sqlite3.Connection, path: Path) -> int:
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(f"{path} was written by a newer Touchline. Upgrade this one")
    return found


def open_for_writing(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=1, check_same_thread=False)
    is_new = not _format(db, path)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -500;")
    if is_new:
        db.executescript(_SCHEMA)
    return db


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
            if db.execute(oldest % "NOT pending").rowcount:
                continue
            if not (count := db.execute(oldest % "pending").rowcount):
                break
            dropped += count
            db.execute("UPDATE totals SET dropped = dropped + ?", (count,))
    return dropped


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=1)) as db:
            _format(db, path)
            yield db
    except sqlite3.Error as error:
        raise InputError(f"cannot read the journal {path}: {error}. Check the path") from None


def pending(path: Path, after: int, up_to: int, limit: int) -> list[tuple[int, str, str]]:
    """The sequence number, type and body of events that no broker has taken."""
    query = "SELECT seq, type, body FROM events WHERE pending AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?"
    with _reading(path) as db:
        return db.execute(query, (after, up_to, limit)).fetchall()


def history(path: Path, run: str, types: Collection[str], limit: int) -> list[str]:
    """The bodies of a run's latest events of these types, oldest first."""
    marks = ",".join("?" * len(types))
    query = f"SELECT body FROM events WHERE run = ? AND type IN ({marks}) ORDER BY seq DESC LIMIT ?"
    with _reading(path) as db:
        return [body for (body,) in db.execute(query, (run, *types, limit))][::-1]


def latest(path: Path, run: str | None = None) -> list[Event]:
    """The events of the latest match, or with none of the latest run. `run` confines the search."""
    with _reading(path) as db:
        rows = db.execute("SELECT body FROM events WHERE type = 'match' AND run = coalesce(?, run)", (run,))
        marks = [event for (body,) in rows if isinstance(event := decode(body), Match)]
        start = next((mark for mark in reversed(marks) if mark.state == "started"), None)
        last = db.execute("SELECT run FROM events ORDER BY seq DESC LIMIT 1").fetchone()
        run = start.run if start else run or (last and last[0])
        events = [decode(body) for (body,) in db.execute("SELECT body FROM events WHERE run = ?", (run,))]
    if not start:
        return events
    end_t = marks[-1].t if marks[-1].state == "ended" else float("inf")
    # A withdrawal or a departure may come after the final whistle, and still belongs to the match.
    return [e for e in events if getattr(e, "end", e.t) >= start.t and (e.t <= end_t or hasattr(e, "target"))]
