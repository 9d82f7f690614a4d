"""Sums viewers' reactions over each second."""

from collections import Counter
from collections.abc import Iterator

from edge.commands import React
from edge.events import Reaction
from edge.media import Analyzer, Tick


class ReactionCounter(Analyzer):
    takes = (React, Tick)
    gives = (Reaction,)

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str | None, str | None, str | None]] = Counter()
        self._t = self._first_t = 0.0

    def push(self, item: React | Tick) -> Iterator[Reaction]:
        if isinstance(item, React):
            if not self._counts:
                self._first_t = self._t
            self._counts[item.emoji, item.player, item.team, item.number] += 1
            return
        self._t = item.t
        if item.t >= self._first_t + 1:
            yield from self.flush()

    def flush(self) -> Iterator[Reaction]:
        counts, self._counts = self._counts, Counter()
        for (emoji, player, team, number), count in counts.items():
            yield Reaction(t=self._first_t, emoji=emoji, player=player, team=team, number=number, count=count)
