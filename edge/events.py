"""Everything that Touchline reports. The same objects go to stdout, the journal, MQTT and the web."""

from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any, Literal, get_args

import msgspec
from msgspec import UNSET, UnsetType

from edge.errors import InputError
from edge.text import did_you_mean

Box = tuple[float, float, float, float]
"""x, y, width and height, as fractions of the upright picture."""

ViewName = Literal["long", "medium", "closeup", "outfield", "graphic"]
SportName = Literal[
    "football",
    "basketball",
    "tennis",
    "beach_volley",
    "snowboard",
    "water_sports",
    "formula1",
    "cycling",
    "other",
]
AudioLabel = Literal["silence", "speech", "music", "speech_music", "speech_noise", "noise"]
Side = Literal["home", "away"]
Direction = Literal["up", "down", "stopped"]
HighlightKind = Literal["goal", "mark", "crowd", "chat", "replayed"]
InputState = Literal["up", "down", "no_signal"]
VIEWS: tuple[ViewName, ...] = get_args(ViewName)
SPORTS: tuple[SportName, ...] = get_args(SportName)
AUDIO_LABELS: tuple[AudioLabel, ...] = get_args(AudioLabel)


class Event(msgspec.Struct, kw_only=True, tag_field="type"):
    """The loop fills in all but `t` as it sends an event; after that the event never changes."""

    v: int = 1
    run: str = ""
    id: str = ""
    source: str = ""
    t: float
    device: str | UnsetType = UNSET
    utc: str | UnsetType = UNSET

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Person(msgspec.Struct, frozen=True):
    """Names repeat, so players are told apart by team and number."""

    name: str
    team: str | None
    number: str


class Transition(Event, kw_only=True, tag="transition"):
    """A shot boundary. For a cut, `frame` and `last_frame` are both the new shot's first frame."""

    kind: Literal["cut", "gradual"]
    frame: int
    last_frame: int


class View(Event, kw_only=True, tag="view"):
    """How a shot is framed; sent again when the framing changes inside it."""

    view: ViewName
    confidence: float
    frame: int


class Player(Event, kw_only=True, tag="player"):
    """A person with a shirt number, once per appearance. `box` is the number, and `colour` the team's."""

    number: str
    team: str | None = None
    name: str | None = None
    colour: str | None = None
    box: Box
    body: Box | None = None
    confidence: float
    frame: int


class PlayerLeft(Event, kw_only=True, tag="player_left"):
    """The appearance that the `player` event `target` began is over."""

    target: str


class Position(Event, kw_only=True, tag="position"):
    """Where the `player` `target` is, at least five times a second. It is never journalled."""

    target: str
    body: Box
    frame: int


class Score(Event, kw_only=True, tag="score"):
    """The first sure score, and each change. The labels are as shown; `box` is null from the operator."""

    home: str | None
    away: str | None
    home_score: int
    away_score: int
    clock_s: int | None = None
    box: Box | None = None
    confidence: float = 1.0
    frame: int = 0


class Clock(Event, kw_only=True, tag="clock"):
    """The match clock started, stopped or jumped. It showed `clock_s` at `t`."""

    clock_s: int
    direction: Direction

    def at(self, t: float) -> int:
        """What it shows at another time, if nothing has happened to it."""
        pace = {"up": 1, "down": -1, "stopped": 0}[self.direction]
        return max(0, self.clock_s + pace * int(t - self.t))


class Goal(Event, kw_only=True, tag="goal"):
    """A score rose. `t` estimates the moment itself. `players` celebrate; none is claimed as the scorer."""

    side: Side
    team: str | None
    points: int
    home_score: int
    away_score: int
    clock_s: int | None = None
    players: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()


class ReplayStart(Event, kw_only=True, tag="replay_start"):
    """A replay has begun."""


class Replay(Event, kw_only=True, tag="replay"):
    """A finished replay, from `t` to `end`."""

    end: float


class Sport(Event, kw_only=True, tag="sport"):
    """The first verdict on the sport, and each change. A model of your own gives its own labels."""

    sport: str
    confidence: float


class Audio(Event, kw_only=True, tag="audio"):
    """The start of a segment of sound."""

    label: AudioLabel
    confidence: float


