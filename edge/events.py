"""Everything that Touchline reports. The same objects go to stdout, the journal, MQTT and the web."""

from collections.abc import Iterable
from typing import Literal, get_args

import msgspec
from msgspec import UNSET, UnsetType

from edge.errors import InputError, nearest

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
    """A shirt number on screen, once per appearance. `colour` is the team's, for name cards."""

    number: str
    team: str | None = None
    name: str | None = None
    colour: str | None = None
    box: Box
    confidence: float
    frame: int


class PlayerLeft(Event, kw_only=True, tag="player_left"):
    """The appearance that the `player` event `target` began is over."""

    target: str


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


class Highlight(Event, kw_only=True, tag="highlight"):
    """A finished highlight, with the players seen in it and the path that its clip will have."""

    end: float
    score: float
    players: tuple[str, ...] = ()
    clip: str | None = None


class Match(Event, kw_only=True, tag="match"):
    """The operator or the programme guide started or ended a match."""

    state: Literal["started", "ended"]
    teams: tuple[str, ...] = ()


class Retract(Event, kw_only=True, tag="retract"):
    """The operator withdrew the event `target`."""

    target: str


class Programme(Event, kw_only=True, tag="programme"):
    """The guide's programme changed. `teams` holds two names, or none."""

    title: str
    teams: tuple[str, ...] = ()


class Reaction(Event, kw_only=True, tag="reaction"):
    """Viewers' reactions to a player, or to the game, summed over a second."""

    emoji: str
    player: str | None = None
    count: int


class Status(Event, kw_only=True, tag="status"):
    """An input changed state."""

    input: str
    state: InputState
    reason: str = ""


AnyEvent = (
    Transition
    | View
    | Player
    | PlayerLeft
    | Sport
    | Audio
    | Sound
    | Excitement
    | HighlightStart
    | Highlight
    | Match
    | Retract
    | Programme
    | Reaction
    | Status
)
EVENT_TYPES: dict[str, type[Event]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyEvent)}

encode = msgspec.json.Encoder().encode
_decoder = msgspec.json.Decoder(AnyEvent)


def decode(line: bytes | str) -> Event:
    event: Event = _decoder.decode(line)
    return event


def caption(player: Player) -> str:
    """What to call a player in a list: the name, or else the number."""
    return player.name or f"#{player.number}"


def event_types(names: Iterable[str] | str | None) -> frozenset[str]:
    """`names`, checked; None means every type."""
    names = names.split(",") if isinstance(names, str) else names or EVENT_TYPES
    chosen = frozenset(filter(None, (name.strip().lower() for name in names)))
    for name in chosen - EVENT_TYPES.keys():
        raise InputError(f"there is no event type '{name}'. Did you mean '{nearest(name, EVENT_TYPES)}'?")
    return chosen
