"""Adds up the readings of one person's number."""

import math
from collections import Counter

_FADE = 0.8
# Frames that are close in time err alike, so a second reading is worth less than the first.
_REPEAT_WORTH = 0.7
# Video offers many chances to err, so each reading counts for less than a still's.
_VIDEO_DOUBT = 1.5
# One frame alone must be this clear, and show two digits; otherwise a second must agree.
_SURE_AT_ONCE = 0.93
_AFTER_DOUBT = 0.8
_LEGIBLE_WEIGHT = 0.7


def is_part_of(digit: str, number: str) -> bool:
    return len(digit) == 1 and len(number) == 2 and digit in number


class Votes:
    def __init__(self) -> None:
        self._votes: dict[str, float] = {}
        """For each number, minus the log of the chance that all of its readings were wrong."""
        self._sightings: Counter[str] = Counter()
        self._best: dict[str, float] = {}

    def add(self, number: str, confidence: float, legible: float = 1) -> None:
        """`legible` is the part of the confidence that says a whole number shows, whichever it is."""
        # Further frames settle whether a digit is alone, but not which digit it is.
        clarity = (confidence / legible) ** _VIDEO_DOUBT * legible**_LEGIBLE_WEIGHT
        confidence = min(confidence**_VIDEO_DOUBT, 0.999)
        for other in self._votes:
            if other != number and not is_part_of(number, other):
                self._votes[other] *= _FADE
        worth = _REPEAT_WORTH if self._sightings[number] else 1
        self._votes[number] = self._votes.get(number, 0) - worth * math.log1p(-confidence)
        self._sightings[number] += 1
        self._best[number] = max(self._best.get(number, 0), clarity)

    def doubt(self) -> None:
        """These may have been somebody else's. One more good reading will settle it."""
        self._votes = {number: min(vote, _AFTER_DOUBT) for number, vote in self._votes.items()}

    def verdict(self) -> tuple[str, float]:
        """The leading number, and how sure it is given its rivals."""
        # A player turning shows one digit of two, so the whole number outranks its part.
        whole = {
            number: vote
            for number, vote in self._votes.items()
            if not any(is_part_of(number, other) and rival > 0.7 for other, rival in self._votes.items())
        }
        if not whole:
            return "", 0.0
        number = max(whole, key=whole.__getitem__)
        against = sum(whole.values()) - whole[number]
        sureness = -math.expm1(-max(whole[number] - against, 0))
        if self._sightings[number] == 1 and (len(number) == 1 or sureness < _SURE_AT_ONCE):
            sureness /= 2
        return number, min(sureness, self._best[number])
