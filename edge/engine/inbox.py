"""The one way into the loop. Every kind of item has a bound and an overflow rule."""

import threading
import time
from collections import Counter, deque

from edge.commands import React
from edge.media import Chat, Frame, Samples

# Frames drop their oldest; anything else is refused. A JPEG still packed is small, a picture is not.
_MOST_PICTURES, _MOST_JPEGS = 10, 30
_MOST: dict[type, int] = {Samples: 50, Chat: 2000, React: 2000}
_MOST_OTHERS = 500


class Inbox:
    def __init__(self) -> None:
        self._items: deque[tuple[object, float]] = deque()
        self._counts: Counter[type] = Counter()
        self._changed = threading.Condition(threading.Lock())
        self.shed: Counter[type] = Counter()

    def put(self, item: object) -> None:
        kind = type(item)
        with self._changed:
            if isinstance(item, Frame):
                if self._counts[kind] >= (_MOST_JPEGS if item.picture.is_lazy else _MOST_PICTURES):
                    self._shed_oldest_frame()
            elif self._counts[kind] >= _MOST.get(kind, _MOST_OTHERS):
                self.shed[kind] += 1
                return
            self._items.append((item, time.monotonic()))
            self._counts[kind] += 1
            # A flood of chat waits for the next frame or tick.
            if kind not in (Chat, React):
                self._changed.notify()

    def _shed_oldest_frame(self) -> None:
        del self._items[next(i for i, (item, _) in enumerate(self._items) if isinstance(item, Frame))]
        self._counts[Frame] -= 1
        self.shed[Frame] += 1

    def take(self, timeout_s: float) -> tuple[object | None, float]:
        """The next item, if one comes in time, and how long it has waited."""
        with self._changed:
            if not self._items:
                self._changed.wait(timeout_s)
            if not self._items:
                return None, 0.0
            item, since_s = self._items.popleft()
            self._counts[type(item)] -= 1
        return item, time.monotonic() - since_s
