"""Teams, and finding one by any of the ways its name is spelled."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from msgspec import Struct

_CLUB_WORDS = {"fc", "afc", "cf", "sc", "ac", "fk", "sk", "rfc", "club", "the", "de", "cd", "sv", "ssc", "as"}
_SHORT_FORMS = {"utd": "united", "st": "saint", "&": "and"}
# Words that tell two sides of one club apart.
_SIDES = re.compile(r"women|ladies|w|b|ii|u\d\d|reserves|youth|\d+")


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


def _words(name: str) -> list[str]:
    words = [
        _SHORT_FORMS.get(word, word)
        for word in re.findall(r"\w+|&", plain(name).replace(".", "").removesuffix("队"))
    ]
    return [word for word in words if word not in _CLUB_WORDS] or words


def _likeness(spelled: list[str], known: list[str]) -> float:
    if spelled == known:
        return 1.0
    if set(filter(_SIDES.fullmatch, spelled)) != set(filter(_SIDES.fullmatch, known)):
        return 0.0
    if len(spelled) == len(known):
        # Word by word, so that a shared town does not make City into United.
        alike = min(
            0.9 if len(a) > 2 and len(known) > 1 and b.startswith(a) else SequenceMatcher(None, a, b).ratio()
            for a, b in zip(spelled, known, strict=True)
        )
        return alike if min(map(len, ("".join(spelled), "".join(known)))) > 7 else 0.0
    return 0.86 if spelled and spelled == known[: len(spelled)] else 0.0


def find_team(name: str, teams: Iterable[Team]) -> Team | None:
    """The team that `name` means, or None if none fits or two do."""
    spelled = _words(name)
    scores = sorted(
        ((max(_likeness(spelled, _words(n)) for n in (team.name, *team.aliases)), team) for team in teams),
        key=lambda pair: -pair[0],
    )
    if not scores or scores[0][0] < 0.85 or (len(scores) > 1 and scores[1][0] > scores[0][0] - 0.08):
        return None
    return scores[0][1]
