"""The edits that a match has had, in words, each of which can be undone."""

from dataclasses import dataclass

from msgspec import UNSET

from edge.events import Correction, Event, Goal, Highlight, Player, Replay, Retract, caption
from edge.export.edits import REVIEW_RUN
from edge.export.timeline import Timeline

UNDO_RUN = f"{REVIEW_RUN}undo-"


@dataclass
class Edit:
    key: str
    t: float
    text: str
    is_undone: bool
    ids: set[str]


def history(timeline: Timeline) -> list[Edit]:
    """Oldest first, with those made on the dashboard during the match."""
    by_id = {event.id: event for event in timeline.events}
    edits: dict[str, Edit] = {}
    for event in timeline.events:
        is_from_review = event.run.startswith(REVIEW_RUN)
        if isinstance(event, Retract | Correction):
            subject = by_id.get(event.target)
        else:
            subject = event if is_from_review else None
        if isinstance(subject, Player | Highlight | Goal | Replay) and not event.run.startswith(UNDO_RUN):
            key = event.run if is_from_review else event.id
            if key not in edits:
                is_undone = event.id in timeline.edits.hidden
                edits[key] = Edit(key, subject.t, _in_words(event, subject), is_undone, set())
            edits[key].ids.add(event.id)
    return list(edits.values())


def _in_words(event: Event, subject: Event) -> str:
    if isinstance(event, Retract):
        return f"Hid {caption(subject)}" if isinstance(subject, Player) else f"Hid a {subject.type}"
    if not isinstance(event, Correction):
        return "Added a goal" if isinstance(event, Goal) else "Added a moment"
    if isinstance(subject, Highlight):
        return "Trimmed a highlight" if event.label is UNSET else f"Labelled a highlight “{event.label}”"
    person = (
        " ".join(part for part in (event.number, event.name) if isinstance(part, str) and part) or "nobody"
    )
    return f"Corrected {caption(subject)} to {person}" if isinstance(subject, Player) else f"Scorer: {person}"
