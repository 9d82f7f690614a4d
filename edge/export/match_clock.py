"""The match time and the half at any time of a recording."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from edge.events import Clock, Event

HALF_S = 45 * 60
# The clock is read a moment after it appears, and a highlight's build-up may come before that.
_BEFORE_FIRST_S = 60
_BREAK_S, _LONGEST_STOPPAGE_S = 5 * 60, 15 * 60
_JUMP_S, _READ_WITHIN_S, _JITTER_S = 60, 30, 5


@dataclass(frozen=True)
class MatchTime:
    half: int
    clock_s: int
    half_name: str
    counts_down: bool
    half_ends_s: float

    @property
    def clock(self) -> str:
        return f"{self.clock_s // 60:02}:{self.clock_s % 60:02}"

    @property
    def minute(self) -> str:
        """As a reporter writes it: 12', or 45+2'. A clock that counts down has no such minute."""
        if self.counts_down:
            return self.clock
        minute, last = self.clock_s // 60 + 1, round(self.half_ends_s / 60)
        return f"{last}+{minute - last}'" if minute > last else f"{minute}'"


@dataclass(frozen=True)
class Setting:
    """The clock from `from_t` until the next setting."""

    from_t: float
    clock: Clock
    half: int


class MatchClock:
    """From the times of the kick-offs, if there are any; otherwise from the `clock` events."""

    def __init__(self, events: Iterable[Event], kickoffs_s: Sequence[float] = (), half_s: float = HALF_S):
        self._half_s = half_s
        self.settings = [
            Setting(t, Clock(t=t, clock_s=round(index * half_s), direction="up"), index + 1)
            for index, t in enumerate(sorted(kickoffs_s))
        ] or _settings(sorted((e for e in events if isinstance(e, Clock)), key=lambda e: e.t), half_s)
        self._counts_down = any(setting.clock.direction == "down" for setting in self.settings)
        self._has_halves = not self._counts_down and len(kickoffs_s) <= 2

    def half_name(self, half: int) -> str:
        return ("1st half", "2nd half")[half - 1] if self._has_halves and half <= 2 else f"Period {half}"

    def at(self, t: float) -> MatchTime | None:
        if not (count := bisect_right(self.settings, t, key=lambda setting: setting.from_t)):
            return None
        clock, half = self.settings[count - 1].clock, self.settings[count - 1].half
        return MatchTime(
            half, clock.at(t), self.half_name(half), self._counts_down, _end_s(half, self._half_s)
        )

    def text(self, t: float) -> str:
        """The half and the clock, or nothing where there is no clock."""
        return f"{time.half_name} {time.clock}" if (time := self.at(t)) else ""


def elapsed(t: float) -> str:
    return f"{int(t) // 3600}:{int(t) // 60 % 60:02}:{int(t) % 60:02}"


def _end_s(half: int, half_s: float) -> float:
    """Each half of extra time is a third as long as the others."""
    return min(half, 2) * half_s + max(half - 2, 0) * half_s / 3


def _settings(clocks: Sequence[Clock], half_s: float) -> list[Setting]:
    settings: list[Setting] = []
    running: Clock | None = None
    half = 2 if clocks and clocks[0].direction != "down" and clocks[0].clock_s >= half_s else 1
    for clock in clocks:
        if clock.direction != "stopped":
            if running and _begins_half(clock, running, settings[-1].clock, _end_s(half, half_s)):
                half += 1
            running = clock
        earlier_s = {"up": min(_BEFORE_FIRST_S, clock.clock_s), "down": _BEFORE_FIRST_S}.get(
            clock.direction, 0
        )
        settings.append(Setting(clock.t if settings else clock.t - earlier_s, clock, half))
    return settings


def _begins_half(clock: Clock, running: Clock, previous: Clock, half_ends_s: float) -> bool:
    """Whether `clock` starts a new half. `running` is the last clock that ran, and `previous` the last."""
    if clock.direction == "down":
        # It may have been stopped while the board was away, so only more time than it last showed is sure.
        has_run_out = previous is running and running.at(clock.t) == 0
        shown_s = min(running.clock_s, previous.clock_s)
        return clock.clock_s > (shown_s - _JITTER_S if has_run_out else shown_s + _JUMP_S)
    lost_s = running.at(clock.t) - clock.clock_s
    over_s = clock.clock_s - half_ends_s
    if over_s >= _LONGEST_STOPPAGE_S:
        return True
    if over_s >= -_JITTER_S:
        return lost_s > (_JITTER_S if over_s <= _READ_WITHIN_S else _JUMP_S)
    # Shorter halves than expected, or a clock that starts each from nothing: it resumes on a round figure.
    return lost_s > _BREAK_S and clock.clock_s % _BREAK_S <= _READ_WITHIN_S
