"""A live input on a thread of its own, which reconnects by itself and reports its state."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import av

from edge.errors import InputError
from edge.events import InputState, Status
from edge.sources.clock import RunClock
from edge.threads import Worker
from edge.urls import redact

log = logging.getLogger(__name__)

_RETRY_S = 0.5


@dataclass
class Ended:
    """The recording that was being played is over."""

    t: float


class Feed(Worker):
    silence_s = 3.0
    """With no data for this long, it is down."""

    def __init__(self, name: str, clock: RunClock, post: Callable[[object], None]) -> None:
        super().__init__(name)
        self.clock, self.post = clock, post
        self.gaps = 0
        self._state: InputState | None = None
        self._alive_s = time.monotonic()
        self._reporting = threading.Lock()

    def read(self) -> None:
        """Connect, then post media and call `alive` until the input ends or `closing` is set."""
        raise NotImplementedError

    def work(self) -> None:
        try:
            self.read()
            reason = "the input ended"
        except av.ExitError:
            reason = "no answer"
        except (av.FFmpegError, OSError, InputError) as error:
            reason = getattr(error, "strerror", None) or str(error)
        if not self.closing.is_set():
            self._report("down", redact(reason))
        self.closing.wait(_RETRY_S)

    def alive(self) -> bool:
        """Data has come. Returns whether that ends an outage."""
        self._alive_s = time.monotonic()
        return self._state != "up" and self._report("up")

    def check(self) -> None:
        """For the loop to call, since a silent input leaves this thread blocked."""
        if time.monotonic() - self._alive_s > self.silence_s:
            self._report("down", "no data")

    def _report(self, state: InputState, reason: str = "") -> bool:
        with self._reporting:
            if state == self._state:
                return False
            if self._state or state == "down":
                log.warning("%s is %s%s", self.name, state, reason and f": {reason}")
            self._state = state
            self.post(Status(t=self.clock.now(), input=self.name, state=state, reason=reason))
            return True
