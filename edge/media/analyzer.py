"""The interface of every stage of the loop."""

from collections.abc import Iterable
from typing import Any, ClassVar


class Analyzer:
    """Takes media or earlier events and yields events, or media for later stages.

    It does no I/O and reads no clock. An event that it yields has its `id` when `yield` returns.
    """

    takes: ClassVar[tuple[type, ...]] = ()
    lateness_s: float = 0.0
    """How long after a thing has happened its event may come."""

    def push(self, item: Any) -> Iterable[object]:
        raise NotImplementedError

    def flush(self) -> Iterable[object]:
        """The input has ended: decide whatever is still open."""
        return ()
