"""A stretch of time with what happened in it: the one shape that every format shows."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from edge.events import Person


@dataclass(slots=True)
class Span:
    type: str
    start: float
    end: float
    label: str
    ids: tuple[str, ...] = ()
    """Of the events that it stands for."""
    kind: str = ""
    people: tuple[Person, ...] = ()
    """A person who was not named has an empty name."""
    scorers: tuple[Person, ...] = ()
    team: str = ""
    colour: str | None = None
    score: float | None = None
    """A confidence, a strength or a count; never the match's score."""
    goal_t: float | None = None
    is_exact: bool = False
    """An analyst chose its start and end."""
    replayed_s: float = 0.0

    @property
    def length_s(self) -> float:
        return self.end - self.start

    @property
    def teams(self) -> list[str]:
        """A goal belongs to the team that scored it, whoever else is in the picture."""
        return [self.team] if self.team else sorted({person.team for person in self.people if person.team})

    @property
    def is_replayed(self) -> bool:
        return self.replayed_s > self.length_s / 2


def start_of(span: Span) -> float:
    return span.start


class SpanIndex:
    """Finds the spans that overlap a stretch of time without looking at the others."""

    def __init__(self, spans: Iterable[Span]) -> None:
        # Grouped by length, so that one long span does not widen the search among the short ones.
        self._up_to_s: dict[int, list[Span]] = defaultdict(list)
        for span in sorted(spans, key=start_of):
            self._up_to_s[2 ** int(span.length_s).bit_length()].append(span)

    def during(self, start: float, end: float) -> list[Span]:
        found: list[Span] = []
        for longest_s, spans in self._up_to_s.items():
            first = bisect_right(spans, start - longest_s, key=start_of)
            near = spans[first : bisect_left(spans, end, key=start_of)]
            found += [span for span in near if span.end > start or span.start >= start]
        return sorted(found, key=start_of)
