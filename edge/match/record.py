"""All that is stored of a match besides its events, so that a restart can take it up again."""

import os
from datetime import datetime
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from edge.events import Clock, Match, Score, Side
from edge.match.lineup import LearnedKits

Starter = Literal["operator", "guide", "board"]


class StandingGoal(Struct, frozen=True):
    id: str
    side: Side
    before: int
    """That side's score before it."""


class ScoreState(Struct, frozen=True, omit_defaults=True):
    event: Score | None = None
    goals: tuple[StandingGoal, ...] = ()
    overruled: dict[Side, int] = {}
    """What the board said of a side when the operator changed it. It is not believed while it says so."""
    is_on_board: bool = False


class ClockState(Struct, frozen=True, omit_defaults=True):
    event: Clock | None = None
    is_operators: bool = False


class MatchRecord(Struct, frozen=True, omit_defaults=True):
    """A match, or a stretch of footage between matches."""

    key: str = field(default_factory=lambda: os.urandom(6).hex())
    begun_t: float = 0.0
    started: Match | None = None
    """None outside a match."""
    started_by: Starter | None = None
    is_over: bool = False
    teams: tuple[str, ...] = ()
    """Who is playing; between matches, who played last."""
    guide_ends: datetime | None = None
    """When the guide's slot for those teams is over, with extra time."""
    score: ScoreState = ScoreState()
    clock: ClockState = ClockState()
    kits: LearnedKits = LearnedKits()
    highlight_of: dict[str, str] = {}
    """For the id of a goal or a mark, that of its highlight."""
    unfed_since_t: float | None = None
    finished: tuple[tuple[tuple[str, ...], str], ...] = ()
    """The teams of the last matches that were ended, each with its date."""

    def following(self, t: float) -> "MatchRecord":
        """The footage after this, which inherits only what is true of the whole day."""
        return MatchRecord(
            begun_t=t,
            teams=self.teams,
            guide_ends=self.guide_ends,
            unfed_since_t=self.unfed_since_t,
            finished=self.finished,
        )

    def has_finished(self, teams: tuple[str, ...], day: str | None = None) -> bool:
        return any(set(pair) == set(teams) and day in (None, ended) for pair, ended in self.finished)


def after_restart(
    record: MatchRecord, last_t: float, gap_s: float, idle_s: float
) -> tuple[MatchRecord, float]:
    """The record to go on with, and where the media clock starts. A match's times run on over the gap."""
    now_t = last_t + gap_s
    unfed_since_t = last_t if record.unfed_since_t is None else record.unfed_since_t
    if now_t - unfed_since_t > idle_s:
        return MatchRecord(finished=record.finished), 0.0
    if record.started and not record.is_over:
        return replace(record, unfed_since_t=unfed_since_t), now_t
    fresh = replace(record.following(0.0), unfed_since_t=None)
    if record.is_over:
        return fresh, 0.0
    # Nobody started a match, but the score and the clock are still worth knowing.
    score, clock = record.score, record.clock
    if score.event:
        score = replace(score, event=replace(score.event, t=0.0))
    if clock.event:
        clock = replace(clock, event=replace(clock.event, t=0.0, clock_s=clock.event.at(now_t)))
    return replace(fresh, score=score, clock=clock, highlight_of=record.highlight_of), 0.0
