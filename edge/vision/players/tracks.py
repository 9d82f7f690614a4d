"""The temporal filter: follows numbers within a shot and votes on what they say."""

import math
from collections import Counter
from dataclasses import dataclass, field

from edge.events import Box, Player

# How many of its own heights a number may move between searches, and in each second more.
_REACH, _REACH_PER_S = 1.0, 5.0
_FADE = 0.8
# Consecutive frames err alike, so a second reading is worth less than the first.
_REPEAT_WORTH = 0.7


def is_part_of(digit: str, number: str) -> bool:
    return len(digit) == 1 and len(number) == 2 and digit in number


@dataclass(eq=False)
class Track:
    box: Box
    first_t: float
    first_frame: int
    seen_t: float
    read_t: float = -math.inf
    best_score: float = 0.0
    votes: dict[str, float] = field(default_factory=dict)
    """For each number, minus the log of the chance that all of its readings were wrong."""
    sightings: Counter[str] = field(default_factory=Counter)
    best: dict[str, float] = field(default_factory=dict)
    player: Player | None = None

    def distance(self, box: Box, t: float, aspect: float) -> float:
        """Under 1 where `box` could be this number at time `t`."""
        x, y, w, h = self.box
        moved = math.hypot((box[0] + box[2] / 2 - x - w / 2) * aspect, box[1] + box[3] / 2 - y - h / 2)
        reach = max(h, box[3]) * (_REACH + _REACH_PER_S * min(t - self.seen_t, 0.5))
        return moved / reach + abs(math.log(box[3] / h)) / 1.5

    def vote(self, number: str, confidence: float) -> None:
        for other in self.votes:
            if other != number and not is_part_of(number, other):
                self.votes[other] *= _FADE
        worth = _REPEAT_WORTH if self.sightings[number] else 1
        self.votes[number] = self.votes.get(number, 0) - worth * math.log1p(-min(confidence, 0.999))
        self.sightings[number] += 1
        self.best[number] = max(self.best.get(number, 0), confidence)

    def verdict(self) -> tuple[str, float]:
        """The leading number, and how sure it is given its rivals: never more than its best reading."""
        # A player turning shows one digit of two, so the whole number outranks its part.
        whole = {
            n: vote
            for n, vote in self.votes.items()
            if not any(is_part_of(n, other) and rival > 0.7 for other, rival in self.votes.items())
        }
        number = max(whole, key=whole.__getitem__, default="")
        against = sum(vote for other, vote in whole.items() if other != number)
        sureness = -math.expm1(-max(whole.get(number, 0) - against, 0))
        return number, min(sureness, self.best.get(number, 0))
