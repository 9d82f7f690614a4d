"""Hands events to a printer or a Python program, without ever waiting for it."""

import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator

from edge.events import Event
from edge.output import Output

_MOST_WAITING = 10_000


class EventQueue(Output):
    """Iterate over it on any other thread. When too many events wait, the oldest is dropped and counted."""

    def __init__(self, types: Collection[str]) -> None:
        self._types = types
        self._waiting: deque[Event] = deque(maxlen=_MOST_WAITING)
        self._changed = threading.Condition()
        self._dropped, self._has_ended = 0, False

    def take(self, event: Event) -> None:
        if event.type in self._types:
            with self._changed:
                if len(self._waiting) == _MOST_WAITING:
                    self._dropped += 1
                self._waiting.append(event)
                self._changed.notify()

    def stats(self) -> dict[str, object]:
        return {"lines_dropped": self._dropped}

    def end(self) -> None:
        with self._changed:
            self._has_ended = True
            self._changed.notify()

    def __iter__(self) -> Iterator[Event]:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._has_ended)
                if not self._waiting:
                    return
                event = self._waiting.popleft()
            yield event


class EventPrinter(EventQueue):
    """Calls `write` for each event, on a thread of its own that a stalled reader may block."""

    def __init__(self, write: Callable[[Event], object], types: Collection[str]) -> None:
        super().__init__(types)
        self._write = write
        self._thread = threading.Thread(target=self._print, name="lines", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def _print(self) -> None:
        for event in self:
            try:
                self._write(event)
            except OSError:
                self._dropped += 1

    def close(self) -> None:
        self.end()
        self._thread.join(0.5)
