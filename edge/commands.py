"""What people ask of a running box, from the dashboard, REST or MQTT."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from edge.errors import InputError

Emoji = Literal["👏", "🔥", "❤️", "😮", "😂", "😢"]
Text = Annotated[str, Meta(max_length=200)]


class Command(Struct, tag_field="action", forbid_unknown_fields=True):
    pass


class StartMatch(Command, tag="start_match"):
    teams: Annotated[tuple[Text, ...], Meta(max_length=2)] = ()


class EndMatch(Command, tag="end_match"):
    pass


class Mark(Command, tag="mark"):
    """What has just happened is a highlight."""


class Hide(Command, tag="hide"):
    """Withdraw the event with the id `target`."""

    target: Text


class React(Struct):
    emoji: Emoji
    player: Text | None = None


def parse_command(body: bytes) -> Command:
    try:
        return msgspec.json.decode(body, type=StartMatch | EndMatch | Mark | Hide)
    except msgspec.DecodeError as error:
        raise InputError(
            f'not a command ({error}). Send {{"action": ...}} with start_match, end_match, mark or hide'
        ) from None


class _Said(Struct):
    text: str = ""
    message: str = ""


def parse_chat(body: bytes) -> str:
    """A message on the chat topic: plain text, or JSON with a `text` or `message` field."""
    try:
        said = msgspec.json.decode(body, type=_Said)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return body.decode(errors="replace")
    return said.text or said.message
