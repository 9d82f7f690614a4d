"""Decides whose number a number is, from the rosters and the shirt that it is on."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from edge.match.rosters.roster import shirt_number
from edge.match.rosters.teams import Team
from edge.vision.kits import closeness, colour_of, palette

# Mean closeness of the cloth to a kit. Stripes of which one colour is listed reach about 0.35.
_FITS, _FITS_WELL, _CLEARLY_NOT = 0.2, 0.5, 0.1
_CLEAR_LEAD = 1.7
_SHIRTS_REMEMBERED = 9


@dataclass(frozen=True)
class Identity:
    team: str | None = None
    name: str | None = None
    colour: str | None = None


class _Wardrobe:
    """What one team wears: the kits in its roster, and the shirts seen on numbers only it has."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.listed = [
            (colours[0], palette(colours))
            for kit, colours in team.kits.items()
            if kit != "goalkeeper" and colours
        ]
        self._keeper = palette(team.kits.get("goalkeeper", ()))
        self._seen: deque[np.ndarray] = deque(maxlen=_SHIRTS_REMEMBERED)

    def keeps_goal(self, number: str) -> bool:
        member = self.team.wearer(number)
        return bool(member and (member.goalkeeper or number == "1"))

    def learn(self, shirt: np.ndarray) -> None:
        # The darker and the lighter half, so that stripes are learned as two colours.
        halves = np.array_split(shirt[shirt[:, 0].argsort()], 2)
        self._seen.append(np.array([np.median(half, axis=0) for half in halves]))

    def palettes(self) -> list[np.ndarray]:
        return [colours for _, colours in self.listed] or list(self._seen)

    def fit(self, shirt: np.ndarray, number: str) -> float | None:
        """How well a shirt fits what this number's wearer would have on; None if that is unknown."""
        fits = [float(closeness(shirt, colours).mean()) for colours in self.palettes()]
        best = (max(fits) if self.listed else float(np.median(fits))) if fits else None
        if not self.keeps_goal(number):
            return best
        if len(self._keeper):
            return max(best or 0, float(closeness(shirt, self._keeper).mean()))
        return best if best and best > _FITS_WELL else None

    def colour(self, shirt: np.ndarray) -> str:
        return (
            max(self.listed, key=lambda kit: closeness(shirt, kit[1]).mean())[0]
            if self.listed
            else colour_of(shirt)
        )


class Namer:
    def __init__(self, teams: tuple[Team, ...]) -> None:
        self._wardrobes = [_Wardrobe(team) for team in teams]

    def is_listed(self, number: str) -> bool | None:
        """None without a roster."""
        return (
            any(side.team.wearer(shirt_number(number) or "") for side in self._wardrobes)
            if self._wardrobes
            else None
        )

    def palettes(self) -> list[np.ndarray]:
        return [colours for side in self._wardrobes for colours in side.palettes()]

    def identify(self, number: str, shirt: np.ndarray) -> Identity:
        number = shirt_number(number) or ""
        fits = {side: side.fit(shirt, number) for side in self._wardrobes}
        owners = [side for side in fits if side.team.wearer(number)]
        side = self._by_kit(fits)
        if side is None and len(owners) == 1:
            fit, others = fits[owners[0]], [fit or 0 for other, fit in fits.items() if other is not owners[0]]
            # A shirt of quite another colour is an opponent, a referee or a fan.
            if (fit is None or fit > _CLEARLY_NOT) and max(others, default=0) < max(
                _FITS, _CLEAR_LEAD * (fit or 0)
            ):
                side = owners[0]
            if (
                not owners[0].listed
                and not owners[0].keeps_goal(number)
                and max(others, default=0) < _FITS_WELL
            ):
                # One bad first sighting must not fix the kit for good.
                owners[0].learn(shirt)
                side = side if others else owners[0]
        elif owners == [side] and side and not side.keeps_goal(number):
            side.learn(shirt)
        if side is None:
            return Identity()
        member = side.team.wearer(number)
        return Identity(side.team.name or None, member.name if member else None, side.colour(shirt))

    @staticmethod
    def _by_kit(fits: dict[_Wardrobe, float | None]) -> _Wardrobe | None:
        ranked = sorted(fits, key=lambda side: -(fits[side] or 0))
        if not ranked:
            return None
        best, rivals = fits[ranked[0]] or 0, [fits[side] for side in ranked[1:]]
        needed = (
            _FITS_WELL
            if None in rivals
            else max(_FITS, _CLEAR_LEAD * max((fit or 0 for fit in rivals), default=0))
        )
        return ranked[0] if best > needed else None
