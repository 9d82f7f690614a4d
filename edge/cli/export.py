"""Write a timeline, a report or a highlight reel from JSON Lines or a journal."""

import argparse
import math
import sys
from pathlib import Path

from edge.cli.common import add_settings, seconds, settings_from
from edge.errors import InputError
from edge.events import event_types
from edge.files import write_whole

_FORMAT_OF = {".xml": "sportscode", ".mp4": "reel"}
_FORMATS = ("csv", "vtt", "sportscode", "edl", "otio", "html", "reel")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="JSON Lines or a journal; by default, this box's journal",
    )
    add("--format", choices=_FORMATS, type=str.lower, help="by default, what --out ends in, or csv")
    add("--out", type=Path, metavar="FILE", help="write here, not to stdout")
    add("--type", "--only", metavar="TYPE,...", help="only these event types")
    add("--player", default="", metavar="NAME|NUMBER", help="only this player's appearances and highlights")
    add("--start", type=seconds, default=0, metavar="TIME", help="only from this time in the recording")
    add("--end", type=seconds, default=math.inf, metavar="TIME", help="only up to this time")
    add("--kickoff", type=seconds, action="append", default=[], metavar="TIME", help="once for each half")
    add("--half", type=seconds, default="45m", metavar="TIME", help="the length of a half (45m)")
    add("--length", type=seconds, default="3m", metavar="TIME", help="the most that a reel may last (3m)")
    add(
        "--source",
        dest="recording",
        default="",
        metavar="NAME",
        help="which recording, where FILE covers several",
    )
    add("--video", default="", metavar="FILE", help="where the recording is now")
    add_settings(parser)


def main(options: argparse.Namespace) -> None:
    from edge.export.job import Export

    suffix = options.out.suffix.lower() if options.out else ".csv"
    if (kind := options.format or _FORMAT_OF.get(suffix, suffix[1:])) not in _FORMATS:
        raise InputError(f"cannot tell the format from {options.out}. Give --format")
    export = Export(
        options.file or settings_from(options).data_folder,
        kind,
        out=options.out,
        types=event_types(options.type) if options.type else frozenset(),
        player=options.player,
        start_s=options.start,
        end_s=options.end,
        kickoffs_s=options.kickoff,
        half_s=options.half,
        source=options.recording,
        video=options.video,
    )
    if kind == "reel":
        print(export.write_reel(max(options.length, 1)))
    elif options.out:
        text = export.text()
        # Without the mark, Excel reads accented names in the local code page.
        write_whole(
            options.out, text.encode("utf-8-sig" if kind == "csv" and not text.isascii() else "utf-8")
        )
    else:
        sys.stdout.buffer.write(export.text().encode())
