"""Picks highlights out of the excitement, and from the operator's marks."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from edge.commands import Mark
from edge.config import HighlightSettings
from edge.events import Excitement, Highlight, HighlightStart, Player, PlayerLeft, Retract, caption
from edge.match.lineup import MatchOver
from edge.media import Analyzer, Setup, Tick

LONGEST_S = 45
_TAIL_S = 3
# Until a feed's usual sound is known, a loud or high voice may be no more than that.
_SETTLING_S = 30
# How far towards certainty the threshold is raised at the very start.
_FIRST_CAUTION = 0.85
# People press the button well after the moment.
_MARK_LEAD_IN_S = 15


@dataclass
class _Open:
    onset: HighlightStart
    start_t: float
    end_t: float
    score: float
    marked: bool = False


@dataclass
class _Appearance:
    player: Player
    left_t: float = math.inf


class Picker(Analyzer):
    takes = (Excitement, Player, PlayerLeft, Retract, Mark, MatchOver, Tick)
    gives = (HighlightStart, Highlight)

    @classmethod
    def create(cls, setup: Setup) -> "Picker":
        return cls(setup.settings.highlights, setup.settings.clips.folder, setup.start_s)

    def __init__(self, settings: HighlightSettings, clip_folder: str, start_s: float = 0) -> None:
        self._lead_in_s, self._clip_folder = settings.lead_in_s, clip_folder
        self._begins = 0.95 - 0.6 * settings.sensitivity
        self._open: _Open | None = None
        self._appearances: dict[str, _Appearance] = {}
        self._now_t = self._free_t = self._start_t = start_s

    def push(
        self, item: Excitement | Player | PlayerLeft | Retract | Mark | MatchOver | Tick
    ) -> Iterator[HighlightStart | Highlight]:
        match item:
            case Player():
                self._appearances[item.id] = _Appearance(item)
            case PlayerLeft() if item.target in self._appearances:
                self._appearances[item.target].left_t = item.t
            case Retract():
                self._appearances.pop(item.target, None)
            case Mark():
                yield from self._excite(self._now_t, 1.0, _MARK_LEAD_IN_S, marked=True)
            case MatchOver():
                yield from self.flush()
                self._free_t = item.t
            case Tick():
                self._now_t = max(self._now_t, item.t)
                if self._open and self._open.marked and item.t >= self._open.end_t:
                    yield from self.flush()
            case Excitement():
                yield from self._follow(item)

    def _follow(self, second: Excitement) -> Iterator[HighlightStart | Highlight]:
        going_on = self._open and second.t <= self._open.end_t and second.t >= self._open.start_t
        newness = max(0.0, 1 - (second.t - self._start_t) / _SETTLING_S)
        begins = self._begins + (1 - self._begins) * _FIRST_CAUTION * newness
        if second.score >= begins * (0.7 if going_on else 1) and second.t >= self._free_t:
            yield from self._excite(second.t, second.score, self._lead_in_s)
        elif self._open and second.t - self._lead_in_s >= self._open.end_t:
            yield from self.flush()
        if second.t % 60 == 0:
            self._appearances = {
                key: seen for key, seen in self._appearances.items() if seen.left_t > second.t - 2 * LONGEST_S
            }

    def _excite(
        self, t: float, score: float, lead_in_s: float, marked: bool = False
    ) -> Iterator[HighlightStart | Highlight]:
        if self._open and (t + 1 > self._open.start_t + LONGEST_S or t - lead_in_s > self._open.end_t):
            yield from self.flush()
        if not self._open:
            onset = HighlightStart(t=t, score=score)
            self._open = _Open(onset, max(t - lead_in_s, min(self._free_t, t)), t, score)
            yield onset
        self._open.end_t = min(max(self._open.end_t, t + 1 + _TAIL_S), self._open.start_t + LONGEST_S)
        self._open.score, self._open.marked = max(self._open.score, score), self._open.marked or marked

    def flush(self) -> Iterator[Highlight]:
        if not (done := self._open):
            return
        self._open, self._free_t = None, min(done.end_t, max(self._now_t, done.onset.t))
        seen = (
            one
            for one in self._appearances.values()
            if one.player.t < self._free_t and one.left_t > done.start_t
        )
        players = tuple(dict.fromkeys(caption(one.player) for one in seen if one.player.name))
        clip = (
            str(Path(self._clip_folder, f"highlight-{done.onset.id}.mp4").absolute())
            if self._clip_folder
            else None
        )
        yield Highlight(t=done.start_t, end=self._free_t, score=done.score, players=players, clip=clip)
