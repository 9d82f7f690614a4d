"""What the owner of the match and the analyzers tell each other, besides events."""

from msgspec import Struct

from edge.match.rosters.teams import Team


class LearnedKits(Struct, frozen=True):
    """What the teams were seen to wear in this match. It is stored with the match."""

    colours: dict[str, tuple[float, ...]] = {}
    """For each team's name, the player analyzer's description of its shirt."""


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
