"""Turns the model's opinion of each step into whistles and cheers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from edge.events import Sound


@dataclass
class Spotter:
    """A sound begins above one log-odds and lasts while it stays above another."""

    label: Literal["whistle", "cheer"]
    begins: float
    lasts: float
    shortest_s: float
    longest_pause_s: float
    _start_t: float | None = None
    _end_t: float = 0.0
    _is_sure: bool = False

    def push(self, start_t: float, end_t: float, logit: float) -> Iterator[Sound]:
        if logit > self.lasts:
            self._start_t = start_t if self._start_t is None else self._start_t
            self._end_t = end_t
            self._is_sure |= logit > self.begins
        elif end_t - self._end_t > self.longest_pause_s:
            yield from self.flush()

    def flush(self) -> Iterator[Sound]:
        if self._start_t is not None and self._is_sure and self._end_t - self._start_t >= self.shortest_s:
            yield Sound(t=self._start_t, label=self.label, end=self._end_t)
        self._start_t, self._is_sure = None, False


def whistles() -> Spotter:
    return Spotter("whistle", begins=1.5, lasts=-0.5, shortest_s=0.15, longest_pause_s=0.15)


def cheers() -> Spotter:
    return Spotter("cheer", begins=1.0, lasts=-1.0, shortest_s=0.75, longest_pause_s=1.0)