class Sound(Event, kw_only=True, tag="sound"):
    """A referee's whistle or a crowd's cheer, from `t` to `end`."""

    label: Literal["whistle", "cheer"]
    end: float


class Excitement(Event, kw_only=True, tag="excitement"):
    """How exciting the second that starts at `t` is, from 0 to 1."""

    score: float


class HighlightStart(Event, kw_only=True, tag="highlight_start"):
    """A highlight has begun."""

    score: float
    kind: HighlightKind = "crowd"


class Highlight(Event, kw_only=True, tag="highlight"):
    """A finished highlight, who is in it, its clip's path, and the ids of its `goals` and `marks`."""

    end: float
    score: float
    kind: HighlightKind = "crowd"
    label: str = ""
    players: tuple[str, ...] = ()
    people: tuple[Person, ...] = ()
    goals: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    clip: str | None = None


class Match(Event, kw_only=True, tag="match"):
    """A match started or ended. It `resumes` an earlier `match` event's, if its end was undone."""

    state: Literal["started", "ended"]
    teams: tuple[str, ...] = ()
    resumes: str | None = None


class Retract(Event, kw_only=True, tag="retract"):
    """The event `target` is withdrawn. If that is a `retract` or a `correction`, it is undone."""

    target: str


class Correction(Event, kw_only=True, tag="correction"):
    """The fields given replace those of the event `target`. On a `goal`, they name its scorer."""

    target: str
    number: str | UnsetType = UNSET
    team: str | UnsetType | None = UNSET
    name: str | UnsetType | None = UNSET
    colour: str | UnsetType | None = UNSET
    label: str | UnsetType = UNSET
    start_s: float | UnsetType = UNSET
    end_s: float | UnsetType = UNSET


class Programme(Event, kw_only=True, tag="programme"):
    """The guide's programme changed. `teams` holds two names, or none."""

    title: str
    teams: tuple[str, ...] = ()


class Reaction(Event, kw_only=True, tag="reaction"):
    """Viewers' reactions to a player, or to the game, summed over a second."""

    emoji: str
    player: str | None = None
    team: str | None = None
    number: str | None = None
    count: int


class Part(Event, kw_only=True, tag="part"):
    """One of the files of a joined recording begins at `t`."""

    path: str


class Status(Event, kw_only=True, tag="status"):
    """An input changed state."""

    input: str
    state: InputState
    reason: str = ""


def event_classes() -> dict[str, type[Event]]:
    """By their `type`: those above, and those of the analyzers that have been loaded."""
    return {str(kind.__struct_config__.tag): kind for kind in Event.__subclasses__() if kind is not _Unknown}


class _Unknown(Event, kw_only=True, tag="unknown"):
    """An event whose class is not loaded. It keeps what a timeline can show."""

    name: str
    label: str = ""

    @property
    def type(self) -> str:
        return self.name


encode = msgspec.json.Encoder().encode
_BUILT_IN = event_classes()
AnyEvent: Any = reduce(or_, _BUILT_IN.values())
_decoder = msgspec.json.Decoder(AnyEvent)


def decode(line: bytes | str) -> Event:
    try:
        return _decoder.decode(line)
    except msgspec.ValidationError:
        fields = msgspec.json.decode(line, type=dict)
        if fields.get("type") in (None, *_BUILT_IN):
            raise
        return msgspec.convert(fields | {"type": "unknown", "name": fields["type"]}, _Unknown)


def utc_text(when: datetime) -> str:
    return when.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def caption(player: Player) -> str:
    """What to call a player in a list: the name, or else the number."""
    return player.name or f"#{player.number}"


def event_types(names: Iterable[str] | str | None) -> frozenset[str]:
    """`names`, checked. None means every type but `position`, which must be asked for."""
    known = event_classes()
    names = names.split(",") if isinstance(names, str) else names or known.keys() - {"position"}
    chosen = frozenset(filter(None, (name.strip().lower() for name in names)))
    for name in chosen - known.keys():
        hint = did_you_mean(name, known) or f" Choose from {', '.join(known)}"
        raise InputError(f"there is no event type '{name}'.{hint}")
    return chosen
