"""Teams, and finding one by any of the ways its name is spelled."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct

from edge.match.rosters.spellings import label_fit, name_fit

_NUMBER = re.compile(r"(?:#|n[or°]?\.?|')?\s*([0-9]{1,3})(?:[.,]0+)?\.?", re.IGNORECASE)
# How much better than the next a fit must be to count as the only one.
_MARGIN = 0.05
_Choice = TypeVar("_Choice")


class Member(Struct, frozen=True, omit_defaults=True):
    number: str
    name: str
    goalkeeper: bool = False


class Team(Struct, frozen=True, omit_defaults=True):
    name: str
    players: tuple[Member, ...]
    kits: dict[str, tuple[str, ...]] = {}
    """`home`, `away` and `goalkeeper`: each one colour, or several for stripes."""
    aliases: tuple[str, ...] = ()

    def wearer(self, number: str) -> Member | None:
        return next((member for member in self.players if member.number == number), None)


def plain(text: str) -> str:
    """Without accents or letter case."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def shirt_number(text: str) -> str | None:
    """`#4`, `04` and `4,0` are all 4, but `00` is not 0."""
    found = _NUMBER.fullmatch(plain(text).strip())
    if not found:
        return None
    return "00" if found[1] == "00" else str(int(found[1]))


def _fits(text: str, teams: Iterable[Team], fit: Callable[[str, str], float]) -> list[tuple[float, Team]]:
    scored = (
        (max(fit(plain(text), plain(name)) for name in (team.name, *team.aliases)), team) for team in teams
    )
    return [(score, team) for score, team in scored if score]


def _clear_best(scored: Iterable[tuple[float, _Choice]]) -> _Choice | None:
    ranked = sorted(scored, key=lambda pair: -pair[0])
    if not ranked or (len(ranked) > 1 and ranked[1][0] > ranked[0][0] - _MARGIN):
        return None
    return ranked[0][1]


def find_team(name: str, teams: Iterable[Team]) -> Team | None:
    """The team that `name` means, or None if none fits or two do."""
    return _clear_best(_fits(name, teams, name_fit))


def find_teams(names: Sequence[str], teams: Sequence[Team]) -> list[Team | None]:
    """The team of each side. One that fits both, as in Dundee v Dundee United, goes to the closer."""
    found = [find_team(name, teams) for name in names]

    def closest_name(team: Team) -> str | None:
        return _clear_best((score, name) for name in names for score, _ in _fits(name, [team], name_fit))

    return [
        team if team and closest_name(team) == name else None for name, team in zip(names, found, strict=True)
    ]


def find_by_label(label: str, teams: Iterable[Team]) -> Team | None:
    """The team that a scoreboard's `RMA`, `MU` or `MAN UTD` means, or None if none fits or two do."""
    return _clear_best(_fits(label, teams, label_fit))


def find_pair(home_label: str, away_label: str, teams: Sequence[Team]) -> tuple[Team, Team] | None:
    """Both teams of a scoreboard, or None. A label that fits two is settled when the other takes one."""
    return _clear_best(
        (home_fit + away_fit, (home, away))
        for home_fit, home in _fits(home_label, teams, label_fit)
        for away_fit, away in _fits(away_label, teams, label_fit)
        if home is not away
    )
