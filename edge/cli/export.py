"""Write a timeline, a report, a reel or clips from an analysed file or a journal's match."""

import argparse
import logging
import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from edge.cli.common import add_settings, seconds, settings_from
from edge.errors import InputError
from edge.events import event_types
from edge.text import parse_when

if TYPE_CHECKING:
    from edge.export.job import Export
    from edge.export.selection import Selection
    from edge.export.timeline import Facts, Timeline

log = logging.getLogger(__name__)

_FORMAT_OF = {".xml": "sportscode", ".mp4": "reel"}
_FORMATS = ("csv", "vtt", "sportscode", "edl", "otio", "html", "reel", "clips")


def add_match(parser: argparse.ArgumentParser) -> None:
    """What `export` and `review` are told of the match."""
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="JSON Lines, a recording beside its .jsonl, or a journal; by default, this box's",
    )
    add("--match", type=int, metavar="ID", help="as `touchline matches` lists it; by default, the latest")
    add(
        "--source",
        dest="recording",
        default="",
        metavar="NAME",
        help="which recording, where FILE covers several",
    )
    add(
        "--video", action="append", default=[], metavar="FILE", help="where the recording is now; once a part"
    )
    add(
        "--kickoff",
        type=seconds,
        action="append",
        default=[],
        metavar="TIME",
        help="once for each half, where no clock was read or kept",
    )
    add("--half", type=seconds, default="45m", metavar="TIME", help="the length of a half (45m)")
    add("--date", metavar="ISO_DATE", help="the day of the match; by default, when it was recorded")


def facts_from(options: argparse.Namespace, events_path: Path) -> "Facts":
    from edge.export.timeline import Facts

    videos = options.video
    if not videos and options.file and options.file.is_file() and options.file != events_path:
        videos = [str(options.file)]
    day = parse_when(options.date).date() if options.date else None
    return Facts(options.kickoff, options.half, videos, day)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_match(parser)
    add = parser.add_argument
    add("--format", choices=_FORMATS, type=str.lower, help="by default, what --out ends in, or csv")
    add("--out", type=Path, metavar="FILE", help="write here, not to stdout; for clips, a folder")
    add("--type", "--only", default="", metavar="TYPE,...", help="only these event types")
    add(
        "--player",
        action="append",
        default=[],
        metavar="NAME|NUMBER",
        help="only this player's moments, highlights and goals; may be repeated, and may name the team",
    )
    add("--team", action="append", default=[], metavar="NAME", help="only this team's")
    add("--start", type=seconds, default=0, metavar="TIME", help="only from this time in the recording")
    add("--end", type=seconds, default=math.inf, metavar="TIME", help="only up to this time")
    add("--length", type=seconds, default="3m", metavar="TIME", help="the most that a reel may last (3m)")
    add("--tags", action="store_true", help="draw names over the players in a reel or clips")
    add_settings(parser)


def _selection(options: argparse.Namespace, timelines: Sequence["Timeline"]) -> "Selection":
    from edge.export.selection import Selection, find_people, find_teams
    from edge.export.timeline import in_full, squad_order

    teams = find_teams(options.team, {team for timeline in timelines for team in timeline.teams})
    known = [person for one in timelines for person in one.people if not teams or person.team in teams]
    people = find_people(options.player, known)
    if len({(person.team, person.number) for person in people}) > len(",".join(options.player).split(",")):
        log.info(
            "that is several players: %s. --team or a number chooses",
            in_full(sorted(people, key=squad_order)),
        )
    # An analyzer that is not installed here may have brought a type of its own.
    types = frozenset(filter(None, (name.strip().lower() for name in options.type.split(","))))
    event_types(types - {event.type for timeline in timelines for event in timeline.events})
    return Selection(types, people, frozenset() if people else teams, options.start, options.end)


def main(options: argparse.Namespace) -> None:
    from edge.export.job import Export
    from edge.export.match_list import describe_choice
    from edge.export.records import events_file, read_records
    from edge.export.targets import check_target
    from edge.export.timeline import Timeline

    out, settings = options.out, settings_from(options)
    suffix = out.suffix.lower() if out else ".csv"
    if (kind := options.format or _FORMAT_OF.get(suffix, suffix[1:])) not in _FORMATS:
        raise InputError(f"cannot tell the format from {out}. Give --format")
    path = events_file(options.file or settings.data_folder)
    records, facts = read_records(path, options.match, options.recording), facts_from(options, path)
    if kind != "csv" and len(records) > 1:
        sources = ", ".join(record.source for record in records[:5])
        raise InputError(f"{path} covers several recordings. Choose a --source: {sources}")
    timelines = [Timeline(record, facts) for record in records]
    if not out and kind in ("reel", "clips"):
        out = Path("reel.mp4" if kind == "reel" else "moments")
        if out.exists():
            raise InputError(f"{out} exists. Give --out another name")
    if out:
        check_target(out, kind, timelines, settings, options.config)
    which = describe_choice(path, timelines[0], is_default=options.match is None) if records[0].match else ""
    try:
        selection = _selection(options, timelines)
        _write(Export(timelines, kind, selection, settings, max(options.length, 1), options.tags), out)
    except InputError as error:
        raise InputError(f"{error} ({which})" if which else str(error)) from None
    if which:
        log.info("%s", which)


def _write(export: "Export", out: Path | None) -> None:
    if not out:
        sys.stdout.buffer.write(export.text().encode())
        return
    written = export.write(out)
    if export.format in ("reel", "clips"):
        print(*written, sep="\n")
