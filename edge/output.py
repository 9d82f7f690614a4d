"""The interface of everything that the loop sends to."""

from collections.abc import Sequence
from typing import Any, ClassVar

from edge.events import Event
from edge.threads import Consumer


class Output:
    """In a live run `take` must return at once.

    Pictures, sound and packets then come straight from the feed's thread, so that what people watch
    never waits for analysis. All else comes from the loop's.
    """

    takes: ClassVar[tuple[type, ...]] = (Event,)

    def start(self) -> None:
        """Everything is open, and items will follow."""

    def take(self, item: Any) -> None:
        raise NotImplementedError

    def take_all(self, items: Sequence[Any]) -> None:
        """What followed from one input, and belongs together."""
        for item in items:
            self.take(item)

    def stats(self) -> dict[str, object]:
        return {}

    def close(self) -> None:
        """Finish what is in hand."""

    def abort(self) -> None:
        """The job has failed: leave nothing half made."""
        self.close()


class QueuedOutput(Consumer[Any], Output):
    """Works on a thread of its own. When too much is waiting, the oldest is dropped and counted."""

    def take(self, item: Any) -> None:
        self.put(item)

    def stats(self) -> dict[str, object]:
        return {f"{self.name}_dropped": self.dropped}
