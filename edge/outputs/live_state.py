"""What the loop knows now, for other threads to read. Only the loop writes it, and replaces values whole."""

import time
from collections.abc import Callable
from typing import Any

from edge.events import Event
from edge.match.lineup import Lineup
from edge.match.operator import Undoable
from edge.match.record import MatchRecord
from edge.media import ShotFrame, SoundSummary, Tick
from edge.output import Output
from edge.outputs.drawing.paths import Paths, follow
from edge.state import Account, State, at_time, fold, with_board

# Sound is summed up once a second. With none for this long, its last label and level are no longer true.
_MUTE_S = 3.0


class LiveState(Output):
    takes = (Event, Tick, ShotFrame, SoundSummary, Lineup, MatchRecord, Undoable)

    def __init__(self, run: str = "", record: MatchRecord | None = None, start_t: float = 0.0) -> None:
        self.run, self.t, self.ticked_s = run, start_t, time.monotonic()
        self.record = record or MatchRecord()
        self.record_keys: tuple[str, ...] = (self.record.key,)
        """In the journal: the present or the last match, and any footage since."""
        self.account, self._heard_t = Account(), start_t
        for event in (self.record.started, self.record.score.event, self.record.clock.event):
            self.account = fold(self.account, event) if event else self.account
        if self.record.score.is_on_board:
            self.account = with_board(self.account)
        self.paths: Paths = {}
        self.lineup = Lineup(())
        self.undoable = ""
        self.figures: dict[str, Any] = {}
        """What the `stats` topic carries."""
        self.shot: ShotFrame | None = None
        self.level_db: float | None = None
        self._watchers: list[Callable[[], object]] = []

    @property
    def state(self) -> State:
        return self.account.state

    def watch(self, watcher: Callable[[], object]) -> None:
        """It is called on the loop's thread when something that screens show changes, and must not wait."""
        self._watchers.append(watcher)

    def take(self, item: object) -> None:
        shown = self.state, self.lineup, self.undoable, self.record_keys
        match item:
            case Event():
                self.account, self.paths = fold(self.account, item), follow(self.paths, item)
            case Tick():
                self.t, self.ticked_s = item.t, time.monotonic()
                if is_mute := item.t - self._heard_t > _MUTE_S:
                    self.level_db = None
                self.account = at_time(self.account, item.t, is_mute=is_mute)
            case ShotFrame():
                self.shot = item
            case SoundSummary():
                self.level_db, self._heard_t = round(item.level_db, 1), self.t
            case Lineup():
                self.lineup = item
            case Undoable():
                self.undoable = item.what
            case MatchRecord():
                if item.key != self.record.key:
                    self.record_keys = (item.key,) if item.started else (self.record.key, item.key)
                self.record = item
                if item.score.is_on_board:
                    self.account = with_board(self.account)
        if shown != (self.state, self.lineup, self.undoable, self.record_keys):
            for watcher in self._watchers:
                watcher()
