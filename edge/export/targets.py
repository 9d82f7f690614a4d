"""Keeps an export off the files that it is made from, and off the box's own."""

from collections.abc import Sequence
from pathlib import Path

from edge.config import Settings, user_config
from edge.errors import InputError
from edge.export.records import is_journal
from edge.export.timeline import Timeline
from edge.files import refuse_overwrite
from edge.journal import store
from edge.match.rosters.library import Library

_SQLITE_SUFFIXES = ("", "-wal", "-shm")


def check_target(
    out: Path, kind: str, timelines: Sequence[Timeline], settings: Settings, config: str | None
) -> None:
    if out.exists() and out.is_dir() != (kind == "clips"):
        wanted = "a folder" if kind == "clips" else "a file"
        raise InputError(f"--out needs {wanted} for this format, and {out} is not one")
    if is_journal(out):
        raise InputError(f"that would overwrite the journal {out}. Give another name")
    events_path = timelines[0].record.path
    folders = [settings.data_folder, *([events_path.parent] if timelines[0].record.match else [])]
    journals = [events_path, *(folder / store.FILE_NAME for folder in folders)]
    own = [Path(f"{journal}{suffix}") for journal in journals for suffix in _SQLITE_SUFFIXES]
    own += [path for folder in folders for path in (Library(folder).path, folder / "tokens.json")]
    if out.resolve() in {path.resolve() for path in own}:
        raise InputError(f"that would overwrite {out}, which Touchline reads. Give another name")
    given = [config or user_config(), settings.roster, settings.chat.source, settings.guide.source]
    media = (path for timeline in timelines for path in timeline.footage.paths)
    refuse_overwrite(out, [*own, *filter(None, given), *media] if out.exists() else [])
