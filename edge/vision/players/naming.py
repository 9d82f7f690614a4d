"""Decides whose number a number is, from the rosters and the kits seen in the match.

Each side gets log odds for a person's kit: from its colour words, from the numbers read on that kit,
and from how well the other common kit fits the other side. So a word need only tell the teams apart.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from edge.match.rosters.teams import Team
from edge.vision.kits import colour_of_shirt, kit_evidence, likeness, palette
from edge.vision.players.clusters import SAME_KIT, Wearers

_SURE = 0.88
# Log odds, against a team's player, of a referee or a fan with a legible number; lower in a common kit.
_STRANGER, _STRANGER_IN_COMMON_KIT = -2.3, -6.0
# Of an opponent before any second kit is seen. A still never shows more, and is mostly of one's own team.
_UNSEEN_OPPONENT, _UNSEEN_OPPONENT_IN_STILL = -1.0, -3.0
_COMMON_PEOPLE = 4
_SQUAD, _SMALLEST_SQUAD = 25, 6
_UNLISTED, _TOLD = -3.0, 5.0
# A word may be far off, so a poor fit says less than a good one.
_POOR_FIT_SHARE = 0.7
_UNKNOWN_KEEPER_KIT = 0.0
_RIVAL_LIKENESS = 0.6


@dataclass(frozen=True)
class Identity:
    team: str | None = None
    name: str | None = None
    colour: str | None = None
    reason: str = field(default="", compare=False)
    """Why there is no name."""
    is_unsure: bool = field(default=False, compare=False)
    """More of the match may settle it."""


class _Side:
    """A team, or with none the opponents of the only team."""

    def __init__(self, team: Team | None) -> None:
        self.team = team
        kits = {name: colours for name, colours in team.kits.items() if colours} if team else {}
        keeper = kits.pop("goalkeeper", None)
        self._keeper = kit_evidence(keeper) if keeper else None
        self._kits = [(colours[0], kit_evidence(colours)) for colours in kits.values()]
        self._members = {member.number: member for member in team.players} if team else {}

    def fit(self, shirt: np.ndarray) -> float:
        return _softened(max((float(shirt @ evidence) for _, evidence in self._kits), default=0.0))

    def keeper_fit(self, shirt: np.ndarray, number: str) -> float:
        member = self._members.get(number)
        if not member or not (member.goalkeeper or number == "1"):
            return -math.inf
        return _UNKNOWN_KEEPER_KIT if self._keeper is None else _softened(float(shirt @ self._keeper))

    def support(self, wearers: Wearers) -> float:
        """What the numbers on a kit, and the operator, say for its being this side's."""
        told = 0.0 if wearers.team is None else -_TOLD
        if not self.team:
            return told
        listed = len(wearers.numbers & self._members.keys())
        # That a number is on a short list says something, but less than any colour word does.
        rarity = 0 if self._kits else max(math.log(_SQUAD / max(len(self._members), _SMALLEST_SQUAD)), 0)
        numbers = listed * rarity + (len(wearers.numbers) - listed) * _UNLISTED
        # Some numbers are misread and few sheets are whole, so a long list must not outweigh all else.
        numbers = numbers / math.sqrt(max(len(wearers.numbers) / 3, 1))
        return numbers + (_TOLD if wearers.team == self.team.name else told)

    def identity(self, number: str, shirt: np.ndarray) -> Identity:
        if not self.team:
            return Identity(reason="in the opponents' kit")
        best = max(self._kits, key=lambda kit: float(shirt @ kit[1]), default=None)
        colour, member = best[0] if best else colour_of_shirt(shirt), self._members.get(number)
        if not member:
            return Identity(self.team.name or None, None, colour, "not on the team sheet")
        return Identity(self.team.name or None, member.name, colour)


class Namer:
    def __init__(self, teams: Sequence[Team]) -> None:
        self._sides = [_Side(team) for team in teams]
        if len(teams) == 1:
            self._sides.append(_Side(None))
        self._listed = {(member.number, member.name) for team in teams for member in team.players}
        self._numbers = {number for number, _ in self._listed}
        self.palettes = [palette(colours) for team in teams for colours in team.kits.values() if colours]

    def lists(self, number: str, name: str) -> bool:
        return (number, name) in self._listed

    def is_unlisted(self, number: str) -> bool:
        """False without a roster."""
        return bool(self._sides) and number not in self._numbers

    def identify(
        self, number: str, shirt: np.ndarray, kits: Sequence[Wearers], is_still: bool = False
    ) -> Identity:
        """`kits` are those of the match, commonest first."""
        if not self._sides:
            return Identity(reason="there is no team sheet")
        alike = likeness(np.array([kit.shirt for kit in kits]), shirt).tolist() if kits else []
        own = Wearers(shirt, 1, {number})
        if max(alike, default=0) > SAME_KIT:
            kit = kits[alike.index(max(alike))]
            own = Wearers((shirt + kit.shirt) / 2, kit.people, kit.numbers | {number}, kit.team)
        rival = next((kit for kit, value in zip(kits, alike, strict=True) if value < _RIVAL_LIKENESS), None)
        odds = self._log_odds(own)
        if rival:
            odds += self._given_rival(rival)
        elif not self._sides[-1].team:
            odds[-2] += _UNSEEN_OPPONENT_IN_STILL if is_still else _UNSEEN_OPPONENT
        if own.people < _COMMON_PEOPLE:
            alone = Wearers(shirt, 1, {number}, own.team)
            keepers = [side.keeper_fit(shirt, number) + side.support(alone) for side in self._sides]
            odds[:-1] = np.maximum(odds[:-1], keepers)
        chances = np.exp(odds - odds.max())
        best = int(chances.argmax())
        if best == len(self._sides):
            return Identity(reason="the shirt fits neither kit", is_unsure=True)
        if chances[best] < _SURE * chances.sum():
            return Identity(reason="the kit does not tell which team", is_unsure=True)
        return self._sides[best].identity(number, shirt)

    def _log_odds(self, kit: Wearers) -> np.ndarray:
        """For each side, and last for a stranger."""
        stranger = float(np.interp(kit.people, (1, _COMMON_PEOPLE), (_STRANGER, _STRANGER_IN_COMMON_KIT)))
        return np.array([*(side.fit(kit.shirt) + side.support(kit) for side in self._sides), stranger])

    def _given_rival(self, rival: Wearers) -> np.ndarray:
        """A side that another kit claims is less likely to wear this one."""
        odds = self._log_odds(rival)
        if not rival.numbers:
            # With no number on it, it may well be the officials' or the crowd's.
            odds[-1] -= _STRANGER
        chances = np.exp(odds - odds.max())
        claims = chances / chances.sum() * np.interp(rival.people, (0, _COMMON_PEOPLE), (0.8, 0.99))
        free = np.log1p(-claims[:-1])
        return np.append(free - free.max(), 0)


def _softened(fit: float) -> float:
    return fit if fit > 0 else fit * _POOR_FIT_SHARE
