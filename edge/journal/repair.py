"""Makes a sound journal out of what can be read of a damaged one."""

import logging
import os
import secrets
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from edge.journal import store

log = logging.getLogger(__name__)

SIDE_FILES = ("-wal", "-shm")


def repair(path: Path) -> int:
    """Keeps the damaged file beside the new one. Returns how many events could not be saved."""
    aside = path.with_name(f"damaged-{secrets.token_hex(3)}-{path.name}")
    os.replace(path, aside)
    for suffix in SIDE_FILES:
        with suppress(FileNotFoundError):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    saved = lost = 0
    with closing(sqlite3.connect(aside)) as old, closing(store.open_for_writing(path)) as new, new:
        for row in store.readable_rows(old, 1, _last_seq(old)):
            if row is None:
                lost += 1
            else:
                new.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)
                saved += 1
        _copy_matches(old, new)
    log.warning(
        "the journal is damaged, and is kept as %s. %d events were saved from it, and %d are lost",
        *(aside, saved, lost),
    )
    return lost


def _last_seq(old: sqlite3.Connection) -> int:
    for query in ("SELECT max(seq) FROM events", "SELECT seq FROM sqlite_sequence WHERE name = 'events'"):
        with suppress(sqlite3.DatabaseError):
            return next(old.execute(query), [0])[0] or 0
    return 0


def _copy_matches(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    try:
        records, parts = (old.execute(f"SELECT * FROM {table}").fetchall() for table in ("records", "parts"))
    except sqlite3.DatabaseError:
        store.find_matches(new)
        return
    new.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", records)
    new.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", parts)
    # Numbers that the lost events had must not be given again, since the parts still span them.
    new.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'events'", (_last_seq(old),))
