"""Turns events into spans, as the edits leave them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edge import events as ev
from edge.events import Person
from edge.export.edits import REVIEW_RUN, Edits
from edge.export.spans import Span, SpanIndex, start_of

# These last until the next of their type.
_SEGMENTS = (ev.View, ev.Audio, ev.Sport, ev.Programme)
# These only begin, end or change another event.
_NO_SPAN = (ev.Retract, ev.Correction, ev.PlayerLeft, ev.Position, ev.HighlightStart, ev.ReplayStart, ev.Part)
_LABEL_FIELDS = ("view", "sport", "label", "kind", "title", "state", "emoji", "direction")
# For a goal with no highlight to say when its celebration ended.
_CELEBRATION_S = 30
# For an appearance whose end was not recorded, as after `--only player` or a power cut.
_LONGEST_OPEN_S = 60


def to_spans(events: Sequence[ev.Event], edits: Edits) -> list[Span]:
    """In order of time."""
    sent = sorted(_as_sent(events), key=lambda pair: pair[1].start)
    sightings = SpanIndex(span for _, span in sent if span.type == "player")
    standing = [(e, _corrected(span, edits)) for e, span in sent if e.id not in edits.hidden]
    by_id = {event.id: span for event, span in standing}
    replays = SpanIndex(span for _, span in standing if span.type == "replay")
    celebrated = {goal: e.end for e in events if isinstance(e, ev.Highlight) for goal in e.goals}

    def now(sighting: Span) -> tuple[Person, ...]:
        if sighting.ids[0] in edits.hidden:
            return ()
        return _corrected(sighting, edits).people

    for event, span in standing:
        if isinstance(event, ev.Player):
            overlaps = replays.during(span.start, span.end)
            span.replayed_s = sum(min(span.end, one.end) - max(span.start, one.start) for one in overlaps)
        elif isinstance(event, ev.Goal | ev.Highlight):
            is_goal = isinstance(event, ev.Goal)
            end = celebrated.get(event.id, span.start + _CELEBRATION_S) if is_goal else span.end
            seen = sightings.during(span.start, end)
            if span.is_exact:
                people = [person for one in seen for person in now(one)]
            else:
                listed = _listed(event, seen)
                people = []
                for person in listed:
                    own = [one for one in seen if one.people[0] == person]
                    people += [same for one in own for same in now(one)] if own else [person]
                for one in seen:
                    if not is_goal and one.ids[0] in edits.corrected:
                        people += now(one)
            span.people = tuple(dict.fromkeys(person for person in (*span.scorers, *people) if person.name))
    for event, span in standing:
        if isinstance(event, ev.Highlight):
            _add_goals(span, event, [by_id[goal] for goal in event.goals if goal in by_id], edits)
    return sorted((span for _, span in standing), key=start_of)


def _as_sent(events: Sequence[ev.Event]) -> Iterator[tuple[ev.Event, Span]]:
    left = {event.target: event.t for event in events if isinstance(event, ev.PlayerLeft)}
    runs: dict[str, list[ev.Event]] = {}
    for event in events:
        runs.setdefault(event.run, []).append(event)
    for run in runs.values():
        last_t = max(map(end_of, run))
        segments: dict[str, Span] = {}
        for event in sorted(run, key=lambda event: event.t):
            if isinstance(event, _NO_SPAN):
                continue
            span = _span(event)
            if isinstance(event, ev.Player):
                span.end = max(event.t, left.get(event.id, min(last_t, event.t + _LONGEST_OPEN_S)))
            elif isinstance(event, _SEGMENTS):
                if before := segments.get(span.type):
                    before.end = span.start
                span.end, segments[span.type] = last_t, span
            yield event, span


def end_of(event: ev.Event) -> float:
    return event.t + 1 if isinstance(event, ev.Excitement) else max(event.t, getattr(event, "end", event.t))


def _span(event: ev.Event) -> Span:
    label = next((getattr(event, name) for name in _LABEL_FIELDS if hasattr(event, name)), "")
    score = getattr(event, "score", getattr(event, "confidence", None))
    span = Span(event.type, event.t, end_of(event), label, (event.id,), score=score)
    match event:
        case ev.Player():
            span.label, span.team, span.colour = ev.caption(event), event.team or "", event.colour
            span.people = (Person(event.name or "", event.team, event.number),)
        case ev.Highlight():
            span.kind, span.is_exact = event.kind, event.run.startswith(REVIEW_RUN)
            # The score that a goal's label ends in would be wrong once an earlier goal is hidden.
            span.label = re.sub(r", \d+-\d+$", "", label) if event.goals else label
        case ev.Goal():
            what = "Goal" if event.points == 1 else f"{event.points} points"
            span.label, span.team = f"{what} for {event.team or f'the {event.side} side'}", event.team or ""
            span.kind, span.goal_t = "goal", event.t
        case ev.Score():
            span.label = (
                f"{event.home or 'Home'} {event.home_score}-{event.away_score} {event.away or 'Away'}"
            )
        case ev.Reaction():
            span.people = (Person(event.player, event.team, event.number or ""),) if event.player else ()
            span.team, span.score = event.team or "", event.count
    return span


def _corrected(span: Span, edits: Edits) -> Span:
    if not (fields := edits.corrected.get(span.ids[0])):
        return span
    span = replace(span, label=fields.get("label", span.label))
    if span.type == "player":
        (was,) = span.people
        name, team = fields.get("name", was.name) or "", fields.get("team", was.team)
        span.people = (person := Person(name, team, fields.get("number", was.number)),)
        span.label, span.team = name or f"#{person.number}", team or ""
        span.colour = fields.get("colour", span.colour if team == was.team else None)
    elif span.type == "goal" and (fields.get("name") or fields.get("number")):
        name, number = fields.get("name"), fields.get("number", "")
        span.scorers = (Person(name or f"#{number}", fields.get("team", span.team or None), number),)
    elif span.type == "highlight" and fields.keys() & {"start_s", "end_s"}:
        span.start, span.is_exact = fields.get("start_s", span.start), True
        span.end = max(span.start, fields.get("end_s", span.end))
    return span


def _listed(event: ev.Goal | ev.Highlight, seen: Sequence[Span]) -> list[Person]:
    """Older events give only names, and the sightings of the time say whose they are."""
    if event.people:
        return list(event.people)
    return [
        person
        for name in event.players
        for person in [one.people[0] for one in seen if one.people[0].name == name]
        or [Person(name, None, "")]
    ]


def _add_goals(span: Span, event: ev.Highlight, goals: Sequence[Span], edits: Edits) -> None:
    """`goals` are those of the highlight that still stand."""
    if len(goals) < len(event.goals) and edits.hidden.intersection(event.goals):
        span.label = edits.corrected.get(event.id, {}).get("label", "")
        if not goals and span.kind == "goal":
            span.kind = ""
    if goals:
        span.label, span.team = span.label or goals[-1].label, goals[-1].team
        span.goal_t = goals[-1].start
        span.scorers = tuple(dict.fromkeys(scorer for goal in goals for scorer in goal.scorers))
        celebrating = (person for goal in goals for person in goal.people if person in span.people)
        span.people = tuple(dict.fromkeys((*span.scorers, *celebrating, *span.people)))
