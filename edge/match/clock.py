"""The rules of the match clock: it is reported only when it starts, stops or jumps."""

from collections import deque
from collections.abc import Iterator

from edge.commands import SetClock
from edge.events import Clock, Direction
from edge.match.record import ClockState

# Readings are whole seconds, taken at any moment within them.
_SLACK_S = 2
_STOPPED_AFTER_S = 1.8
_LONGEST_PAUSE_S = 5.0


class ClockRules:
    def __init__(self, state: ClockState) -> None:
        self.state = state
        self._readings: deque[tuple[float, int]] = deque(maxlen=5)
        self._runs: Direction = "up"

    def at(self, t: float) -> int | None:
        return self.state.event.at(t) if self.state.event else None

    def read(self, t: float, clock_s: int) -> Iterator[Clock]:
        if self._readings and t - self._readings[-1][0] > _LONGEST_PAUSE_S:
            self._readings.clear()
        self._readings.append((t, clock_s))
        if not (seen := self._seen()):
            return
        known = self.state.event
        if known and known.direction == seen.direction and abs(known.at(t) - clock_s) <= _SLACK_S:
            if self.state.is_operators:
                self.state = ClockState(known)
        elif not self.state.is_operators:
            self.state = ClockState(seen)
            yield seen

    def _seen(self) -> Clock | None:
        """What the last readings agree on. A misreading agrees with none."""
        *earlier, (t, clock_s) = self._readings
        since_t = t
        for earlier_t, earlier_s in reversed(earlier):
            if earlier_s != clock_s:
                moved_s = clock_s - earlier_s
                if since_t == t and abs(abs(moved_s) - (t - earlier_t)) < 1.2:
                    return Clock(t=t, clock_s=clock_s, direction="up" if moved_s > 0 else "down")
                break
            since_t = earlier_t
        if t - since_t >= _STOPPED_AFTER_S:
            return Clock(t=since_t, clock_s=clock_s, direction="stopped")
        return None

    def obey(self, command: SetClock, t: float) -> Iterator[Clock]:
        """The board is not believed again until it agrees."""
        was = self.state.event.direction if self.state.event else "stopped"
        if was != "stopped":
            self._runs = was
        direction = command.direction or was
        if command.direction is None and command.clock_s is None:
            direction = self._runs if was == "stopped" else "stopped"
        clock_s = self.at(t) or 0 if command.clock_s is None else command.clock_s
        yield from self.restore(ClockState(Clock(t=t, clock_s=clock_s, direction=direction), True), t)

    def restore(self, state: ClockState, t: float) -> Iterator[Clock]:
        old = state.event or Clock(t=t, clock_s=0, direction="stopped")
        clock = Clock(t=t, clock_s=old.at(t), direction=old.direction)
        self.state = ClockState(clock, state.is_operators)
        yield clock
