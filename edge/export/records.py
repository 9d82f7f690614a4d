"""Reads the events of an analysed file or of a journal's match, and adds edits to them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from edge.errors import InputError
from edge.events import Event, decode, encode
from edge.journal import store
from edge.journal.matches import StoredMatch, append_to_match, read_match

_LONGEST_LINE = 2**20
_NOT_AN_EVENT = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


@dataclass(frozen=True)
class Record:
    """The events of one match or one recording, in the order they were sent."""

    path: Path
    events: Sequence[Event]
    match: StoredMatch | None = None

    def __post_init__(self) -> None:
        if not self.events:
            raise InputError(
                f"{self.path} holds no events of this match: none yet, or it is past journal.limit_mb"
            )

    @property
    def source(self) -> str:
        return self.events[0].source

    def append(self, edits: Sequence[Event]) -> None:
        if self.match:
            append_to_match(self.path, self.match.id, edits)
        else:
            _append_lines(self.path, edits)


def events_file(path: Path) -> Path:
    """`path` itself, a data folder's journal, or the JSON Lines that lie beside a recording."""
    if path.is_dir():
        return path / store.FILE_NAME
    is_binary = path.is_file() and b"\0" in _head(path)
    if not is_binary or is_journal(path) or path.suffix == ".jsonl":
        return path
    beside = path.with_suffix(".jsonl")
    if not beside.is_file():
        raise InputError(
            f"{path} holds no events. If it is a recording, analyse it first: "
            f"touchline analyze {path} > {beside}"
        )
    return beside


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def is_journal(path: Path) -> bool:
    return path.is_file() and _head(path).startswith(b"SQLite format 3")


def read_records(path: Path, match_id: int | None = None, source: str = "") -> list[Record]:
    """A journal's match; or one record for each recording in JSON Lines, or for `source` alone."""
    if is_journal(path):
        match, events = read_match(path, match_id)
        return [Record(path, events, match)]
    by_source: dict[str, list[Event]] = {}
    source_of: dict[str, str] = {}
    for event in _read_lines(path):
        # An edit that was typed in by hand may name nothing but its target.
        name = source_of[event.id] = event.source or source_of.get(getattr(event, "target", ""), "")
        by_source.setdefault(name, []).append(event)
    if match_id is not None:
        raise InputError(f"--match chooses from a journal, and {path} is not one")
    records = [
        Record(path, events) for name, events in by_source.items() if source in ("", name, Path(name).name)
    ]
    if not records:
        raise InputError(f"{path} holds no events of {source}" if source else f"{path} holds no events")
    return records


def _read_lines(path: Path) -> Iterator[Event]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
                try:
                    if text := line.decode("utf-8-sig").strip():
                        yield decode(text)
                except _NOT_AN_EVENT as error:
                    # A run that was killed leaves half a line at the end.
                    if number == 1 or line.endswith(b"\n") or file.peek(1):
                        raise InputError(
                            f"{path}, line {number} is not an event ({error}). "
                            "Give a journal, or the output of analyze"
                        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path") from None


def _append_lines(path: Path, events: Sequence[Event]) -> None:
    with path.open("r+b") as file:
        file.seek(max(0, path.stat().st_size - _LONGEST_LINE))
        if unfinished := file.read().rpartition(b"\n")[2]:
            try:
                decode(unfinished.decode("utf-8-sig"))
                file.write(b"\n")
            except _NOT_AN_EVENT:
                # Half a line is passed over at the end of a file, but not in the middle.
                file.truncate(file.seek(-len(unfinished), os.SEEK_END))
        file.write(b"".join(encode(event) + b"\n" for event in events))
        file.flush()
        os.fsync(file.fileno())
