"""Threads for a box that nobody watches."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

Item = TypeVar("Item")
_RESTART_S = 1.0


def is_worth_logging(count: int) -> bool:
    """The 1st, 2nd, 4th time and so on, so that a fault on every frame cannot fill the disk."""
    return count.bit_count() == 1


class Worker(threading.Thread):
    """Calls `work` until it is closed. If that raises, it is reported and called again."""

    def __init__(self, name: str, close_timeout_s: float = 0.5) -> None:
        super().__init__(name=name, daemon=True)
        self._close_timeout_s = close_timeout_s
        self.closing = threading.Event()
        self.wake = threading.Event()
        self.restarts = 0

    def work(self) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """The last thing that the thread does."""

    def run(self) -> None:
        while not self.closing.is_set():
            try:
                self.work()
            except Exception:
                self.restarts += 1
                if is_worth_logging(self.restarts):
                    log.exception("%s failed and is restarted", self.name)
                self.closing.wait(_RESTART_S)
        self.finish()

    def rest(self, timeout_s: float | None = None) -> None:
        """Wait to be woken."""
        self.wake.wait(timeout_s)
        self.wake.clear()

    def close(self, timeout_s: float | None = None) -> None:
        self.closing.set()
        self.wake.set()
        if self.is_alive():
            self.join(timeout_s or self._close_timeout_s)


class Consumer(Worker, Generic[Item]):
    """Handles items on its own thread. When `limit` are waiting, the oldest is dropped and counted."""

    def __init__(
        self, name: str, handle: Callable[[Item], object], limit: int, close_timeout_s: float = 0.5
    ) -> None:
        super().__init__(name, close_timeout_s)
        self._handle = handle
        self._waiting: deque[Item] = deque(maxlen=limit)
        self.dropped = 0

    def put(self, item: Item) -> None:
        if len(self._waiting) == self._waiting.maxlen:
            self.dropped += 1
        self._waiting.append(item)
        self.wake.set()

    def work(self) -> None:
        self.finish()
        self.rest()

    def finish(self) -> None:
        while self._waiting:
            try:
                self._handle(self._waiting.popleft())
            except Exception:
                self.dropped += 1
                raise
