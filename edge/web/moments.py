"""The dashboard's list of the present match's highlights, goals and marks."""

import os
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from edge import events as ev
from edge.errors import InputError
from edge.journal.matches import history

CHANGES = (ev.Goal, ev.Highlight, ev.HighlightStart, ev.Retract, ev.Correction)
"""These change the list."""
_READ = (*CHANGES, ev.Player, ev.PlayerLeft, ev.Transition, ev.Clock, ev.Match)
_MOST_STORED, _MOST_RECENT = 100_000, 5000


class Moment(Struct, frozen=True):
    id: str
    type: str
    """Of its event. A `highlight_start` is a mark whose highlight is not finished."""
    t: float
    end: float
    when: str
    kind: str
    label: str = ""
    names: tuple[str, ...] = ()
    clip: str | None = None
    is_marked: bool = False
    is_playable: bool = False


class MatchEvents:
    """The journal's events of a match, and the newest, which it may lack or be unable to store."""

    def __init__(self, journal: Path) -> None:
        self._journal = journal
        self._recent: deque[tuple[str, ev.Event]] = deque(maxlen=_MOST_RECENT)

    def add(self, record_key: str, event: ev.Event) -> None:
        if isinstance(event, _READ):
            self._recent.append((record_key, event))

    def read(self, record_keys: Collection[str]) -> list[ev.Event]:
        events: list[ev.Event] = []
        with suppress(InputError):
            types = [str(kind.__struct_config__.tag) for kind in _READ]
            events += map(ev.decode, history(self._journal, record_keys, types, _MOST_STORED))
        events += (event for key, event in self._recent.copy() if key in record_keys)
        return list({event.id: event for event in events}.values())


def moments_in(events: Sequence[ev.Event]) -> list[Moment]:
    """Newest first, and as the edits leave them. A goal or a mark gives way to its highlight."""
    return sorted(_moments(events), key=lambda moment: -moment.t)


def _moments(events: Sequence[ev.Event]) -> Iterator[Moment]:
    from edge.export.edits import edits_in
    from edge.export.event_spans import to_spans
    from edge.export.match_clock import MatchClock, elapsed

    edits, by_id = edits_in(events), {event.id: event for event in events}
    standing = [event for event in events if event.id not in edits.hidden]
    clock = MatchClock(standing)
    begun_t = next((event.t for event in standing if isinstance(event, ev.Match)), 0.0)

    def when(t: float) -> str:
        return clock.text(t) or elapsed(max(0, t - begun_t))

    highlights = [event for event in events if isinstance(event, ev.Highlight)]
    marked = {mark for highlight in highlights for mark in highlight.marks}
    shown_goals = {goal for one in highlights if one.id not in edits.hidden for goal in one.goals}
    for span in to_spans(events, edits):
        event = by_id[span.ids[0]]
        if isinstance(event, ev.Highlight | ev.Goal) and event.id not in shown_goals:
            path, marks = (event.clip, event.marks) if isinstance(event, ev.Highlight) else (None, ())
            yield Moment(
                event.id,
                event.type,
                span.start,
                span.end,
                when(span.start if span.goal_t is None else span.goal_t),
                span.kind,
                span.label,
                tuple(person.name for person in span.people),
                Path(path).name if path else None,
                is_marked=not edits.hidden.issuperset(marks),
            )
    for event in standing:
        if isinstance(event, ev.HighlightStart) and event.kind == "mark" and event.id not in marked:
            yield Moment(event.id, event.type, event.t, event.t, when(event.t), "mark", "Marked")


def with_clips(moments: Sequence[Moment], folder: str) -> list[Moment]:
    """A clip is written after its highlight is sent, and the quota may remove it again."""
    return [
        replace(moment, is_playable=os.path.exists(os.path.join(folder, moment.clip)))
        if folder and moment.clip
        else moment
        for moment in moments
    ]
