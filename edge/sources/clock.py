"""Maps the timestamps of streams onto the media clock."""

import math
import time

# Packets are reordered by less than this; a longer step back is a reset or a wrap.
_BACKWARD_S = 1.0
_AGREE_S = 2.0


class Timeline:
    """One connection's streams. They share an offset, so that sound stays in step across a jump."""

    def __init__(self, start_t: float, origin_s: float | None, longest_gap_s: float) -> None:
        self._start_t, self._longest_gap_s = start_t, longest_gap_s
        self._offset_s = None if origin_s is None else start_t - origin_s
        self._offsets: dict[int, float] = {}
        self._ends: dict[int, float] = {}

    @property
    def end_t(self) -> float:
        return max(self._ends.values(), default=self._start_t)

    def place(self, stream: int, stamp_s: float | None, duration_s: float) -> float:
        """The media time of a packet; one with no timestamp follows the packet before it."""
        if stamp_s is not None and self.end_t - self._ends.get(stream, math.inf) > self._longest_gap_s / 2:
            # It paused while the others ran on, so its step forwards is no new timestamp base.
            del self._ends[stream]
            self._offsets.pop(stream, None)
        expected = self._ends.get(stream, self._start_t)
        if stamp_s is None:
            t = expected
        else:
            if self._offset_s is None:
                self._offset_s = self._start_t - stamp_s
            t = stamp_s + self._offsets.setdefault(stream, self._offset_s)
            if stream in self._ends and not -_BACKWARD_S < t - expected < self._longest_gap_s:
                if (
                    abs(stamp_s + self._offset_s - expected) > _AGREE_S
                    or self._offsets[stream] == self._offset_s
                ):
                    self._offset_s = expected - stamp_s
                self._offsets[stream] = self._offset_s
                t = stamp_s + self._offset_s
        self._ends[stream] = max(expected if stream in self._ends else t, t + duration_s)
        return t

    def shift(self, seconds: float) -> None:
        """Move all later packets on, over time that the sender did not count."""
        self._offset_s = (self._offset_s or 0) + seconds
        for stream in self._offsets:
            self._offsets[stream] += seconds
            self._ends[stream] += seconds


class RunClock:
    """The media clock of a live run. It follows the picture's timestamps and runs on without them."""

    # Far above a crystal's drift, far below a slow box's lag.
    _SLEW_S = 0.00005

    def __init__(self, start_t: float = 0.0) -> None:
        self.start_t = start_t
        self.restart()

    def now(self) -> float:
        return time.monotonic() - self._origin_s

    def restart(self) -> None:
        self._origin_s = time.monotonic() - self.start_t

    def follow(self, t: float) -> float:
        """Take a new frame's time into account. Returns how far behind the clock the frame is."""
        lag_s = self.now() - t
        self._origin_s += min(lag_s, self._SLEW_S)
        return max(lag_s, 0.0)
