"""Chat as JSON or JSON Lines: TwitchDownloader's, yt-dlp's, chat-downloader's and plain lists of messages."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from edge.sources.chat_forms.stamps import TEXT_NAMES, TIME_NAMES, Said, Stamps
from edge.text import column_name, parse_seconds

OPENING = re.compile(r'\s*(?:\[\s*[{\]]|\{\s*["}])')
_LIST = re.compile(r'"(?:comments|messages)"\s*:\s*\[(?=\s*[{\]])')
_VIDEO = re.compile(r'"video"\s*:\s*(?=\{)')
_BETWEEN = re.compile(r"[\s,]*")
_LONGEST_VALUE = 2**20


class _Reader:
    """Decodes one value at a time from text that comes in blocks."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._blocks, self._decoder = iter(blocks), json.JSONDecoder(strict=False)
        self.text, self.at = "", 0

    def fill(self) -> bool:
        block = next(self._blocks, None)
        self.text, self.at = self.text[self.at :] + (block or ""), 0
        return block is not None

    def peek(self) -> str:
        """The next value's first character, or nothing at the end."""
        while True:
            between = _BETWEEN.match(self.text, self.at)
            self.at = between.end() if between else self.at
            if self.at < len(self.text) or not self.fill():
                return self.text[self.at : self.at + 1]

    def value(self) -> Any:
        while True:
            try:
                value, self.at = self._decoder.raw_decode(self.text, self.at)
                return value
            except (ValueError, RecursionError):
                if len(self.text) - self.at > _LONGEST_VALUE or not self.fill():
                    raise ValueError("its JSON is damaged or cut short") from None

    def items(self) -> Iterator[Any]:
        """The rest of a list that has been opened."""
        while self.peek() != "]":
            yield self.value()
        self.at += 1

    def skip_to(self, pattern: re.Pattern[str]) -> bool:
        while not (found := pattern.search(self.text, self.at)):
            self.at = max(self.at, len(self.text) - 100)
            if not self.fill():
                return False
        self.at = found.end()
        return True


def _records(blocks: Iterable[str], stamps: Stamps) -> Iterator[Any]:
    reader = _Reader(blocks)
    if reader.peek() == "{" and (opened := _LIST.search(reader.text)):
        # TwitchDownloader's wrapper. Its `video` comes first, unless the keys were sorted since.
        video = (
            reader.value()
            if _VIDEO.search(reader.text, 0, opened.start()) and reader.skip_to(_VIDEO)
            else None
        )
        while reader.skip_to(_LIST):
            yield from reader.items()
            if video is None and reader.skip_to(_VIDEO):
                video = reader.value()
        stamps.start_s = max(0, parse_seconds(str(_dig(video, "start") or 0)))
        return
    while first := reader.peek():
        if first == "[":
            reader.at += 1
            yield from reader.items()
        else:
            yield reader.value()


def _dig(node: Any, *keys: str) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _each(node: Any) -> list[Any]:
    return node if isinstance(node, list) else []


def _youtube(record: dict[str, Any], stamps: Stamps) -> Iterator[Said]:
    """A replay has the offset inside its action, and a chat that was saved live has it beside."""
    replay = record["replayChatItemAction"]
    offset_ms = _dig(replay, "videoOffsetTimeMsec") or record.get("videoOffsetTimeMsec") or 0
    for action in _each(_dig(replay, "actions")):
        for renderer in ("liveChatTextMessageRenderer", "liveChatPaidMessageRenderer"):
            if runs := _each(_dig(action, "addChatItemAction", "item", renderer, "message", "runs")):
                yield stamps.seconds(offset_ms, "ms"), "".join(map(_run_text, runs))


def _run_text(run: Any) -> str:
    """An ordinary emoji's id is the emoji; a channel's own is known by its shortcut."""
    if _dig(run, "emoji", "isCustomEmoji"):
        return "".join(map(str, _each(_dig(run, "emoji", "shortcuts"))[:1]))
    return str(_dig(run, "text") or _dig(run, "emoji", "emojiId") or "")


@lru_cache(maxsize=64)
def _known_keys(keys: tuple[str, ...], names: tuple[str, ...]) -> list[tuple[str, str]]:
    """Those of `keys` that are among `names`, best first, each with that name."""
    spelled = {column_name(key): key for key in keys}
    return [(spelled[name], name) for name in names if name in spelled]


def read_json(blocks: Iterable[str], stamps: Stamps) -> Iterator[Said]:
    for record in _records(blocks, stamps):
        if not isinstance(record, dict):
            continue
        if "replayChatItemAction" in record:
            yield from _youtube(record, stamps)
            continue
        keys = tuple(record)
        texts = (record[key] for key, _ in _known_keys(keys, TEXT_NAMES))
        bodies = (_dig(text, "body") or _dig(text, "text") or text for text in texts)
        text = next((body for body in bodies if body and isinstance(body, str | int)), None)
        times = (
            (record[key], name)
            for key, name in _known_keys(keys, TIME_NAMES)
            if record[key] not in (None, "")
        )
        if not text:
            continue
        time = next(times, None)
        # Among messages that count from the start, one that has only a date cannot be placed.
        if not time or (stamps.kind == "elapsed" and time[1] == "timestamp" and "message_type" in record):
            stamps.untimed += 1
        else:
            yield stamps.seconds(*time), str(text)
