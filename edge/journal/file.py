"""A run's hold on the journal's file, which may be deleted, replaced or damaged under it."""

import fcntl
import logging
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from edge.errors import InputError
from edge.files import whole_or_not_at_all
from edge.journal import store
from edge.journal.repair import SIDE_FILES, repair

log = logging.getLogger(__name__)


def _inode(path: Path | str) -> tuple[int, int] | None:
    with suppress(OSError):
        found = os.stat(path)
        return found.st_dev, found.st_ino
    return None


class JournalFile:
    def __init__(self, folder: Path) -> None:
        self.path = folder / store.FILE_NAME
        self.db: sqlite3.Connection | None = None
        self.lost_to_damage = 0
        self._lock: int | None = None
        self._inodes: dict[str, tuple[int, int] | None] = {}

    def open(self) -> sqlite3.Connection:
        self._take_folder()
        self.db = store.open_for_writing(self.path)
        self.db.execute("SELECT max(seq) FROM events")
        self._inodes = {suffix: _inode(f"{self.path}{suffix}") for suffix in ("", *SIDE_FILES)}
        return self.db

    def has_moved(self) -> bool:
        return self.db is not None and _inode(self.path) != self._inodes[""]

    def let_go_of_moved(self) -> None:
        """One that was deleted is still open here, and is written out again whole."""
        assert self.db
        # Its log would otherwise be played into the file that has taken its place.
        for suffix in SIDE_FILES:
            if _inode(side := Path(f"{self.path}{suffix}")) == self._inodes[suffix]:
                side.unlink(missing_ok=True)
        if self.path.exists():
            log.warning("the journal %s was replaced; the new one is used from here on", self.path)
        else:
            log.warning("the journal %s was deleted during the run, and is made again", self.path)
            with whole_or_not_at_all(self.path) as draft, closing(sqlite3.connect(draft)) as copy:
                self.db.backup(copy)
        self.close()

    def repair(self) -> None:
        self.close()
        self.lost_to_damage += repair(self.path)

    def close(self) -> None:
        if self.db:
            self.db.close()
        self.db = None

    def release(self) -> None:
        self.close()
        self._free_folder()

    def _take_folder(self) -> None:
        self._free_folder()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = os.open(self.path.parent, os.O_RDONLY)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._free_folder()
            raise InputError(
                f"another run is using the data folder {self.path.parent}. Stop it, or give this one --data"
            ) from None

    def _free_folder(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None
