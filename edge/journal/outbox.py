"""What passes between the journal's thread and MQTT's."""

import threading
from collections import deque
from dataclasses import dataclass
from pathlib import Path

MOST_WAITING = 10_000


@dataclass
class Entry:
    type: str
    body: str
    decided_s: float = 0.0
    """On the monotonic clock."""
    seq: int | None = None
    """None if it is not in the journal."""


@dataclass(frozen=True)
class Opened:
    """A journal has been opened, or has taken another's place. What waits in it is backlog."""

    last_seq: int


class Outbox:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.committed: deque[Entry | Opened] = deque()
        self.delivered: deque[Entry] = deque(maxlen=10 * MOST_WAITING)
        """One that overflows is only sent twice."""
        self.has_news = threading.Event()
        self.is_unreadable = threading.Event()
        self.lost = 0

    def put(self, item: Entry | Opened) -> None:
        if isinstance(item, Entry) and item.seq is None and len(self.committed) >= MOST_WAITING:
            self.lost += 1
        else:
            self.committed.append(item)
            self.has_news.set()
