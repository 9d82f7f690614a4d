"""Reads the journal by match, and adds later edits to one."""

import logging
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from edge import events as ev
from edge.errors import InputError
from edge.journal import store
from edge.match.record import MatchRecord

log = logging.getLogger(__name__)

# These may be decided after a match has ended or begun, and belong to the time that they tell of.
_LATE = (ev.Transition, ev.View, ev.Sport, ev.Audio, ev.Sound, ev.Excitement, ev.Highlight, ev.Reaction)
_MOST_LATE_ROWS = 500


class _Part(NamedTuple):
    record: int
    run: str
    first_seq: int
    last_seq: int
    run_start_t: float | None
    """This and the rest are None for edits made afterwards."""
    start_t: float | None
    end_t: float | None


@dataclass
class StoredMatch:
    """A match, or footage outside any."""

    id: int
    utc: str
    record: MatchRecord
    start_t: float = 0.0
    length_s: float = 0.0
    run_starts: dict[str, float] = field(default_factory=dict)
    """For each run, where the media clock stood as it began."""

    @property
    def is_match(self) -> bool:
        return self.record.started is not None

    @property
    def teams(self) -> tuple[str, ...]:
        return self.record.teams if self.is_match else ()

    @property
    def score(self) -> ev.Score | None:
        return self.record.score.event


def _parts(db: sqlite3.Connection) -> list[_Part]:
    return [_Part(*row) for row in db.execute(f"SELECT {', '.join(_Part._fields)} FROM parts ORDER BY id")]


def _matches(db: sqlite3.Connection) -> dict[int, StoredMatch]:
    found = {
        number: StoredMatch(number, utc, msgspec.json.decode(body, type=MatchRecord))
        for number, utc, body in db.execute("SELECT id, utc, body FROM records ORDER BY id")
    }
    for part in _parts(db):
        if part.start_t is not None and (match := found.get(part.record)):
            if not match.run_starts:
                match.start_t = part.start_t
            match.length_s = max(match.length_s, (part.end_t or 0) - match.start_t)
            match.run_starts[part.run] = part.run_start_t or 0.0
    return found


def list_matches(path: Path) -> list[StoredMatch]:
    with store.reading(path) as db:
        return list(_matches(db).values())


def read_match(path: Path, match_id: int | None = None, key: str = "") -> tuple[StoredMatch, list[ev.Event]]:
    """By default the latest match, or with none the latest footage. Later edits are included."""
    with store.reading(path) as db:
        matches = {number: one for number, one in _matches(db).items() if not key or one.record.key == key}
        if match_id is None:
            match_id = max(matches, key=lambda number: (matches[number].is_match, number), default=None)
        if match_id is None:
            raise InputError(f"{path} holds no events")
        if match_id not in matches:
            raise InputError(f"the journal has no match {match_id}. `touchline matches` lists them")
        events = list(_events(db, match_id))
        ids = {event.id for event in events}
        for (body,) in db.execute(
            "SELECT body FROM events WHERE type IN ('retract', 'correction') ORDER BY seq"
        ):
            edit = ev.decode(body)
            if getattr(edit, "target", None) in ids and edit.id not in ids:
                events.append(edit)
                ids.add(edit.id)
    return matches[match_id], events


def _events(db: sqlite3.Connection, match_id: int) -> Iterator[ev.Event]:
    parts, matches = _parts(db), _matches(db)

    def late(earlier: _Part, later: _Part) -> list[ev.Event]:
        """Those of the later part that tell of the earlier. A match claims what spans its edge."""
        is_match = matches[earlier.record].is_match
        return [
            event
            for event in _read(db, later, min(later.last_seq, later.first_seq + _MOST_LATE_ROWS))
            if isinstance(event, _LATE)
            and (event.t if is_match else getattr(event, "end", event.t)) < (later.start_t or 0)
        ]

    for part in parts:
        if part.record == match_id:
            same_run = [other for other in parts if other.run == part.run]
            place = same_run.index(part)
            earlier = {event.id for event in late(same_run[place - 1], part)} if place else set()
            yield from (event for event in _read(db, part, part.last_seq) if event.id not in earlier)
            for later in same_run[place + 1 : place + 2]:
                yield from late(part, later)


def _read(db: sqlite3.Connection, part: _Part, last_seq: int) -> Iterator[ev.Event]:
    lost = 0
    for row in store.readable_rows(db, part.first_seq, last_seq):
        if row is None:
            lost += 1
        elif row[1] == part.run:
            yield ev.decode(row[3])
    if lost:
        log.warning("the journal is damaged, and %d events cannot be read", lost)


def append_to_match(path: Path, match_id: int, events: Sequence[ev.Event]) -> None:
    """Stores edits, which have their ids and share a `run`. A live run may be writing meanwhile."""
    try:
        with closing(store.open_for_writing(path)) as db, db:
            db.execute("PRAGMA synchronous = FULL")
            for event in events:
                seq = store.insert(db, event.run, event.type, ev.encode(event).decode(), is_pending=False)
                mine = seq, match_id, event.run
                if not db.execute(
                    "UPDATE parts SET last_seq = ? WHERE record = ? AND run = ?", mine
                ).rowcount:
                    db.execute(
                        "INSERT INTO parts (first_seq, last_seq, record, run) VALUES (?1, ?1, ?2, ?3)", mine
                    )
    except sqlite3.Error as error:
        raise InputError(f"cannot write the journal {path}: {error}") from None


def history(path: Path, keys: Collection[str], types: Collection[str], limit: int) -> list[str]:
    """The bodies of the latest events of these types in the records with these keys, oldest first."""
    query = f"""
        SELECT events.body FROM records
        CROSS JOIN parts ON parts.record = records.id
        CROSS JOIN events ON seq BETWEEN first_seq AND last_seq AND events.run = parts.run
        WHERE key IN ({",".join("?" * len(keys))}) AND type IN ({",".join("?" * len(types))})
        ORDER BY seq DESC LIMIT ?
    """
    with store.reading(path) as db:
        return [body for (body,) in db.execute(query, (*keys, *types, limit))][::-1]


def last_record(db: sqlite3.Connection) -> tuple[MatchRecord, float, datetime | None] | None:
    """What was on when the last run stopped, and when that was on the media clock and the wall clock."""
    row = db.execute(
        "SELECT body, end_t, end_utc FROM parts JOIN records ON records.id = record "
        "WHERE start_t IS NOT NULL ORDER BY parts.id DESC LIMIT 1"
    ).fetchone()
    if not row:
        return None
    body, end_t, end_utc = row
    when = msgspec.convert(end_utc, datetime) if end_utc else None
    return msgspec.json.decode(body, type=MatchRecord), end_t, when
