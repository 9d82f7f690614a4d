"""Arguments and terminal manners that several commands share."""

import argparse
import logging
import os
import sys
from contextlib import suppress
from typing import Any

from edge.config import SETTING_OF, Settings, settings_from_options
from edge.errors import InputError
from edge.text import parse_seconds
from edge.urls import redact


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return "touchline: " + redact(super().format(record))


def set_up_logging() -> None:
    # A copy of stderr, since the real one is shut for a moment while a noisy library starts.
    handler = logging.StreamHandler(os.fdopen(os.dup(2), "w", errors="backslashreplace"))
    handler.setFormatter(_Formatter())
    logging.getLogger().handlers = [handler]
    logging.getLogger("edge").setLevel(logging.INFO)


def seconds(text: str) -> float:
    with suppress(ValueError):
        if (time_s := parse_seconds(text)) >= 0:
            return time_s
    raise argparse.ArgumentTypeError(f"'{text}' is not a time like 90, 1:30 or 3m")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a file of settings")
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change one setting; may be repeated"
    )
    parser.add_argument("--data", metavar="DIR", help="the folder of the journal and the roster library")


def add_analysis(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--roster", metavar="FILE", help="a team sheet: CSV, xlsx, YAML or StatsBomb JSON")
    parser.add_argument("--chat", metavar="SOURCE", help="a chat log; for run, also mqtt or twitch:CHANNEL")
    parser.add_argument("--clips", metavar="DIR", help="write each highlight here as an MP4")
    parser.add_argument("--guide", metavar="FILE", help="an XMLTV programme guide, or its URL")
    parser.add_argument("--channel", metavar="ID", help="the guide's channel")
    parser.add_argument("--at", metavar="ISO_TIME", help="when the recording began")
    parser.add_argument(
        "--out-video", default="", metavar="FILE|URL", help="write video with the names on it"
    )


def settings_from(options: argparse.Namespace, use_saved: bool = True) -> Settings:
    changes: dict[str, Any] = {}
    for change in options.set:
        key, has_value, changes_to = change.partition("=")
        if not has_value:
            raise InputError(f"--set {key} has no value. Write --set KEY=VALUE")
        changes[key.strip().lower()] = changes_to
    flags = {name: getattr(options, name, None) for name in SETTING_OF}
    return settings_from_options(options.config, changes, flags, use_saved)


def write_line(line: bytes) -> None:
    """Unbuffered, so that a reader that has stalled holds nothing up at exit."""
    line += b"\n"
    while line:
        line = line[os.write(sys.stdout.fileno(), line) :]
