"""What the analyst can do, and the events that store it."""

import secrets
from collections.abc import Iterator
from typing import Annotated, get_args

import msgspec
from msgspec import UNSET, Meta, UnsetType

from edge.errors import InputError
from edge.events import Correction, Event, Goal, Highlight, Retract, Side
from edge.export.edits import REVIEW_RUN
from edge.export.moments import GOAL_LEAD_S
from edge.export.spans import Span
from edge.export.timeline import Timeline
from edge.web.review.history import UNDO_RUN, history

Text = Annotated[str, Meta(max_length=120)]
Number = Annotated[str, Meta(pattern=r"^[0-9]{0,3}\Z")]
_SHORTEST_S = 0.5


class Action(msgspec.Struct, tag_field="action", forbid_unknown_fields=True):
    def events(self, timeline: Timeline) -> Iterator[Event]:
        raise NotImplementedError


class Add(Action, tag="add"):
    start_s: float
    end_s: float
    label: Text = ""

    def events(self, timeline: Timeline) -> Iterator[Event]:
        start_s, end_s = _within(timeline, self.start_s, self.end_s)
        yield Highlight(t=start_s, end=end_s, score=1, kind="mark", label=self.label.strip())


class AddGoal(Action, tag="goal"):
    """One that no scoreboard or operator told of, with its highlight."""

    t: float
    side: Side

    def events(self, timeline: Timeline) -> Iterator[Event]:
        start_s, end_s = _within(timeline, self.t - GOAL_LEAD_S[0], self.t + GOAL_LEAD_S[1])
        place, score = get_args(Side).index(self.side), list(timeline.scores.at(self.t) or (0, 0))
        score[place] += 1
        teams, t = timeline.scores.teams, round(min(max(self.t, start_s), end_s), 3)
        team = teams[place] if len(teams) == 2 else None
        yield (
            goal := Goal(t=t, side=self.side, team=team, points=1, home_score=score[0], away_score=score[1])
        )
        yield Highlight(t=start_s, end=end_s, score=1, kind="goal", goals=(goal.id,))


class Change(Action, tag="change"):
    """Of a highlight."""

    target: str
    label: Text | UnsetType = UNSET
    start_s: float | None = None
    end_s: float | None = None

    def events(self, timeline: Timeline) -> Iterator[Event]:
        (span,) = _spans(timeline, [self.target], "highlight")
        change = Correction(t=span.start, target=self.target, label=self.label and self.label.strip())
        if self.start_s is not None or self.end_s is not None:
            start_s = span.start if self.start_s is None else self.start_s
            end_s = span.end if self.end_s is None else self.end_s
            change.start_s, change.end_s = _within(timeline, start_s, end_s)
        yield change


class Hide(Action, tag="hide"):
    targets: list[str]

    def events(self, timeline: Timeline) -> Iterator[Event]:
        for span in _spans(timeline, self.targets, "player", "highlight", "goal", "replay"):
            yield Retract(t=span.start, target=span.ids[0])
        # As in a live match, a highlight goes with the last of its goals and marks.
        gone = timeline.edits.hidden.union(self.targets)
        for event in timeline.events:
            if isinstance(event, Highlight) and event.id not in gone:
                causes = {*event.goals, *event.marks}
                if causes <= gone and causes.intersection(self.targets):
                    yield Retract(t=event.t, target=event.id)


class Name(Action, tag="name"):
    """Says who some sightings are of, or who scored a goal."""

    targets: list[str]
    name: Text
    team: Text
    number: Number
    everywhere: bool = False
    """Also for every other sighting of the same person."""

    def events(self, timeline: Timeline) -> Iterator[Event]:
        spans = _spans(timeline, self.targets, "player", "goal")
        players = [span for span in timeline.spans if span.type == "player"]
        if spans[0].type == "player":
            if not self.number:
                raise InputError("a player needs a shirt number")
            if self.everywhere:
                spans = [span for span in players if span.people == spans[0].people]
        name, team = self.name.strip() or None, self.team.strip() or None
        colour = next((span.colour for span in players if span.team == team and span.colour), None)
        for span in spans:
            yield Correction(
                t=span.start, target=span.ids[0], number=self.number, team=team, name=name, colour=colour
            )


class Undo(Action, tag="undo"):
    """Undoes an edit of the history; or, if it has been undone, makes it again."""

    edit: str

    def events(self, timeline: Timeline) -> Iterator[Event]:
        if not (edit := next((one for one in history(timeline) if one.key == self.edit), None)):
            raise InputError("there is no such edit. Reload the page")
        targets = edit.ids
        if edit.is_undone:
            standing = (event for event in timeline.events if event.id not in timeline.edits.hidden)
            targets = {e.id for e in standing if isinstance(e, Retract) and e.target in edit.ids}
        for target in sorted(targets):
            yield Retract(t=edit.t, target=target)


AnyAction = Add | AddGoal | Change | Hide | Name | Undo


def events_for(action: Action, timeline: Timeline) -> list[Event]:
    run = (UNDO_RUN if isinstance(action, Undo) else REVIEW_RUN) + secrets.token_hex(6)
    events = []
    # Each has its id before the next is made, which may refer to it.
    for serial, event in enumerate(action.events(timeline), 1):
        event.run, event.id, event.source = run, f"{run}-{serial}", timeline.record.source
        events.append(event)
    return events


def _spans(timeline: Timeline, ids: list[str], *types: str) -> list[Span]:
    wanted = set(filter(None, ids))
    if not (spans := [span for span in timeline.spans if span.ids[0] in wanted and span.type in types]):
        raise InputError("that moment is no longer there. Reload the page")
    return spans


def _within(timeline: Timeline, start_s: float, end_s: float) -> tuple[float, float]:
    start_s, end_s = max(start_s, timeline.extent[0]), min(end_s, timeline.extent[1])
    if end_s - start_s < _SHORTEST_S:
        raise InputError("a moment must lie within the match, and end after it starts")
    return round(start_s, 3), round(end_s, 3)
