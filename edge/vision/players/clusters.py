"""Finds the kits of a match by clustering the people seen in it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from edge.match.lineup import LearnedKits, SeenKit
from edge.vision.kits import SHADES, likeness

SAME_KIT = 0.72
"""The likeness of two shirts above which they are taken for one kit."""
# Two teams, each in two lights; goalkeepers; officials.
_MOST_KITS = 8
_MOST_WEARERS = 120
_MOST_NUMBERS = 30
_MOST_STORED_PEOPLE = 8.0


@dataclass(eq=False)
class Wearers:
    """One person, or all who wear one kit."""

    shirt: np.ndarray
    people: float
    """How many. Somebody who may be a spectator counts for less than one."""
    numbers: set[str] = field(default_factory=set)
    team: str | None = None
    """Set where the operator has said."""


class KitClusters:
    def __init__(self, learned: LearnedKits) -> None:
        self._wearers: dict[Wearers, None] = {
            Wearers(np.array(kit.shirt, np.float32), kit.people, set(kit.numbers), kit.team): None
            for kit in learned.kits
            if len(kit.shirt) == len(SHADES)
        }
        self._kits: list[Wearers] | None = None

    def see(self, person: Wearers) -> None:
        """Somebody is new, or better known. Past the limit, the oldest of those who say least is dropped."""
        self._wearers.pop(person, None)
        self._wearers[person] = None
        self._kits = None
        if len(self._wearers) > _MOST_WEARERS:
            older = list(self._wearers)[: _MOST_WEARERS // 2]
            del self._wearers[min(older, key=lambda each: (each.team is not None, each.people))]

    @property
    def has_seen_anybody(self) -> bool:
        return bool(self._wearers)

    def kits(self) -> list[Wearers]:
        """Commonest first."""
        if self._kits is None:
            self._kits = sorted(_cluster(list(self._wearers)), key=lambda kit: -kit.people)
        return self._kits

    def learned(self) -> LearnedKits:
        return LearnedKits(
            tuple(
                SeenKit(
                    tuple(round(share, 4) for share in kit.shirt.tolist()),
                    min(kit.people, _MOST_STORED_PEOPLE),
                    tuple(sorted(kit.numbers)[:_MOST_NUMBERS]),
                    kit.team,
                )
                for kit in self.kits()
            )
        )


def _cluster(people: list[Wearers]) -> Iterable[Wearers]:
    """Takes the densest spot, moves it to the mean of the shirts near it, and goes on with the rest."""
    if not people:
        return
    shirts, weights = np.array([each.shirt for each in people]), np.array([each.people for each in people])
    nearness = np.maximum(likeness(shirts, shirts) - SAME_KIT, 0)
    for _ in range(_MOST_KITS):
        if not weights.any():
            return
        seed = int((nearness @ weights * (weights > 0)).argmax())
        members = (likeness(shirts, (nearness[seed] * weights) @ shirts) > SAME_KIT) & (weights > 0)
        members[seed] = True
        shares, weights = weights * members, weights * ~members
        group = [people[index] for index in np.flatnonzero(members)]
        told = [each.team for each in group if each.team is not None]
        numbers = {number for each in group for number in each.numbers}
        yield Wearers(
            shares @ shirts / shares.sum(), float(shares.sum()), numbers, told[-1] if told else None
        )
