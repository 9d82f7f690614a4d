"""Arguments and terminal manners that several commands share."""

import argparse
import logging
import os
import re
import signal
import sys
import threading
from typing import Any

from edge.config import Settings, load_settings, user_config
from edge.errors import InputError, redact

_SETTING_OF = {
    "roster": "roster",
    "chat": "chat.source",
    "clips": "clips.folder",
    "guide": "guide.source",
    "channel": "guide.channel",
    "data": "data",
    "device": "device",
    "mqtt": "mqtt.url",
    "web": "web.address",
    "display": "display.enabled",
    "feed": "source.video",
    "microphone": "source.microphone",
    "listen": "source.listen",
}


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
    """`90`, `1:30`, `0:01:30.5`, `90s`, `3m` or `1h30m`."""
    number = r"(\d+(?:\.\d+)?)"
    clock = re.fullmatch(rf"(?:(?:{number}:)?{number}:)?{number}", text.strip())
    units = re.fullmatch(rf"(?:{number}h)?(?:{number}m(?:in)?)?(?:{number}s)?", text.lower().replace(" ", ""))
    if not (found := clock or units) or not found[0]:
        raise argparse.ArgumentTypeError(f"'{text}' is not a time like 90, 1:30 or 3m")
    return sum(float(part or 0) * unit for part, unit in zip(found.groups(), (3600, 60, 1), strict=True))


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
    parser.add_argument("--out-video", default="", metavar="FILE|URL", help="write video with the name cards")


def settings_from(options: argparse.Namespace, use_saved: bool = True) -> Settings:
    """With no --config, and `use_saved`, the file that `touchline init` wrote is read."""
    changes: dict[str, Any] = {}
    for change in options.set:
        key, has_value, changes_to = change.partition("=")
        if not has_value:
            raise InputError(f"--set {key} has no value. Write --set KEY=VALUE")
        changes[key.strip().lower()] = changes_to
    flags = {key: getattr(options, name, None) for name, key in _SETTING_OF.items()}
    changes |= {key: value for key, value in flags.items() if value is not None}
    saved = user_config() if use_saved and user_config().exists() else None
    return load_settings(options.config or saved, changes)


def stop_on_signals(stopping: threading.Event) -> list[int]:
    """The first Ctrl-C or SIGTERM asks for a clean stop, and is noted in the result; a second kills."""
    received: list[int] = []

    def stop(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        received.append(number)
        stopping.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return received


def write_line(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()
