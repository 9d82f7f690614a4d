"""Reads saved chat, puts it in order and lines it up with the recording."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import chain
from pathlib import Path

from edge.errors import InputError
from edge.media import Chat
from edge.sources.chat_forms.json_forms import OPENING, read_json
from edge.sources.chat_forms.stamps import DAY_S, Said, Stamps
from edge.sources.chat_forms.text_forms import read_text
from edge.text import read_blocks, split_lines

log = logging.getLogger(__name__)

LIMIT_MB = 500
LONGEST_S = 7 * DAY_S
# A first message later than this more likely means a wrong origin than a quiet start.
_LATE_S = 600
# How long before its first message a recording may begin, and still be the one that `--at` dates.
_LEAD_S = 3 * 3600


def read_chat(path: str, offset_s: float = 0, at: datetime | None = None) -> Iterator[Chat]:
    """The messages in order of time, from 0 on. `at` is when the recording began, if that is known.

    The whole log is checked before this returns. It waits in a temporary database, which SQLite keeps
    on disk once it is large, so that memory does not grow with it.
    """
    stamps, store = Stamps(), sqlite3.connect("", check_same_thread=False)
    try:
        first, last = _load(store, path, stamps)
        shift_s = offset_s - _origin(path, stamps, first, last, at, is_offset=bool(offset_s))
        if last + shift_s > LONGEST_S:
            raise InputError(f"the chat log {path} runs for over a week. Give its times in seconds")
    except BaseException:
        store.close()
        raise
    if stamps.untimed:
        log.warning("%d of the messages in %s have no time, and are left out", stamps.untimed, path)
    if last + shift_s < 0:
        log.warning("every message in %s comes before the recording begins. Check chat.offset_s", path)
    elif first + shift_s > _LATE_S and not offset_s:
        log.warning(
            "the first message in %s comes %.0f s into the recording. If it should not, set chat.offset_s",
            path,
            first + shift_s,
        )
    return _in_order(store, shift_s)


def _said(path: str, stamps: Stamps) -> Iterator[Said]:
    blocks = read_blocks(Path(path), "chat log", LIMIT_MB)
    opening = next(blocks, "")
    text = chain([opening], blocks)
    return read_json(text, stamps) if OPENING.match(opening) else read_text(split_lines(text), stamps)


def _load(store: sqlite3.Connection, path: str, stamps: Stamps) -> tuple[float, float]:
    """Gives the first time and the last."""
    try:
        store.execute("CREATE TABLE said (t REAL, text BLOB)")
        rows = ((t, text.encode(errors="replace")) for t, text in _said(path, stamps))
        store.executemany("INSERT INTO said VALUES (?, ?)", rows)
        store.execute("CREATE INDEX by_time ON said (t)")
        first, last = store.execute("SELECT min(t), max(t) FROM said").fetchone()
    except (ValueError, sqlite3.Error) as error:
        raise InputError(f"cannot read the chat log {path}: {error}") from None
    if first is None:
        raise InputError(f"the chat log {path} holds no timed messages. Check that it is the right file")
    return first, last


def _origin(
    path: str, stamps: Stamps, first: float, last: float, at: datetime | None, is_offset: bool
) -> float:
    """The log's own time at which the recording begins, before chat.offset_s."""
    if stamps.kind == "elapsed":
        if stamps.start_s:
            log.warning(
                "%s was cut %.0f s into its video, and the recording is taken to begin there too. "
                "For the whole video, set chat.offset_s to that",
                path,
                stamps.start_s,
            )
        return stamps.start_s
    if is_offset:
        return first
    if at:
        began = at.timestamp()
        if stamps.kind == "of_day":
            of_day = (at - at.replace(hour=0, minute=0, second=0, microsecond=0)).total_seconds()
            began = (of_day - first + _LEAD_S) % DAY_S + first - _LEAD_S
        if first - _LEAD_S <= began <= last:
            return began
    log.warning(
        "%s has times of day%s, so its first message is taken as the start of the recording. "
        "To line it up, give --at, or that message's time in the recording as chat.offset_s",
        path,
        " that --at is not among" if at else "",
    )
    return first


def _in_order(store: sqlite3.Connection, shift_s: float) -> Iterator[Chat]:
    with closing(store):
        for t, text in store.execute("SELECT t, text FROM said WHERE t >= ? ORDER BY t, rowid", [-shift_s]):
            yield Chat(t + shift_s, text.decode())
