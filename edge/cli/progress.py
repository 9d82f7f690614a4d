"""A progress bar for a terminal. It appears only once a recording has taken a while."""

import time
from collections.abc import Sequence
from typing import Any

from edge.media import Tick
from edge.output import Output
from edge.sources.files import duration_s

_QUIET_S = 3


class ProgressBar(Output):
    takes = (Tick,)

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths, self._due_s = paths, time.monotonic() + _QUIET_S
        self._bar: Any = None

    def take(self, tick: Tick) -> None:
        if self._bar is not None:
            self._bar.update(int(tick.t) - self._bar.n)
        elif time.monotonic() > self._due_s:
            from tqdm import tqdm

            total = round(sum(map(duration_s, self._paths))) or None
            self._bar = tqdm(desc=self._paths[0], total=total, initial=int(tick.t), unit="s", mininterval=0.5)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
