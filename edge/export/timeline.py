"""One match as every export sees it: its spans, clock, score and footage, and the words for them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from edge.errors import InputError
from edge.events import Person, Transition
from edge.export.edits import REVIEW_RUN, edits_in
from edge.export.event_spans import end_of, to_spans
from edge.export.footage import Footage
from edge.export.match_clock import HALF_S, MatchClock, elapsed
from edge.export.records import Record
from edge.export.scores import Scores, score_text
from edge.export.spans import Span
from edge.text import parse_when

_KIND_LABELS = {"goal": "Goal", "mark": "Marked moment", "replayed": "Replayed moment"}


@dataclass(frozen=True)
class Facts:
    """What the user knows about a match and its events may not."""

    kickoffs_s: Sequence[float] = ()
    half_s: float = HALF_S
    videos: Sequence[str] = ()
    day: date | None = None


class Timeline:
    def __init__(self, record: Record, facts: Facts | None = None) -> None:
        # A capture from MQTT may hold an event twice.
        self.events = list({event.id or id(event): event for event in record.events}.values())
        self.record, self._facts = replace(record, events=self.events), facts or Facts()
        self.source = self._facts.videos[0] if self._facts.videos else record.source
        self.edits = edits_in(self.events)
        self.spans = to_spans(self.events, self.edits)
        standing = (event for event in self.events if event.id not in self.edits.hidden)
        self.clock = MatchClock(standing, self._facts.kickoffs_s, self._facts.half_s)
        self.scores = Scores(self.events, self.edits.hidden, record.match.teams if record.match else ())
        self.footage = Footage(self.record, self._facts.videos)
        self.people = sorted({person for span in self.spans for person in span.people}, key=squad_order)
        self.teams = sorted(
            {span.team for span in self.spans if span.team} | {p.team for p in self.people if p.team}
        )
        self._namesakes = Counter(person.name or person.number for person in self.people if person.number)

    @cached_property
    def cuts(self) -> list[float]:
        return sorted(event.t for event in self.events if isinstance(event, Transition))

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The first and last time of the match. A file is shown whole."""
        events = [event for event in self.events if not event.run.startswith(REVIEW_RUN)] or self.events
        start_t, end_t = min(event.t for event in events), max(map(end_of, events))
        if not self.record.match:
            recorded = [file.end_t for file in self.footage.recording if file.is_here]
            start_t, end_t = 0.0, max([end_t, *recorded])
        return start_t, max(end_t, start_t + 1)

    @property
    def headline(self) -> str:
        return self.scores.headline or Path(self.source).name

    @cached_property
    def date_text(self) -> str:
        day = self._facts.day or self._recorded_day()
        return f"{day.day} {day:%B %Y}" if day else ""

    def _recorded_day(self) -> date | None:
        match = self.record.match
        stamps = (event.utc for event in self.events if event.utc and not event.run.startswith(REVIEW_RUN))
        stamp = (match and match.utc) or next(stamps, None)
        path = next((file.path for file in self.footage.recording if file.is_here), None)
        if not stamp and path:
            from edge.sources.files import open_file

            with open_file(path) as container:
                stamp = container.metadata.get("creation_time")
        with suppress(InputError):
            return parse_when(stamp or "").astimezone().date()
        return date.fromtimestamp(os.path.getmtime(path)) if path else None

    def name(self, person: Person) -> str:
        """With the team and number, where the name alone would mean several people."""
        if self._namesakes[person.name or person.number] < 2 or not person.number:
            return person.name or f"#{person.number}"
        if person.name:
            return f"{person.name} ({person.team or 'number'} {person.number})"
        return f"#{person.number} ({person.team})" if person.team else f"#{person.number}"

    def names(self, people: Sequence[Person]) -> str:
        return ", ".join(map(self.name, people))

    def when(self, span: Span) -> str:
        t = moment_t(span)
        return self.clock.text(t) or elapsed(t)

    def score(self, span: Span) -> str:
        return score_text(self.scores.at(moment_t(span)))

    def what(self, span: Span) -> str:
        """What happened, without the time or the names."""
        if span.type == "player":
            return self.name(span.people[0])
        if span.type in ("highlight", "goal"):
            return span.label or _KIND_LABELS.get(span.kind, "Highlight")
        return f"{span.type.capitalize()}: {span.label}" if span.label else span.type.capitalize()

    def who(self, span: Span) -> str:
        """Only a named scorer is said to have scored."""
        if span.type == "player":
            return self.names(span.people[1:])
        others = self.names([person for person in span.people if person not in span.scorers])
        if span.scorers:
            return f"Scored by {self.names(span.scorers)}" + (f", with {others}" if others else "")
        return f"Celebrating: {others}" if span.type == "goal" and others else others

    def title(self, span: Span) -> str:
        if span.type == "player":
            return in_full(span.people)
        what = self.what(span)
        if span.goal_t is not None and self.score(span) not in what.replace("–", "-"):
            what += f" ({self.score(span)})"
        return ". ".join(filter(None, (what, self.who(span))))

    def heading(self, span: Span) -> str:
        return f"{self.clock.text(moment_t(span))} {self.title(span)}".strip()


def moment_t(span: Span) -> float:
    """A goal's highlight goes by the time of the goal, not of its build-up."""
    return span.start if span.goal_t is None else span.goal_t


def squad_order(person: Person) -> tuple[bool, str, int, str, str]:
    return not person.team, person.team or "", len(person.number), person.number, person.name


def in_full(people: Iterable[Person]) -> str:
    return ", ".join(" ".join(filter(None, (p.number, p.name, p.team and f"({p.team})"))) for p in people)
