"""What the loop puts up for the screens to read. Each attribute is replaced whole, never changed."""

import time
from collections.abc import Callable
from typing import Any

from edge.events import Event
from edge.media import ShotFrame
from edge.state import State, at_time, fold


class LiveState:
    def __init__(self) -> None:
        self.run = ""
        self.t = 0.0
        self.ticked_s = time.monotonic()
        self.state = State()
        self.stats: dict[str, Any] = {}
        self.shot: ShotFrame | None = None
        self.level_db: float | None = None
        self.watchers: list[Callable[[], object]] = []
        """Called on the loop's thread when `state` changes; they must return at once."""

    def apply(self, event: Event) -> None:
        self._show(fold(self.state, event))

    def advance(self, t: float) -> None:
        self.t, self.ticked_s = t, time.monotonic()
        if (state := at_time(self.state, t)) is not self.state:
            self._show(state)

    def _show(self, state: State) -> None:
        self.state = state
        for watcher in self.watchers:
            watcher()
