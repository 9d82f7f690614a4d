"""Remembers who was lately on screen, for goals and highlights to name."""

import math
from dataclasses import dataclass

from edge.events import Correction, Person, Player, PlayerLeft, Retract

SIGHTINGS = (Player, PlayerLeft, Retract, Correction)
# More than the longest match has, since chat may tell of a highlight only at the end of a file.
_MOST_KEPT = 10_000


@dataclass
class _Appearance:
    person: Person | None
    start_t: float
    end_t: float = math.inf


class Appearances:
    def __init__(self) -> None:
        self._seen: dict[str, _Appearance] = {}

    def add(self, event: object) -> None:
        match event:
            case Player():
                if len(self._seen) == _MOST_KEPT:
                    del self._seen[next(iter(self._seen))]
                person = Person(event.name, event.team, event.number) if event.name else None
                self._seen[event.id] = _Appearance(person, event.t)
            case PlayerLeft() if event.target in self._seen:
                self._seen[event.target].end_t = event.t
            case Correction(name=str(name), number=str(number)) if event.target in self._seen:
                self._seen[event.target].person = Person(name, event.team or None, number)
            case Retract():
                self._seen.pop(event.target, None)

    def between(self, start_t: float, end_t: float) -> tuple[Person, ...]:
        seen = (one for one in self._seen.values() if one.start_t < end_t and one.end_t > start_t)
        return tuple(dict.fromkeys(one.person for one in seen if one.person))
