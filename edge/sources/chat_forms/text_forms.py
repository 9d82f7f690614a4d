"""Chat as lines of text: a table, raw Twitch IRC, or a log with a time and a name before each message."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from edge.sources.chat_forms.stamps import TEXT_NAMES, TIME_NAMES, Said, Stamps
from edge.text import Table, find_table

log = logging.getLogger(__name__)

_SAMPLE_LINES = 200
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_TWITCH_LINE = re.compile(r"@\S*?tmi-sent-ts=(\d+)\S* \S+ PRIVMSG \S+ :?(.*)")
_STAMP = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?-?\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d+)?"
    r"(?:\s?[AaPp][Mm]|Z| UTC|[+-]\d\d:?\d\d)?"
)
# `[0:01:15] name: text`, `1:15 | (badge) name: text`, `19:45:01 <name> text`, or with tabs around the name.
_LOG_LINE = re.compile(
    rf"\u200e?[\[(]?(?P<stamp>{_STAMP})[\])]?"
    r"(?:\s+(?P<irc><[^>]{1,60}>) |\t[^\t]{1,60}\t|\s[^:]{1,200}:\s)(?P<text>.*)"
)


def read_text(lines: Iterable[str], stamps: Stamps) -> Iterator[Said]:
    source = iter(lines)
    top = list(islice(source, _SAMPLE_LINES))
    every = chain(top, source)
    if any(map(_TWITCH_LINE.match, top)):
        return (
            (stamps.seconds(line[1]), line[2].rstrip()) for line in map(_TWITCH_LINE.match, every) if line
        )
    is_log = any(map(_LOG_LINE.match, top))
    # A log's own lines may hold the word "time" between commas, so a header must stand above them all.
    above = top[: next(index for index, line in enumerate(top) if _LOG_LINE.match(line))] if is_log else top
    if find_table(above, TIME_NAMES) and (table := find_table(every, TIME_NAMES)):
        return _from_table(table, stamps)
    if is_log:
        return _from_log(every, stamps)
    raise ValueError("no times were found in it. A CSV needs a header with `seconds` and `text` columns")


def _from_log(lines: Iterable[str], stamps: Stamps) -> Iterator[Said]:
    for number, line in enumerate(lines, 1):
        if not (found := _LOG_LINE.match(line)):
            continue
        try:
            if found["irc"] and found["stamp"].count(":") == 1:
                raise ValueError(f"'{found['stamp']}' has no seconds, and is too coarse to line up")
            yield stamps.seconds(found["stamp"]), found["text"].strip()
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None


def _from_table(table: Table, stamps: Stamps) -> Iterator[Said]:
    time, words, width = table.column(TIME_NAMES) or 0, table.column(TEXT_NAMES), len(table.header)
    if words is None:
        log.warning("the chat log has no `text` or `message` column, so only the rate of messages is used")
    for number, row in table.rows:
        row += [""] * (width - len(row))
        if words is not None and len(row) > width:
            # Nobody put quotes round the message, so its commas made more cells.
            last = words + len(row) - width
            row[words : last + 1] = [table.delimiter.join(row[words : last + 1]).rstrip(table.delimiter)]
        is_remark = len(set(row) - {""}) == 1 and not row[time][:1].isdigit()
        if is_remark or not row[time].strip():
            stamps.untimed += 1
            continue
        try:
            if table.delimiter == "," and _THOUSANDS.fullmatch(row[time]):
                raise ValueError(
                    f"the comma in '{row[time]}' may mark thousands or decimals. Save it without"
                )
            yield stamps.seconds(row[time], table.header[time]), "" if words is None else row[words].strip()
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
