"""What people ask of a running box, from the dashboard, REST, MQTT or Python."""

from functools import reduce
from operator import or_
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from edge.errors import InputError
from edge.events import Direction, Side

Emoji = Literal["👏", "🔥", "❤️", "😮", "😂", "😢"]
Text = Annotated[str, Meta(max_length=200)]
Points = Annotated[int, Meta(ge=0, le=999)]


class Command(Struct, kw_only=True, tag_field="action", forbid_unknown_fields=True):
    t: Annotated[float, Meta(ge=0)] | None = None
    """When its button was pressed, on the media clock; by default, when it arrives."""

    def time(self, now_t: float) -> float:
        return now_t if self.t is None else min(self.t, now_t)


class StartMatch(Command, tag="start_match"):
    teams: Annotated[tuple[Text, ...], Meta(max_length=2)] = ()

    def __post_init__(self) -> None:
        if len({name.casefold() for name in self.teams}) < len(self.teams):
            raise ValueError("a team cannot play itself")


class EndMatch(Command, tag="end_match"):
    pass


class Mark(Command, tag="mark"):
    """What has just happened is a highlight."""


class Hide(Command, tag="hide"):
    """Withdraw the event with the id `target`."""

    target: Text


class Correct(Command, tag="correct"):
    """The `player` event `target` is really this player of today's teams."""

    target: Text
    team: Text
    number: Text


class AddGoal(Command, tag="goal"):
    side: Side
    points: Annotated[int, Meta(ge=1, le=99)] = 1


class SetScore(Command, tag="set_score"):
    """Puts the score right, and calls no goal. A side that is left out keeps its score."""

    home_score: Points | None = None
    away_score: Points | None = None


class SetClock(Command, tag="clock"):
    """With neither field, starts a stopped clock and stops a running one."""

    direction: Direction | None = None
    clock_s: Annotated[int, Meta(ge=0, le=86_400)] | None = None


class Undo(Command, tag="undo"):
    """Takes back the last command or goal."""


class React(Struct):
    emoji: Emoji
    player: Text | None = None
    team: Text | None = None
    number: Text | None = None


_COMMANDS = Command.__subclasses__()
_decoder = msgspec.json.Decoder(reduce(or_, _COMMANDS))


def parse_command(body: bytes) -> Command:
    try:
        return _decoder.decode(body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        actions = ", ".join(str(kind.__struct_config__.tag) for kind in _COMMANDS)
        raise InputError(f'not a command ({error}). Send {{"action": ...}} with one of {actions}') from None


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
