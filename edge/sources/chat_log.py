"""Reads saved chat: CSV, chat-downloader and Twitch JSON, and IRC logs, plain or gzipped."""

import csv
import gzip
import io
import logging
import math
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from edge.errors import InputError
from edge.files import as_text, read_limited
from edge.media import Chat, Tick

log = logging.getLogger(__name__)

LIMIT_MB = 500
LONGEST_S = 7 * 24 * 3600
# A time this large is a date, and is counted from the first message.
_EPOCH_S = 1e9
_TIME_COLUMNS = ("seconds", "timeinseconds", "contentoffsetseconds", "offset", "time", "t", "timestamp")
_TEXT_COLUMNS = ("text", "message", "body", "comment")
_TWITCH_LINE = re.compile(r"^@\S*?tmi-sent-ts=(\d+)\S* \S+ PRIVMSG \S+ :?(.*)", re.MULTILINE)
_CLIENT_LINE = re.compile(
    r"^\[?(?:[\d-]{10}[ T])?(\d\d?:\d\d:\d\d)[^\]\s]*(?: UTC)?\]?\s+(?:<[^>\n]+>|\S+:) (.*)", re.MULTILINE
)


class _Body(msgspec.Struct):
    body: str = ""


class _Message(msgspec.Struct):
    """Only these fields are decoded; user names never leave the file."""

    message: str | _Body | None = None
    time_in_seconds: float | None = None
    content_offset_seconds: float | None = None
    timestamp: float | None = None


class _Comments(msgspec.Struct):
    comments: list[_Message]


def read_chat(path: str, offset_s: float = 0) -> list[Chat]:
    """The messages in order of time, from 0 on."""
    data = read_limited(Path(path), "chat log", LIMIT_MB)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LIMIT_MB * 2**20 + 1)
        if len(data) > LIMIT_MB * 2**20:
            raise InputError(f"the chat log {path} unpacks to over {LIMIT_MB} MB. Cut it to one match")
        messages = sorted(_messages(as_text(data, path).lstrip(), path), key=lambda pair: pair[0])
    except (OSError, EOFError, zlib.error, csv.Error, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"cannot read the chat log {path}: {error}. Check that it is complete") from None
    if not messages:
        raise InputError(f"the chat log {path} holds no timed messages. Check that it is the right file")
    offset_s -= messages[0][0] if messages[0][0] > _EPOCH_S else 0
    if messages[-1][0] + offset_s > LONGEST_S:
        raise InputError(f"the chat log {path} runs for over a week. Give its times in seconds")
    if messages[-1][0] + offset_s < 0:
        log.warning("every message in %s comes before the recording begins. Check chat.offset_s", path)
    return [Chat(t + offset_s, text) for t, text in messages if t + offset_s >= 0]


def _messages(text: str, path: str) -> Iterable[tuple[float, str]]:
    if re.match(r"\[\s*[{\]]|\{", text):
        return _from_json(text)
    if _TWITCH_LINE.search(text, 0, 100_000):
        return ((int(line[1]) / 1000, line[2].rstrip()) for line in _TWITCH_LINE.finditer(text))
    if _CLIENT_LINE.search(text, 0, 5000):
        return _from_client_log(text)
    return _from_csv(text, path)


def _from_json(text: str) -> Iterator[tuple[float, str]]:
    found = msgspec.json.decode(text, type=list[_Message] | _Comments)
    for item in found.comments if isinstance(found, _Comments) else found:
        times = (item.time_in_seconds, item.content_offset_seconds, item.timestamp and item.timestamp / 1e6)
        t = next((t for t in times if t is not None), None)
        if t is not None and item.message:
            yield t, item.message if isinstance(item.message, str) else item.message.body


def _from_client_log(text: str) -> Iterator[tuple[float, str]]:
    """Times of day, counted from the first line and on through midnight."""
    t, previous = 0.0, None
    for line in _CLIENT_LINE.finditer(text):
        of_day = parse_seconds(line[1])
        t += 0 if previous is None else (of_day - previous + 3600) % 86_400 - 3600
        previous = of_day
        yield t, line[2].rstrip()


def parse_seconds(text: str) -> float:
    """`75`, `75,5`, `1:15` or `0:01:15.5`. Raises ValueError."""
    seconds = 0.0
    for part in text.strip().removeprefix("-").replace(",", ".").split(":"):
        seconds = seconds * 60 + float(part)
    if not math.isfinite(seconds):
        raise ValueError(text)
    return -seconds if text.strip().startswith("-") else seconds


def find_table(
    text: str, *wanted: tuple[str, ...]
) -> tuple[Iterator[list[str]], list[int | None], int] | None:
    """The rows under the first header that has one of `wanted[0]`; each wanted column; the header's line."""
    for separator in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        for line, row in zip(range(1, 20), rows, strict=False):
            keys = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
            columns = [next((keys.index(name) for name in names if name in keys), None) for names in wanted]
            if columns[0] is not None:
                return rows, columns, line
    return None


def _from_csv(text: str, path: str) -> Iterator[tuple[float, str]]:
    if not (table := find_table(text, _TIME_COLUMNS, _TEXT_COLUMNS)):
        raise InputError(
            f"{path} is not a chat log that Touchline knows. A CSV needs `seconds` and `text` columns"
        )
    rows, (time, words), header_line = table
    for line, row in enumerate(rows, header_line + 1):
        if any(row):
            try:
                yield (
                    parse_seconds(row[time or 0]),
                    row[words] if words is not None and words < len(row) else "",
                )
            except (ValueError, IndexError):
                raise InputError(
                    f"{path}, row {line}: the time is not in seconds or h:mm:ss. Correct it"
                ) from None


def with_chat(media: Iterable[object], messages: list[Chat]) -> Iterator[object]:
    """`media`, with each message before the first tick that passes it."""
    waiting = messages[::-1]
    for item in media:
        while isinstance(item, Tick) and waiting and waiting[-1].t < item.t:
            yield waiting.pop()
        yield item
