"""A highlight in the making: the evidence for one moment, and the stretch of time that shows it."""

import re
from dataclasses import dataclass, field

from edge.events import Goal, HighlightKind, HighlightStart, Person
from edge.match.play import RunOfPlay

LONGEST_S = 45
# Goals rank first, whatever the crowd does.
_RANKS: dict[HighlightKind, float] = {
    "goal": 1.0,
    "mark": 0.99,
    "crowd": 0.98,
    "replayed": 0.97,
    "chat": 0.96,
}
_SNAP_S, _SPARE_S = 2.5, 4.0
_CELEBRATION_WITHIN_S, _LONGEST_CELEBRATION_S = 8.0, 15.0
_WORDS: dict[HighlightKind, str] = {
    "goal": "Goal", "mark": "Marked", "crowd": "Crowd", "replayed": "Replayed", "chat": "Chat",
}  # fmt: skip


@dataclass(eq=False)
class Moment:
    kind: HighlightKind
    t: float
    """The thing itself."""
    start_t: float
    end_t: float
    score: float
    onsets: list[HighlightStart] = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)

    def outranks(self, other: "Moment") -> bool:
        return _RANKS[self.kind] > _RANKS[other.kind]

    def is_same_as(self, other: "Moment") -> bool:
        """Two goals are two highlights, however close. So is what would make one too long."""
        if self.kind == other.kind == "goal" or self.start_t > other.end_t or other.start_t > self.end_t:
            return False
        return max(self.end_t, other.end_t) - min(self.start_t, other.start_t) <= LONGEST_S

    def absorb(self, other: "Moment") -> None:
        if other.outranks(self):
            self.kind, self.t = other.kind, other.t
        self.start_t, self.end_t = min(self.start_t, other.start_t), max(self.end_t, other.end_t)
        self.score = max(self.score, other.score)
        self.onsets += other.onsets
        self.goals += other.goals

    @property
    def rank(self) -> float:
        return round(min(self.score, _RANKS[self.kind]), 4)

    @property
    def label(self) -> str:
        if not self.goals:
            return _WORDS[self.kind]
        goal = self.goals[-1]
        return f"Goal{f' for {goal.team}' if goal.team else ''}, {goal.home_score}-{goal.away_score}"

    def last_t(self, play: RunOfPlay) -> float:
        """Its end, with the close-ups that celebrate it. An operator's mark ends when it was meant to."""
        stoppages = play.stoppages(self.t - 1, self.t + _CELEBRATION_WITHIN_S)
        if not stoppages or self.kind == "mark":
            return self.end_t
        celebrated_t = min(stoppages[0].celebration_end_t, self.t + _LONGEST_CELEBRATION_S)
        return min(max(self.end_t, celebrated_t), self.start_t + LONGEST_S)

    def span(self, play: RunOfPlay, earliest_t: float, latest_t: float) -> tuple[float, float]:
        """On shot boundaries where one is near, and never closer to the thing itself than a few seconds."""
        start_t, end_t = max(self.start_t, earliest_t), min(self.last_t(play), latest_t)
        first = play.nearest_cut(
            start_t, max(start_t - _SNAP_S, earliest_t), min(start_t + _SNAP_S, self.t - _SPARE_S)
        )
        last = play.nearest_cut(
            end_t, max(end_t - _SNAP_S, self.t + _SPARE_S), min(end_t + _SNAP_S, latest_t)
        )
        return (first, last) if last - first <= LONGEST_S else (start_t, end_t)


def clip_name(minute: int, kind: HighlightKind, people: tuple[Person, ...], event_id: str) -> str:
    who = re.sub(r"\W+", "-", people[0].name)[:40].strip("-") if people else ""
    return "-".join(filter(None, ("highlight", f"{minute:03}m", kind, who, event_id))) + ".mp4"
