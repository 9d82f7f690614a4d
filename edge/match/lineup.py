"""What the owner of the match and the analyzers tell each other, besides events."""

from msgspec import Struct

from edge.match.rosters.teams import Team


class SeenKit(Struct, frozen=True):
    """A shirt that several people were seen in."""

    shirt: tuple[float, ...]
    """The share of each of `edge.vision.kits.SHADES`."""
    people: float
    numbers: tuple[str, ...] = ()
    """The numbers read on it."""
    team: str | None = None
    """Whose it is, if the operator has said."""


class LearnedKits(Struct, frozen=True):
    """What was worn in this match. It is stored with the match."""

    kits: tuple[SeenKit, ...] = ()


class Lineup(Struct, frozen=True):
    """The teams whose players may be named from now on."""

    teams: tuple[Team, ...]
    learned: LearnedKits = LearnedKits()


class MatchOver(Struct, frozen=True):
    """Close whatever is open, and forget what was learned. The `match` event follows."""

    t: float


class Restored(Struct, frozen=True):
    """The operator undid the hiding of the event `target`."""

    t: float
    target: str
